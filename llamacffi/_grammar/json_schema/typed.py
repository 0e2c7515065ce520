"""The JSON schema of a Python type, narrowed to what pydantic will then accept."""

from typing import Any

import pydantic
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from llamacffi._grammar import string_formats
from llamacffi._grammar.string_formats import CLOCK, DATE, ZONE

_TIME = rf"{CLOCK}(\.[0-9]{{1,6}})?"
_INTEGER = "(0|-?[1-9][0-9]{0,17})"
_NUMBER = rf"{_INTEGER}(\.[0-9]{{1,15}})?"
_KEYS = {"int": _INTEGER, "float": _NUMBER, "decimal": _NUMBER}
_EXACT_DIGITS = 15  # that a JSON number is sure to keep


def adapter(type_: Any) -> pydantic.TypeAdapter[Any]:
    try:
        return pydantic.TypeAdapter(type_)
    except (pydantic.PydanticUserError, NameError, RecursionError) as error:
        raise _undescribable(type_, error) from None


def schema_of(type_: Any, *, is_narrowed: bool) -> dict[str, Any]:
    generator = _Narrowed if is_narrowed else GenerateJsonSchema
    try:
        if isinstance(type_, type) and issubclass(type_, pydantic.BaseModel):  # it may have its own
            return type_.model_json_schema(schema_generator=generator)
        return adapter(type_).json_schema(schema_generator=generator)
    except (pydantic.PydanticUserError, RecursionError) as error:
        raise _undescribable(type_, error) from None


def _undescribable(type_: Any, error: Exception) -> TypeError:
    reason = str(error).partition("\n")[0]
    return TypeError(
        f"json_schema must be a dict or a type that pydantic can describe, not {type_!r}: {reason}"
    )


def _text(pattern: str) -> JsonSchemaValue:
    return {"type": "string", "pattern": f"^{pattern}$"}


def _zoned(pattern: str, schema: Any) -> JsonSchemaValue:
    zone = {"aware": ZONE, "naive": ""}.get(schema.get("tz_constraint"), f"{ZONE}?")
    return _text(pattern + zone)


class _Narrowed(GenerateJsonSchema):
    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        found = super().generate_inner(schema)
        if "format" in found and schema["type"] == "uuid":
            del found["format"]
        found.pop("uniqueItems", None)  # a set drops repeats
        return found

    def time_schema(self, schema: Any) -> JsonSchemaValue:
        return _zoned(_TIME, schema)

    def datetime_schema(self, schema: Any) -> JsonSchemaValue:
        return _zoned(f"{DATE}T{_TIME}", schema)

    def timedelta_schema(self, schema: Any) -> JsonSchemaValue:
        return _text(string_formats.duration("[0-9]{1,4}"))

    def uuid_schema(self, schema: Any) -> JsonSchemaValue:
        return _text(string_formats.uuid(schema.get("version")))

    def complex_schema(self, schema: Any) -> JsonSchemaValue:
        return _text(rf"{_NUMBER}([+-][0-9]{{1,15}}(\.[0-9]{{1,15}})?j)?")

    def decimal_schema(self, schema: Any) -> JsonSchemaValue:
        """Pydantic's own allows any string, such as "$12.50"."""
        digits = schema.get("max_digits")
        places = schema.get("decimal_places")
        places = 0 if digits and places is None else places
        limit = 10 ** min((digits or 99) - (places or 0), _EXACT_DIGITS - (places or 0))
        found: JsonSchemaValue = {"type": "number"}
        found |= {"exclusiveMinimum": -limit, "exclusiveMaximum": limit}
        names = {
            "ge": "minimum",
            "le": "maximum",
            "gt": "exclusiveMinimum",
            "lt": "exclusiveMaximum",
        }
        for key, name in names.items():
            if key in schema and abs(schema[key]) < limit:
                found[name] = float(schema[key])
        step = schema.get("multiple_of", None if places is None else 10.0**-places)
        return found if step is None else found | {"multipleOf": float(step)}

    def dict_schema(self, schema: Any) -> JsonSchemaValue:
        """Pydantic's own says nothing of keys that JSON can only spell as strings."""
        found = super().dict_schema(schema)
        kind = schema.get("keys_schema", {}).get("type")
        if kind in _KEYS:
            values = found.pop("patternProperties", {}).values()
            found.setdefault("additionalProperties", next(iter(values), True))
            found["propertyNames"] = _text(_KEYS[kind])
        elif kind == "bool":
            found["propertyNames"] = {"enum": ["true", "false"]}
        elif "patternProperties" in found:
            found.setdefault("additionalProperties", False)
        return found
