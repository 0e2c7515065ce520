"""A tool's grammar forbids only what is invalid: a valid call comes out as the model meant it."""

import logging
import re
from pathlib import Path
from typing import Literal

import jsonschema
import pydantic
import pytest

from tests.chat.support import (
    CODER,
    GEMMA,
    QWEN,
    QWEN35,
    RENDER_CALLS,
    ask,
    both_ways,
    model_for,
    named,
    reply_with,
    shown,
    sweep,
    tool,
    user,
)

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
FAMILIES = [QWEN, CODER, GEMMA, "GLM-4.6", "LFM2.5-VL", "deepseek-ai-DeepSeek-V3.2", "MiniMax-M3"]
LINES = tool("f", ["path"], end_line=INTEGER, path=STRING, start_line=INTEGER)
RANGE = LINES["function"]["parameters"]


def written(name, spec, arguments, **options):
    """The arguments that come out when the model tries to write these."""
    call = {"name": "f", "arguments": arguments}
    said = reply_with(name, [call], [tool("f")])
    options |= {"tools": [spec], "reasoning": True, "max_tokens": len(said) + 300}
    result = ask(name, said, parallel_tool_calls=False, **options).result()
    return [call["arguments"] for call in named(result.tool_calls)]


@pytest.mark.parametrize("name", sweep(RENDER_CALLS))
def test_properties_come_in_any_order(name):
    arguments = {"start_line": 1, "path": "a.py", "end_line": 9}
    assert written(name, LINES, arguments) == [arguments]


@pytest.mark.parametrize(("name", "has_markers"), both_ways(RENDER_CALLS))
def test_a_string_with_a_length_can_be_closed(name, has_markers):
    short, long = STRING | {"maxLength": 200}, STRING | {"minLength": 2, "maxLength": 50_000}
    arguments = {"a": "x <b> y", "b": "two\nlines"}
    assert written(name, tool("f", a=short, b=long), arguments, has_markers=has_markers) == [
        arguments
    ]


def either(*schemas):
    return {"anyOf": list(schemas)}


VALID = {
    "a date as a string or an integer": ({"type": ["string", "integer"]}, "2026-01-02"),
    "an integer as either": ({"type": ["string", "integer"]}, 2026),
    "a fraction as either": ({"type": ["string", "integer"]}, "1.5"),
    "too small for the integer": (either(STRING, INTEGER | {"minimum": 10}), "5"),
    "too short for the string": (either(STRING | {"minLength": 9}, INTEGER), 5),
    "null or a long string": (either(STRING | {"minLength": 9}, {"type": "null"}), None),
    "brackets as a string": (either(STRING, {"type": "array"}), "[draft] a title"),
    "too long for the string": (either(STRING | {"maxLength": 3}, {"type": "array"}), [1, 2, 3]),
    "a boolean": ({"type": "boolean"}, True),
    "a listed boolean": ({"enum": [True, "no"]}, True),
    "an empty list": ({"type": "array"}, []),
    "an empty object": ({"type": "object"}, {}),
    "an object with keys of its own": ({"type": "object"}, {"b": 1}),
    "a required key with no schema": ({"type": "object", "required": ["b"]}, {"b": 1}),
    "a leap day": (STRING | {"format": "date"}, "1996-02-29"),
    "an early time": (STRING | {"format": "date-time"}, "0999-12-31T23:59:59.5+01:00"),
    "an address": (STRING | {"format": "email"}, "o'neil+a@mail.example"),
    "a link": (STRING | {"format": "uri"}, "https://[::1]:80/a?b=c#d:e"),
    "an IPv6 address": (STRING | {"format": "ipv6"}, "fe80::1"),
    "a path": (STRING | {"format": "path"}, "/tmp/a b"),
    "a pattern with one anchor": (STRING | {"pattern": "^(http|ftp)://"}, "ftp://a.example"),
    "a pattern with two sides": (STRING | {"pattern": "^a$|b"}, "1 b 2"),
    "a pattern and a length": (STRING | {"pattern": "[a-z]@[a-z]", "maxLength": 200}, "1 a@b 2"),
    "a nested order": (RANGE, {"start_line": 1, "path": "a", "end_line": 9}),
    "an order in a list": ({"type": "array", "items": RANGE}, [{"path": "a", "end_line": 9}]),
    "an order over two parts": (
        {"allOf": [{"type": "object", "properties": {"z": INTEGER}}, RANGE]},
        {"path": "a", "z": 1, "end_line": 9},
    ),
}


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("case", VALID)
def test_a_valid_value_comes_out_unchanged(case, name, caplog):
    schema, value = VALID[case]
    jsonschema.validate(value, schema)
    if (name, value) == ("MiniMax-M3", None):
        value = "it leaves out null"
    assert written(name, tool("f", a=schema), {"a": value}) == [{"a": value}]
    assert "may not fit" not in caplog.text  # or a grammar that enforces nothing would pass


@pytest.mark.parametrize("name", [name for name in FAMILIES if name != "LFM2.5-VL"])
@pytest.mark.parametrize("key", ["b.c", "b c", "text/html", "@é"])
def test_a_key_may_be_more_than_a_word(key, name):
    assert written(name, tool("f", **{key: INTEGER}), {key: 1}) == [{key: 1}]


