"""Lark for the patterns of a chat format."""

import re

from llamacffi._chat.format.definition import ID, INDEX, KEY
from llamacffi._chat.marker_tokens import MarkerTokens
from llamacffi._grammar.json_schema.rules import SPACE
from llamacffi._grammar.lark import NOTHING, Lark, literal

_SLOTS = {ID: "/[a-zA-Z0-9]{9}/", INDEX: "/[0-9]{1,4}/"}


class PatternLark(Lark):
    def __init__(self, marker_tokens: MarkerTokens) -> None:
        super().__init__()
        self.marker_tokens = marker_tokens

    def text(self, pattern: str, *, key: str = "", is_loose: bool = False) -> str:
        """The symbols for `pattern`. `key` is the terminal for that slot.

        If it `is_loose`, any white space or none may stand where the pattern has some.
        """
        slots = _SLOTS | {KEY: key}
        splitter = f"([{ID}{INDEX}{KEY}]" + (r"|\s+)" if is_loose else ")")

        def symbol(part: str) -> str:
            if is_loose and part.isspace():
                return f"/{SPACE}/"
            return slots.get(part) or literal(part)

        symbols = []
        for piece in self.marker_tokens.pieces(pattern):
            if isinstance(piece, int):
                symbols.append(f"<[{piece}]>")
                continue
            # One lexeme, since the lexer never goes back from a longer one that began alike.
            parts = [symbol(part) for part in re.split(splitter, piece) if part]
            body = " ".join(parts)
            symbols.append(body if body == literal(piece) else self.terminal(body))
        return " ".join(symbols) or NOTHING
