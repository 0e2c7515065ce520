"""The grammar of one tool's arguments, in each syntax."""

import functools
import json
import re
from collections.abc import Callable
from typing import Any

from llamacffi._chat.format.model import KEY, Calls, Tagged, words
from llamacffi._chat.parsing.tagged import CDATA, ITEM
from llamacffi._chat.tool_grammar import strings
from llamacffi._chat.tool_grammar.lark import ANY_TEXT, Lark, either, literal, without
from llamacffi._grammar.json_schema import options as schemas
from llamacffi._grammar.json_schema import prepare as json_schemas
from llamacffi._grammar.json_schema.options import Schema

_MOST_IN_ANY_ORDER = 32
_ANY_KEY = "/[A-Za-z_][A-Za-z0-9_]*/"
# What only `%json` can enforce, or nothing can.
_BEYOND = {
    *("allOf", "not", "if", "contains", "prefixItems", "uniqueItems", "patternProperties"),
    *("propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas"),
}
# Bare text that a parser would read as another type.
_LOOKS_LIKE = {
    "number": r"-?[0-9][0-9.eE+-]*",
    "boolean": "true|false|True|False",
    "null": "null|None",
    "array": r"\[(?s:.*)",
    "object": r"\{(?s:.*)",
}
_SINGLE_QUOTED = r"/'([^'\\]|\\[\\'nrt])*'/"
_PYTHON_CONSTANTS = {"boolean": '"True" | "False"', "null": '"None"'}


