"""Whatever a model does, a call that it finishes is valid. jsonschema is the judge."""

import functools
import logging
import random

import jsonschema
import numpy as np
import pytest

from llamacffi import Model, Sampler
from tests.chat.support import (
    CHAT,
    CODER,
    GEMMA,
    QWEN,
    QWEN35,
    RENDER_CALLS,
    TEMPLATES,
    as_written,
    model_for,
    sweep,
    tool,
    user,
)
from tests.support import tiny as tiny_models

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
PLACE = {
    "type": "object",
    "properties": {"code": STRING | {"pattern": "^[A-Z]{2}$"}, "next": {"$ref": "#/$defs/place"}},
    "required": ["code"],
}
TOOLS = [
    tool("get"),
    tool(
        "get_time", ["city"], city=STRING, unit={"enum": ["C", "F", "1"]}, utc={"type": "boolean"}
    ),
    tool(
        "plan",
        ["days", "start", "tags"],
        days=INTEGER | {"minimum": 3, "maximum": 9},
        start={"$ref": "#/$defs/place"},
        tags={"type": "array", "items": STRING | {"maxLength": 3}, "minItems": 1, "maxItems": 2},
        note={"anyOf": [STRING | {"minLength": 1}, INTEGER | {"minimum": 10}, {"type": "null"}]},
        day=STRING | {"format": "date"},
    ),
]
TOOLS[2]["function"]["parameters"]["$defs"] = {"place": PLACE}
SCHEMAS = {t["function"]["name"]: t["function"]["parameters"] for t in TOOLS}
EXAMPLES = [
    {"name": "get_time", "arguments": {"city": "5", "unit": "C", "utc": True}},
    {"name": "plan", "arguments": {"days": 4, "start": {"code": "NO"}, "tags": ["a"], "note": "5"}},
]


def wandering(model, corpus, seed):
    """Random, but drawn to what `corpus` would say next, or no closing tag would ever be spelt."""
    tokens = model.vocab.tokenize(corpus, add_special=False, parse_special=True)
    chance, noise = random.Random(seed), np.random.default_rng(seed)

    def wander(history, logits):
        logits += noise.gumbel(size=len(logits)).astype(np.float32)
        logits[model.vocab.eos] += 9
        if chance.random() < 0.97:
            for length in (12, 6, 3, 1, 0):
                end = history[len(history) - length :]
                places = [i for i in range(length, len(tokens)) if tokens[i - length : i] == end]
                if places:
                    logits[tokens[chance.choice(places)]] += 30 + length

    return Sampler(temperature=0, processors=[wander])


def corpus_of(model, name):
    if name not in RENDER_CALLS:
        return '[get_time(city="5"), get()]{"name": "get_time", "arguments": {"city": "5"}}\n'
    messages = [{"role": "assistant", "content": "", "tool_calls": [call]} for call in EXAMPLES]
    return "".join(as_written(model, message, TOOLS)[1] for message in messages)


def assert_walks_are_valid(model, name, count):
    context, corpus = model.context(n_threads=1), corpus_of(model, name)
    options = {"tools": TOOLS, "tool_choice": "required", "max_tokens": 700}
    finished = 0
    for seed in range(count):
        sampler = wandering(model, corpus, seed)
        options["parallel_tool_calls"] = seed % 2 == 1
        result = context.chat([user("Go")], sampler=sampler, **options).result()
        said = model.vocab.detokenize(result.tokens, special=True)
        for call in result.tool_calls:
            checker = jsonschema.FormatChecker(["date"])
            jsonschema.validate(call.arguments, SCHEMAS[call.name], format_checker=checker)
        if result.finish_reason == "end":
            finished += 1
            assert result.tool_calls, said
            assert (result.message["content"], result.reasoning) == ("", None), said
    assert finished >= (1 if count < 10 else count / 3)  # or nothing would have been judged


@pytest.mark.parametrize(
    "count", [pytest.param(6, marks=pytest.mark.slow), pytest.param(20, marks=pytest.mark.soak)]
)
@pytest.mark.parametrize("has_markers", [True, False], ids=["markers", "spelt"])
@pytest.mark.parametrize("name", sweep(CHAT))
def test_random_walks(name, has_markers, count):
    assert_walks_are_valid(model_for(name, has_markers=has_markers), name, count)


@pytest.mark.soak
@pytest.mark.parametrize(("name", "vocabulary"), [(QWEN35, "qwen35"), (GEMMA, "gemma-4")])
def test_random_walks_on_a_real_vocabulary(name, vocabulary, tmp_path):
    path = tiny_models.write_with_vocabulary(tmp_path / "m.gguf", vocabulary, TEMPLATES[name])
    with Model(path) as model:
        assert_walks_are_valid(model, name, 12)


@functools.cache
def many():
    return tool("many", ["k3"], **{f"k{n}": {"type": "boolean"} for n in range(40)})


AWKWARD = {
    "no parameters": ({"name": "f"}, None),
    "any object": ({"name": "f", "parameters": {"type": "object"}}, None),
    "forty parameters": (many(), None),
    "a reference at the root": (
        {"name": "f", "parameters": {"$ref": "#/$defs/place", "$defs": {"place": PLACE}}},
        None,
    ),
    "unique items": (tool("f", a={"type": "array", "uniqueItems": True}, b=INTEGER), "uniqueItems"),
    "a look-ahead": (tool("f", a=STRING | {"pattern": "(?=x)y"}, b=INTEGER), "pattern"),
    "an unknown format": (tool("f", a=STRING | {"format": "isbn"}, b=INTEGER), "isbn"),
    "a type that is none": (tool("f", a={"type": "str"}, b=INTEGER), ""),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [QWEN, CODER, GEMMA, "LFM2.5-VL"])
@pytest.mark.parametrize("case", AWKWARD)
def test_any_schema_gives_well_formed_calls_and_warns_of_what_it_lets_go(case, name, caplog):
    spec, fault = AWKWARD[case]
    model, fields = model_for(name), spec.get("function", spec)
    sampler = wandering(model, corpus_of(model, name), 1)
    with caplog.at_level(logging.WARNING, "llamacffi"):
        options = {"tools": [spec], "tool_choice": fields["name"], "max_tokens": 1500}
        (call,) = model.context().chat([user("Go")], sampler=sampler, **options).result().tool_calls
    warnings = [message for message in caplog.messages if "may not fit" in message]
    if fault is None:
        assert warnings == []
        jsonschema.validate(call.arguments, fields.get("parameters", {"maxProperties": 0}))
    else:
        assert not fault or fault in warnings[0]
        assert (sorted(call.arguments), type(call.arguments["b"])) == (["a", "b"], int)
