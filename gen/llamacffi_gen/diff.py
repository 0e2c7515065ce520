"""Compares two API models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from llamacffi_gen import model as m
from llamacffi_gen.layout import extent, make_ffi
from llamacffi_gen.spell import spell


@dataclass(frozen=True)
class Change:
    """`breaking` means that a binding made for the old headers is wrong for the new ones."""

    breaking: bool
    kind: str  # such as "field removed"
    name: str  # such as "llama_context_params.f16_kv"
    detail: str = ""


def compare(old: m.Api, new: m.Api) -> list[Change]:
    """Every difference, breaking ones first."""
    changes = [
        *_records(old, new),
        *_functions(old, new),
        *_typedefs(old, new),
        *_values("enumerator", "renumbered", old.enumerators, new.enumerators),
        *_values("constant", "changed", old.constants, new.constants),
        *_deprecations(old, new),
    ]
    # What cannot be bound is still in the header, so it is not reported as removed.
    changes = [c for c in changes if not (c.name in new.refused and c.kind.endswith("removed"))]
    changes = [c for c in changes if not (c.name in old.refused and c.kind.endswith("added"))]
    was_bound = {m.bare(d.name) for d in old.declarations} | old.enumerators.keys()
    for name, reason in new.refused.items():
        if name not in old.refused:
            changes.append(Change(name in was_bound, "cannot be bound", name, reason))
    return sorted(changes, key=lambda change: not change.breaking)


def _presence(what: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    yield from (Change(True, f"{what} removed", name) for name in old if name not in new)
    yield from (Change(False, f"{what} added", name) for name in new if name not in old)


def _values(
    what: str, verb: str, old: Mapping[str, object], new: Mapping[str, object]
) -> Iterator[Change]:
    yield from _presence(what, old, new)
    for name, value in old.items():
        if name in new and new[name] != value:
            yield Change(True, f"{what} {verb}", name, f"{value!r} -> {new[name]!r}")


def _functions(old: m.Api, new: m.Api) -> Iterator[Change]:
    yield from _presence("function", old.functions, new.functions)
    for name, before in old.functions.items():
        if not (after := new.functions.get(name)):
            continue
        if before.type != after.type:
            retyped = _canonical(old, before.type) != _canonical(new, after.type)
            breaking = retyped or _reordered(before.type, after.type)
            kind = "signature changed" if breaking else "signature respelt"
            yield Change(breaking, kind, name, f"{spell(before.type)} -> {spell(after.type)}")


def _deprecations(old: m.Api, new: m.Api) -> Iterator[Change]:
    for name, hint in new.deprecations.items():
        if name not in old.deprecations:
            what = "field" if "." in name else "function" if name in new.functions else "enumerator"
            yield Change(False, f"{what} deprecated", name, hint)


def _reordered(before: m.Signature, after: m.Signature) -> bool:
    """Whether parameters traded places, which their types do not show when they are alike."""
    places = {p.name: index for index, p in enumerate(after.parameters) if p.name}
    return any(places.get(p.name, index) != index for index, p in enumerate(before.parameters))


def _typedefs(old: m.Api, new: m.Api) -> Iterator[Change]:
    yield from _presence("typedef", old.typedefs, new.typedefs)
    for name, before in old.typedefs.items():
        after = new.typedefs.get(name)
        if after and _canonical(old, before) != _canonical(new, after):
            yield Change(True, "typedef changed", name, f"{spell(before)} -> {spell(after)}")


@dataclass(frozen=True)
class _Member:
    offset: int
    size: int
    spelling: str
    canonical: str


def _records(old: m.Api, new: m.Api) -> Iterator[Change]:
    before, after = _layouts(old), _layouts(new)
    yield from _presence("struct", before, after)
    for name, (size, members) in before.items():
        if name not in after:
            continue
        new_size, new_members = after[name]
        changes = list(_members(name, members, new_members))
        if new_size != size:
            yield Change(True, "struct resized", name, f"{size} -> {new_size} bytes")
        elif changes:
            detail = f"still {size} bytes, so a size check would not notice"
            yield Change(True, "layout changed at the same size", name, detail)
        yield from changes


def _layouts(api: m.Api) -> dict[str, tuple[int, dict[str, _Member]]]:
    ffi = make_ffi(m.Api(tuple(d for d in api.declarations if not isinstance(d, m.Function))))
    return {
        m.bare(name): (
            ffi.sizeof(name),
            {
                f.name: _Member(*extent(ffi, name, f.name), spell(f.type), _canonical(api, f.type))
                for f in record.members()
                if not isinstance(f.type, m.Record)
            },
        )
        for name, record in api.records.items()
    }


def _members(struct: str, old: dict[str, _Member], new: dict[str, _Member]) -> Iterator[Change]:
    for name in old | new:
        before, after, path = old.get(name), new.get(name), f"{struct}.{name}"
        if before and after:
            if (before.canonical, before.size) != (after.canonical, after.size):
                detail = f"{before.spelling} -> {after.spelling} at offset {after.offset}"
                yield Change(True, "field retyped", path, detail)
            if before.offset != after.offset:
                yield Change(True, "field moved", path, f"offset {before.offset} -> {after.offset}")
        elif before:
            detail = f"was {before.spelling} at offset {before.offset}"
            yield Change(True, "field removed", path, detail)
        elif after:  # breaking even in old padding, which an old binding does not initialise
            yield Change(True, "field added", path, f"{after.spelling} at offset {after.offset}")


def _canonical(api: m.Api, type_: m.Type) -> str:
    """A spelling without what the ABI ignores: typedefs, qualifiers and parameter names."""
    match resolved := api.resolve(type_):
        case m.Named("int32_t"):
            return "int"
        case m.Named("uint32_t" | "unsigned"):
            return "unsigned int"
        case m.Named(name):
            return name
        case m.Pointer(target):
            return f"{_canonical(api, target)}*"
        case m.Array(item, length):
            return f"{_canonical(api, item)}[{length}]"
        case m.Signature(result, parameters, variadic):
            types = [_canonical(api, p.type) for p in parameters] + ["..."] * variadic
            return f"{_canonical(api, result)}({','.join(types)})"
    return spell(resolved)