class Arguments:
    """What cannot be enforced is left free within its type, and noted in `faults`."""

    def __init__(self, lark: Lark, calls: Calls, root: Schema) -> None:
        self.faults: list[str] = []
        self._lark, self._calls, self._root = lark, calls, root
        self._nested: dict[str, str] = {}

    def rule(self) -> str:
        calls, root = self._calls, self._root
        if calls.syntax == "json":
            return self._json_object()
        objects = [o for o in schemas.options(root, root) if "object" in schemas.types(o)]
        ways = [
            self._object({"type": "object"} | option, is_top=True) for option in objects or [{}]
        ]
        return self._lark.rule(either(ways))

    # JSON

    def _json_object(self) -> str:
        schema: Schema = {"type": "object"} | self._root
        if schema.get("properties") == {}:
            schema.setdefault("additionalProperties", False)
        if _fault(self._json_source(schema)) and isinstance(schema.get("properties"), dict):
            listed = {key: self._enforceable(own) for key, own in schema["properties"].items()}
            schema = schema | {"properties": listed}
            if fault := _fault(self._json_source(schema)):
                self.faults.append(fault)
                required = [key for key in listed if key in schema.get("required", ())]
                schema = {"type": "object", "properties": listed, "required": required}
        return self._json(schema)

    def _json(self, schema: object) -> str:
        return self._lark.rule(f"%json {self._json_source(self._enforceable(schema))}")

    def _enforceable(self, schema: object) -> object:
        if not (fault := _fault(self._json_source(schema))):
            return schema
        self.faults.append(fault)
        options = schemas.options(schema, self._root)
        kinds = {
            "integer" if o.get("type") == "integer" else t
            for o in options
            for t in schemas.types(o)
        }
        return {"type": sorted(kinds or schemas.TYPES)}

    def _json_source(self, schema: object) -> str:
        own = dict(schema) if isinstance(schema, dict) else {}
        if '"$ref"' in json.dumps(own):  # its references are into the whole
            own.pop("$id", None)
            own = _rerooted(own) | {"$defs": {"root": _rerooted(self._root)}}
            own.pop("definitions", None)
            inner = own["$defs"]["root"]
            inner.pop("$id", None)
        item, key = self._calls.separators
        spacing = {"whitespace_flexible": False, "item_separator": item, "key_separator": key}
        spacing["json_allow_general_unicode_escapes"] = True  # models write \u00e9
        return json_schemas.as_json(own | {"x-guidance": spacing})

    # The other syntaxes share their objects, and differ in their values.

    def _object(self, option: Schema, *, is_top: bool = False) -> str:
        lark, calls = self._lark, self._calls
        self._note_beyond(option)
        opener, separator, closer = {
            "python": ("(", calls.separators[0], ")"),
            "quoted": ("{", calls.separators[0], "}"),
        }.get(calls.syntax, ("", "", ""))
        listed = option.get("properties")
        required = [key for key in option.get("required") or () if isinstance(key, str)]
        others = option.get("additionalProperties", listed is None)
        own = dict.fromkeys(required, others or {}) | (listed if isinstance(listed, dict) else {})
        own = {key: schema for key, schema in own.items() if schemas.options(schema, self._root)}
        between = lark.text(separator)
        if own:
            entries = {key: self._entry(key, schema) for key, schema in own.items()}
            needed = [entries.pop(key) for key in dict.fromkeys(required) if key in entries]
            combine = lark.any_order if len(own) <= _MOST_IN_ANY_ORDER else lark.in_order
            body = combine(needed, list(entries.values()), between)
        elif others is not False and not (calls.tags and KEY in calls.tags.value_close):
            entry = self._entry(None, others)
            body = lark.rule(f"{entry} ({between} {entry})*")
        else:
            body = ""
        nothing = lark.text(calls.tags.nothing if calls.tags and is_top else "")
        ways = [body] * bool(body) + [nothing] * (not (own and required))
        return f"{lark.text(opener)} {either(ways)} {lark.text(closer)}"

    def _entry(self, key: str | None, schema: object) -> str:
        lark, calls = self._lark, self._calls

        def keyed(pattern: str) -> str:
            if key is not None:
                return lark.text(pattern.replace(KEY, key))
            return f" {_ANY_KEY} ".join(map(lark.text, pattern.split(KEY)))

        if calls.tags:
            return lark.rule(self._tagged(calls.tags, keyed, key or "", schema))
        if calls.syntax == "python":
            return lark.rule(f"{keyed(KEY + '=')} {self._python(schema)}")
        is_bare = key is None or re.fullmatch(r"[\w$-]+", key)
        name = KEY if is_bare else calls.quote + KEY + calls.quote
        return lark.rule(f"{keyed(name + ':')} {self._nested_value(schema, self._quoted)}")

    def _python(self, schema: object) -> str:
        ways = [self._json(schema)]
        for option in schemas.options(schema, self._root):
            if (listed := schemas.constants(option)) is not None:
                ways += [literal(repr(v)) for v in listed if isinstance(v, str | bool | None)]
            elif not option.keys() & _BEYOND:
                kinds = schemas.types(option)
                ways += [rule for kind, rule in _PYTHON_CONSTANTS.items() if kind in kinds]
                if "string" in kinds and strings.terminal(option) == ANY_TEXT:
                    ways.append(_SINGLE_QUOTED)
        return either(ways)

    def _nested_value(self, schema: object, write: Callable[[Schema, str], list[str]]) -> str:
        """`write` gives the ways to write an option as one of its types."""
        if (key := json.dumps(schema, sort_keys=True)) not in self._nested:
            name = self._nested[key] = self._lark.reserve()
            options = schemas.options(schema, self._root) or [{}]
            ways = [w for o in options for kind in sorted(schemas.types(o)) for w in write(o, kind)]
            self._lark.define(name, either(ways or ['""']))
        return self._nested[key]

    def _quoted(self, option: Schema, kind: str) -> list[str]:
        lark, quote = self._lark, self._calls.quote
        if kind == "string":
            return [f"{lark.text(quote)} {way}" for way in self._bare_string(option, quote)]
        if kind == "object" and schemas.constants(option) is None:
            return [self._object(option)]
        if kind == "array" and schemas.constants(option) is None:
            item = self._nested_value(option.get("items", {}), self._quoted)
            return [f'"[" {self._items(option, item, lark.text(self._calls.separators[0]))} "]"']
        return [self._json_of_type(option, kind)]

    def _tagged(self, tags: Tagged, keyed: Callable[[str], str], key: str, schema: object) -> str:
        lark, close = self._lark, tags.value_close.replace(KEY, key)
        allowed, ways = schemas.all_types(schema, self._root), []
        is_told = len(set(dict(tags.value_opens).values())) > 1
        for kind, opening in tags.value_opens:
            options = [o for o in schemas.options(schema, self._root) if kind in schemas.types(o)]
            for option in options:
                if kind == "string":
                    unlike = [] if is_told else sorted(allowed - {"string"})
                    values = self._bare_string(option, close, tags, unlike)
                elif tags.nests and kind in ("array", "object"):
                    inner = self._nested_value(option | {"type": kind}, self._nested_tags)
                    values = [f"{inner} {lark.text(close)}"]
                else:
                    values = [f"{self._json_of_type(option, kind)} {lark.text(close)}"]
                ways += [f"{keyed(tags.key_open + KEY + opening)} {value}" for value in values]
        return either(ways)

    def _nested_tags(self, option: Schema, kind: str) -> list[str]:
        if kind == "object":
            return [self._object(option)]
        return [self._items(option, self._entry(ITEM, option.get("items", {})), '""')]

    def _items(self, option: Schema, item: str, separator: str) -> str:
        self._note_beyond(option)
        least, most = option.get("minItems", 0), option.get("maxItems")
        if most == 0:
            return '""'
        count = f"{{{max(least - 1, 0)},{'' if most is None else most - 1}}}"
        rest = "" if most == 1 else self._lark.rule(f"{separator} {item}") + count
        return f"({item} {rest}){'' if least else '?'}"

    def _json_of_type(self, option: Schema, kind: str) -> str:
        if (listed := schemas.constants(option)) is not None:
            return self._json({"enum": [v for v in listed if schemas.type_of(v) == kind]})
        return self._json({"type": kind} | option)

    def _bare_string(
        self,
        option: Schema,
        close: str,
        tags: Tagged | None = None,
        unlike: list[str] | None = None,
    ) -> list[str]:
        """The ways to write a string as it is, and then `close`."""
        lark = self._lark
        if (listed := schemas.constants(option)) is not None:
            return [lark.text(value + close) for value in listed if isinstance(value, str)]
        self._note_beyond(option)
        body = strings.terminal(option)
        if fault := _fault(f"start: T\nT: {body}") if body else f"the format {option['format']!r}":
            self.faults.append(fault)
            body = ANY_TEXT
        names = lark.dialect.names
        stops = [close.strip()] + [tags.key_open.strip()] * bool(tags) if tags else [close]
        spelt = ["".join(names.get(c, c) for c in stop) for stop in stops]
        firsts = [names[words(stop)[0]] for stop in stops if words(stop)[0] in names]
        body = f"{body}{without(*dict.fromkeys(firsts or spelt))}"
        if tags and tags.wraps_cdata:
            body += f" & ~({literal(CDATA[0])} {ANY_TEXT})"
        for kind in unlike or ():
            body += rf" & ~/\s*({_LOOKS_LIKE[kind]})\s*/"
        # The lexer is greedy, so the closing text has to be part of the same lexeme.
        first, *rest = lark.dialect.pieces(close)
        if isinstance(first, int):
            return [f"{lark.terminal(body)} {lark.text(close)}"]
        lexeme = lark.terminal(f"({body}) {literal(first)}")
        ways = [f"{lexeme} {lark.text(close[len(first) :]) if rest else ''}"]
        if tags and tags.wraps_cdata:
            inner = f"({strings.terminal({} if fault else option)}{without(CDATA[1])})"
            section = lark.terminal(f"{literal(CDATA[0])} {inner} {literal(CDATA[1])}")
            ways.append(f"{section} {lark.text(close)}")
        return ways

    def _note_beyond(self, option: Schema) -> None:
        self.faults += [f"the keyword {name}" for name in sorted(_BEYOND) if option.get(name)]


@functools.lru_cache(maxsize=1024)
def _fault(source: str) -> str:
    """Why llguidance cannot enforce a schema or a grammar, if it cannot."""
    from llguidance import LLMatcher

    grammar = source if source.startswith("start") else f"start: %json {source}"
    _, faults = LLMatcher.validate_grammar_with_warnings(grammar)
    return faults[0].strip().partition("\n")[0] if faults else ""


def _rerooted(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_rerooted, schema))
    if not isinstance(schema, dict):
        return schema
    own = {key: _rerooted(value) for key, value in schema.items()}
    if isinstance(reference := own.get("$ref"), str) and reference.startswith("#"):
        own["$ref"] = f"#/$defs/root{reference[1:]}"
    return own
