"""Streams the many inputs of a command, in bounded memory."""

import contextlib
import itertools
import json
import queue
import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from llamacffi._cli import text
from llamacffi._cli.tables import Table
from llamacffi._utils import limits
from llamacffi._utils.errors import Error
from llamacffi._utils.files import to_path
from llamacffi._utils.locks import cached_property

T = TypeVar("T")

FAULTS = (Error, ValueError, TypeError, FileNotFoundError)  # that one input can cause

_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv"}
_ENCODING = ", or name its encoding, as in --encoding cp1252"


class Fault(ValueError):
    """An error whose message has its input's place."""


class Parsed(NamedTuple):
    fields: dict[str, Any]  # the text, and any settings
    others: dict[str, Any]  # the columns apart from the text


@dataclass
class Record:
    """One input. It is parsed when it is used, so that a fault in it need not end the others."""

    place: str  # such as "prompts.txt, line 3"
    raw: str  # tells it from any other
    parse: Callable[[], Parsed]

    @cached_property
    def _parsed(self) -> Parsed:
        return self.parse()

    @property
    def fields(self) -> dict[str, Any]:
        return self._parsed.fields

    @property
    def text(self) -> str:
        value = self.fields.get("text", self.fields.get("prompt"))
        if not isinstance(value, str):
            raise Fault(f'{self.place} needs a string under "text" or "prompt", or else --column')
        return value

    @property
    def label(self) -> dict[str, Any]:
        """What an output repeats from its input."""
        with contextlib.suppress(ValueError):
            return self._parsed.others
        return {}

    def labelled(self, result: dict[str, Any]) -> dict[str, Any]:
        """A column with the name of a result's field gets `input_` before it."""
        label = self.label
        renamed = {}
        for name, value in label.items():
            new_name = name
            while new_name in result or (new_name != name and new_name in label):
                new_name = f"input_{new_name}"
            renamed[new_name] = value
        return renamed | result

    @contextlib.contextmanager
    def located(self) -> Iterator[None]:
        try:
            yield
        except FAULTS as error:
            raise self.locate(error) from None

    def locate(self, error: Exception) -> Fault:
        return error if isinstance(error, Fault) else Fault(f"{self.place}: {error}")


def records(
    texts: list[str],
    name: str | None,
    form: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
) -> Iterator[Record]:
    """The command line's `texts`, or else the lines or rows of the file `name` that have any."""
    if texts and (name or column):
        raise ValueError("give the input as arguments or as a file, not both")
    if not texts and not name and text.stdin().isatty():
        raise ValueError("there is no input: give it as an argument, with --input, or on stdin")
    if texts:
        return (
            Record(f"argument {number}", text, partial(Parsed, {"text": text}, {}))
            for number, text in enumerate(texts, 1)
        )
    if name and name != "-":
        to_path(name).stat()  # fail before a model is loaded; opening could consume a pipe
    source = text.Source(name or "-", encoding)
    form = form or _FORMATS.get(Path(source.name).suffix.lower())
    if form == "lines" and column:
        raise ValueError("--column needs a table or JSON Lines, not --format lines")
    return _from_file(source, form, column)


def _from_file(source: text.Source, form: str | None, column: str | None) -> Iterator[Record]:
    lines = source.lines()
    start = []
    for line in lines:
        start.append(line)
        if line.strip():
            break
    if form is None and start and re.match(r'\s*\{\s*"', start[-1]):
        form = "jsonl"
    every = itertools.chain(start, lines)
    if form in ("csv", "tsv") or (column and not form):
        table = Table(source, every, column)
        for number, cells in table:
            yield Record(source.place(number), repr(cells), partial(_of_row, source, table, cells))
        return
    for number, line in enumerate(every, 1):
        if line.strip():
            place = source.place(number)
            parse = partial(_of_json, place, column) if form == "jsonl" else _of_line
            yield Record(place, line.rstrip("\n"), partial(parse, source, line))


def _of_row(source: text.Source, table: Table, cells: list[str]) -> Parsed:
    source.check("".join(cells), _ENCODING)
    own, others = table.split(cells)
    return Parsed({"text": own}, others)


def _of_line(source: text.Source, line: str) -> Parsed:
    return Parsed({"text": source.check(line, _ENCODING).rstrip("\n")}, {})


def _of_json(place: str, column: str | None, source: text.Source, line: str) -> Parsed:
    advice = "JSON Lines has one whole object a line; for plain text, pass --format lines"
    source.check(line, _ENCODING)
    try:
        value = limits.loads(place, line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON ({error.msg}). {advice}") from None
    except ValueError as error:  # past a limit
        raise Fault(*error.args) from None
    if isinstance(value, str):
        return Parsed({"text": value}, {})
    if not isinstance(value, dict):
        raise ValueError(f"not an object or a string. {advice}")
    if not column:
        used = next((key for key in ("messages", "text", "prompt") if key in value), None)
        return Parsed(value, {key: own for key, own in value.items() if key != used})
    if not isinstance(value.get(column), str):
        raise Fault(f"{place} has no string under {column!r}; its keys are {', '.join(value)}")
    others = {key: own for key, own in value.items() if key != column}
    settings = {key: own for key, own in others.items() if key not in ("messages", "body")}
    return Parsed(settings | {"text": value[column]}, others)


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
        batch = [entry[0] for entry in entries if isinstance(entry, tuple)]
        if batch:
            yield batch
        if isinstance(entries[-1], BaseException):
            raise entries[-1]
        if entries[-1] is None:
            return
