"""Writes the rules of a grammar in llguidance's Lark."""

import json
import re

from llamacffi._chat.dialect import Dialect
from llamacffi._chat.format.model import ID, INDEX

ANY_TEXT = "/(?s:.*)/"
_SLOT_RULES = {ID: "/[a-zA-Z0-9]{9}/", INDEX: "/[0-9]{1,4}/"}


class Lark:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._lines: list[str] = []
        self._names: dict[str, str] = {}  # by body

    def source(self, start: str) -> str:
        return "\n".join([f"start: {start}", *self._lines])

    def text(self, pattern: str) -> str:
        """The symbols for exactly `pattern`."""
        symbols = []
        for piece in self.dialect.pieces(pattern):
            if isinstance(piece, int):
                symbols.append(f"<[{piece}]>")
            else:
                parts = filter(None, re.split(f"([{ID}{INDEX}])", piece))
                symbols += [_SLOT_RULES.get(part) or literal(part) for part in parts]
        return " ".join(symbols) or '""'

    def rule(self, body: str) -> str:
        return self._named("r", body)

    def terminal(self, body: str) -> str:
        return self._named("T", body)

    def reserve(self) -> str:
        """The name for a rule that may refer to itself, until `define` gives it its body."""
        self._lines.append("")
        return f"r{len(self._lines) - 1}"

    def define(self, name: str, body: str) -> str:
        self._lines[int(name[1:])] = f"{name}: {body}"
        return name

    def any_order(self, required: list[str], optional: list[str], separator: str) -> str:
        """Each of `required` and any of `optional`, at most once each, and at least one in all."""
        name, items = self.reserve(), required + optional
        more = f"{name}_more"
        ways = [f"{x} {more}::set_bit({i}) %if bit_clear({i})" for i, x in enumerate(items)]
        has_all = f" %if is_ones([0:{len(required)}])" if required else ""
        self._lines += [
            f"{name}_one::_ : " + "\n    | ".join(ways),
            f'{more}::_ : ""{has_all}\n'
            f"    | {separator} {name}_one::_ %if not(is_ones([0:{len(items)}]))",
        ]
        return self.define(name, f"{name}_one::0x0")

    def in_order(self, required: list[str], optional: list[str], separator: str) -> str:
        """As `any_order`, for more items than that can count."""
        tail = '""'
        firsts = []
        for item in reversed(optional):
            firsts.append(f"{item} {tail}")
            tail = self.rule(f"({separator} {item})? {tail}")
        if not required:
            return self.rule(" | ".join(firsts))
        return self.rule(f" {separator} ".join(required) + f" {tail}")

    def _named(self, prefix: str, body: str) -> str:
        if body not in self._names:
            self._names[body] = f"{prefix}{len(self._lines)}"
            self._lines.append(f"{self._names[body]}: {body}")
        return self._names[body]


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def without(*texts: str) -> str:
    """To follow a terminal's body: it holds none of `texts`."""
    return "".join(f" & ~({ANY_TEXT} {literal(text)} {ANY_TEXT})" for text in texts)


def either(ways: list[str]) -> str:
    return f"({' | '.join(dict.fromkeys(ways))})"
