"""Reads text files as people save them, and streams many inputs in bounded memory."""

import codecs
import contextlib
import io
import json
import queue
import re
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO, TypeVar

from llamacffi._base import limits
from llamacffi._base.errors import Error
from llamacffi._base.files import to_path

T = TypeVar("T")

_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Undecodable bytes become NUL, so that the error can name their line.
codecs.register_error("llamacffi.mark", lambda error: ("\0", getattr(error, "end", 0)))


@dataclass(frozen=True)
class Record:
    place: str  # such as "prompts.txt, line 3"
    fields: dict[str, Any]

    @property
    def text(self) -> str:
        value = self.fields.get("text", self.fields.get("prompt"))
        if not isinstance(value, str):
            raise ValueError('it needs a string under "text" or "prompt"')
        return value

    @property
    def label(self) -> dict[str, Any]:
        """What an output repeats from its input."""
        return {"id": self.fields["id"]} if "id" in self.fields else {}

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except (Error, ValueError, TypeError, FileNotFoundError) as error:
            raise ValueError(f"{self.place}: {error}") from error


def stdin() -> TextIO:
    if sys.stdin is None:
        raise ValueError("stdin is closed")
    return sys.stdin


def read_text(name: str, *, verbatim: bool = False) -> str:
    """`verbatim` keeps the line endings as they are."""
    return "".join(_lines(name, "" if verbatim else None))


def read_json(name: str) -> Any:
    try:
        return limits.loads(name, read_text(name))
    except json.JSONDecodeError as error:
        raise ValueError(f"{name}, line {error.lineno}: not JSON: {error.msg}") from None


def records(texts: list[str], name: str | None, form: str | None) -> Iterator[Record]:
    """The command line's `texts`, or else the lines of the file `name` that are not blank."""
    if texts and name:
        raise ValueError("give the input as arguments or with --input, not both")
    if not texts and not name and stdin().isatty():
        raise ValueError("there is no input: give it as an argument, with --input, or on stdin")
    if texts:
        return (Record(f"argument {n}", {"text": text}) for n, text in enumerate(texts, 1))
    if name and name != "-":
        to_path(name).stat()  # fail before a model is loaded; opening could consume a pipe
    return _file_records(name or "-", form)


def _file_records(name: str, form: str | None) -> Iterator[Record]:
    if form is None and name.lower().endswith((".jsonl", ".ndjson", ".json")):
        form = "jsonl"
    for number, line in enumerate(_lines(name), 1):
        if not line.strip():
            continue
        form = form or ("jsonl" if re.match(r'\s*\{\s*"', line) else "lines")
        place = _place(name, number)
        yield Record(
            place, _object(line, place) if form == "jsonl" else {"text": line.rstrip("\n")}
        )


def _object(line: str, place: str) -> dict[str, Any]:
    advice = "JSON Lines has one whole object a line; for plain text, pass --format lines"
    try:
        value = limits.loads(place, line)
    except json.JSONDecodeError as error:
        raise ValueError(f"{place}: not JSON ({error.msg}). {advice}") from None
    if not isinstance(value, dict | str):
        raise ValueError(f"{place}: not an object or a string. {advice}")
    return {"text": value} if isinstance(value, str) else value


def _place(name: str, number: int) -> str:
    return f"{'stdin' if name == '-' else name}, line {number}"


def _lines(name: str, newline: str | None = None) -> Iterator[str]:
    # Not sys.stdin's own buffer: a thread blocked on that is fatal when Python exits.
    source = stdin().fileno() if name == "-" else to_path(name)
    with open(source, "rb", closefd=name != "-") as stream:
        lines = io.TextIOWrapper(stream, _encoding(stream.peek(4)[:4]), "llamacffi.mark", newline)
        for number, line in enumerate(iter(lambda: lines.readline(limits.LINE + 1), ""), 1):
            if len(line) > limits.LINE:
                raise ValueError(f"{_place(name, number)}: longer than {limits.LINE:,} characters")
            if "\0" in line:
                raise ValueError(
                    f"{_place(name, number)}: not valid {lines.encoding.removesuffix('-sig')} "
                    "text. Save the file as UTF-8."
                )
            # Joining files leaves their marks mid-file, and DOS ended one with Ctrl-Z.
            yield line.removeprefix("\ufeff").removesuffix("\x1a")


def _encoding(start: bytes) -> str:
    if marked := next((name for mark, name in _MARKS.items() if start.startswith(mark)), None):
        return marked
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def read_ahead(items: Iterator[T], limit: int) -> Iterator[list[T]]:
    """Take `items` on a thread, at most `limit` ahead, and give whichever have arrived.

    So results are not held up by input that is slow to come. An error keeps its place in line.
    """
    arrived: queue.Queue[tuple[T] | BaseException | None] = queue.Queue(limit)

    def produce() -> None:
        try:
            for item in items:
                arrived.put((item,))
            arrived.put(None)
        except BaseException as error:
            arrived.put(error)

    threading.Thread(target=produce, daemon=True).start()
    while True:
        entries = [arrived.get(), *(arrived.get() for _ in range(arrived.qsize()))]
        if batch := [entry[0] for entry in entries if isinstance(entry, tuple)]:
            yield batch
        if isinstance(entries[-1], BaseException):
            raise entries[-1]
        if entries[-1] is None:
            return
