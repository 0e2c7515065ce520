"""Writes a grammar as Lark."""

import json
import re
from collections.abc import Callable

from llamacffi._grammar.gbnf import nodes as n
from llamacffi._grammar.gbnf.lexing import Lexing
from llamacffi._grammar.gbnf.parse import parse


def is_lark(text: str) -> bool:
    return bool(re.search(r"^\s*(%llguidance\b|start\s*:(?!:=))", text, re.MULTILINE))


def from_gbnf(text: str, token_named: Callable[[str], int | None]) -> str:
    """Raises `ValueError` for a bad grammar."""
    try:
        return _Writer(Lexing(parse(text, token_named))).text()
    except RecursionError:
        raise ValueError("its rules are nested too deeply") from None


class _Writer:
    def __init__(self, lexing: Lexing) -> None:
        self._lexing = lexing
        # Lark tells a terminal from a rule by the case of its name.
        self._names = {name: f"R{index}" for index, name in enumerate(lexing.regular)}
        self._names |= {name: f"r{index}" for index, name in enumerate(lexing.rules)}
        self._terminals: dict[str, str] = {}
        self._has_tokens = False

    def text(self) -> str:
        lexing = self._lexing
        rules = (lexing.regular | lexing.rules).items()
        lines = [f"{self._names[name]}: {self._write(body)}" for name, body in rules]
        lines += [f"{name}: {text}" for text, name in self._terminals.items()]
        # llguidance finds a forced token again by its bytes, which two tokens may share.
        if self._has_tokens:
            lines.append('%llguidance {"no_forcing": true}')
        return "\n".join([f"start: {self._names['root']}", *lines])

    def _write(self, node: n.Node) -> str:
        match node:
            case n.Characters([(low, high)]) if low == high:
                return json.dumps(chr(low), ensure_ascii=False).replace("\x7f", r"\u007f")
            case n.Characters(ranges):
                return "/[" + "".join(rf"\x{{{a:x}}}-\x{{{b:x}}}" for a, b in ranges) + "]/"
            case n.Tokens(lark):
                self._has_tokens = True
                return lark
            case n.Reference(name):
                return self._names[name]
            case n.Sequence([]) | n.Repetition(most=0):
                return '""'
            case n.Sequence(items):
                return " ".join(map(self._write, items))
            case n.Choice(items):
                return f"({' | '.join(map(self._write, items))})"
            case n.Repetition(item, least, most):
                return f"({self._write(item)}){{{least},{most or ''}}}"
        if node.parts:
            return self._write(node.parts)
        return self._terminals.setdefault(self._write(node.content), f"T{len(self._terminals)}")
