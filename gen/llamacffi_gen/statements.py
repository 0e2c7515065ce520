"""Cuts the tokens into top-level declarations, so that each can fail alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from llamacffi_gen.attributes import decorations, essence
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.preprocess import FORK
from llamacffi_gen.tokens import CLOSERS, OPENERS, Token, depends_on, group_end, texts

_SPELLINGS = {"__inline": "inline", "__inline__": "inline", "__const": "const"}


@dataclass
class Statement:
    """One declaration in plain C."""

    tokens: list[Token] = field(default_factory=list)
    deprecations: dict[int, str] = field(default_factory=dict)  # by the index of a token
    fault: tuple[str, str] | None = None  # a place, and why it cannot be bound


def statements(tokens: list[Token]) -> Iterator[Statement]:
    for raw, fault in _split(tokens):
        statement = _undecorated(raw)
        statement.fault = statement.fault or fault
        if texts(statement.tokens) not in ([], [";"]):
            yield statement


def _split(tokens: list[Token]) -> Iterator[tuple[list[Token], tuple[str, str] | None]]:
    current: list[Token] = []
    opened: list[Token] = []
    fault = None
    packing = _Packing()
    is_function = False
    stream = iter(tokens)
    for token in stream:
        if token.text in (FORK, "_Pragma", "__pragma"):
            operand = _operand(stream)
            if token.text != FORK:
                packing.follow(operand)
            elif essence(texts(current)):
                fault = fault or (token.place, depends_on(operand))
            continue
        if token.text == "{" and not opened:
            is_function = texts(_undecorated(current).tokens)[-1:] == [")"]
        if token.text == "{" and packing.is_on and {"struct", "union"} & {*texts(current)}:
            fault = fault or (token.place, "cffi cannot express #pragma pack")
        current.append(token)
        if token.text in OPENERS:
            opened.append(token)
        elif token.text in CLOSERS:
            opener = opened.pop().text if opened else ""
            if opener != OPENERS[CLOSERS.index(token.text)]:
                raise GeneratorError(f"{token.place}: this {token.text} closes nothing")
        if not opened and (token.text == ";" or (token.text == "}" and is_function)):
            yield current, fault
            current = []
            fault = None
            is_function = False
    if essence(texts(current)):
        raise GeneratorError(f"{(opened or current)[0].place}: this declaration never ends")


def _operand(stream: Iterator[Token]) -> str:
    """The text in the brackets that come next."""
    words = []
    depth = 0
    for token in stream:
        words.append(token.text)
        depth = depth + (token.text == "(") - (token.text == ")")
        if not depth:
            break
    return "".join(words[1:-1]).strip('"')


class _Packing:
    """Whether `#pragma pack` is in force."""

    def __init__(self) -> None:
        self._stack = [False]

    @property
    def is_on(self) -> bool:
        return self._stack[-1]

    def follow(self, pragma: str) -> None:
        name, *arguments = re.findall(r"\w+", pragma) or [""]
        if name != "pack":
            return
        if "push" in arguments:
            self._stack.append(self.is_on)
        elif "pop" in arguments and len(self._stack) > 1:
            self._stack.pop()
        if not arguments or arguments[-1].isdigit():
            self._stack[-1] = bool(arguments)


def _undecorated(tokens: list[Token]) -> Statement:
    words = texts(tokens)
    statement = Statement()
    dropped = set[int]()
    hints = {}
    for decoration in decorations(words):
        dropped.update(range(decoration.start, decoration.end))
        if decoration.fault and not statement.fault:
            statement.fault = tokens[decoration.start].place, decoration.fault
        if decoration.deprecation is not None:
            hints[decoration.start] = decoration.deprecation
    for span in _declarators(words):
        hint = next((hints[index] for index in span if index in hints), None)
        for index in span:
            if hint is not None:
                statement.deprecations[index] = hint
    kept = [index for index in range(len(words)) if index not in dropped]
    statement.tokens = [tokens[i]._replace(text=_SPELLINGS.get(words[i], words[i])) for i in kept]
    marks = statement.deprecations
    statement.deprecations = {new: marks[old] for new, old in enumerate(kept) if old in marks}
    return statement


def _declarators(words: list[str]) -> Iterator[list[int]]:
    """The indices of each member, enumerator or function, without its parameters."""
    span = list[int]()
    index = 0
    while index < len(words):
        if words[index] in (",", ";", "{", "}"):
            yield span
            span = []
        span.append(index)
        is_parameters = words[index] == "(" and words[index + 1 : index + 2] != ["*"]
        index = group_end(words, index) if is_parameters else index + 1
    yield span
