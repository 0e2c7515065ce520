"""Lark rules for JSON that fits a schema.

llguidance writes an object's properties in the order that they are listed, so a model that begins
with a later one can never go back. Objects and arrays are therefore written here, and other values
by llguidance. So are objects and arrays with keywords beyond the usual ones.
"""

import functools
import json
import re
from typing import TYPE_CHECKING, Any, NamedTuple

from llamacffi._grammar import bounds
from llamacffi._grammar.json_schema import alternatives, support
from llamacffi._grammar.json_schema.prepare import Schema, parts
from llamacffi._grammar.lark import NOTHING, Lark, Property, either, literal, other_than

if TYPE_CHECKING:
    from llguidance import LLMatcher

SPACE = r"[ \n\t]{0,40}"  # a bound, so that it cannot run on for ever
_KEY = r'/"([^"\\\x00-\x1f]|\\["\\bfnrt])*"/'
_UNUSUAL = {
    *alternatives.COMBINING,
    *("const", "enum", "patternProperties", "maxProperties", "prefixItems", "additionalItems"),
}
_DEEPEST = 100
_MOST_RULES = 20_000  # past these, the rest is left to llguidance


class Style(NamedTuple):
    comma: str = ", "
    colon: str = ": "
    may_indent: bool = False
    may_escape: bool = True  # any character, as \u00e9


class JsonRules:
    def __init__(self, lark: Lark, root: Schema, style: Style, *, keeps_order: bool) -> None:
        """`root` is one that llguidance can enforce. `Lark.properties` explains `keeps_order`."""
        self.lark = lark
        self._root = root
        self._keeps_order = keeps_order
        self._style = style
        self._comma = f"/,{SPACE}/" if style.may_indent else literal(style.comma)
        self._rules: dict[str, str | None] = {}  # by schema
        self._depth = 0

    def value(self, given: object) -> str | None:
        """The name of the rule for a value, or `None` if no value fits."""
        schema = alternatives.bare(given)
        if schema is None:
            return None
        key = json.dumps(schema)
        if key not in self._rules:
            name = self._rules[key] = self.lark.reserve()
            self._depth += 1
            body = self._body(schema)
            self._depth -= 1
            if body is None:
                self._rules[key] = None
            else:
                self.lark.define(name, body)
        return self._rules[key]

    def _body(self, schema: Schema) -> str | None:
        if self._depth > _DEEPEST or len(self._rules) > _MOST_RULES:
            return self.leaf(schema)
        inner = alternatives.alternatives(schema, self._root)
        if inner is not None:
            ways = [way for way in map(self.value, inner) if way]
            return either(ways) if ways else None
        kinds = alternatives.types(schema)
        if schema.keys() & _UNUSUAL:
            return self.leaf(schema)
        if kinds == {"object"} and schema.get("properties") and schema.get("minProperties", 0) <= 1:
            return self._object(schema)
        if kinds == {"array"} and isinstance(schema.get("items"), dict):
            return self._array(schema)
        return self.leaf(schema)

    def _object(self, schema: Schema) -> str | None:
        lark = self.lark
        colon = literal(self._style.colon)
        required = schema.get("required", [])
        others = schema.get("additionalProperties", True)
        named = schema["properties"] | {
            k: others for k in required if k not in schema["properties"]
        }
        listed = []
        for name, inner in named.items():
            value = self.value(inner)
            if value:
                rule = lark.rule(f"{self.key(name)} {colon} {value}")
                listed.append(Property(rule, name in required))
            elif name in required:
                return None
        other = None
        value = self.value(others)
        if value:
            key = lark.terminal(
                other_than(_KEY, [json.dumps(name, ensure_ascii=False) for name in named])
            )
            other = lark.rule(f"{key} {colon} {value}")
        ways = [] if required or schema.get("minProperties") else [NOTHING]
        if listed or other:
            ways.append(lark.properties(listed, other, self._comma, keeps_order=self._keeps_order))
        return self._enclosed("{", either(ways), "}") if ways else None

    def _array(self, schema: Schema) -> str | None:
        least = schema.get("minItems", 0)
        most = schema.get("maxItems")
        item = self.value(schema["items"])
        if not item or (most is not None and most < least):
            return self.leaf(schema)
        return self._enclosed("[", self.lark.items(item, self._comma, least, most), "]")

    def _enclosed(self, opener: str, body: str, closer: str) -> str:
        if self._style.may_indent:
            return f"/{re.escape(opener)}{SPACE}/ {body} /{SPACE}{re.escape(closer)}/"
        return f"{literal(opener)} {body} {literal(closer)}"

    def key(self, name: str) -> str:
        return literal(json.dumps(name, ensure_ascii=False))

    def leaf(self, schema: Schema) -> str | None:
        """A value that is left to llguidance."""
        comma, colon, may_indent, may_escape = self._style
        settings = {
            "whitespace_flexible": False,
            "item_separator": f",{SPACE}" if may_indent else comma,
            "key_separator": colon,
            "json_allow_general_unicode_escapes": may_escape,
        }
        body = f"%json {support.as_source(schema | {'x-guidance': settings}, self._root)}"
        return None if support.fault_of(f"start: {body}") else body  # nothing else can be wrong


