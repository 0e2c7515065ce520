"""Reads headers into the API model, one declaration at a time."""

import contextlib
import dataclasses
import re
from collections.abc import Collection
from typing import Any

import pycparser
from pycparser import c_ast

from llamacffi_gen import comments, system
from llamacffi_gen import model as m
from llamacffi_gen.attributes import decorations
from llamacffi_gen.builder import Builder, UnsupportedError
from llamacffi_gen.headers import Headers
from llamacffi_gen.preprocess import Source, preprocess
from llamacffi_gen.prune import prune
from llamacffi_gen.statements import Statement, statements
from llamacffi_gen.tokens import Token, depends_on, group_end, texts

_TAGS = ("struct", "union", "enum")
_QUALIFIERS = ("const", "volatile", "extern", "static", "inline", "typedef")
_KEYWORDS = frozenset(
    (*_TAGS, *_QUALIFIERS, "void", "char", "short", "int", "long", "float", "double", "signed")
) | {"unsigned", "sizeof", "_Bool", "_Atomic"}


def parse(headers: Headers) -> m.Api:
    """Read `headers`. What cannot be bound is left out, and named in `Api.refused`.

    Raises `GeneratorError`, with the file and line, for headers that are damaged.
    """
    source = preprocess(headers)
    reader = _Reader(source)
    for statement in statements(source.tokens):
        reader.add(statement)
    api = reader.finish()
    return dataclasses.replace(api, comments=comments.of(api.functions, api.places, headers))


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._builder = Builder()
        self._type_names = set(system.TYPES)  # refused ones too, or their users would not parse
        self._skipped: dict[str, str] = {}
        self._refused = {f"#define at {p}": f"{p}: it has no name" for p in source.nameless_macros}
        self._places: dict[str, str] = {}
        self._optional: set[str] = set()

    def add(self, statement: Statement) -> None:
        tokens = statement.tokens
        try:
            nodes = _parse_c(texts(tokens), self._type_names)
        except _SyntaxError as error:
            return self._refuse_unparsed(statement, error)
        for node in nodes:
            names = _names(node)
            if isinstance(node, c_ast.Typedef):
                self._type_names.add(node.name)
            for name in names:
                self._places.setdefault(name, tokens[0].place)
            if isinstance(node, c_ast.FuncDef):
                self._skipped[node.decl.name] = "function defined in the header, so not exported"
            elif "static" in getattr(node, "storage", ()):
                self._skipped[node.name] = "static, so not exported"
            elif fault := statement.fault or self._rival(node, names, tokens[0]):
                self._refuse(names, f"{fault[0]}: {', '.join(names[:1])}: {fault[1]}")
            else:
                self._build(node, names, statement)
        return None

    def finish(self) -> m.Api:
        declarations, missing = prune(self._builder.declarations)
        for name, needed in missing.items():
            place = self._places.get(name) or self._places.get(m.bare(needed), "?")
            self._refused[name] = f"{place}: {name}: it needs {needed}, which is not bound"
        constants = {}
        for name, body in self._source.macros.items():
            value = self._constant(name, body)
            if value is not None:
                constants[name] = value
        self._skipped |= dict.fromkeys(self._source.function_macros, "function-like macro")
        return m.Api(
            declarations,
            constants,
            skipped=self._skipped | self._refused,
            refused=self._refused,
            optional=frozenset(self._optional),
            scopes=self._builder.scopes,
            places=self._source.macro_places | self._places,
        )

    def _build(self, node: Any, names: list[str], statement: Statement) -> None:
        try:
            self._builder.add(node, statement)
        except UnsupportedError as error:
            self._refuse(names, str(error))
        else:
            self._optional.update(names if statement.tokens[0].condition else ())

    def _rival(self, node: Any, names: list[str], first: Token) -> tuple[str, str] | None:
        """A fault if another compiler may see another declaration of one of `names`."""
        target = getattr(getattr(node, "type", None), "type", None)
        is_alias = isinstance(node, c_ast.Typedef) and names == [getattr(target, "name", "")]
        if first.condition and not is_alias and self._source.hidden.keys() & names:
            return first.place, depends_on(first.condition)
        return None

    def _refuse(self, names: list[str], reason: str) -> None:
        self._refused |= dict.fromkeys(names, reason)

    def _refuse_unparsed(self, statement: Statement, error: "_SyntaxError") -> None:
        words = texts(statement.tokens)
        name = _likely_name(words, self._type_names)
        place = statement.tokens[min(error.index, len(words) - 1)].place
        reason = "cannot parse it"
        index = _unknown_type(words, self._type_names)
        if index is not None:
            place = statement.tokens[index].place
            reason = f"cffi has no type {words[index]}"
        place, reason = statement.fault or (place, reason)
        if "typedef" in words:
            self._type_names.add(name)
        self._refuse([name or f"declaration at {place}"], f"{place}: {name}: {reason}")

    def _constant(self, name: str, body: list[Token]) -> m.Constant | None:
        words = texts(body)
        if not words:
            self._skipped[name] = "macro with no value"
            return None
        with contextlib.suppress(_SyntaxError, UnsupportedError):
            nodes = _parse_c(["int", "value", "=", "(", *words, ")", ";"], self._type_names)
            if len(nodes) == 1:
                return self._builder.constant(nodes[0].init)
        doubts = (d.fault for d in decorations(words) if d.fault and "depends on" in d.fault)
        self._skipped[name] = next(doubts, "macro that is not a constant")
        return None


