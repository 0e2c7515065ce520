"""The grammar of one tool's arguments, in each syntax."""

import json
from collections.abc import Callable

from llamacffi._chat.format.definition import KEY, Calls, Tagged, words
from llamacffi._chat.parser.literals import is_bare_key
from llamacffi._chat.parser.tagged import CDATA, ITEM
from llamacffi._chat.tool_grammar import strings
from llamacffi._chat.tool_grammar.patterns import PatternLark
from llamacffi._chat.tool_grammar.python import PythonRules
from llamacffi._grammar.json_schema import alternatives as schemas
from llamacffi._grammar.json_schema import support
from llamacffi._grammar.json_schema.prepare import Schema
from llamacffi._grammar.json_schema.rules import JsonRules, Style
from llamacffi._grammar.lark import (
    ANY_BYTES,
    ANY_TEXT,
    NOTHING,
    Property,
    either,
    literal,
    other_than,
    without,
)

_WORD = r"""[^\x00-\x20<>"'\/:=,(){}\[\]\\]+"""
_ANY_KEY = rf"/{_WORD}([ \/]{_WORD})*/"
_PYTHON_KEY = "/[A-Za-z_][A-Za-z0-9_]*/"
# These can be enforced only on a value that is written as JSON.
_FOR_JSON = (*schemas.COMBINING, "prefixItems", "patternProperties", "maxProperties")
_SCALAR = "/-?[0-9][0-9.eE+-]*|true|false|null|True|False|None/"
_BRACKETS = {"array": "[", "object": "{"}