@functools.lru_cache(maxsize=16)
def grammar_of(source: str) -> str:
    """The grammar of a response that fits a prepared schema, which is given as JSON.

    Its required properties keep their order, in which users put a reason before an answer.
    """
    from llguidance import LLMatcher, grammar_from

    schema = json.loads(source)

    def reordered() -> str | None:
        lark = Lark()
        if "x-guidance" in schema or support.schema_fault(schema):
            return None
        start = JsonRules(lark, schema, Style(may_escape=False), keeps_order=True).value(schema)
        return start and lark.source(start)

    can_skip = any(_can_skip(part) for _, part in parts(schema))
    if can_skip and (text := bounds.on_large_stack(reordered)):
        return grammar_from("lark", text)
    # Fixed spacing cannot run on for ever, and lets more tokens be forced.
    return LLMatcher.grammar_from_json_schema(
        support.as_source(schema),
        defaults={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
    )


def fits(value: Any, schema: object, root: Schema) -> bool:
    """Whether `value` fits what can be enforced of a schema, whose references lead into `root`."""
    if any(not option.keys() - {"type"} for option in _of_its_type(value, schema, root)):
        return True  # the usual case, which needs no grammar
    matcher = _matcher(support.as_source(alternatives.bare(schema) or {}, root))
    if matcher is None:
        return False
    matcher = matcher.deep_copy()
    text = json.dumps(value, ensure_ascii=False).encode(errors="replace")
    return matcher.consume_tokens(list(text)) and matcher.is_accepting()


def _of_its_type(value: Any, schema: object, root: Schema) -> list[Schema]:
    found = [
        o
        for o in alternatives.options(schema, root)
        if alternatives.type_of(value) in alternatives.types(o)
    ]
    return [o for o in found if o.get("type") != "integer" or isinstance(value, int)]


def _can_skip(part: Schema) -> bool:
    """Whether a property may be left out and another written after it."""
    match part:
        case {"properties": dict(listed)} if isinstance(part.get("required", []), list):
            return any(name not in part.get("required", []) for name in list(listed)[:-1])
    return False


@functools.lru_cache(maxsize=256)
def _matcher(source: str) -> "LLMatcher | None":
    def build() -> "LLMatcher | None":
        from llguidance import LLMatcher, LLTokenizer

        schema, _ = support.relaxed(json.loads(source))
        lark = Lark()
        start = JsonRules(lark, schema, Style(), keeps_order=False).value(schema)
        return LLMatcher(LLTokenizer("byte"), lark.source(start), log_level=0) if start else None

    return bounds.on_large_stack(build)