class _SyntaxError(Exception):
    def __init__(self, index: int) -> None:
        self.index = index


def _parse_c(words: list[str], type_names: Collection[str]) -> list[Any]:
    """With one token on each line, so that a node's line is the index of its token, plus one."""
    used = [word for word in dict.fromkeys(words) if word in type_names]
    placeholders = "".join(f"typedef int {name};" for name in used)
    try:
        nodes: list[Any] = pycparser.CParser().parse(placeholders + "\n".join(words)).ext
    except pycparser.c_parser.ParseError as error:
        line = re.search(r":(\d+)", str(error))
        raise _SyntaxError(int(line[1]) - 1 if line else 0) from None
    return nodes[len(used) :]


def _names(node: Any) -> list[str]:
    """What a declaration introduces: its own name, and the tags and enumerators that it defines."""
    names = [node.name] if getattr(node, "name", None) else []
    pending = [node]
    while pending:
        child = pending.pop(0)
        match child:
            case c_ast.Struct() | c_ast.Union() if child.decls is not None and child.name:
                names.append(child.name)
            case c_ast.Enum() if child.values and child.name:
                names.append(child.name)
            case c_ast.Enumerator():
                names.append(child.name)
        pending += child
    return list(dict.fromkeys(names))


def _likely_name(words: list[str], type_names: Collection[str]) -> str:
    """The name in a declaration that does not parse."""
    start = group_end(words, words.index("{")) if "{" in words else 0
    candidates = [
        (word, words[index + 1 : index + 3])
        for index, word in enumerate(words)
        if word.isidentifier() and word not in _KEYWORDS and word not in type_names
        if index >= start
    ]
    for word, following in candidates:
        if following[:1] in ([";"], ["["], [")"], ["="], ["("]) and following != ["(", "*"]:
            return word
    # A definition alone goes by its tag, and a nameless enum by its first member.
    return next((word for word in words if word.isidentifier() and word not in _KEYWORDS), "")


def _unknown_type(words: list[str], type_names: Collection[str]) -> int | None:
    """The index of a name that stands where only a type can."""
    for index, (before, word, after) in enumerate(
        zip([";", *words], words, words[1:], strict=False)
    ):
        is_known = not word.isidentifier() or word in _KEYWORDS or word in type_names
        may_follow = after.isidentifier() or after == "*" or (after in ",)" and words[0] != "enum")
        if not is_known and before in (";", "{", "(", ",", *_QUALIFIERS) and may_follow:
            return index
    return None
