"""Looks into a tool's JSON schema, whatever state it is in."""

from typing import Any, TypeAlias

from llamacffi._grammar.json_schema.prepare import target

Schema: TypeAlias = dict[str, Any]

TYPES = frozenset(["string", "number", "boolean", "null", "array", "object"])
_DEEPEST = 32  # references and unions within one another


def type_of(value: object) -> str:
    kinds = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}
    return kinds.get(type(value), "number")


def options(schema: object, root: Schema, depth: int = 0) -> list[Schema]:
    """Its alternatives, none of which is a reference, a union or of several types."""
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return [] if schema is False else [{}]
    for keyword in ("$ref", "anyOf", "oneOf", "allOf", "type"):
        inner = schema.get(keyword)
        if keyword == "$ref" and isinstance(inner, str):
            inner = [target(inner, root)]
        elif keyword == "type" and isinstance(inner, list):
            inner = [{"type": kind} for kind in inner]
        if isinstance(inner, list) and (keyword != "allOf" or len(inner) == 1):
            rest = {key: value for key, value in schema.items() if key != keyword}
            merged = (part | rest if isinstance(part, dict) else part for part in inner)
            return [option for part in merged for option in options(part, root, depth + 1)]
    return [schema]


def types(option: Schema) -> frozenset[str]:
    if (listed := constants(option)) is not None:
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
        if isinstance(listed := option.get("properties"), dict):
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