@pytest.mark.parametrize("has_markers", [True, False])
@pytest.mark.parametrize("name", [QWEN, CODER, GEMMA, "MiniMax-M3"])
def test_an_object_takes_keys_that_the_model_chooses(name, has_markers):
    arguments = {"a": {"Accept-Language": "x <b> y", "b": {"c": "z"}, "text/html": "w"}}
    values = either(STRING, {"type": "object", "additionalProperties": STRING})
    spec = tool("f", a={"type": "object", "additionalProperties": values})
    assert written(name, spec, arguments, has_markers=has_markers) == [arguments]


def test_a_key_that_would_be_misread_bare_is_quoted():
    said = '<|tool_call>call:f{<|"|>b:c<|"|>:1}<tool_call|>'
    result = ask(GEMMA, said, tools=[tool("f", **{"b:c": INTEGER})]).result()
    assert named(result.tool_calls) == [{"name": "f", "arguments": {"b:c": 1}}]


@pytest.mark.parametrize("has_markers", [True, False])
def test_a_wrong_closing_tag_on_a_chosen_key_still_gives_a_call(has_markers):
    tools = [tool("f", a={"type": "object"})]
    call = {"name": "f", "arguments": {"a": {"b": "x", "c": 1}}}
    said = reply_with("MiniMax-M3", [call], tools).replace("</b>", "</a>").replace("</c>", "</d>")
    result = ask("MiniMax-M3", said, tools=tools, reasoning=True, has_markers=has_markers).result()
    assert named(result.tool_calls) == [call]


@pytest.mark.parametrize("has_markers", [True, False])
def test_a_string_can_hold_its_closing_tag_where_the_format_has_cdata(has_markers):
    arguments = {"a": "x </param> y\nz"}
    found = written("openbmb-MiniCPM5-1B", tool("f", a=STRING), arguments, has_markers=has_markers)
    assert found == [arguments]


@pytest.mark.parametrize("name", [QWEN, CODER, GEMMA])
def test_a_tool_that_takes_more_properties_gets_them_anywhere(name):
    spec = tool("f", path=STRING)
    spec["function"]["parameters"]["additionalProperties"] = INTEGER
    arguments = {"pa": 1, "path": "a", "path-2": 2}
    assert written(name, spec, arguments) == [arguments]


@pytest.mark.parametrize("name", [QWEN, CODER])
@pytest.mark.parametrize(("count", "n_required"), [(40, 40), (200, 3), (70, 70)])
def test_many_properties_come_in_any_order(name, count, n_required):
    keys = [f"k{n}" for n in range(count)]
    spec = tool("f", keys[:n_required], **dict.fromkeys(keys, INTEGER))
    order = [*keys[n_required:][::-20], *keys[48:n_required], *keys[:n_required][:48][::-1]]
    arguments = dict.fromkeys(order, 1)
    assert written(name, spec, arguments) == [arguments]


@pytest.mark.parametrize("name", [QWEN, CODER])
def test_a_day_that_is_none_cannot_be_written(name):
    (arguments,) = written(name, tool("f", a=STRING | {"format": "date"}), {"a": "1900-02-29"})
    assert re.fullmatch("1900-02-2[0-8]", arguments["a"])


class Job(pydantic.BaseModel):
    folder: Path
    rights: set[Literal["read", "write"]]
    retries: int = pydantic.Field(le=3)


def f(job: Job):
    """Run a job."""


@pytest.mark.parametrize("name", [QWEN, QWEN35, GEMMA])
def test_only_the_keyword_that_cannot_be_enforced_is_relaxed(name, caplog):
    job = {"folder": "/a", "retries": 2, "rights": ["write"]}
    with caplog.at_level(logging.WARNING, "llamacffi"):
        assert written(name, f, {"job": job}) == [{"job": job}]
    (warning,) = [message for message in caplog.messages if "may not fit" in message]
    assert "uniqueItems at #/$defs/Job/properties/rights" in warning
    for wrong in ({"rights": ["admin", 7]}, {"retries": 9}, {"folder": 5}):
        for arguments in written(name, f, {"job": job | wrong}):
            Job.model_validate(arguments["job"])


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "array", "uniqueItems": True},
        STRING | {"format": "isbn"},
        {"oneOf": [INTEGER, {"type": "number"}]},
        {"not": STRING},
    ],
    ids=str,
)
@pytest.mark.parametrize("name", [QWEN, CODER])
def test_a_strict_tool_is_enforced_whole_or_refused(name, schema):
    spec = tool("f", a=schema)
    assert ask(name, tools=[spec], max_tokens=0).result().finish_reason == "max_tokens"
    spec["function"]["strict"] = True
    with pytest.raises(ValueError, match=r"the tool f is strict.* at #/properties/a"):
        ask(name, tools=[spec])


def test_strict_changes_nothing_else():
    strict = {"type": "function", "function": LINES["function"] | {"strict": True}}
    prompts = [shown(model_for(QWEN), [user("Hi")], tools=[spec]) for spec in (LINES, strict)]
    assert (prompts[0], strict["function"]["strict"]) == (prompts[1], True)
    assert written(QWEN, strict, {"path": "a"}) == [{"path": "a"}]
