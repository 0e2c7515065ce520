"""A call comes in pieces while it is written, in any format."""

import json
import sys
import threading

import pytest

from llamacffi import Sampler
from llamacffi._chat.format.derive import format_of
from llamacffi._chat.parser.reply_parser import ReplyParser
from llamacffi._chat.parser.start import Start
from llamacffi._chat.template import jinja as templates
from tests.chat.support import (
    CODER,
    GEMMA,
    LLAMA,
    NEMO,
    QWEN,
    QWEN3,
    RENDER_CALLS,
    TEMPLATES,
    ask,
    dictating,
    model_for,
    named,
    reply_with,
    sweep,
    tool,
)

STRING = {"type": "string"}
EDIT = {"type": "object", "properties": {"new": STRING, "n": {"type": "number"}}}
TOOLS = [
    tool(
        "write",
        [],
        text=STRING,
        note={"type": ["string", "null"]},
        edits={"type": "array", "items": EDIT},
    )
]
LONG = 'Say "é 中"\n\tto a <b> c. ' * 4 + "End"
CALLS = [
    {
        "name": "write",
        "arguments": {"edits": [{"n": 1.5, "new": LONG}], "note": LONG, "text": LONG},
    },
    {"name": "write", "arguments": {}},
]


@pytest.mark.parametrize("name", sweep(RENDER_CALLS))
def test_the_pieces_come_early_and_add_up(name):
    capabilities = format_of(templates.compiled(TEMPLATES[name])).capabilities
    calls = CALLS[: 1 if capabilities.one_call_each else None]
    said = reply_with(name, calls, TOOLS)
    generation = ask(name, said, tools=TOOLS, reasoning=True, max_tokens=2000)
    events, result = list(generation.events()), generation.result()
    assert named(result.tool_calls) == calls
    assert [token for event in events for token in event.tokens] == result.tokens
    for index, call in enumerate(result.tool_calls):
        own = [e for e in events if e.tool_call == call or (e.delta and e.delta.index == index)]
        *pieces, last = own
        assert events[events.index(own[0]) :][: len(own)] == own
        assert {(e.delta.id, e.delta.name, e.text) for e in pieces} == {(call.id, "write", "")}
        arguments = result.message["tool_calls"][index]["function"]["arguments"]
        assert ("".join(e.delta.arguments for e in pieces), last.kind) == (arguments, "tool_call")
        if name != "Apertus-8B-Instruct":  # it calls inside a thought, which may yet go on
            assert max(len(e.delta.arguments) for e in pieces) < 30


@pytest.mark.parametrize("escaped", [r"\u00e9\ud83d\ude42\\n\"", r"a\u0041"])
def test_an_escape_is_never_split(escaped):
    said = f'<tool_call>\n{{"name": "write", "arguments": {{"text": "{escaped}"}}}}\n</tool_call>'
    pieces = [e.delta.arguments for e in ask(QWEN, said, tools=TOOLS).events() if e.delta]
    assert json.loads("".join(pieces).encode()) == json.loads(f'{{"text": "{escaped}"}}')


@pytest.mark.parametrize("value", [{"new": LONG}, [LONG], "[" + LONG])
def test_a_value_is_not_sent_as_a_string_while_it_may_be_another_type(value):
    tools = [tool("write", text={"type": ["string", "object", "array"]})]
    calls = [{"name": "write", "arguments": {"text": value}}]
    generation = ask(CODER, reply_with(CODER, calls, tools), tools=tools, max_tokens=2000)
    pieces = [event.delta.arguments for event in generation.events() if event.delta]
    assert json.loads("".join(pieces)) == {"text": value}


def test_the_name_is_sent_before_the_arguments_are_written():
    model, is_seen = model_for(CODER), threading.Event()
    (dictate,) = dictating(model, reply_with(CODER, CALLS[:1], TOOLS)).processors

    def wait_in_the_arguments(tokens, logits):
        if model.vocab.detokenize(tokens[-9:]).endswith("edits>"):
            assert is_seen.wait(30)
        dictate(tokens, logits)

    sampler = Sampler(temperature=0, processors=[wait_in_the_arguments])
    generation = ask(CODER, tools=TOOLS, sampler=sampler, max_tokens=2000)
    assert next(event.delta for event in generation.events() if event.delta).name == "write"
    is_seen.set()
    assert named(generation.result().tool_calls) == CALLS[:1]


@pytest.mark.parametrize("has_markers", [True, False], ids=["markers", "spelt"])
@pytest.mark.parametrize("name", [QWEN, CODER, GEMMA, LLAMA, NEMO])
def test_a_call_that_is_cut_off_leaves_no_markup(name, has_markers):
    calls = [{"name": "write", "arguments": {"text": "ab"}}] * (1 if name == LLAMA else 2)
    options = {"tools": TOOLS, "reasoning": True, "has_markers": has_markers}
    said = reply_with(name, calls, TOOLS)
    whole = ask(name, said, **options).result()
    for limit in range(1, len(whole.tokens), 3):
        generation = ask(name, said, max_tokens=limit, **options)
        result = generation.result()
        assert (result.message["content"], result.text) == ("", whole.text[: len(result.text)])
        assert named(result.tool_calls) == calls[: len(result.tool_calls)]
        assert [token for event in generation.events() for token in event.tokens] == result.tokens
    assert len(whole.tool_calls) == len(calls)


@pytest.mark.parametrize(("said", "content"), [("So \n", "So \n"), ('So\n<tool_call>\n{"na', "So")])
def test_cancelling_keeps_the_text_so_far(said, content):
    model, has_said, may_go = model_for(QWEN), threading.Event(), threading.Event()
    (dictate,) = dictating(model, said).processors

    def pause_at_the_end(tokens, logits):
        if model.vocab.detokenize(tokens).endswith(said):
            has_said.set()
            may_go.wait(30)
        dictate(tokens, logits)

    generation = ask(QWEN, tools=TOOLS, sampler=Sampler(processors=[pause_at_the_end]))
    assert has_said.wait(30)
    generation.cancel()
    result = generation.result()
    may_go.set()
    assert (result.text, "".join(generation), result.message["content"]) == (said, said, content)


def test_a_call_that_the_prefill_began_is_sent_whole():
    prefill = '<tool_call>\n{"name": "write", "arguments": {"text": "a'
    events = ask(QWEN, 'b"}}\n</tool_call>', tools=TOOLS, prefill=prefill).events()
    assert "".join(event.delta.arguments for event in events if event.delta) == '{"text": "ab"}'


def lines_run(name, start, n_breaks):
    """A count of the parser's work that no clock enters into."""
    chat_format = format_of(templates.compiled(TEMPLATES[name]))
    parser = ReplyParser(chat_format, Start(), {"write": {}}, {}, has_grammar=True)
    count = 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        for piece in [start, *"\n" * n_breaks, "a"]:
            parser.feed(piece)
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize(
    ("name", "start"),
    [(QWEN3, "a"), (QWEN3, "<think>a"), (CODER, "<tool_call><function=write><parameter=text>")],
)
def test_held_white_space_takes_linear_work(name, start):
    assert lines_run(name, start, 2000) < 2.1 * lines_run(name, start, 1000)
