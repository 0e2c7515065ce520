"""Reads the comment on each function. Comments are upstream's text, so none is ever committed."""

import re
import textwrap
from collections.abc import Iterable, Mapping

from llamacffi_gen.headers import Headers

_MARKS = re.compile(r"^\s*(?://+|/\*+|\*(?!/))|\*+/\s*$")


def of(functions: Iterable[str], places: Mapping[str, str], headers: Headers) -> dict[str, str]:
    """The lines directly above each function, and what follows its declaration on that line."""
    texts = {path.name: headers.text(name).split("\n") for name, path in headers.files.items()}
    found = {}
    for name in functions:
        file, _, number = places.get(name, "").rpartition(":")
        lines = texts.get(file)
        if lines:
            index = min(int(number), len(lines)) - 1
            kept = [_MARKS.sub("", line).rstrip() for line in _above(lines, index)]
            trailing = lines[index].partition(";")[2].partition("//")[2].strip()
            text = f"{textwrap.dedent(chr(10).join(kept))}\n{trailing}".strip()
            if text:
                found[name] = text
    return found


def _above(lines: list[str], end: int) -> list[str]:
    start = end
    while start and lines[start - 1].lstrip().startswith("//"):
        start -= 1
    if start == end and end and lines[end - 1].rstrip().endswith("*/"):
        start = next((index for index in reversed(range(end)) if "/*" in lines[index]), end)
        if start < end and not lines[start].lstrip().startswith("/*"):  # it follows other code
            start = end
    return lines[start:end]
