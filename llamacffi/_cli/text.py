"""Reads text files as people save them."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from typing import Any, TextIO

from llamacffi._utils import limits
from llamacffi._utils.files import to_path

# Undecodable bytes become NUL, so that the error can name their line.
codecs.register_error("llamacffi.mark", lambda error: ("\0", getattr(error, "end", 0)))


class Source:
    """A file, or stdin for `-`. Without an `encoding` it is UTF-8, UTF-16 or UTF-32."""

    def __init__(self, name: str, encoding: str | None = None) -> None:
        self.name = "stdin" if name == "-" else name
        self._path = None if name == "-" else to_path(name)
        self._encoding = encoding

    def place(self, number: int) -> str:
        return f"{self.name}, line {number}"

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """Each needs a `check`, which is left to the caller, who may want to carry on."""
        # Not sys.stdin's own buffer: a thread blocked on that is fatal when Python exits.
        with open(self._path or stdin().fileno(), "rb", closefd=bool(self._path)) as stream:
            self._encoding = self._encoding or json.detect_encoding(stream.peek(4)[:4])
            with io.TextIOWrapper(stream, self._encoding, "llamacffi.mark", newline) as file:
                for number, line in enumerate(iter(lambda: file.readline(limits.LINE + 1), ""), 1):
                    if len(line) > limits.LINE:
                        raise ValueError(
                            f"{self.place(number)}: longer than {limits.LINE:,} characters"
                        )
                    # Joining files leaves their marks mid-file, and DOS ended one with Ctrl-Z.
                    yield line.removeprefix("\ufeff").removesuffix("\x1a")

    def check(self, text: str, advice: str = "") -> str:
        if "\0" in text:
            encoding = str(self._encoding).removesuffix("-sig")
            raise ValueError(
                f"not valid {encoding} text, or it holds a NUL. Save the file as UTF-8{advice}."
            )
        return text


def stdin() -> TextIO:
    if sys.stdin is None:
        raise ValueError("stdin is closed")
    return sys.stdin


def read_text(name: str, *, verbatim: bool = False, encoding: str | None = None) -> str:
    """`verbatim` keeps the line endings as they are."""
    source = Source(name, encoding)
    lines = []
    for number, line in enumerate(source.lines("" if verbatim else None), 1):
        try:
            lines.append(source.check(line))
        except ValueError as error:
            raise ValueError(f"{source.place(number)}: {error}") from None
    return "".join(lines)


def read_json(name: str) -> Any:
    try:
        return limits.loads(name, read_text(name))
    except json.JSONDecodeError as error:
        raise ValueError(f"{name}, line {error.lineno}: not JSON: {error.msg}") from None
