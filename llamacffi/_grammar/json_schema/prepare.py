"""Prepares a JSON schema for generation."""

import json
import re
import urllib.parse
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from llamacffi._grammar import bounds
from llamacffi._grammar.string_formats import ANY_STRING, FORMATS
from llamacffi._utils import limits

Schema: TypeAlias = dict[str, Any]

_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")
_ONE_OR_MANY = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties")
_COMBINING = {"allOf", "oneOf", "not", "if"}
_DELEGATING = {"$ref", "anyOf"}
_NEEDING_MORE = {"additionalProperties", "patternProperties", "minProperties"}
_OF_A_WRAPPER = {"schema", "name", "description", "strict", "type"}
_REMARKS = ("type", "title", "description")


def prepared(source: Any) -> Schema:
    """What is to be enforced for a dict, for OpenAI's wrapper around one, or for a type."""
    schema = _unwrapped(checked(_as_mapping(source, is_narrowed=True)))
    for _, part in list(parts(schema)):
        _drop_idle_keywords(part)
        _require_tags(part, schema)
        _spell_out_names(part, schema)
    every_part = [part for _, part in parts(schema)]
    _close_objects(every_part)
    for part in every_part:
        _fold_spent_patterns(part)
    return schema


def as_written(source: Any) -> Schema:
    """The same schema as its author would show it to a model."""
    return _unwrapped(checked(_as_mapping(source, is_narrowed=False)))


def _as_mapping(source: Any, *, is_narrowed: bool) -> Mapping[str, Any]:
    if isinstance(source, Mapping):
        return source
    if isinstance(source, str | bytes | int | float | list):
        raise TypeError(f"json_schema must be a dict or a type, not {type(source).__name__}")
    from llamacffi._grammar.json_schema import typed  # imports pydantic

    return typed.schema_of(source, is_narrowed=is_narrowed)


def checked(schema: Mapping[str, Any], name: str = "json_schema") -> Schema:
    """A copy, if it is within the limits."""
    limits.check(name, limits.characters(name, schema), limits.CONSTRAINT, "characters")
    copy: Schema = json.loads(json.dumps(dict(schema)))
    root = _unwrapped(copy)
    try:
        bounds.check_schema(root, lambda reference: target(reference, root))
    except ValueError as error:
        raise ValueError(f"{name} is too large: {error}") from None
    return copy


def culprit(source: Any, error: str) -> str | None:
    """The place in a schema of a keyword or format that llguidance's `error` names."""
    words = set(re.findall(r"[\w-]+", error.partition("\n")[0])) - {"type", "format"}
    for path, part in parts(prepared(source)):
        if words & {*part, str(part.get("format"))}:
            return f"#{path}"
    return None


def _unwrapped(schema: Schema) -> Schema:
    """Read as a schema, the wrapper would allow anything."""
    match schema:
        case {"type": "json_schema", "json_schema": dict(inner)}:
            return _unwrapped(inner)
        case {"schema": dict(inner), "description": str(text)} if schema.keys() <= _OF_A_WRAPPER:
            return {"description": text} | inner
        case {"schema": dict(inner)} if schema.keys() <= _OF_A_WRAPPER:
            return inner
    return schema


def target(reference: str, root: Any) -> object:
    """What a `$ref` points to in `root`, or `None`."""
    for step in urllib.parse.unquote(reference).split("/")[1:]:
        step = step.replace("~1", "/").replace("~0", "~")
        if isinstance(root, list) and step.isdecimal():
            root = dict(enumerate(root)).get(int(step))
        else:
            root = root.get(step) if isinstance(root, dict) else None
    return root if reference.startswith("#") else None


def _resolved(part: object, root: Schema) -> Any:
    match part:
        case {"$ref": str(reference)}:
            return target(reference, root) or part
    return part


def _drop_idle_keywords(part: Schema) -> None:
    """llguidance refuses these, although they ask nothing of a value."""
    if part.get("format") in ANY_STRING:
        del part["format"]
    if part.get("uniqueItems") is False:
        del part["uniqueItems"]


