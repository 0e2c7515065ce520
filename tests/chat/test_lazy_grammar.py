"""Tools and reasoning through `chat`, on tiny models whose replies are dictated."""

import dataclasses
import json
import pickle
import re
from typing import Annotated, Literal

import pydantic
import pytest

from llamacffi import ToolCall, parse_reply
from tests.chat.support import (
    CHAT,
    CODER,
    GEMMA,
    NEEDS_TOOLS,
    OSS,
    QWEN,
    QWEN3,
    QWEN35,
    RENDER_CALLS,
    TEMPLATES,
    ask,
    model_for,
    named,
    reply_with,
    shown,
    sweep,
    tool,
    user,
)
from tests.support import byte_tokens, saying
from tests.support.tiny import IM_START

TOOLS = [tool("look", q={"type": "string"}), tool("ping")]
CALLS = [{"name": "look", "arguments": {"q": "ice é"}}, {"name": "ping", "arguments": {}}]
LOOK = '<tool_call>\n{"name": "look", "arguments": {"q": "ice"}}\n</tool_call>'
SCHEMA = {"type": "object", "properties": {"n": {"enum": [7]}}, "required": ["n"]}


@pytest.mark.parametrize("name", sweep(RENDER_CALLS))
def test_a_reply_as_the_template_writes_it_passes_the_grammar_and_streams(name):
    reply = reply_with(name, CALLS[:1], TOOLS)
    generation = ask(name, reply, tools=TOOLS, reasoning=True, logprobs=0)
    events, result = list(generation.events()), generation.result()

    assert (named(result.tool_calls), result.finish_reason) == (CALLS[:1], "end"), result
    assert (result.message["content"], result.reasoning) == (
        "",
        "Um hm." if "Um" in reply else None,
    )
    assert [token for event in events for token in event.tokens] == result.tokens
    assert [entry for event in events for entry in event.logprobs] == result.logprobs
    *pieces, last = [event for event in events if event.kind != "reasoning"]
    assert {(event.kind, event.text) for event in pieces} == {("tool_call_delta", "")}
    assert last.tool_call == result.tool_calls[0]


def test_a_result_has_all_the_parts():
    said = f"<think>\nHm.\n</think>\n\nOne moment.\n{LOOK}\n{LOOK}"
    generation = ask(QWEN3, said, tools=TOOLS)
    result = generation.result()
    one, two = result.tool_calls
    function = {"name": "look", "arguments": '{"q": "ice"}'}
    assert result.message == {
        "role": "assistant",
        "content": "One moment.",
        "reasoning_content": "Hm.",
        "tool_calls": [{"id": c.id, "type": "function", "function": function} for c in (one, two)],
    }
    assert (one, one.id != two.id) == (ToolCall(one.id, "look", {"q": "ice"}), True)
    assert result.text == "".join(generation) == said
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.dumps(dataclasses.asdict(result))


def test_a_plain_reply_and_a_plain_generation_are_all_content(context):
    sampler = saying(context.model.vocab, f" a {LOOK}\n")
    result = context.chat([user("Hi")], sampler=sampler).result()
    assert result.message == {"role": "assistant", "content": f" a {LOOK}\n"}
    result = context.generate("a", sampler=saying(context.model.vocab, "<think>a")).result()
    assert (result.message["content"], result.reasoning, result.tool_calls) == (
        "<think>a",
        None,
        (),
    )


def test_a_marker_spelt_in_ordinary_tokens_is_text_where_there_is_a_token_for_it():
    for has_markers, n_calls in [(True, 0), (False, 1)]:
        vocab = model_for(QWEN, has_markers=has_markers).vocab
        sampler = saying(vocab, byte_tokens("<tool_call>") + vocab.tokenize(LOOK[11:])[1:])
        result = ask(QWEN, tools=TOOLS, sampler=sampler, has_markers=has_markers).result()
        assert (len(result.tool_calls), result.message["content"]) == (
            n_calls,
            LOOK * (not n_calls),
        )


@pytest.mark.parametrize("has_markers", [True, False])
@pytest.mark.parametrize(
    ("name", "said"),
    [
        (QWEN, "Well.\n<tool_call>"),
        (QWEN35, "Hm <tool_call>"),
        (CODER, "<function="),
        (GEMMA, "<|tool_call>"),
        (OSS, "<|channel|>commentary to=functions."),
        ("meta-llama-Llama-3.1-8B-Instruct", '{"name": "pick"'),
    ],
)
def test_under_auto_a_grammar_starts_at_the_marker(name, said, has_markers):
    tools = [tool("pick", n={"enum": [3]})]
    options = {"tools": tools, "parallel_tool_calls": False, "has_markers": has_markers}
    result = ask(name, said, **options).result()
    assert named(result.tool_calls) == [{"name": "pick", "arguments": {"n": 3}}], result


