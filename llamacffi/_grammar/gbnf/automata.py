"""Automata that accept at least what a part of a grammar does, to find what a lexer would miss.

They do not count repetitions, and a rule returns to all its callers.
"""

import bisect
import functools
import itertools
import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple

from llamacffi._grammar.gbnf import nodes as n

States = frozenset[int]

_MOST_STATES = 2000  # of a product; beyond that the worst is assumed


class Alphabet:
    """Turns a set of characters into bits, one for each stretch that the grammar treats alike."""

    def __init__(self, rules: n.Rules) -> None:
        sets = (node for body in rules.values() for node in n.walk(body))
        ranges = (span for node in sets if isinstance(node, n.Characters) for span in node.ranges)
        self._edges = sorted({edge for low, high in ranges for edge in (low, high + 1)})
        self.bits = functools.cache(self._bits)

    def _bits(self, node: n.Characters) -> int:
        index = functools.partial(bisect.bisect_left, self._edges)
        return sum((1 << index(high + 1)) - (1 << index(low)) for low, high in node.ranges)


class Automaton:
    """Each state may have one leaf on which it moves to the next state. It ends in state 1."""

    def __init__(self, root: n.Node, rules: n.Rules, is_optional: Callable[[n.Node], bool]) -> None:
        """`rules` has those that are called. Any other is a `KeyError`."""
        self.leaves: dict[int, n.Node] = {}
        self._jumps: list[list[int]] = [[], []]
        self._is_optional = is_optional
        self._calls = {name: self._pair() for name in rules}
        for name, body in rules.items():
            self._link(body, *self._calls[name])
        self._link(root, 0, 1)
        self.reach = functools.cache(self._reach)

    def after(self, states: Iterable[int]) -> States:
        """Where it can be once each of `states` has taken its leaf."""
        return States().union(*(self.reach(state + 1) for state in states))

    def _reach(self, state: int) -> States:
        """The states with a leaf, and the end, that can be reached without taking anything."""
        seen = {state}
        pending = [state]
        while pending:
            fresh = set(self._jumps[pending.pop()]) - seen
            seen |= fresh
            pending += fresh
        return States(state for state in seen if state == 1 or state in self.leaves)

    def _pair(self) -> tuple[int, int]:
        self._jumps += [[], []]
        return len(self._jumps) - 2, len(self._jumps) - 1

    def _link(self, node: n.Node, start: int, end: int) -> None:
        jumps = self._jumps
        entry, exit = self._calls[node.name] if type(node) is n.Reference else self._pair()
        jumps[start].append(entry)
        jumps[exit].append(end)
        match node:
            case n.Sequence(items):
                joints = [entry, *(self._pair()[0] for _ in items)]
                for item, (before, after) in zip(items, itertools.pairwise(joints), strict=True):
                    self._link(item, before, after)
                jumps[joints[-1]].append(exit)
            case n.Choice(items):
                for item in items:
                    self._link(item, entry, exit)
            case n.Repetition(item, least, most):
                before, after = self._pair()
                self._link(item, before, after)
                jumps[entry] += [before] if least else [before, exit]
                jumps[after] += [exit, before] if most is None or most > 1 else [exit]
            case n.Lexeme(parts=parts) if parts:
                self._link(parts, entry, exit)
            case n.Characters() | n.Tokens() | n.Lexeme():
                self.leaves[entry] = node
                if self._is_optional(node):
                    jumps[entry].append(exit)


class Overlap(NamedTuple):
    """Of two lexemes that start at the same place."""

    can_end_together: bool
    overrun: int  # the characters with which the second can go on where the first could end


class Language:
    """What one lexeme matches."""

    def __init__(self, content: n.Node, alphabet: Alphabet) -> None:
        """`content` refers to no rule."""
        self._automaton = automaton = Automaton(content, {}, lambda _: False)
        leaves = automaton.leaves.items()
        self._bits = {at: alphabet.bits(leaf) for at, leaf in leaves if type(leaf) is n.Characters}
        self.start = automaton.reach(0)
        self.is_optional = 1 in self.start
        self.first = self.next(self.start)

    def sets(self, states: States) -> set[int]:
        """The sets of characters on which each of `states` moves."""
        return {self._bits[state] for state in states if state != 1}

    def next(self, states: States) -> int:
        return functools.reduce(operator.or_, self.sets(states), 0)

    def step(self, states: States, bits: int) -> States:
        return self._automaton.after(s for s in states if self._bits.get(s, 0) & bits)


def overlap(first: Language, second: Language) -> Overlap:
    can_end_together = False
    overrun = 0
    seen = set[tuple[States, States]]()
    pending = [(first.start, second.start)]
    while pending:
        if len(seen) > _MOST_STATES:
            return Overlap(True, -1)
        ours, theirs = pending.pop()
        blocks = {first.next(ours) & second.next(theirs)}
        for bits in first.sets(ours) | second.sets(theirs):
            blocks = {part for block in blocks for part in (block & bits, block & ~bits) if part}
        for pair in {(first.step(ours, b), second.step(theirs, b)) for b in blocks if b} - seen:
            seen.add(pair)
            pending.append(pair)
            if 1 in pair[0]:
                can_end_together |= 1 in pair[1]
                overrun |= second.next(pair[1])
    return Overlap(can_end_together, overrun)
