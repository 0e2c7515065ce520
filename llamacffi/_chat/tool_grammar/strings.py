"""A string's schema as a Lark terminal, for formats that write strings without JSON's quotes."""

import re

from llamacffi._grammar.json_schema.prepare import Schema
from llamacffi._grammar.lark import ANY_TEXT
from llamacffi._grammar.string_formats import FORMATS

_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|.", re.S)  # an escape, a class or a character


def terminal(schema: Schema) -> str:
    from llguidance import regex_to_lark

    regexes = []
    if schema.get("format") in FORMATS:
        regexes.append(FORMATS[schema["format"]])
    if schema.get("minLength") or "maxLength" in schema:
        regexes.append(f"(?s:.){{{schema.get('minLength', 0)},{schema.get('maxLength', '')}}}")
    pattern = schema.get("pattern")
    if isinstance(pattern, str):
        regexes.append("|".join(map(_searched, _alternatives(pattern))))
    return " & ".join(f"/{regex_to_lark(regex, 'dw')}/" for regex in regexes) or ANY_TEXT


def _alternatives(pattern: str) -> list[list[str]]:
    """The pieces of each side of the bars that are in no group."""
    found: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECE.findall(pattern):
        depth += {"(": 1, ")": -1}.get(piece, 0)
        if piece == "|" and not depth:
            found.append([])
        else:
            found[-1].append(piece)
    return found


def _searched(pieces: list[str]) -> str:
    """A pattern may match anywhere in the string, unless it has anchors."""
    start = "" if "^" in pieces else "(?s:.*)"
    end = "" if "$" in pieces else "(?s:.*)"
    return f"{start}({''.join(piece for piece in pieces if piece not in ('^', '$'))}){end}"
