"""Chooses which parts of a grammar llguidance's lexer matches whole.

Masks are fast only inside a lexeme. But the lexer is greedy and never goes back, while llama.cpp
follows every reading. So lexemes start as large as can be, and one is split wherever it could run
on past a place at which a lexeme might end and the next begin.
"""

import contextlib
import functools
import graphlib
import itertools
import operator

from llamacffi._grammar.gbnf import nodes as n
from llamacffi._grammar.gbnf.automata import Alphabet, Automaton, Language, overlap

_LARGEST_LEXEME = 50_000  # nodes, with the rules that it refers to written out
_MOST_PAIRS = 300_000  # beyond that every lexeme is split, which is slow but never wrong


class Lexing:
    def __init__(self, rules: n.Rules) -> None:
        rules = {name: _looped(name, body) for name, body in rules.items()}
        self._alphabet = Alphabet(rules)
        self._language = functools.cache(self._make_language)
        self._overlap = functools.cache(overlap)
        self._size = functools.cache(self._measure)
        self.regular = _regular(rules)  # each rule after those that it refers to
        self.rules: n.Rules = {}  # the others, over lexemes, with the root in any case
        if "root" in self.regular:
            self.rules["root"] = n.Lexeme(rules["root"])
            return
        others = {name: body for name, body in rules.items() if name not in self.regular}
        self.rules = {name: self._cut(body) for name, body in others.items()}
        if self._greedy():
            plain = self.rules
            self.rules = {k: self._cut(self._extended(body, others)) for k, body in others.items()}
            self.rules = plain if self._greedy() else self.rules
        while greedy := self._greedy():
            for lexeme in greedy:
                lexeme.parts = self._opened(lexeme.content)

    def _measure(self, node: n.Node) -> float:
        """Infinite for what is not regular."""
        match node:
            case n.Reference(name) if name in self.regular:
                return self._size(self.regular[name])
            case n.Sequence(items) | n.Choice(items):
                return 1 + sum(map(self._size, items))
            case n.Repetition(item):
                return 1 + self._size(item)
        return 1 if isinstance(node, n.Characters) else float("inf")

    def _fits(self, node: n.Node) -> bool:
        return self._size(node) <= _LARGEST_LEXEME

    def _cut(self, node: n.Node) -> n.Node:
        if self._fits(node):
            return n.Lexeme(node)
        if not isinstance(node, n.Sequence):
            return self._opened(node)
        items: list[n.Node] = []
        for is_small, run in itertools.groupby(node.items, self._fits):
            parts = list(run)
            items += [n.Lexeme(n.Sequence(parts))] if is_small else map(self._opened, parts)
        return n.Sequence(items)

    def _extended(self, node: n.Node, rules: n.Rules) -> n.Node:
        """`a (b | c d)` as `(a b | a c d)`, where a longer lexeme may have a plainer end."""
        if self._fits(node):
            return node
        match node:
            case n.Choice(items):
                return n.Choice([self._extended(item, rules) for item in items])
            case n.Repetition(item, least, most):
                return n.Repetition(self._extended(item, rules), least, most)
            case n.Sequence(items):
                parts = list[n.Node]()
                run = list[n.Node]()
                for item in items:
                    if self._fits(item):
                        run.append(item)
                    else:
                        ways = _ways(item, rules) if run else [[self._extended(item, rules)]]
                        parts.append(n.Choice([n.Sequence([*run, *way]) for way in ways]))
                        run = []
                return n.Sequence([*parts, *run])
        return node

    def _opened(self, node: n.Node) -> n.Node:
        """`node`, with no lexeme that spans more than one of its parts."""
        match node:
            case n.Reference(name) if name in self.regular:
                return self._opened(self.regular[name])
            case n.Sequence([only]):
                return self._opened(only)
            case n.Sequence(items) if all(map(self._fits, items)):
                return n.Sequence([self._cut(item) for item in items])
            case n.Sequence():
                return self._cut(node)
            case n.Choice(items):
                return n.Choice([self._cut(item) for item in items])
            case n.Repetition(item, least, most):
                return n.Repetition(self._cut(item), least, most)
            case n.Characters():
                return n.Lexeme(node)
        return node

    def _make_language(self, content: n.Node) -> Language:
        return Language(self._written_out(content), self._alphabet)

    def _written_out(self, node: n.Node) -> n.Node:
        match node:
            case n.Reference(name):
                return self._written_out(self.regular[name])
            case n.Sequence(items) | n.Choice(items):
                return type(node)([self._written_out(item) for item in items])
            case n.Repetition(item, least, most):
                return n.Repetition(self._written_out(item), least, most)
        return node

    def _greedy(self) -> set[n.Lexeme]:
        """The lexemes that could swallow the start of another."""
        outline = Automaton(n.Reference("root"), self.rules, self._is_optional)
        lexemes = {at: leaf for at, leaf in outline.leaves.items() if isinstance(leaf, n.Lexeme)}
        languages = {at: self._language(lexeme.content) for at, lexeme in lexemes.items()}

        @functools.cache
        def followers(at: int) -> int:
            firsts = (languages[then].first for then in outline.after([at]) if then in languages)
            return functools.reduce(operator.or_, firsts, 0)

        # Pairs of leaves that can start at the same place in a text.
        pending = set(itertools.product(outline.reach(0) - {1}, repeat=2))
        seen = set(pending)
        greedy = set[n.Lexeme]()
        while pending:
            a, b = pending.pop()
            if a in languages and b in languages:
                if not languages[a].first & languages[b].first:
                    continue
                found = self._overlap(languages[a], languages[b])
                if found.overrun & followers(a):
                    greedy.add(lexemes[b])
                if not found.can_end_together:
                    continue
            after_a = outline.after([a]) - {1}
            after_b = outline.after([b]) - {1}
            if len(seen) + len(after_a) * len(after_b) > _MOST_PAIRS:
                greedy = set(lexemes.values())
                break
            fresh = set(itertools.product(after_a, after_b)) - seen
            seen |= fresh
            pending |= fresh
        return {lexeme for lexeme in greedy if not isinstance(lexeme.content, n.Characters)}

    def _is_optional(self, leaf: n.Node) -> bool:
        return isinstance(leaf, n.Lexeme) and self._language(leaf.content).is_optional


