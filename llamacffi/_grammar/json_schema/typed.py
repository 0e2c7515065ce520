"""The JSON schema of a Python type, narrowed to what pydantic will then accept."""

from typing import Any

import pydantic
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

_YEAR = "([1-9][0-9]{3})"
_LEAP_YEAR = "([1-9][0-9](0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00)"
_DAY = "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
_DATE = f"({_YEAR}-{_DAY}|{_LEAP_YEAR}-02-29)"
_TIME = r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,6})?"
_ZONE = "(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])"
_CLOCK = r"T([0-9]{1,4}H([0-9]{1,4}M)?([0-9]{1,4}S)?|[0-9]{1,4}M([0-9]{1,4}S)?|[0-9]{1,4}S)"
_INTEGER = "(0|-?[1-9][0-9]{0,17})"
_NUMBER = rf"{_INTEGER}(\.[0-9]{{1,15}})?"
_KEYS = {"int": _INTEGER, "float": _NUMBER, "decimal": _NUMBER}
_ANY_STRING = ("binary", "password", "path")  # formats that llguidance does not know
_EXACT_DIGITS = 15  # that a JSON number is sure to keep


def adapter(type_: Any) -> pydantic.TypeAdapter[Any]:
    try:
        return pydantic.TypeAdapter(type_)
    except (pydantic.PydanticUserError, NameError, RecursionError) as error:
        raise _undescribable(type_, error) from None


def schema_of(type_: Any) -> dict[str, Any]:
    try:
        if isinstance(type_, type) and issubclass(type_, pydantic.BaseModel):  # it may have its own
            return type_.model_json_schema(schema_generator=_Narrowed)
        return adapter(type_).json_schema(schema_generator=_Narrowed)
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
    zone = {"aware": _ZONE, "naive": ""}.get(schema.get("tz_constraint"), f"{_ZONE}?")
    return _text(pattern + zone)


class _Narrowed(GenerateJsonSchema):
    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        found = super().generate_inner(schema)
        if found.get("format") in _ANY_STRING or ("format" in found and schema["type"] == "uuid"):
            del found["format"]
        found.pop("uniqueItems", None)  # a set drops repeats
        return found

    def date_schema(self, schema: Any) -> JsonSchemaValue:
        return _text(_DATE)

    def time_schema(self, schema: Any) -> JsonSchemaValue:
        return _zoned(_TIME, schema)

    def datetime_schema(self, schema: Any) -> JsonSchemaValue:
        return _zoned(f"{_DATE}T{_TIME}", schema)

    def timedelta_schema(self, schema: Any) -> JsonSchemaValue:
        return _text(f"P([0-9]{{1,4}}D({_CLOCK})?|{_CLOCK})")

    def uuid_schema(self, schema: Any) -> JsonSchemaValue:
        x, version = "[0-9a-f]", schema.get("version")
        first, second = (version, "[89ab]") if version else (x, x)
        return _text(f"{x}{{8}}-{x}{{4}}-{first}{x}{{3}}-{second}{x}{{3}}-{x}{{12}}")

    def complex_schema(self, schema: Any) -> JsonSchemaValue:
        return _text(rf"{_NUMBER}([+-][0-9]{{1,15}}(\.[0-9]{{1,15}})?j)?")

    def decimal_schema(self, schema: Any) -> JsonSchemaValue:
        """Pydantic's own allows any string, such as "$12.50"."""
        digits, places = schema.get("max_digits"), schema.get("decimal_places")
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
