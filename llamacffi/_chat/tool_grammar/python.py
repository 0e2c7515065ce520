"""Lark rules for values that may be written as JSON or as Python."""

from llamacffi._grammar.json_schema import alternatives
from llamacffi._grammar.json_schema.prepare import Schema
from llamacffi._grammar.json_schema.rules import JsonRules
from llamacffi._grammar.lark import either, literal

_CONSTANTS = {"boolean": (True, False), "null": (None,)}
_BEYOND_A_LENGTH = {"pattern", "format", *alternatives.COMBINING}


class PythonRules(JsonRules):
    def key(self, name: str) -> str:
        return either([super().key(name), literal(repr(name))])

    def leaf(self, schema: Schema) -> str | None:
        as_json = super().leaf(schema)
        if as_json is None:
            return None
        if schema.keys() & alternatives.COMBINING:
            return as_json
        kinds = alternatives.types(schema)
        listed = alternatives.constants(schema)
        ways = [literal(text) for kind in sorted(kinds) for text in _constants(schema, kind)]
        if listed is not None:
            ways += [literal(repr(value)) for value in listed if isinstance(value, str)]
        elif "string" in kinds and not schema.keys() & _BEYOND_A_LENGTH:
            # Templates put line breaks between the quotes as they are.
            count = f"{{{schema.get('minLength', 0)},{schema.get('maxLength', '')}}}"
            ways += [rf"""/{quote}([^{quote}\\]|\\[\\'"nrt]){count}{quote}/""" for quote in "'\""]
        return either([self.lark.rule(as_json), *ways])


def _constants(option: Schema, kind: str) -> list[str]:
    """How Python spells the booleans or the null that an option allows."""
    listed = alternatives.constants(option)
    spellings = map(repr, _CONSTANTS.get(kind, ()))
    return [text for text in spellings if listed is None or text in map(repr, listed)]
