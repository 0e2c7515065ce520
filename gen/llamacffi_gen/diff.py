"""Compares two API models."""

import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from llamacffi_gen import model as m
from llamacffi_gen.changes import ADDITIONS, REMOVALS, Change, Kind
from llamacffi_gen.layout import extent, make_ffi
from llamacffi_gen.spell import spell


def compare(old: m.Api, new: m.Api) -> list[Change]:
    """Every difference, breaking ones first."""
    changes = [
        *_records(old, new),
        *_functions(old, new),
        *_typedefs(old, new),
        *_enums(old, new),
        *_constants(old, new),
        *_presence("VARIABLE", old.variables, new.variables),
        *_deprecations(old, new),
    ]
    # What cannot be bound is still in the header, so it is not reported as removed.
    changes = [c for c in changes if not (c.name in new.refused and c.kind in REMOVALS)]
    changes = [c for c in changes if not (c.name in old.refused and c.kind in ADDITIONS)]
    for name, reason in new.refused.items():
        if name not in old.refused:
            changes.append(Change(name in old.names, Kind.UNBOUND, name, reason))
    changes = _by_header(_by_header(changes, REMOVALS, old, new), ADDITIONS, new, old)
    return sorted(changes, key=lambda change: not change.breaking)


def comments(old: m.Api, new: m.Api) -> Iterator[Change]:
    """A comment may be all that says what a function now does. Some declarations have none."""
    if not (old.comments and new.comments):
        return
    for name in old.functions.keys() & new.functions.keys():
        before, after = (api.comments.get(name, "").split() for api in (old, new))
        edits = difflib.SequenceMatcher(None, before, after).get_opcodes()
        parts = [
            f"{' '.join(before[a:b])!r} -> {' '.join(after[c:d])!r}"
            for action, a, b, c, d in edits
            if action != "equal"
        ]
        if parts:
            yield Change(False, Kind.COMMENT_CHANGED, name, "; ".join(parts))


def _by_header(
    changes: list[Change], kinds: Collection[Kind], having: m.Api, lacking: m.Api
) -> list[Change]:
    """Groups the names of a header that only one side has."""

    def header(api: m.Api, name: str) -> str:
        return api.places.get(name, "").partition(":")[0]

    mine, theirs = ({header(api, name) for name in api.places} for api in (having, lacking))
    alone = mine - theirs if mine & theirs else set()  # or else one side is a single cdef
    verb = "header removed" if kinds is REMOVALS else "header added"
    return [
        replace(change, group=f"{verb}, {header(having, change.name)}")
        if change.kind in kinds and header(having, change.name) in alone
        else change
        for change in changes
    ]


def _presence(what: str, old: Collection[str], new: Collection[str]) -> Iterator[Change]:
    yield from (Change(True, Kind[f"{what}_REMOVED"], name) for name in old if name not in new)
    yield from (Change(False, Kind[f"{what}_ADDED"], name) for name in new if name not in old)


def _enums(old: m.Api, new: m.Api) -> Iterator[Change]:
    yield from _presence("ENUM", list(map(m.bare, old.enums)), list(map(m.bare, new.enums)))
    yield from _presence("ENUMERATOR", old.enumerators, new.enumerators)
    for enum in (d for d in old.declarations if isinstance(d, m.Enum)):
        for name, value in enum.values:
            if new.enumerators.get(name, value) != value:
                detail = f"{value} -> {new.enumerators[name]}"
                group = f"renumbered in {enum.name or 'a nameless enum'}"
                yield Change(True, Kind.ENUMERATOR_RENUMBERED, name, detail, group)


def _constants(old: m.Api, new: m.Api) -> Iterator[Change]:
    yield from _presence("CONSTANT", old.constants, new.constants)
    for name, value in old.constants.items():
        if new.constants.get(name, value) != value:
            yield Change(True, Kind.CONSTANT_CHANGED, name, f"{value!r} -> {new.constants[name]!r}")


def _functions(old: m.Api, new: m.Api) -> Iterator[Change]:
    yield from _presence("FUNCTION", old.functions, new.functions)
    for name, before in old.functions.items():
        after = new.functions.get(name)
        if not after:
            continue
        is_retyped = canonical(old, before.type) != canonical(new, after.type)
        detail, group = _retyping(old, before.type, new, after.type)
        if is_retyped or is_reordered(before.type, after.type):
            yield Change(True, Kind.SIGNATURE_CHANGED, name, detail, group)
        elif before.type != after.type:
            yield Change(False, Kind.SIGNATURE_RESPELT, name, detail)