class Arguments:
    """A keyword that cannot be enforced is left out, and noted in `faults`."""

    def __init__(self, lark: PatternLark, calls: Calls, schema: Schema) -> None:
        if schema.get("properties") == {}:
            schema = {"additionalProperties": False} | schema
        self._root, self.faults = support.relaxed(schema)
        self._lark = lark
        self._calls = calls
        style = Style(*calls.separators, may_indent=calls.indents)
        # Templates with tags write some values as Python does, and so do their models.
        rules = PythonRules if calls.syntax in ("python", "tagged") else JsonRules
        self._json = rules(lark, self._root, style, keeps_order=False)
        self._nested: dict[str, str] = {}

    def rule(self) -> str:
        whole = self._root | {"type": "object"}
        if self._calls.syntax == "json":
            ways = [self._json.value(whole)]
        else:
            ways = [self._object(o, is_top=True) for o in schemas.options(whole, self._root)]
        if not any(ways):
            raise ValueError("no object fits it")
        return self._lark.rule(either([way for way in ways if way]))

    # The syntaxes other than JSON share their objects, and differ in their values.

    def _object(self, option: Schema, *, is_top: bool = False) -> str:
        lark = self._lark
        calls = self._calls
        self._note_faults(option)
        opener, separator, closer = {
            "python": ("(", calls.separators[0], ")"),
            "quoted": ("{", calls.separators[0], "}"),
        }.get(calls.syntax, ("", "", ""))
        required = option.get("required", [])
        others = option.get("additionalProperties", True)
        patterns = option.get("patternProperties")
        if patterns:
            others = {"anyOf": [*patterns.values(), others]}
        named = dict.fromkeys(required, others) | option.get("properties", {})
        listed = [
            Property(self._entry(key, schema), key in required)
            for key, schema in named.items()
            if schemas.options(schema, self._root)
        ]
        other = None
        if schemas.options(others, self._root):
            any_key = _PYTHON_KEY if calls.syntax == "python" else _ANY_KEY
            other = self._entry(KEY, others, other_than(any_key, list(named)))
        ways = []
        if listed or other:
            ways.append(lark.properties(listed, other, lark.text(separator), keeps_order=False))
        if not (ways and (required or option.get("minProperties"))):
            ways.append(lark.text(calls.tags.nothing if calls.tags and is_top else ""))
        return f"{lark.text(opener)} {either(ways)} {lark.text(closer)}"

    def _entry(self, key: str, schema: object, any_key: str = "") -> str:
        """`any_key` is the terminal for a `key` that is the slot."""
        lark = self._lark
        calls = self._calls

        def keyed(pattern: str) -> str:
            return lark.text(pattern.replace(KEY, key), key=any_key)

        if calls.tags:
            return lark.rule(self._tagged(calls.tags, keyed, key, schema))
        if calls.syntax == "python":
            return lark.rule(f"{keyed(KEY + '=')} {self._json.value(schema) or NOTHING}")
        is_bare = any_key or is_bare_key(key)
        name = KEY if is_bare else calls.quote + KEY + calls.quote
        return lark.rule(f"{keyed(name + ':')} {self._nested_value(schema, self._quoted)}")

    def _nested_value(self, schema: object, write: Callable[[Schema, str], list[str]]) -> str:
        """`write` gives the ways to write an option as one of its types."""
        key = json.dumps(schema, sort_keys=True)
        if key not in self._nested:
            name = self._nested[key] = self._lark.reserve()
            options = schemas.options(schema, self._root) or [{}]
            ways = [w for o in options for kind in sorted(schemas.types(o)) for w in write(o, kind)]
            self._lark.define(name, either(ways or [NOTHING]))
        return self._nested[key]

    def _quoted(self, option: Schema, kind: str) -> list[str]:
        lark = self._lark
        quote = self._calls.quote
        if kind == "string":
            return [f"{lark.text(quote)} {way}" for way in self._bare_string(option, quote)]
        if kind == "object" and schemas.constants(option) is None:
            return [self._object(option)]
        if kind == "array" and schemas.constants(option) is None:
            item = self._nested_value(_item_schema(option), self._quoted)
            return [f'"[" {self._items(option, item, lark.text(self._calls.separators[0]))} "]"']
        return self._json_of_type(option, kind)

    def _tagged(self, tags: Tagged, keyed: Callable[[str], str], key: str, schema: object) -> str:
        lark = self._lark
        # No grammar can make a closing tag repeat a key that the model chose, so any key closes it.
        close, slot, after = tags.value_close.replace(KEY, key).partition(KEY)
        any_close = lark.text(slot + after, key=_ANY_KEY) if slot else ""
        names_types = len(set(dict(tags.value_opens).values())) > 1
        rivals = frozenset() if names_types else schemas.all_types(schema, self._root) - {"string"}
        options = schemas.options(schema, self._root)
        ways = []
        for kind, opening in tags.value_opens:
            for option in (option for option in options if kind in schemas.types(option)):
                if kind == "string":
                    values = self._bare_string(option, close, tags, rivals)
                elif tags.nests and kind in _BRACKETS:
                    inner = self._nested_value(option | {"type": kind}, self._nested_tags)
                    values = [f"{inner} {lark.text(close)}"]
                else:
                    values = [f"{v} {lark.text(close)}" for v in self._json_of_type(option, kind)]
                start = keyed(tags.key_open + KEY + opening)
                ways += [f"{start} {value} {any_close}" for value in values]
        return either(ways)

    def _nested_tags(self, option: Schema, kind: str) -> list[str]:
        if kind == "object":
            return [self._object(option)]
        return [self._items(option, self._entry(ITEM, _item_schema(option)), NOTHING)]

    def _items(self, option: Schema, item: str, separator: str) -> str:
        self._note_faults(option)
        return self._lark.items(item, separator, option.get("minItems", 0), option.get("maxItems"))

    def _json_of_type(self, option: Schema, kind: str) -> list[str]:
        own = option if option.get("type") == "integer" else option | {"type": kind}
        rule = self._json.value(own)
        return [rule] if rule else []

    def _bare_string(
        self,
        option: Schema,
        close: str,
        tags: Tagged | None = None,
        rivals: frozenset[str] = frozenset(),
    ) -> list[str]:
        """The ways to write a string as it is, and then `close`.

        `rivals` are the other types that may stand in the same place.
        """
        lark = self._lark
        listed = schemas.constants(option)
        if listed is not None:
            return [lark.text(value + close) for value in listed if isinstance(value, str)]
        self._note_faults(option)
        fitting = strings.terminal(option)
        if fitting != ANY_TEXT and (fault := support.fault_of(f"start: T\nT: {fitting}")):
            self.faults.append(f"pattern: {fault}")
            fitting = strings.terminal(option | {"pattern": None})
        names = lark.marker_tokens.names
        stops = [close.strip(), tags.key_open.strip()] if tags else [close]
        spelt = ["".join(names.get(c, c) for c in stop) for stop in stops]
        firsts = [names[words(stop)[0]] for stop in stops if words(stop)[0] in names]
        body = f"{fitting}{without(*dict.fromkeys(firsts or spelt))}"
        first, *rest = lark.marker_tokens.pieces(close)

        # The lexer reads a rival's value as a string for as long as it can, and never goes back.
        # That does no harm where any string fits, since the parser then decides the type.
        banned_starts = [literal(CDATA[0])] if tags and tags.wraps_cdata else []
        if rivals and fitting != ANY_TEXT:
            banned_starts += [literal(_BRACKETS[kind]) for kind in sorted(rivals & {*_BRACKETS})]
            if isinstance(first, str):
                banned_starts.append(f"{_SCALAR} {literal(first[0])}")
        body += "".join(f" & ~({start} {ANY_BYTES})" for start in banned_starts)

        if isinstance(first, int):
            return [f"{lark.terminal(body)} {lark.text(close)}"]
        lexeme = lark.terminal(f"({body}) {literal(first)}")  # or the string would take it in
        ways = [f"{lexeme} {lark.text(close[len(first) :]) if rest else ''}"]
        if tags and tags.wraps_cdata:
            inner = f"({fitting}{without(CDATA[1])})"
            section = lark.terminal(f"{literal(CDATA[0])} {inner} {literal(CDATA[1])}")
            ways.append(f"{section} {lark.text(close)}")
        return ways

    def _note_faults(self, option: Schema) -> None:
        keywords = [keyword for keyword in _FOR_JSON if keyword in option]
        if option.get("minProperties", 0) > max(len(option.get("required", ())), 1):
            keywords.append("minProperties")
        self.faults += [f"{keyword}: this model does not write JSON there" for keyword in keywords]


def _item_schema(option: Schema) -> object:
    """What fits any item of an array, wherever it stands."""
    items = option.get("items", {})
    return {"anyOf": [*option["prefixItems"], items]} if "prefixItems" in option else items
