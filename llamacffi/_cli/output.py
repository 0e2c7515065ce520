"""Writes what came from a model or a file, which a terminal must show and not obey."""

import itertools
import json
import logging
import sys
from typing import TextIO

from llamacffi import Generation

# In JSON's spelling, so that JSON stays valid.
_CONTROLS = {code: f"\\u{code:04x}" for code in (*range(9), *range(11, 32), *range(127, 160))}


def write(text: str, *, end: str = "\n", file: TextIO | None = None, dim: bool = False) -> None:
    file = file or sys.stdout
    if file.isatty():
        text = text.replace("\r\n", "\n").translate(_CONTROLS)
        text = f"\x1b[2m{text}\x1b[0m" if dim else text
    print(text, end=end, file=file, flush=True)


def write_json(value: object) -> None:
    write(json.dumps(value, ensure_ascii=False))


def write_stream(generation: Generation) -> None:
    """The answer goes to stdout and the reasoning to stderr, where a terminal shows it dimmed."""
    for kind, events in itertools.groupby(generation.events(), lambda event: event.kind):
        if kind != "reasoning":
            for event in events:
                write(event.text, end="")
            continue
        try:
            for event in events:
                write(event.text, end="", file=sys.stderr, dim=True)
        finally:
            write("\n", file=sys.stderr)


def note(message: str) -> None:
    write(f"llamacffi: {message}", file=sys.stderr)


class Notes(logging.Handler):
    """Shows a log's records as the command's own notes."""

    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def one_line(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return " | ".join(filter(None, map(str.strip, str(error).splitlines()))) or type(error).__name__