def _regular(rules: n.Rules) -> n.Rules:
    """The rules that lead to no recursion and no token."""
    needs = {name: n.references(body) for name, body in rules.items()}
    sorter = graphlib.TopologicalSorter(needs)
    found = {}
    with contextlib.suppress(graphlib.CycleError):  # it still gives all that leads to no cycle
        sorter.prepare()
    while ready := sorter.get_ready():
        for name in ready:
            if not any(isinstance(part, n.Tokens) for part in n.walk(rules[name])):
                found[name] = rules[name]
                sorter.done(name)
    return found


def _ways(node: n.Node, rules: n.Rules) -> list[list[n.Node]]:
    """The alternatives of `node`, each as its items. It looks one rule deep."""
    match node:
        case n.Reference(name) if name in rules:
            return _ways(rules[name], {})
        case n.Choice(items):
            return [way for item in items for way in _ways(item, rules)]
        case n.Repetition(item, 0, 1):
            return [*_ways(item, rules), []]
    return [node.items if isinstance(node, n.Sequence) else [node]]


def _looped(name: str, body: n.Node) -> n.Node:
    """`a ::= x a | y` as `x* y`, since older grammars repeat that way."""
    again, last = _ends(name, body)
    if not again or not last:
        return body
    return n.Sequence([n.Repetition(n.Choice(again), 0, None), n.Choice(last)])


def _ends(name: str, node: n.Node) -> tuple[list[n.Node], list[n.Node]]:
    """The ways through `node` that end by calling `name`, without that call, and the others."""
    match node:
        case n.Reference() if node.name == name:
            return [n.Sequence([])], []
        case n.Choice(items):
            ends = [_ends(name, item) for item in items]
            return [x for again, _ in ends for x in again], [x for _, last in ends for x in last]
        case n.Repetition(item, 0, 1) if (found := _ends(name, item))[0]:
            return found[0], [*found[1], n.Sequence([])]
        case n.Sequence([*start, end]) if (found := _ends(name, end))[0]:
            again, last = ([n.Sequence([*start, n.Choice(x)])] if x else [] for x in found)
            return [*again], [*last]
    return [], [node]
