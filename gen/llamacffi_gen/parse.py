"""Builds the API model from pycparser's syntax tree."""

import dataclasses
from pathlib import Path
from typing import Any

import cffi
import pycparser
from pycparser import c_ast

from llamacffi_gen import model as m
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.evaluate import Evaluator, NotConstantError
from llamacffi_gen.headers import Headers
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.preprocess import HINT_VARIABLE, Source, preprocess
from llamacffi_gen.spell import spell

# System headers are skipped. cffi knows these types, and pycparser only needs their names.
_SYSTEM_TYPES = (
    *("bool", "FILE", "size_t", "ssize_t", "ptrdiff_t", "intptr_t", "uintptr_t"),
    *(f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)


class _UnsupportedError(Exception):
    """A construct that cffi would not lay out as C does."""


def parse(headers: Headers) -> m.Api:
    """Read `headers`, or raise `GeneratorError` with the file, line and name at fault."""
    source = preprocess(headers)
    builder = _Builder()
    try:
        nodes = _parse_c(source.text, _SYSTEM_TYPES)
    except pycparser.c_parser.ParseError as error:
        raise GeneratorError(f"cannot parse {error}") from None
    for node in nodes:
        builder.add(node)
    return builder.finish(source)


def _parse_c(text: str, type_names: tuple[str, ...]) -> list[Any]:
    placeholders = "".join(f"typedef int {name};" for name in type_names)
    nodes: list[Any] = pycparser.CParser().parse(f"{placeholders}\n{text}").ext
    return nodes[len(type_names) :]


class _Builder:
    def __init__(self) -> None:
        # Keyed by kind and name, which drops repeats: C keeps tags apart from other names.
        self._declarations: dict[tuple[type, str], m.Declaration] = {}
        self._enumerators: dict[str, int] = {}
        self._skipped: dict[str, str] = {}
        self._nameless: dict[Any, str] = {}  # a tagless definition's node -> its typedef name
        self._evaluator = Evaluator(self._enumerators, self._ffi_for)
        self._subject: tuple[Any, str] = (None, "")  # the place and name to blame
        self._latest: m.Function | None = None

    def add(self, node: Any) -> None:
        try:
            self._add(node)
        except (_UnsupportedError, NotConstantError) as error:
            place, name = self._subject
            raise GeneratorError(f"{Path(place.file).name}:{place.line}: {name}: {error}") from None

    def finish(self, source: Source) -> m.Api:
        api = m.Api(tuple(self._declarations.values()))
        types = (*_SYSTEM_TYPES, *api.typedefs)
        constants = {}
        for name, body in source.macros.items():
            if not body:
                self._skipped[name] = "macro with no value"
                continue
            try:
                (node,) = _parse_c(f"int value = ({body});", types)
                constants[name] = self._evaluator.constant(node.init)
            except (pycparser.c_parser.ParseError, NotConstantError, _UnsupportedError, ValueError):
                self._skipped[name] = "macro that is not a constant"
        self._skipped |= dict.fromkeys(source.function_macros, "function-like macro")
        return m.Api(api.declarations, constants, self._skipped)

    def _add(self, node: Any) -> None:
        self._subject = (node.coord, getattr(node, "name", None) or "declaration")
        latest, self._latest = self._latest, None
        match node:
            case c_ast.Decl() if node.name == HINT_VARIABLE:
                if latest:
                    hint = str(self._evaluator.constant(node.init))
                    self._keep(dataclasses.replace(latest, deprecation=hint))
            case c_ast.FuncDef():
                self._skipped[node.decl.name] = "function defined in the header, so not exported"
            case c_ast.Decl() if "static" in node.storage:
                self._skipped[node.name] = "static, so not exported"
            case c_ast.Decl():
                self._add_declaration(node)
            case c_ast.Typedef():
                self._add_typedef(node)
            case c_ast.StaticAssert():
                pass
            case _:
                raise _UnsupportedError(f"cannot handle a {type(node).__name__}")

    def _add_declaration(self, node: Any) -> None:
        type_ = self._type(node.type)
        if isinstance(type_, m.Signature):
            self._latest = m.Function(node.name, type_, header=Path(node.coord.file).name)
            self._keep(self._latest)
        elif node.name:
            self._keep(m.Variable(node.name, type_))

    def _add_typedef(self, node: Any) -> None:
        base = node.type.type if isinstance(node.type, c_ast.TypeDecl) else None
        if isinstance(base, c_ast.Struct | c_ast.Union | c_ast.Enum) and not base.name:
            self._nameless.setdefault(base, node.name)
        type_ = self._type(node.type)
        if type_ != m.Named(node.name):
            self._keep(m.Typedef(node.name, type_))

    def _keep(self, declaration: m.Declaration) -> None:
        self._declarations[type(declaration), declaration.name] = declaration

    def _type(self, node: Any) -> m.Type:
        match node:
            case c_ast.Typename():
                return self._type(node.type)
            case c_ast.TypeDecl():
                base = self._type(node.type)
                return m.Named(base.name, _qualifiers(node)) if isinstance(base, m.Named) else base
            case c_ast.IdentifierType():
                return m.Named(" ".join(node.names))
            case c_ast.PtrDecl():
                return m.Pointer(self._element(node.type), _qualifiers(node))
            case c_ast.ArrayDecl():
                length = None if node.dim is None else self._evaluator.integer(node.dim)
                return m.Array(self._element(node.type), length)
            case c_ast.FuncDecl():
                return self._signature(node)
            case c_ast.Struct() | c_ast.Union():
                return self._record(node)
            case c_ast.Enum():
                return self._enum(node)
        raise _UnsupportedError(f"cannot handle a {type(node).__name__}")

    def _element(self, node: Any) -> m.Type:
        type_ = self._type(node)
        if isinstance(type_, m.Record):
            raise _UnsupportedError("cannot handle an array of, or pointer to, a nameless struct")
        return type_

    def _signature(self, node: Any) -> m.Signature:
        nodes = node.args.params if node.args else []
        if any(isinstance(n, c_ast.ID) for n in nodes):
            raise _UnsupportedError("a parameter has no known type")
        named = [n for n in nodes if not isinstance(n, c_ast.EllipsisParam)]
        parameters = tuple(m.Field(n.name or "", self._type(n.type)) for n in named)
        if parameters == (m.Field("", m.Named("void")),):
            parameters = ()
        return m.Signature(self._type(node.type), parameters, variadic=len(named) < len(nodes))

    def _record(self, node: Any) -> m.Type:
        keyword = type(node).__name__.lower()
        name = f"{keyword} {node.name}" if node.name else self._nameless.get(node, "")
        if node.name:
            self._keep(m.Opaque(name))
        if node.decls is not None:
            record = m.Record(keyword, name, tuple(self._field(name, n) for n in node.decls))
            if not name:
                return record
            self._keep(record)
        return m.Named(name)

    def _field(self, owner: str, node: Any) -> m.Field:
        if not isinstance(node, c_ast.Decl):
            raise _UnsupportedError(f"cannot handle a {type(node).__name__} in a struct")
        self._subject = (node.coord, f"{m.bare(owner)}.{node.name}")
        if node.bitsize is not None:
            raise _UnsupportedError("bit-fields have no portable layout")
        if node.align:
            raise _UnsupportedError("cffi cannot express _Alignas")
        field = m.Field(node.name or "", self._type(node.type))
        if isinstance(field.type, m.Array) and field.type.length is None:
            raise _UnsupportedError("cannot handle a flexible array member")
        return field

    def _enum(self, node: Any) -> m.Type:
        name = f"enum {node.name}" if node.name else self._nameless.get(node, "")
        if node.values is not None:
            values, value = [], -1
            for member in node.values.enumerators:
                self._subject = (member.coord, member.name)
                value = value + 1 if member.value is None else self._evaluator.integer(member.value)
                self._enumerators[member.name] = value
                values.append((member.name, value))
            self._declarations[m.Enum, name or values[0][0]] = m.Enum(name, tuple(values))
        return m.Named(name or "int")

    def _ffi_for(self, node: Any) -> tuple[cffi.FFI, str]:
        spelling = spell(self._type(node))
        types = (d for d in self._declarations.values() if not isinstance(d, m.Function))
        ffi = cffi.FFI() if spelling in _SYSTEM_TYPES else make_ffi(m.Api(tuple(types)))
        return ffi, spelling


def _qualifiers(node: Any) -> tuple[str, ...]:
    if "_Atomic" in node.quals:
        raise _UnsupportedError("cffi cannot express _Atomic")
    return tuple(sorted({"const", "volatile"}.intersection(node.quals)))
