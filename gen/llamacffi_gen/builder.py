"""Turns pycparser's nodes into the model's declarations."""

from typing import Any

import cffi
from pycparser import c_ast

from llamacffi_gen import model as m
from llamacffi_gen import system
from llamacffi_gen.evaluate import Evaluator, NotConstantError
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.prune import lack, prune
from llamacffi_gen.spell import spell
from llamacffi_gen.statements import Statement


class UnsupportedError(Exception):
    """A construct that cffi would not lay out as C does."""


class Builder:
    def __init__(self) -> None:
        self.scopes: dict[str, str] = {}
        # Keyed by kind and name, which drops repeats: C keeps tags apart from other names.
        self._declarations: dict[tuple[type, str], m.Declaration] = {}
        self._enumerators: dict[str, int] = {}
        self._nameless: dict[Any, str] = {}  # a tagless definition's node -> its typedef name
        self._evaluator = Evaluator(self._enumerators, self._ffi_for)
        self._statement = Statement()
        self._subject: tuple[Any, str] = (None, "")  # the node and name to blame
        self._owners: list[str] = []  # the records being defined

    @property
    def declarations(self) -> list[m.Declaration]:
        return list(self._declarations.values())

    def add(self, node: Any, statement: Statement) -> None:
        """Add one of the nodes that `statement` parsed to."""
        self._statement = statement
        self._subject = (node, node.name or "")
        self._owners = []
        try:
            if isinstance(node, c_ast.Typedef):
                self._add_typedef(node)
            else:
                self._add_declaration(node)
        except (UnsupportedError, NotConstantError) as error:
            culprit, name = self._subject
            place = statement.tokens[culprit.coord.line - 1].place
            raise UnsupportedError(f"{place}: {name}: {error}") from None

    def constant(self, node: Any) -> m.Constant:
        try:
            return self._evaluator.constant(node)
        except NotConstantError as error:
            raise UnsupportedError(str(error)) from None

    def _add_declaration(self, node: Any) -> None:
        type_ = resolved = self._type(node.type)
        while isinstance(resolved, m.Named) and (m.Typedef, resolved.name) in self._declarations:
            resolved = self._declarations[m.Typedef, resolved.name].type  # type: ignore[union-attr]
        if isinstance(resolved, m.Signature):
            header = self._statement.tokens[0].place.rpartition(":")[0]
            self._keep(m.Function(node.name, resolved, self._deprecation(node), header))
        elif node.name:
            if isinstance(type_, m.Record) or "_Thread_local" in node.storage:
                raise UnsupportedError("cffi cannot reach such a variable")
            self._keep(m.Variable(node.name, type_))

    def _add_typedef(self, node: Any) -> None:
        base = node.type.type if isinstance(node.type, c_ast.TypeDecl) else None
        if isinstance(base, c_ast.Struct | c_ast.Union | c_ast.Enum) and not base.name:
            self._nameless.setdefault(base, node.name)
        type_ = self._type(node.type)
        if not (isinstance(type_, m.Named) and type_.name == node.name):
            self._keep(m.Typedef(node.name, type_))

    def _keep(self, declaration: m.Declaration) -> None:
        self._declarations[type(declaration), declaration.name] = declaration

    def _deprecation(self, node: Any) -> str | None:
        return self._statement.deprecations.get(node.coord.line - 1)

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
                if length is not None and length < 0:
                    raise UnsupportedError("an array's length is negative")
                return m.Array(self._element(node.type), length)
            case c_ast.FuncDecl():
                return self._signature(node)
            case c_ast.Struct() | c_ast.Union():
                return self._record(node)
            case c_ast.Enum():
                return self._enum(node)
        raise UnsupportedError(f"cannot handle a {type(node).__name__}")

    def _element(self, node: Any) -> m.Type:
        type_ = self._type(node)
        if isinstance(type_, m.Record):
            raise UnsupportedError("cannot handle an array of, or pointer to, a nameless struct")
        return type_

    def _signature(self, node: Any) -> m.Signature:
        nodes = node.args.params if node.args else []
        unknown = [n.name for n in nodes if isinstance(n, c_ast.ID)]
        if unknown:
            raise UnsupportedError(f"cffi has no type {unknown[0]}")
        named = [n for n in nodes if not isinstance(n, c_ast.EllipsisParam)]
        parameters = tuple(m.Field(n.name or "", self._element(n.type)) for n in named)
        if parameters == (m.Field("", m.Named("void")),):
            parameters = ()
        return m.Signature(self._element(node.type), parameters, variadic=len(named) < len(nodes))

    def _record(self, node: Any) -> m.Type:
        keyword = type(node).__name__.lower()
        name = f"{keyword} {node.name}" if node.name else self._nameless.get(node, "")
        if node.name:
            self._keep(m.Opaque(name))
        if node.decls is not None:
            self._note_scope(node.name)
            subject = self._subject
            self._owners.append(m.bare(name))
            fields = tuple(self._field(n) for n in node.decls if n is not None)
            if not fields:
                self._subject = node, self._owners[-1]
                raise UnsupportedError("an empty struct has one size in C and another in C++")
            self._owners.pop()
            self._subject = subject
            if not name:
                return m.Record(keyword, name, fields)
            self._keep(m.Record(keyword, name, fields))
        return m.Named(name)

    def _field(self, node: Any) -> m.Field:
        self._subject = node, ".".join(filter(None, (*self._owners, node.name)))
        if node.bitsize is not None:
            raise UnsupportedError("bit-fields have no portable layout")
        base = node.type
        while isinstance(base, c_ast.TypeDecl | c_ast.ArrayDecl | c_ast.PtrDecl):
            base = base.type
        is_exact = not isinstance(base, c_ast.Enum) or bool(base.name)
        field = m.Field(node.name or "", self._type(node.type), self._deprecation(node), is_exact)
        if not (field.name or isinstance(field.type, m.Record)):
            raise UnsupportedError("compilers differ on a member that has a tag and no name")
        return field

    def _enum(self, node: Any) -> m.Type:
        name = f"enum {node.name}" if node.name else self._nameless.get(node, "")
        if node.values is None:
            return m.Named(name)
        members = node.values.enumerators
        values = []
        value = -1
        try:
            for member in members:
                self._subject = member, member.name
                value = value + 1 if member.value is None else self._evaluator.integer(member.value)
                self._enumerators[member.name] = value
                values.append((member.name, value))
            low = min(v for _, v in values)
            high = max(v for _, v in values)
            if not name and self._owners:  # cffi wants a name, so the member is bound as an int
                low = min(low, -1)
            if low < -(2**31) or high >= 2 ** (31 if low < 0 else 32):
                raise UnsupportedError("compilers differ on an enum that does not fit 32 bits")
        except (UnsupportedError, NotConstantError):
            for member_name, _ in values:
                del self._enumerators[member_name]
            raise
        for inner in (node.name, *(member.name for member in members)):
            self._note_scope(inner)
        hints = ((member.name, self._deprecation(member)) for member in members)
        deprecations = tuple((member, hint) for member, hint in hints if hint is not None)
        self._declarations[m.Enum, name or values[0][0]] = m.Enum(name, tuple(values), deprecations)
        return m.Named(name or "int")

    def _note_scope(self, name: str | None) -> None:
        if name and self._owners and all(self._owners):
            self.scopes[name] = "::".join(self._owners)

    def _ffi_for(self, node: Any) -> tuple[cffi.FFI, str]:
        type_ = self._type(node)
        spelling = spell(type_)
        if spelling in system.TYPES and spelling != "FILE":
            return cffi.FFI(), spelling
        types, _ = prune([d for d in self.declarations if not isinstance(d, m.Function)])
        needed = lack(m.Api(types), type_)
        if needed:
            raise NotConstantError(f"it needs {needed}, which is not bound")
        return make_ffi(m.Api(types)), spelling


def _qualifiers(node: Any) -> tuple[str, ...]:
    if "_Atomic" in node.quals:
        raise UnsupportedError("cffi cannot express _Atomic")
    return tuple(sorted({"const", "volatile"}.intersection(node.quals)))