def _retyping(old: m.Api, before: m.Type, new: m.Api, after: m.Type) -> tuple[str, str]:
    """A detail and a group. Where the spelling is the same, they name the type that changed."""
    if spell(before) != spell(after):
        return f"{spell(before)} -> {spell(after)}", ""
    words = dict.fromkeys(re.findall(r"\w+", spell(before)))
    causes = [w for w in words if canonical(old, m.Named(w)) != canonical(new, m.Named(w))]
    causes = causes or [word for word in words if word in old.names]  # a struct that it holds
    group = f"changed with {' and '.join(causes)}"
    return f"it {group}", group


def _deprecations(old: m.Api, new: m.Api) -> Iterator[Change]:
    for name, hint in new.deprecations.items():
        if name not in old.deprecations:
            what = "FIELD" if "." in name else "FUNCTION" if name in new.functions else "ENUMERATOR"
            yield Change(False, Kind[f"{what}_DEPRECATED"], name, hint)


def is_reordered(before: m.Signature, after: m.Signature) -> bool:
    """Whether parameters traded places, which their types do not show when they are alike."""
    places = {p.name: index for index, p in enumerate(after.parameters) if p.name}
    return any(places.get(p.name, index) != index for index, p in enumerate(before.parameters))


def _typedefs(old: m.Api, new: m.Api) -> Iterator[Change]:
    yield from _presence("TYPEDEF", old.typedefs, new.typedefs)
    for name, before in old.typedefs.items():
        after = new.typedefs.get(name)
        if after and canonical(old, before) != canonical(new, after):
            yield Change(True, Kind.TYPEDEF_CHANGED, name, *_retyping(old, before, new, after))


@dataclass(frozen=True)
class _Member:
    offset: int
    size: int
    type: m.Type


def _records(old: m.Api, new: m.Api) -> Iterator[Change]:
    before = _layouts(old)
    after = _layouts(new)
    yield from _presence("STRUCT", _structs(old, before), _structs(new, after))
    for name, (size, members) in before.items():
        if name not in after:
            if name in new.names and name not in new.refused:  # it has become opaque
                yield from _members(name, old, members, new, {})
            continue
        new_size, new_members = after[name]
        changes = list(_members(name, old, members, new, new_members))
        if new_size != size:
            yield Change(True, Kind.STRUCT_RESIZED, name, f"{size} -> {new_size} bytes")
        elif changes:
            detail = f"still {size} bytes, so a size check would not notice"
            yield Change(True, Kind.LAYOUT_CHANGED, name, detail)
        yield from changes


def _structs(api: m.Api, defined: Collection[str]) -> list[str]:
    opaque = (m.bare(d.name) for d in api.declarations if isinstance(d, m.Opaque))
    return list(dict.fromkeys([*defined, *opaque]))


def _layouts(api: m.Api) -> dict[str, tuple[int, dict[str, _Member]]]:
    ffi = make_ffi(m.Api(tuple(d for d in api.declarations if not isinstance(d, m.Function))))
    return {
        m.bare(name): (
            ffi.sizeof(name),
            {
                f.name: _Member(*extent(ffi, name, f.name), f.type)
                for f in record.members()
                if not isinstance(f.type, m.Record)
            },
        )
        for name, record in api.records.items()
    }


def _members(
    struct: str, old: m.Api, had: dict[str, _Member], new: m.Api, has: dict[str, _Member]
) -> Iterator[Change]:
    for name in had | has:
        before = had.get(name)
        after = has.get(name)
        path = f"{struct}.{name}"
        if before and after:
            is_retyped = canonical(old, before.type) != canonical(new, after.type)
            if is_retyped or before.size != after.size:
                detail, group = _retyping(old, before.type, new, after.type)
                yield Change(True, Kind.FIELD_RETYPED, path, detail, group)
            if before.offset != after.offset:
                detail = f"offset {before.offset} -> {after.offset}"
                yield Change(True, Kind.FIELD_MOVED, path, detail, f"moved in {struct}")
        elif before:
            detail = f"was {spell(before.type)} at offset {before.offset}"
            yield Change(True, Kind.FIELD_REMOVED, path, detail)
        elif after:  # breaking even in old padding, which an old binding does not initialise
            detail = f"{spell(after.type)} at offset {after.offset}"
            yield Change(True, Kind.FIELD_ADDED, path, detail)


def canonical(api: m.Api, type_: m.Type) -> str:
    """A spelling without what the ABI ignores: typedefs, qualifiers and parameter names."""
    resolved = api.resolve(type_)
    match resolved:
        case m.Named("int32_t"):
            return "int"
        case m.Named("uint32_t" | "unsigned"):
            return "unsigned int"
        case m.Named(name):
            return name
        case m.Pointer(target):
            return f"{canonical(api, target)}*"
        case m.Array(item, length):
            return f"{canonical(api, item)}[{length}]"
        case m.Signature(result, parameters, variadic):
            types = [canonical(api, p.type) for p in parameters]
            if variadic:
                types.append("...")
            return f"{canonical(api, result)}({','.join(types)})"
    return spell(resolved)