@pytest.mark.parametrize("has_markers", [True, False])
def test_none_gives_no_call(has_markers):
    result = ask(
        QWEN, LOOK, tools=TOOLS, tool_choice="none", has_markers=has_markers, max_tokens=90
    ).result()
    assert (result.tool_calls, "<tool_call>" in result.text) == ((), False)


@pytest.mark.parametrize(
    "choice", ["ping", {"type": "function", "function": {"name": "ping"}}, {"name": "ping"}]
)
def test_a_named_tool_is_called_once_and_at_once(choice, steps):
    result = ask(QWEN35, tools=TOOLS, tool_choice=choice).result()
    assert (named(result.tool_calls), result.reasoning) == (CALLS[1:], None)
    assert len(steps) < len(result.tokens) / 2  # forced tokens share steps


@pytest.mark.parametrize("name", sweep(CHAT))
def test_a_constraint_comes_with_no_thought_or_after_it(name):
    options = {"json_schema": SCHEMA, "tools": TOOLS if name in NEEDS_TOOLS else None}
    options["tool_choice"] = "none"
    off = ask(name, **options).result()
    assert (off.text, off.message) == ('{"n": 7}', {"role": "assistant", "content": '{"n": 7}'})
    prompt = model_for(name).vocab.detokenize(off.prompt_tokens, special=True)
    assert parse_reply(off.text, template=TEMPLATES[name], prompt=prompt) == off.message

    generation = ask(name, reasoning=5, **options)
    on = generation.result()
    assert (on.text, "".join(generation), on.message["content"]) == (off.text,) * 3
    assert on.finish_reason == "end"
    assert [t for event in generation.events() for t in event.tokens] == on.tokens
    if name in (QWEN3, QWEN35, OSS, GEMMA, "Kimi-K3", "mistralai-Ministral-3-14B-Reasoning-2512"):
        assert on.reasoning


@pytest.mark.parametrize(
    ("name", "options", "ending"),
    [
        (QWEN35, {}, "<think>\n"),
        (QWEN35, {"reasoning": False}, "<think>\n\n</think>\n\n"),
        (QWEN35, {"regex": "a"}, "<think>\n\n</think>\n\n"),
        (QWEN35, {"regex": "a", "template_vars": {"enable_thinking": True}}, "<think>\n"),
        (QWEN3, {"reasoning": True, "regex": "a"}, "assistant\n<think>\n"),
        ("MiniMax-M2", {"reasoning": False}, "<think>\n</think>\n\n"),
        ("deepseek-ai-DeepSeek-V3.2", {"reasoning": "high"}, "<think>"),
        ("tencent-Hy3", {"reasoning": True}, "<think:opensource>"),
        ("Cohere2MoE", {"reasoning": False}, "<|END_THINKING|><|START_TEXT|>"),
        (OSS, {"regex": "a"}, "<|start|>assistant<|channel|>final<|message|>"),
        (OSS, {"prefill": "Dear"}, "<|channel|>final<|message|>Dear"),
        (QWEN, {"reasoning": True, "regex": "a"}, "assistant\n"),
        (QWEN, {"prefill": "Dear"}, "assistant\nDear"),
    ],
)
def test_where_the_prompt_leaves_the_reply(name, options, ending):
    assert shown(model_for(name), [user("Hi")], **options).endswith(ending)


@pytest.mark.parametrize("effort", ["low", "medium", "high"])
def test_an_effort_reaches_the_template(effort):
    assert f"Reasoning: {effort}" in shown(model_for(OSS), [user("Hi")], reasoning=effort)


@pytest.mark.parametrize(
    ("name", "opening", "closing"),
    [
        (QWEN35, "", "\n</think>\n\n"),
        (QWEN3, "<think>", "\n</think>\n\n"),
        ("HuggingFaceTB-SmolLM3-3B", "<think>", "\n</think>\n"),
        ("GLM-4.7-Flash", "", "</think>"),
        ("thought-tag", "", "\n</thought>\n\n"),
    ],
)
def test_a_budget_closes_the_thought_with_a_sentence_and_as_the_template_does(
    name, opening, closing
):
    vocab = model_for(name).vocab
    script = saying(vocab, vocab.tokenize(opening)[1:] + byte_tokens("abcdefgh"))
    result = ask(name, sampler=script, reasoning=5).result()
    assert re.fullmatch(r"abcde\s+[A-Z][a-zI, ]+\.", result.reasoning)
    assert result.text == f"{opening}{result.reasoning}{closing}fgh"
    assert result.message["content"] == "fgh"


