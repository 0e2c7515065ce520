"""Writes the rules of a grammar in llguidance's Lark."""

import json
from collections.abc import Sequence
from typing import NamedTuple

ANY_TEXT = "/(?s:.*)/"
NOTHING = '""'
ANY_BYTES = r"~/[^\s\S]/"
_BITS = 64  # of a rule's parameter
_MOST_REQUIRED = 48  # in any order; the other bits count the rest, which come as they are listed


class Property(NamedTuple):
    rule: str  # of its key and its value
    is_required: bool


class Lark:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._names: dict[str, str] = {}  # by body

    def source(self, start: str) -> str:
        return "\n".join([f"start: {start}", *self._lines])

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

    def items(self, item: str, separator: str, least: int, most: int | None) -> str:
        if most == 0:
            return NOTHING
        count = f"{{{max(least - 1, 0)},{'' if most is None else most - 1}}}"
        rest = "" if most == 1 else self.rule(f"{separator} {item}") + count
        return f"({item} {rest}){'' if least else '?'}"

    def properties(
        self, listed: Sequence[Property], other: str | None, separator: str, *, keeps_order: bool
    ) -> str:
        """One property or more, with all that are required. `other` may come any number of times.

        They come in any order. If it `keeps_order`, each waits for the required ones before it.

        The rule's parameter records what has been written. Its low bits count the properties that
        come in order, and each other bit is for one more. Those that get no bit could be repeated.
        """
        required = [index for index, entry in enumerate(listed) if entry.is_required]
        counted = required if keeps_order else required[_MOST_REQUIRED:]
        places = {index: place for place, index in enumerate(counted)}
        width = max(len(counted).bit_length(), 1)
        counter = f"[0:{width}]"
        loose = [index for index in range(len(listed)) if index not in places]
        loose.sort(key=lambda index: not listed[index].is_required)
        bits = dict(zip(loose, range(width, _BITS), strict=False))

        name = self.reserve()
        ways = []
        n_before = 0
        for index, entry in enumerate(listed):
            is_due = f"ge({counter}, {n_before if keeps_order else 0})"
            if index in places:
                change = f"incr({counter})"
                condition = f"eq({counter}, {places[index]})"
                n_before += 1
            elif index in bits:
                change = f"set_bit({bits[index]})"
                condition = f"and({is_due}, bit_clear({bits[index]}))"
            else:
                change = "_"
                condition = is_due
            ways.append(f"{entry.rule} {name}_more::{change} %if {condition}")
        if other:
            is_due = f"ge({counter}, {n_before if keeps_order else 0})"
            ways.append(f"{other} {name}_more::_ %if {is_due}")

        def has_first(n_bits: int) -> str:
            is_counted = f"eq({counter}, {len(counted)})"
            has_bits = f"is_ones([{width}:{width + n_bits}])"
            return f"and({is_counted}, {has_bits})" if n_bits else is_counted

        can_run_out = not other and len(bits) == len(loose)
        has_room = f" %if not({has_first(len(bits))})" if can_run_out else ""
        self._lines += [
            f"{name}_one::_ : " + "\n    | ".join(ways),
            f'{name}_more::_ : "" %if {has_first(len(required) - len(counted))}\n'
            f"    | {separator} {name}_one::_{has_room}",
        ]
        return self.define(name, f"{name}_one::0x0")

    def _named(self, prefix: str, body: str) -> str:
        if body not in self._names:
            self._names[body] = f"{prefix}{len(self._lines)}"
            self._lines.append(f"{self._names[body]}: {body}")
        return self._names[body]


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def without(*texts: str) -> str:
    """To follow a terminal's body: it holds none of `texts`.

    With any bytes after one, and not only any text, llguidance sees at once that nothing can match.
    Otherwise it searches through every length that the body allows.
    """
    return "".join(f" & ~({ANY_TEXT} {literal(text)} {ANY_BYTES})" for text in texts)


def other_than(body: str, texts: Sequence[str]) -> str:
    """A terminal's body that matches what `body` does, apart from `texts`."""
    return f"({body} & ~{either([*map(literal, texts)])})" if texts else body


def either(ways: Sequence[str]) -> str:
    return f"({' | '.join(dict.fromkeys(ways))})"
