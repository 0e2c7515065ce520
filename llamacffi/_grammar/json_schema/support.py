"""Asks llguidance what it can enforce of a schema, and leaves out the rest."""

import json
from collections.abc import Callable
from typing import Any

from llamacffi._grammar.json_schema.prepare import Schema, parts, prepared
from llamacffi._grammar.string_formats import FORMATS

# The later keywords depend on these, so these are tried first.
_FIRST = ("type", "properties", "patternProperties", "prefixItems", "items")
# Each applies to what the other does not, and so goes when that does.
_DEPENDS_ON = {"additionalProperties": "patternProperties", "items": "prefixItems"}


def as_source(schema: Schema, root: Schema | None = None) -> str:
    """`schema` as llguidance is given it. Its references lead into `root`, if that is another."""
    text = json.dumps(schema)
    if root is not None and '"$ref"' in text:
        whole = {key: value for key, value in root.items() if key != "$id"}
        own = {key: value for key, value in schema.items() if key not in ("$id", "definitions")}
        text = json.dumps(_rerooted(own) | {"$defs": {"root": _rerooted(whole)}})
    if '"format"' not in text:
        return text
    result = json.loads(text)
    for _, part in list(parts(result)):
        if isinstance(part.get("format"), str) and part["format"] in FORMATS:
            pattern: Schema = {"pattern": f"^({FORMATS[part.pop('format')]})$"}
            if "pattern" in part:
                pattern = {"allOf": [pattern, {"allOf": part.get("allOf", [True])}]}
            part |= pattern
    return json.dumps(result)


def fault_of(grammar: str) -> str:
    """Why llguidance cannot enforce a Lark grammar, or nothing if it can."""
    from llguidance import LLMatcher

    _, faults = LLMatcher.validate_grammar_with_warnings(grammar)
    return faults[0].strip().partition("\n")[0] if faults else ""


def schema_fault(schema: Schema, root: Schema | None = None) -> str:
    return fault_of(f"start: %json {as_source(schema, root)}")


def relaxed(schema: Schema) -> tuple[Schema, list[str]]:
    """The prepared schema less each keyword that cannot be enforced, and the faults of those."""
    try:
        root = prepared(schema)
    except (TypeError, ValueError) as error:
        return {}, [f"it is malformed: {error}"]
    if not schema_fault(root):
        return root, []
    # A fault shows in all that refers to it, so each part is first tried without its references.
    faults = _drop_keywords(root, lambda part: schema_fault(_isolated(part)))

    unions = [(path, part) for path, part in parts(root) if "oneOf" in part and "anyOf" not in part]
    for _, part in unions:
        part["anyOf"] = part.pop("oneOf")
    for path, part in unions:
        exclusive = {"oneOf" if key == "anyOf" else key: value for key, value in part.items()}
        if schema_fault(exclusive, root):
            faults.append(f"oneOf at #{path}: a value may fit several of its members")

    if schema_fault(root):
        faults += _drop_keywords(root, lambda part: schema_fault(part, root))
    return root, faults


def _drop_keywords(root: Schema, fault_in: Callable[[Schema], str]) -> list[str]:
    faults = []
    for path, part in reversed(list(parts(root))):  # the innermost first
        if not fault_in(part):
            continue
        kept: Schema = {}
        dropped = set()
        for keyword in dict.fromkeys([*(key for key in _FIRST if key in part), *part]):
            if _DEPENDS_ON.get(keyword) in dropped:
                continue
            fault = fault_in(kept | {keyword: part[keyword]})
            if fault:
                dropped.add(keyword)
                faults.append(f"{keyword} at #{path}: {fault}")
            else:
                kept[keyword] = part[keyword]
        part.clear()
        part.update(kept)
    return faults


def _isolated(schema: Schema) -> Schema:
    """Without what can be judged only in the whole schema."""
    result: Schema = json.loads(json.dumps(schema))
    for _, part in list(parts(result)):
        part.pop("$ref", None)
        if "oneOf" in part:
            part["anyOf"] = part.pop("oneOf")
    return result


def _rerooted(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_rerooted, schema))
    if not isinstance(schema, dict):
        return schema
    own = {key: _rerooted(value) for key, value in schema.items()}
    reference = own.get("$ref")
    if isinstance(reference, str) and reference.startswith("#"):
        own["$ref"] = f"#/$defs/root{reference[1:]}"
    return own
