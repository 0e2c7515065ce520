"""What a binding takes to be true of the headers, as expressions for a compiler to evaluate."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from llamacffi_gen import model as m
from llamacffi_gen.layout import extent
from llamacffi_gen.spell import spell

# Makes one list of facts valid in both languages. `decltype` would fail on an overloaded name.
PRELUDE = """\
#include <stddef.h>
#ifdef __cplusplus
#define ALIGNMENT(type) alignof(type)
#define HAS_TYPE(address, ...) (sizeof(llamacffi_fits<__VA_ARGS__>::test(address)) == 1)
template <class T> struct llamacffi_fits {
    static char test(T);
    template <class Other> static int test(Other);
};
#else
#define ALIGNMENT(type) _Alignof(type)
#define HAS_TYPE(address, ...) _Generic(address, __VA_ARGS__: 1, default: 0)
#endif
"""


@dataclass(frozen=True)
class Fact:
    """An integer expression, and the value that the binding takes it to have."""

    label: str
    expression: str
    expected: int  # `True` where the expression is itself the comparison

    def complaint(self, witness: str, found: int) -> str:
        if self.expected is True:
            return f"{self.label}: {witness} disagrees with the binding"
        return f"{self.label}: {witness} says {found}, the binding {self.expected}"


def facts(api: m.Api, ffi: Any, *, everywhere: bool = False) -> Iterator[Fact]:
    """With `everywhere`, only about what every compiler and language sees."""
    for name, fact in _facts(api, ffi):
        if not (everywhere and m.bare(name) in api.optional):
            yield fact


def in_cxx(api: m.Api, fact: Fact) -> Fact:
    """What C declares inside a struct belongs, in C++, to that struct."""

    def qualify(match: re.Match[str]) -> str:
        return f"{api.scopes[match[0]]}::{match[0]}" if match[0] in api.scopes else match[0]

    text = fact.expression
    pattern = r"(?:(?<=struct )|(?<=union )|(?<=enum )|^)\w+"
    return Fact(fact.label, re.sub(pattern, qualify, text), fact.expected)


def _facts(api: m.Api, ffi: Any) -> Iterator[tuple[str, Fact]]:
    for name, record in api.records.items():
        yield from ((name, fact) for fact in _layout(record, ffi))
    for name in api.enums:
        yield name, Fact(f"size of {name}", f"sizeof({name})", ffi.sizeof(name))
    for name, type_ in api.typedefs.items():
        if not isinstance(type_, m.Record):
            yield name, _has_type(f"typedef {name}", f"({name} *) 0", type_)
    for name, type_ in api.variables.items():
        yield name, _has_type(f"type of {name}", f"&{name}", type_)
    for name, function in api.functions.items():
        yield name, _has_type(f"signature of {name}", f"&{name}", function.type)
    for name, value in (api.enumerators | api.constants).items():
        if isinstance(value, int):
            yield name, Fact(f"value of {name}", name, value)
        elif isinstance(value, float):
            yield name, Fact(f"value of {name}", f"{name} == {value.hex()}", True)
        else:
            literal = json.dumps(value, ensure_ascii=False)
            yield name, Fact(f"value of {name}", f"!__builtin_strcmp({name}, {literal})", True)


def _layout(record: m.Record, ffi: Any) -> Iterator[Fact]:
    name = record.name
    yield Fact(f"size of {name}", f"sizeof({name})", ffi.sizeof(name))
    yield Fact(f"alignment of {name}", f"ALIGNMENT({name})", ffi.alignof(name))
    for field in record.members():
        label = f"{m.bare(name)}.{field.name}"
        member = f"(({name} *) 0)->{field.name}"
        offset, size = extent(ffi, name, field.name)
        yield Fact(f"offset of {label}", f"offsetof({name}, {field.name})", offset)
        if isinstance(field.type, m.Array) and not field.type.length:
            yield _has_type(f"type of {label}", f"&{member}[0]", field.type.item)
            continue
        yield Fact(f"size of {label}", f"sizeof({member})", size)
        if field.is_exact and not isinstance(field.type, m.Record):
            yield _has_type(f"type of {label}", f"&{member}", field.type)


def _has_type(label: str, address: str, type_: m.Type) -> Fact:
    return Fact(label, f"HAS_TYPE({address}, {spell(m.Pointer(type_))})", True)
