"""Looks into a JSON schema, whatever state it is in."""

import json
from typing import Any

from llamacffi._grammar.json_schema.prepare import Schema, target

TYPES = frozenset(["string", "number", "boolean", "null", "array", "object"])
COMBINING = ("$ref", "allOf", "anyOf", "oneOf")
_REMARKS = ("title", "description", "default", "examples", "deprecated", "$comment", "$schema")
_DEFINITIONS = ("$defs", "definitions", "$id")
_MOST_OPTIONS = 4096


def type_of(value: object) -> str:
    kinds = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}
    return kinds.get(type(value), "number")


def bare(schema: object) -> Schema | None:
    """Without the keywords that ask nothing of a value. `None` stands for `false`."""
    if not isinstance(schema, dict):
        return None if schema is False else {}
    return {key: value for key, value in schema.items() if key not in _REMARKS + _DEFINITIONS}


def alternatives(schema: Schema, root: Schema) -> list[Schema] | None:
    """The schemas that one reference, union or list of types in a bare `schema` stands for.

    It is `None` if there is none, or if they cannot be merged with the keywords beside it.
    """
    parts: list[Any]
    match schema:
        case {"$ref": str(reference)}:
            keyword = "$ref"
            parts = [target(reference, root)]
        case {"allOf": [first, *others]}:
            rest = bare(schema) or {}
            del rest["allOf"]
            parts = [_dereferenced(part, root) for part in (first, *others)]
            return _merged([*parts, rest])
        case {"anyOf": list(parts)}:
            keyword = "anyOf"
        case {"oneOf": list(parts)}:
            keyword = "oneOf"
        case {"type": list(kinds)}:
            keyword = "type"
            parts = [{"type": kind} for kind in kinds]
        case _:
            return None
    rest = {key: value for key, value in schema.items() if key != keyword}
    found = []
    for part in parts:
        merged = _merged([part, rest])
        if merged is None:
            return None
        found += merged
    return found


def options(schema: object, root: Schema) -> list[Schema]:
    """Its alternatives, and theirs, as far as they can be taken apart."""
    whole = bare(schema)
    if whole is None:
        return []
    found = []
    pending = [whole]
    seen: set[str] = set()
    while pending:
        option = pending.pop()
        inner = alternatives(option, root)
        if inner is None:
            found.append(option)
        elif len(seen) > _MOST_OPTIONS:
            return [whole]
        elif (key := json.dumps(option)) not in seen:
            seen.add(key)
            pending += reversed(inner)
    return found


def types(option: Schema) -> frozenset[str]:
    listed = constants(option)
    if listed is not None:
        return frozenset(map(type_of, listed))
    kind = option.get("type") or ("object" if "properties" in option else None)
    kind = "number" if kind == "integer" else kind
    return frozenset([kind]) if isinstance(kind, str) and kind in TYPES else TYPES


def all_types(schema: object, root: Schema) -> frozenset[str]:
    return frozenset().union(*map(types, options(schema, root)))


def constants(option: Schema) -> list[Any] | None:
    listed = [option["const"]] if "const" in option else option.get("enum")
    return listed if isinstance(listed, list) else None


def properties(schema: object, root: Schema) -> dict[str, Any]:
    """The schema of each key that any alternative lists."""
    found: dict[str, list[Any]] = {}
    for option in options(schema, root):
        listed = option.get("properties")
        if isinstance(listed, dict):
            for key, inner in listed.items():
                found.setdefault(key, []).append(inner)
    return {key: {"anyOf": inner} for key, inner in found.items()}


def unlisted(schema: object, root: Schema, index: int | None) -> object:
    """The schema of an array's item at `index`, or else of an object's other properties."""
    found = []
    for option in options(schema, root):
        first = option.get("prefixItems")
        if index is not None and isinstance(first, list) and index < len(first):
            found.append(first[index])
        elif inner := option.get("additionalProperties" if index is None else "items"):
            found.append(inner)
    return {"anyOf": found} if found else {}


def _dereferenced(part: object, root: Schema) -> object:
    match bare(part):
        case {"$ref": str(reference), **rest} if not rest:
            return target(reference, root)
    return part


def _merged(parts: list[Any]) -> list[Schema] | None:
    """The one schema that asks what all of `parts` do, or none if nothing can fit them all."""
    result: Schema = {}
    for part in map(bare, parts):
        if part is None:
            return []
        if _limits_others(result, part) or _limits_others(part, result):
            return None
        for key, value in part.items():
            match key, result.setdefault(key, value), value:
                case _, one, other if one == other:
                    pass
                case "required", list(one), list(other):
                    result[key] = one + [name for name in other if name not in one]
                case "properties", dict(one), dict(other):
                    shared = {
                        name: {"allOf": [one[name], other[name]]} for name in one.keys() & other
                    }
                    result[key] = one | other | shared
                case "type", str(one), str(other) if not {one, other} <= {"integer", "number"}:
                    return []
                case _:
                    return None
    return [result]


def _limits_others(one: Schema, other: Schema) -> bool:
    """Whether `one` has a rule for what it does not list, and `other` lists more."""
    if "additionalProperties" in one:
        own = one.get("properties", {})
        others = other.get("properties", {})
        if not (isinstance(own, dict) and isinstance(others, dict)):
            return True
        if others.keys() - own.keys() or "patternProperties" in other:
            return True
    return "items" in one and "prefixItems" in other
