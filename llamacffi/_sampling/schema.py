"""Prepares a JSON schema for generation."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")
_ONE_OR_MANY = ("items", "prefixItems", "anyOf", "additionalProperties")
_COMBINING = {"allOf", "oneOf", "not", "if"}
_DELEGATING = {"$ref", "anyOf"}
_NEEDING_MORE = {"additionalProperties", "patternProperties", "minProperties"}


def as_json(source: Any) -> str:
    """The schema of a dict or a pydantic model class."""
    if isinstance(source, type) and hasattr(source, "model_json_schema"):
        source = source.model_json_schema()
    if not isinstance(source, Mapping):
        raise TypeError(
            f"json_schema must be a dict or a pydantic model class, not {type(source).__name__}"
        )
    schema = json.loads(json.dumps(dict(source)))
    _close_objects(list(_parts(schema)))
    return json.dumps(schema)


def _close_objects(parts: list[dict[str, Any]]) -> None:
    """JSON Schema allows unlisted properties by default, and models then invent them for ever."""
    if any(map(_is_combined, parts)):
        return  # one part may need what another does not list
    for part in parts:
        listed, required = part.get("properties"), part.get("required", [])
        if not (listed and isinstance(listed, dict) and isinstance(required, list)):
            continue
        if not part.keys() & _NEEDING_MORE and all(str(name) in listed for name in required):
            part["additionalProperties"] = False


def _is_combined(part: dict[str, Any]) -> bool:
    adds_own = part.keys() & {"properties", "required", "items", *_NEEDING_MORE}
    return bool(part.keys() & _COMBINING or (adds_own and part.keys() & _DELEGATING))


def _parts(schema: object) -> Iterator[dict[str, Any]]:
    """`schema` and each schema inside it. What is malformed is left for llguidance to name."""
    if isinstance(schema, list):
        for item in schema:
            yield from _parts(item)
    elif isinstance(schema, dict):
        yield schema
        named = [schema[key] for key in _BY_NAME if isinstance(schema.get(key), dict)]
        yield from _parts([*map(schema.get, _ONE_OR_MANY), *(list(n.values()) for n in named)])