def _require_tags(part: Schema, root: Schema) -> None:
    """A tag that has a default may be left out, and then nothing tells a union's members apart."""
    match part:
        case {"discriminator": {"propertyName": str(tag)}, "oneOf": list(members)}:
            for member in (_resolved(member, root) for member in members):
                if isinstance(member, dict) and tag in member.get("properties", ()):
                    member["required"] = list(dict.fromkeys([*member.get("required", ()), tag]))
            part["anyOf"] = part.pop("oneOf")
            del part["discriminator"]


def _spell_out_names(part: Schema, root: Schema) -> None:
    """Rewrite `propertyNames`, which llguidance lacks, where the names are all that is listed."""
    names = _resolved(part.get("propertyNames"), root)
    if not isinstance(names, dict) or part.keys() & {"properties", "patternProperties"}:
        return
    rule = {key: value for key, value in names.items() if key not in _REMARKS}
    values = part.get("additionalProperties", True)
    if rule.keys() in ({"enum"}, {"const"}):
        listed = rule.get("enum", [rule.get("const")])
        part["properties"] = {n if isinstance(n, str) else json.dumps(n): values for n in listed}
    elif rule.keys() == {"pattern"}:
        part["patternProperties"] = {rule["pattern"]: values}
    elif rule.keys() == {"format"} and str(rule["format"]) in FORMATS:
        part["patternProperties"] = {f"^({FORMATS[rule['format']]})$": values}
    elif rule.keys() <= {"minLength", "maxLength"}:
        length = f"{rule.get('minLength', 0)},{rule.get('maxLength', '')}"
        part["patternProperties"] = {f"^(?s:.){{{length}}}$": values}
    else:
        return
    part["additionalProperties"] = False
    del part["propertyNames"]


def _fold_spent_patterns(part: Schema) -> None:
    """After a comma, llguidance would look in vain for a new name that fits such a pattern."""
    match part:
        case {"properties": dict(listed), "patternProperties": dict(patterns)}:
            for pattern in [p for p in patterns if _matches_only(p, listed)]:
                values = patterns.pop(pattern)
                for name in listed:
                    if _can_begin({pattern: True}, {}, f"{{{json.dumps(name, ensure_ascii=False)}"):
                        listed[name] = {"allOf": [listed[name], values]}


def _matches_only(pattern: str, names: Iterable[str]) -> bool:
    patterns = {pattern: True}
    without = dict.fromkeys(names, False)
    return _can_begin(patterns, {}, '{"') and not _can_begin(patterns, without, '{"')


def _can_begin(patterns: dict[str, bool], properties: dict[str, bool], text: str) -> bool:
    """llguidance itself is asked, since its regular expressions are not Python's."""
    from llguidance import LLMatcher, LLTokenizer

    schema = {"properties": properties, "patternProperties": patterns}
    grammar = LLMatcher.grammar_from_json_schema(schema | {"additionalProperties": False})
    matcher = LLMatcher(LLTokenizer("byte"), grammar, log_level=0)
    return matcher.consume_tokens(list(text.encode())) and any(matcher.compute_bitmask()[:32])


def _close_objects(every_part: list[Schema]) -> None:
    """JSON Schema allows unlisted properties by default, and models then invent them for ever."""
    if any(map(_is_combined, every_part)):
        return  # one part may need what another does not list
    for part in every_part:
        listed = part.get("properties")
        required = part.get("required", [])
        if not (listed and isinstance(listed, dict) and isinstance(required, list)):
            continue
        if not part.keys() & _NEEDING_MORE and all(str(name) in listed for name in required):
            part["additionalProperties"] = False


def _is_combined(part: Schema) -> bool:
    adds_own = part.keys() & {"properties", "required", "items", *_NEEDING_MORE}
    return bool(part.keys() & _COMBINING or (adds_own and part.keys() & _DELEGATING))


def parts(schema: object, path: str = "") -> Iterator[tuple[str, Schema]]:
    """`schema` and each schema inside it. What is malformed is left for llguidance to name."""
    if isinstance(schema, list):
        for index, item in enumerate(schema):
            yield from parts(item, f"{path}/{index}")
    elif isinstance(schema, dict):
        yield path, schema
        for key in _ONE_OR_MANY:
            yield from parts(schema.get(key), f"{path}/{key}")
        for key in _BY_NAME:
            for name, inner in schema[key].items() if isinstance(schema.get(key), dict) else ():
                yield from parts(inner, f"{path}/{key}/{name}")
