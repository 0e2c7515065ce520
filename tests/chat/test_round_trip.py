"""What a template writes for a message parses back to that message, however it is cut up."""

import functools
import itertools
import json
import re

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from llamacffi import parse_reply
from llamacffi._chat.format.derive import format_of
from llamacffi._chat.parser.reply_parser import ReplyParser
from llamacffi._chat.parser.start import start_after
from llamacffi._chat.template import jinja as templates
from llamacffi._grammar.json_schema.alternatives import type_of
from tests.chat.support import RENDER_CALLS, TEMPLATES, as_written, model_for, sweep, tool

LOOK_ALIKES = [
    *("</tool_call>", "<tool_call>", "</parameter>", "<parameter=zz>", "</function>", "</think>"),
    *("</arg_value>", "<arg_key>", "<|tool_call_end|>", "[TOOL_CALLS]", '<|"|>', "<|end|>"),
    *("</invoke>", "</param>", "<tool_call|>", "<|close|>", "</｜DSML｜parameter>"),
]
PIECES = [*"a \n\"'\\{}[](),:=<>é中🙂", "123", "true", "null", "\\n"]
WORDS = st.text("abc é中🙂", min_size=1, max_size=8).map(str.strip).filter(bool)
# At most one marker in each, since two in a row can be the very end of a value or a call.
TEXTS = st.builds(
    lambda before, marker, after: f"{''.join(before)}{marker}{''.join(after)}",
    st.lists(st.sampled_from(PIECES), max_size=4),
    st.sampled_from(["", *LOOK_ALIKES]),
    st.lists(st.sampled_from(PIECES), max_size=4),
)
KEYS = st.sampled_from(["a", "ab", "city", "name", "max_n"])
SCALARS = st.one_of(TEXTS, st.integers(), st.floats(-1e30, 1e30), st.booleans(), st.none())
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)
CALLS = st.lists(st.dictionaries(KEYS, VALUES, max_size=3), max_size=3)
NAMES = ["get", "get_time", "a.b-c"]
# These templates do not write what they are given, where it has this in it.
LOSSY = {"MiniMax-M3": "null", "muse-spark": "<|"}
# Gemma escapes nothing, so its quote before one of these is the end of the string.
GEMMAS_END = re.compile(r'<\|\\"\|>( |\\n)*[,:\]}]')


def schema_of(value):
    match value:
        case dict():
            return {"type": "object", "properties": {k: schema_of(v) for k, v in value.items()}}
        case list():
            return (
                {"type": "array", "prefixItems": [*map(schema_of, value)]}
                if value
                else {"type": "array"}
            )
    return {"type": type_of(value)}


def calls_of(message):
    functions = [call["function"] for call in message.get("tool_calls", [])]
    return [(function["name"], json.loads(function["arguments"])) for function in functions]


def in_pieces(name, reply, prompt, tools, cuts):
    chat_format = format_of(templates.compiled(TEMPLATES[name]))
    schemas = {t["function"]["name"]: t["function"]["parameters"] for t in tools}
    parser = ReplyParser(chat_format, start_after(prompt, chat_format), schemas, {})
    edges = itertools.pairwise([0, *sorted(cuts), len(reply)])
    parts = [part for a, b in edges for part in parser.feed(reply[a:b])] + parser.finish()
    texts = ["".join(p.text for p in parts if p.kind == kind) for kind in ("content", "reasoning")]
    return texts, [part.call for part in parts if part.call]


@functools.cache
def writes_thought(name, has_call):
    message = {"role": "assistant", "content": "Said x", "reasoning_content": "So y"}
    message["tool_calls"] = [{"name": "get", "arguments": {}}] if has_call else []
    return "So y" in as_written(model_for(name), message, [tool("get")])[1]


@pytest.mark.parametrize("name", sweep(RENDER_CALLS))
def test_a_template_that_reads_a_thought_is_given_it(name):
    reads_it = re.search(r"message(\.|\[')(reasoning_content|thinking)\b", TEMPLATES[name])
    assert not reads_it or writes_thought(name, False) or writes_thought(name, True)


@pytest.mark.parametrize("examples", [15, pytest.param(100, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", sweep(RENDER_CALLS, "slow"))
def test_round_trip(name, examples):
    model = model_for(name)
    chat_format = format_of(templates.compiled(TEMPLATES[name]))

    @settings(
        max_examples=examples, database=None, report_multiple_bugs=False, phases=[Phase.generate]
    )
    @given(CALLS, st.none() | WORDS, st.none() | WORDS, st.lists(st.integers(0, 400)))
    def check(arguments, content, thought, cuts):
        calls = list(
            zip(
                NAMES,
                arguments[: 1 if chat_format.capabilities.one_call_each else None],
                strict=False,
            )
        )
        assume(name not in LOSSY or LOSSY[name] not in json.dumps(calls))
        assume('<|"|>' not in TEMPLATES[name] or not GEMMAS_END.search(json.dumps(calls)))
        content = None if calls and chat_format.capabilities.content_is_apart else content
        tools = [tool(n, **schema_of(a)["properties"]) for n, a in calls] or [tool("get")]
        said, thought = (
            f"Said {content}" if content or not calls else "",
            thought and f"So {thought}",
        )
        message = {"role": "assistant", "content": said, "reasoning_content": thought}
        message["tool_calls"] = [{"name": n, "arguments": json.dumps(a)} for n, a in calls]
        prompt, reply = as_written(model, message, tools)

        parsed = parse_reply(reply, template=TEMPLATES[name], tools=tools, prompt=prompt)
        assert calls_of(parsed) == calls, reply
        found = parsed["content"], parsed.get("reasoning_content")
        if (
            calls and said and chat_format.capabilities.content_excludes_thought
        ):  # it is written as a thought
            assert found == ("", "\n".join(filter(None, [thought, said]))), reply
        else:
            assert found == (said, thought if writes_thought(name, bool(calls)) else None), reply
        whole = in_pieces(name, reply, prompt, tools, [])
        assert (
            in_pieces(name, reply, prompt, tools, [cut % (len(reply) + 1) for cut in cuts]) == whole
        )
        assert in_pieces(name, reply, prompt, tools, range(len(reply))) == whole

    check()


@pytest.mark.parametrize("name", sweep(RENDER_CALLS))
def test_backslashes_and_quotes_come_back(name):
    tools = [tool("get", a={"type": "string"})]
    for value in ("a\\nb", "a\\", "\\'", 'a\\"b', 'a", b="c', '")]'):
        message = {"role": "assistant", "tool_calls": [{"name": "get", "arguments": {"a": value}}]}
        prompt, reply = as_written(model_for(name), message, tools)
        parsed = parse_reply(reply, template=TEMPLATES[name], tools=tools, prompt=prompt)
        assert calls_of(parsed) == [("get", {"a": value})], reply


@pytest.mark.parametrize("name", sweep(RENDER_CALLS))
def test_a_thoughts_marker_in_an_argument_ends_no_thought(name):
    tools, arguments = [tool("get", a={"type": "string"})], {"a": "x</think>y"}
    call = {"name": "get", "arguments": arguments}
    capabilities = format_of(templates.compiled(TEMPLATES[name])).capabilities
    content = (
        "" if capabilities.content_is_apart or capabilities.content_excludes_thought else "Said b"
    )
    message = {"role": "assistant", "content": content, "tool_calls": [call]}
    prompt, reply = as_written(model_for(name), message, tools)
    parsed = parse_reply(reply, template=TEMPLATES[name], tools=tools, prompt=prompt)
    assert (calls_of(parsed), parsed.get("reasoning_content")) == ([("get", arguments)], None)