def test_a_control_token_is_in_neither_the_content_nor_the_thought():
    result = ask(QWEN3, "<think>H<|im_start|>m</think><|im_start|>Hi").result()
    assert result.tokens.count(IM_START) == 2
    assert (result.reasoning, result.message["content"]) == ("Hm", "Hi")


def test_a_thought_that_the_template_cannot_turn_off_is_closed_at_once():
    result = ask("Kimi-K2-Thinking", "<think>", reasoning=False).result()
    assert (result.text, result.reasoning) == ("<think></think>", None)


def test_a_reply_that_would_end_in_its_thought_goes_on_to_what_is_required():
    result = ask(QWEN35, "Hm.", tools=TOOLS, tool_choice="ping", reasoning=True).result()
    assert (result.reasoning, named(result.tool_calls)) == ("Hm.", CALLS[1:])


def test_a_call_that_is_only_talk_lets_the_thought_go_on():
    result = ask(QWEN3, f"<think>Maybe {LOOK}, no.</think>Hi", tools=TOOLS).result()
    assert (result.reasoning, result.message["content"], result.tool_calls) == (
        f"Maybe {LOOK}, no.",
        "Hi",
        (),
    )


def test_a_prefill_is_prompt_and_the_reply_goes_on_from_it():
    result = ask(QWEN35, " more</think>Hi", prefill="Some").result()
    assert (result.text, result.reasoning) == (" more</think>Hi", " more")
    result = ask(
        QWEN, tools=TOOLS, prefill='<tool_call>\n{"name": "pi', parallel_tool_calls=False
    ).result()
    assert (result.text[:3], named(result.tool_calls)) == ('ng"', CALLS[1:])


class Place(pydantic.BaseModel):
    code: Literal["NO"]


def book(place: Place, nights: Annotated[int, pydantic.Field(ge=2, le=2)], note: str = "") -> str:
    """Book a room.

    Args:
        nights: How long to stay.
    """
    raise AssertionError("the library never calls a tool")


def test_a_python_function_is_a_tool():
    prompt = shown(model_for(QWEN), [user("Hi")], tools=[book])
    described = json.loads(prompt.rpartition("<tools>\n")[2].partition("\n</tools>")[0])["function"]
    assert (described["name"], described["description"]) == ("book", "Book a room.")
    assert described["parameters"]["properties"]["nights"]["description"] == "How long to stay."
    assert described["parameters"]["required"] == ["place", "nights"]
    said = '<tool_call>\n{"name": "book", "arguments": {"nights": 2, "place": {"code": "NO"}}}'
    (call,) = ask(QWEN, said, tools=[book], tool_choice="book").result().tool_calls
    assert call.arguments == {"place": {"code": "NO"}, "nights": 2}


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"tool_choice": "required"}, ValueError, "needs tools"),
        ({"tools": TOOLS, "tool_choice": "pong"}, ValueError, "did you mean 'ping'"),
        ({"tools": TOOLS, "tool_choice": 1}, ValueError, "tool_choice must be"),
        ({"tools": TOOLS, "parallel_tool_calls": 1}, TypeError, "must be a bool"),
        ({"tools": TOOLS * 2}, ValueError, "two tools are named 'look'"),
        ({"tools": ["ping"]}, TypeError, "tool 0 must be a dict or a function"),
        ({"tools": [lambda: 1]}, TypeError, "needs a name"),
        ({"tools": [len]}, TypeError, "by keyword"),
        ({"show_schema": 0}, TypeError, "show_schema must be a bool"),
        ({"tools": TOOLS, "prefill": "<tool_call>x"}, ValueError, "prefill begins a tool call"),
        ({"reasoning": "max"}, ValueError, "reasoning must be"),
        ({"reasoning": -1}, ValueError, "reasoning"),
        ({"prefill": 1}, TypeError, "prefill"),
        ({"reasoning_effort": "low"}, TypeError, "reasoning="),
    ],
)
def test_a_bad_call_names_its_cause(options, error, cause):
    with pytest.raises(error, match=cause):
        ask(QWEN, **options)
