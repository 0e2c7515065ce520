"""A reply's answer: its schema beside tools and in the prompt, and its stop strings."""

import datetime
import json

import pydantic
import pytest

from llamacffi import Sampler
from llamacffi._chat.format.derive import format_of
from llamacffi._chat.prompt import ChatPrompt
from llamacffi._chat.template import jinja as templates
from tests.chat.support import (
    CODER,
    LLAMA,
    OSS,
    QWEN,
    QWEN3,
    QWEN35,
    RENDER_CALLS,
    TEMPLATES,
    ask,
    both_ways,
    model_for,
    named,
    reply_with,
    shown,
    tool,
    user,
)
from tests.support import GREEDY, byte_tokens, saying

TOOLS = [tool("look", q={"type": "string"})]
LOOK = {"name": "look", "arguments": {"q": "ice"}}
SCHEMA = {"type": "object", "properties": {"name": {"enum": ["Ada", "look"]}}, "required": ["name"]}


@pytest.mark.parametrize(("name", "has_markers"), both_ways(RENDER_CALLS))
def test_with_tools_and_a_schema_the_model_chooses(name, has_markers):
    options = {"tools": TOOLS, "json_schema": SCHEMA, "has_markers": has_markers}
    said = reply_with(name, [LOOK], TOOLS)
    for choice in ("auto", "required"):
        result = ask(name, said, tool_choice=choice, reasoning=True, **options).result()
        assert (named(result.tool_calls)[:1], result.message["content"]) == ([LOOK], "")
        assert (result.text, result.parsed) == ("", None)

    opening = format_of(templates.compiled(TEMPLATES[name])).content_open
    if shown(model_for(name), [user("Hi")], tools=TOOLS, json_schema=SCHEMA).endswith(opening):
        opening = ""
    generation = ask(name, opening + '{"name": "look"}', **options)
    result = generation.result()
    assert (result.parsed, result.tool_calls) == ({"name": "look"}, ())
    assert result.text == result.message["content"] == "".join(generation)
    assert [token for event in generation.events() for token in event.tokens] == result.tokens


@pytest.mark.parametrize("name", [QWEN, LLAMA, OSS])
def test_nothing_but_a_call_or_the_answer_can_be_written(name):
    options = {"tools": [tool("ping")], "json_schema": SCHEMA, "parallel_tool_calls": False}
    for seed in range(6):
        result = ask(name, sampler=Sampler(temperature=9, seed=seed), **options).result()
        assert bool(result.tool_calls) != (result.parsed in ({"name": "Ada"}, {"name": "look"}))


def test_text_that_is_cut_while_it_could_be_either_is_the_answer():
    result = ask(LLAMA, '{"name": "look"', tools=TOOLS, json_schema=SCHEMA, max_tokens=5).result()
    assert result.text == result.message["content"] == '{"nam'


class Order(pydantic.BaseModel):
    ref: str = pydantic.Field(description="the customer's city")
    day: datetime.date


def test_the_model_sees_the_schema_as_its_author_wrote_it():
    model, messages = model_for(QWEN), [{"role": "system", "content": "Be brief."}, user("One?")]
    assert shown(model, messages, json_schema=Order, show_schema=False) == shown(model, messages)
    text = shown(model, messages, json_schema=Order)
    assert json.dumps(Order.model_json_schema()) in text
    # So the next turn, and another question with the same schema, find it in the cache.
    assert text.index("Be brief.") < text.index("the customer's city") < text.index("One?")


@pytest.mark.parametrize("name", ["Kimi-K3", "Cohere2MoE", "deepseek-ai-DeepSeek-V4"])
def test_a_template_with_a_place_for_the_schema_shows_it_there(name):
    text = shown(model_for(name), [user("Hi")], json_schema=Order)
    assert (text.count("the customer's city"), "Answer in JSON" in text) == (1, False)


def test_an_optional_property_that_was_passed_over_can_still_be_written():
    listed = {key: {"type": "integer"} for key in ("end", "why", "path", "start")}
    schema = {"type": "object", "properties": listed, "required": ["why", "path"]}
    said = '{"why": 1, "path": 2, "start": 3, "end": 4}'
    assert ask(QWEN, said[2:], json_schema=schema).result().text == said
    result = ask(QWEN, "path", json_schema=schema, max_tokens=4).result()
    assert result.text in ('{"wh', '{"en')  # the required ones keep their order


THOUGHT = "<think>\nOne.\n\nTwo.\n</think>\n\n"
CALL = (
    "<tool_call>\n<function=look>\n<parameter=q>\na\n\nb\n</parameter>\n</function>\n</tool_call>"
)


@pytest.mark.parametrize(
    ("name", "said", "options", "text", "content"),
    [
        (QWEN3, f"{THOUGHT}Yes.\n\nMore", {}, f"{THOUGHT}Yes.", "Yes."),
        (QWEN3, f"{THOUGHT}Yes.\n\nMore", {"tools": TOOLS}, f"{THOUGHT}Yes.", "Yes."),
        (QWEN3, f"{THOUGHT}Yes.\n\n", {"tools": TOOLS}, f"{THOUGHT}Yes.", "Yes."),
        (QWEN35, f"{THOUGHT[8:]}a\n\nb", {"regex": r"[a-z\n]+", "reasoning": True}, "a", "a"),
        (QWEN, "\n\nYes.", {}, "", ""),
    ],
)
def test_stop_strings_apply_to_the_answer(name, said, options, text, content):
    generation = ask(name, said, stop=["never", "\n\n"], **options)
    streamed, result = "".join(generation), generation.result()
    assert (result.finish_reason, result.stop) == ("stop", "\n\n")
    assert (streamed, result.text, result.message["content"]) == (text, text, content)
    assert result.reasoning == (None if name == QWEN else "One.\n\nTwo.")
    events = list(generation.events())
    assert "".join(event.text for event in events if event.kind == "content") == content
    assert [token for event in events for token in event.tokens] == result.tokens


def test_a_stop_string_does_not_cut_a_call_and_its_start_is_not_lost():
    result = ask(CODER, f"So.{CALL}", tools=TOOLS, stop=["\n\n", ".."]).result()
    assert (result.tool_calls[0].arguments, result.stop) == ({"q": "a\n\nb"}, None)
    assert (result.message["content"], result.text) == ("So.", f"So.{CALL}")


@pytest.mark.parametrize("stop", ["b", "<|im_start|>", byte_tokens("b")[0]])
def test_a_result_says_which_stop_matched(stop, context):
    tokens = [*byte_tokens("ab"), *context.model.vocab.tokenize("<|im_start|>", parse_special=True)]
    for start in (
        lambda **o: context.generate("a", **o),
        lambda **o: context.chat([user("a")], **o),
    ):
        assert (
            start(sampler=saying(context.model.vocab, tokens), stop=["z", stop]).result().stop
            == stop
        )


def test_many_replies_share_one_prompt(context, monkeypatch):
    samplers = [Sampler(seed=1), Sampler(seed=2), GREEDY]
    expected = [context.chat([user("a")], sampler=s, max_tokens=6).result().text for s in samplers]
    built, whole = [], ChatPrompt.whole
    monkeypatch.setattr(ChatPrompt, "whole", lambda *given: built.append(1) or whole(*given))
    generations = context.chat_many([user("a")], samplers, max_tokens=6)
    assert ([each.result().text for each in generations], len(built)) == (expected, 1)
    assert generations[0].prompt_tokens == generations[0].result().prompt_tokens
    with pytest.raises(TypeError, match="no sampler="):
        context.chat_many([user("a")], samplers, sampler=GREEDY)
