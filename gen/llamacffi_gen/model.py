"""The API model: what the headers declare, with every expression evaluated."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias


@dataclass(frozen=True)
class Named:
    """A type known by its spelling: `unsigned int`, `llama_token`, `struct llama_batch`."""

    name: str
    qualifiers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pointer:
    target: "Type"
    qualifiers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Array:
    item: "Type"
    length: int | None


@dataclass(frozen=True)
class Field:
    """A member or a parameter. Anonymous members and unnamed parameters have the name ""."""

    name: str
    type: "Type"
    deprecation: str | None = None
    is_exact: bool = field(default=True, compare=False)  # not so for a nameless enum, bound as int


@dataclass(frozen=True)
class Signature:
    result: "Type"
    parameters: tuple[Field, ...]
    variadic: bool = False


@dataclass(frozen=True)
class Record:
    """A struct or union, named by its C spelling: `struct tag`, a typedef name, or ""."""

    keyword: str
    name: str
    fields: tuple[Field, ...]

    def members(self, prefix: str = "") -> Iterator[Field]:
        """Each field under the path that `offsetof` takes, looking into nameless records."""
        for member in self.fields:
            if member.name:
                yield replace(member, name=prefix + member.name)
            if isinstance(member.type, Record):
                yield from member.type.members(f"{prefix}{member.name}." if member.name else prefix)


@dataclass(frozen=True)
class Enum:
    """An enumeration, named as a `Record` is."""

    name: str
    values: tuple[tuple[str, int], ...]
    deprecations: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Opaque:
    """A forward declaration, such as `struct llama_model;`."""

    name: str


@dataclass(frozen=True)
class Typedef:
    name: str
    type: "Type"


@dataclass(frozen=True)
class Variable:
    name: str
    type: "Type"


@dataclass(frozen=True)
class Function:
    name: str
    type: Signature
    deprecation: str | None = None
    header: str = field(default="", compare=False)


Type: TypeAlias = Named | Pointer | Array | Signature | Record
Declaration: TypeAlias = Record | Enum | Opaque | Typedef | Variable | Function
Constant: TypeAlias = int | float | str


@dataclass(frozen=True)
class Api:
    declarations: tuple[Declaration, ...]  # in the order in which C needs them
    constants: dict[str, Constant] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict, compare=False)  # name -> reason
    # Of those skipped, the ones that a C program could use. Each reason begins with a place.
    refused: dict[str, str] = field(default_factory=dict, compare=False)
    optional: frozenset[str] = field(default=frozenset(), compare=False)  # not in every build
    scopes: dict[str, str] = field(default_factory=dict, compare=False)  # of nested names, in C++
    places: dict[str, str] = field(default_factory=dict, compare=False)  # such as "llama.h:12"
    comments: dict[str, str] = field(default_factory=dict, compare=False)  # on functions

    @cached_property
    def names(self) -> frozenset[str]:
        """All that a program can look up, apart from fields."""
        declared = (bare(declaration.name) for declaration in self.declarations)
        return frozenset(filter(None, (*declared, *self.enumerators, *self.constants)))

    @cached_property
    def functions(self) -> dict[str, Function]:
        return {d.name: d for d in self.declarations if isinstance(d, Function)}

    @cached_property
    def records(self) -> dict[str, Record]:
        return {d.name: d for d in self.declarations if isinstance(d, Record)}

    @cached_property
    def enums(self) -> dict[str, Enum]:
        return {d.name: d for d in self.declarations if isinstance(d, Enum) and d.name}

    @cached_property
    def enumerators(self) -> dict[str, int]:
        return {k: v for d in self.declarations if isinstance(d, Enum) for k, v in d.values}

    @cached_property
    def typedefs(self) -> dict[str, Type]:
        return {d.name: d.type for d in self.declarations if isinstance(d, Typedef)}

    @cached_property
    def variables(self) -> dict[str, Type]:
        return {d.name: d.type for d in self.declarations if isinstance(d, Variable)}

    @cached_property
    def deprecations(self) -> dict[str, str]:
        """The hint of each deprecated function, `struct.field` and enumerator."""
        hints = {name: function.deprecation for name, function in self.functions.items()}
        for name, record in self.records.items():
            hints |= {f"{bare(name)}.{f.name}": f.deprecation for f in record.members()}
        for declaration in self.declarations:
            hints |= dict(declaration.deprecations) if isinstance(declaration, Enum) else {}
        return {name: hint for name, hint in hints.items() if hint is not None}

    @cached_property
    def params(self) -> dict[str, Record]:
        """The option structs, by bare name."""
        return {bare(name): r for name, r in self.records.items() if name.endswith("_params")}

    def resolve(self, type_: Type) -> Type:
        """What is behind the typedefs of `type_`."""
        while isinstance(type_, Named) and type_.name in self.typedefs:
            type_ = self.typedefs[type_.name]
        return type_


def bare(name: str) -> str:
    """`llama_batch` for `struct llama_batch`."""
    return name.rpartition(" ")[2]
