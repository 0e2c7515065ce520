"""Reads GBNF."""

import re
import sys
from collections.abc import Callable
from typing import NoReturn

from llamacffi._grammar import bounds
from llamacffi._grammar.gbnf import nodes as n

_BLANKS = {False: re.compile(r"(?:[ \t]|#[^\r\n]*)*"), True: re.compile(r"(?:\s|#[^\r\n]*)*")}
_CHARACTER = r"\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\[-trn\\\"\[\]]|[^\\]"
_ESCAPES = {"t": "\t", "r": "\r", "n": "\n"}
_BOUNDS: dict[str, tuple[int, int | None]] = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_SURROGATES = (0xD800, 0xDFFF)
_LONGEST_BOUND = 2000  # llama.cpp reads a higher maximum as none
_DEEPEST = 100


def parse(text: str, token_named: Callable[[str], int | None]) -> n.Rules:
    """Raises `ValueError` with the line at fault."""
    rules = _Parser(text, token_named).rules()
    calls = {name: n.references(body) for name, body in rules.items()}
    missing = sorted({"root"}.union(*calls.values()) - rules.keys())
    if missing:
        raise ValueError(f"the rule {missing[0]} is not defined")
    bounds.check_chains(calls)
    return rules


class _Parser:
    def __init__(self, text: str, token_named: Callable[[str], int | None]) -> None:
        self._text = text
        self._at = 0
        self._token_named = token_named

    def rules(self) -> n.Rules:
        rules = {}
        self._skip(True)
        while self._at < len(self._text):
            name = self._need(r"[\w-]+", "a rule's name")
            self._skip(False)
            self._need("::=", "::=")
            rules[name] = self._choice(0)
            self._need(r"[\r\n]|\Z", "the end of the rule")
            self._skip(True)
        return rules

    def _choice(self, depth: int) -> n.Node:
        if depth > _DEEPEST:
            self._fail(f"at most {_DEEPEST} brackets within one another")
        options: list[n.Node] = []
        while not options or self._take(r"\|"):
            self._skip(True)
            options.append(self._sequence(depth))
        return options[0] if len(options) == 1 else n.Choice(options)

    def _sequence(self, depth: int) -> n.Node:
        items: list[n.Node] = []
        while item := self._item(depth):
            self._skip(depth > 0)
            while counts := self._bounds(depth > 0):
                item = n.Repetition(item, *counts)
                self._skip(depth > 0)
            items.append(item)
        return items[0] if len(items) == 1 else n.Sequence(items)

    def _item(self, depth: int) -> n.Node | None:
        if self._take('"'):
            letters: list[n.Node] = []
            while not self._take('"'):
                code = self._character()
                letters.append(self._characters([(code, code)]))
            return letters[0] if len(letters) == 1 else n.Sequence(letters)
        opening = self._take(r"\[\^?")
        if opening:
            return self._class(is_negated=opening != "[")
        if self._take(r"\."):
            return self._characters([(0, sys.maxunicode)])
        if self._take(r"\("):
            inner = self._choice(depth + 1)
            self._need(r"\)", ")")
            return inner
        opening = self._take("!?(?=<)")
        if opening is not None:
            return self._tokens(is_negated=opening == "!")
        name = self._take(r"[\w-]+")
        return n.Reference(name) if name else None

    def _class(self, *, is_negated: bool) -> n.Node:
        ranges = []
        while not self._take(r"\]"):
            low = self._character()
            high = self._character() if self._take(r"-(?!\])") else low
            if high < low:
                self._fail("a range that goes upwards")
            ranges.append((low, high))
        if not ranges:
            return n.Sequence([])
        return self._characters(_without(ranges) if is_negated else ranges)

    def _characters(self, ranges: list[tuple[int, int]]) -> n.Characters:
        usable = _without([*_without(ranges), _SURROGATES])
        if not usable:
            self._fail("a character that exists")
        return n.Characters(usable)

    def _character(self) -> int:
        text = self._need(_CHARACTER, "a character or a known escape")
        return int(text[2:], 16) if len(text) > 2 else ord(_ESCAPES.get(text[1:], text[-1]))

    def _tokens(self, *, is_negated: bool) -> n.Tokens:
        ids = self._take(r"<\[\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*\]>")
        if ids:
            return n.Tokens(f"<[{'^' if is_negated else ''}{ids[2:]}")
        name = self._need(r"<[^>]*>", "a token")
        token = self._token_named(name)
        if token is None:
            self._fail(f"a token, which {name} is not")
        return n.Tokens(f"<[{'^' if is_negated else ''}{token}]>")

    def _bounds(self, is_nested: bool) -> tuple[int, int | None] | None:
        sign = self._take(r"[*+?]")
        if sign:
            return _BOUNDS[sign]
        if not self._take(r"\{"):
            return None
        words = []
        for pattern in (r"\d+", ",", r"\d+"):
            self._skip(is_nested)
            words.append(self._take(pattern))
        self._skip(is_nested)
        least, comma, most = words
        if not (least and self._take(r"\}")) or (most and not (comma and int(most) >= int(least))):
            self._fail("a repetition such as {2}, {2,} or {2,5}")
        if not comma:
            return int(least), int(least)
        return int(least), int(most) if most and int(most) <= _LONGEST_BOUND else None

    def _skip(self, line_breaks_too: bool) -> None:
        self._take(_BLANKS[line_breaks_too])

    def _take(self, pattern: str | re.Pattern[str]) -> str | None:
        match = re.compile(pattern).match(self._text, self._at)
        if match:
            self._at = match.end()
        return match and match[0]

    def _need(self, pattern: str, what: str) -> str:
        text = self._take(pattern)
        return self._fail(what) if text is None else text

    def _fail(self, expected: str) -> NoReturn:
        line = self._text.count("\n", 0, self._at) + 1
        rest = self._text[self._at :][:20]
        raise ValueError(f"line {line}: expected {expected}, before {rest!r}")


def _without(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The code points that are in none of `ranges`."""
    gaps = []
    start = 0
    for low, high in sorted([*ranges, (sys.maxunicode + 1,) * 2]):
        if start < low and start <= sys.maxunicode:
            gaps.append((start, min(low - 1, sys.maxunicode)))
        start = max(start, high + 1)
    return gaps
