"""A real model that reasons and calls tools, with its own template."""

import json

import pytest

from benchmarks import accuracy
from benchmarks.accuracy import ERRANDS, ORDER, ORDERS, SUMS, TOOLS, replies, user
from llamacffi import Model
from llamacffi.server import create_app
from tests.chat.support import named
from tests.server.dialects import chat, message, respond
from tests.server.support import running
from tools import models

pytestmark = [pytest.mark.soak, pytest.mark.timeout(3600)]

BOTH = user("What is the weather in Oslo, and what is the weather in Lima?")
FUNCTIONS = [tool["function"] for tool in TOOLS]


@pytest.fixture(scope="module")
def context():
    with Model(models.quantized(models.SMOLLM3, "q4_0")) as model:
        yield model.context(n_ctx=8192)


@pytest.fixture(scope="module")
def server(context):
    with running(create_app(context)) as server:
        server.http.timeout = 900
        yield server


@pytest.mark.parametrize("reasoning", [True, False])
@pytest.mark.parametrize("system", [[], [{"role": "system", "content": "Be brief."}]])
def test_prompts_are_those_of_transformers(system, reasoning, context):
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(models.SMOLLM3)
    for errand in ERRANDS:
        messages = [*system, user(errand.question)]
        options = {"tools": TOOLS, "add_generation_prompt": True, "enable_thinking": reasoning}
        expected = tokenizer.apply_chat_template(messages, **options)["input_ids"]
        assert context.model.chat_tokens(messages, tools=TOOLS, reasoning=reasoning) == expected


def test_it_calls_whenever_it_does_with_no_grammar_and_then_answers(context):
    chats = [[user(errand.question)] for errand in ERRANDS]
    prompts = [context.model.chat_tokens(c, tools=TOOLS, reasoning=False) for c in chats]
    free = [context.generate(p, sampler=accuracy.GREEDY, max_tokens=8) for p in prompts]
    n_free = sum("<tool_call>" in job.result().text for job in free)
    first = replies(context, chats, tools=TOOLS)
    called = [(e, reply) for e, reply in zip(ERRANDS, first, strict=True) if reply.tool_calls]
    assert len(called) >= max(n_free, 14)
    assert [reply.tool_calls[0].name for _, reply in called] == [e.tool for e, _ in called]
    second = replies(context, [accuracy.after_the_result(*pair) for pair in called], tools=TOOLS)
    facts = [
        e.fact in reply.message["content"] for (e, _), reply in zip(called, second, strict=True)
    ]
    assert sum(facts) >= len(called) - 2


def test_parallel_calls(context):
    (reply,) = replies(context, [[BOTH]], tools=TOOLS)
    calls = [{"name": "get_weather", "arguments": {"city": city}} for city in ("Oslo", "Lima")]
    assert (named(reply.tool_calls), reply.message["content"]) == (calls, "")


def test_a_budget_leaves_a_clean_and_right_answer(context):
    found = accuracy.sums(context, 12)
    assert all(reply.reasoning and "<" not in reply.message["content"] for _, reply in found)
    assert sum(str(total) in reply.message["content"] for total, reply in found) >= len(SUMS) - 1


def test_it_heeds_a_schemas_descriptions(context):
    assert accuracy.extractions(context) >= len(ORDERS) - 1


def test_a_stop_string_waits_for_the_answer(context):
    question = user("What is the capital of France?")
    (reply,) = replies(context, [[question]], reasoning=40, stop=".", max_tokens=200)
    assert ("." in reply.reasoning, "Paris" in reply.message["content"]) == (True, True)
    assert reply.stop == "."


def test_a_loop_with_a_typed_answer_through_the_server(server):
    schema = {"type": "object", "properties": {"celsius": {"type": "integer"}}}
    chat_format = {
        "type": "json_schema",
        "json_schema": {"schema": schema | {"required": ["celsius"]}},
    }
    messages = [user("What is the temperature in Oslo?")]
    options = {"tools": TOOLS, "response_format": chat_format, "temperature": 0}
    (call,) = chat(server, True, messages=messages, **options).choices[0].message.tool_calls
    assert json.loads(call.function.arguments) == {"city": "Oslo"}
    messages.append({"role": "assistant", "tool_calls": [call.model_dump()]})
    messages.append({"role": "tool", "tool_call_id": call.id, "content": "-7 degrees"})
    answer = chat(server, True, messages=messages, **options).choices[0].message
    assert json.loads(answer.content) == {"celsius": -7}


def test_parallel_calls_budgets_and_schemas_through_the_server(server):
    tools = [{"type": "function", **function} for function in FUNCTIONS]
    options = {"tools": tools, "temperature": 0, "reasoning": {"effort": "none"}}
    output = respond(server, True, input=[BOTH], **options).output
    assert [json.loads(item.arguments)["city"] for item in output] == ["Oslo", "Lima"]

    thinking = {"type": "enabled", "budget_tokens": 12}
    question = [user("What is 17 + 25? Give only the number.")]
    thought, text = message(
        server, False, messages=question, thinking=thinking, temperature=0
    ).content
    assert (thought.type, "42" in text.text, "<" in text.text) == ("thinking", True, False)

    text, city, count = ORDERS[0]
    chat_format = {"format": {"type": "json_schema", "schema": ORDER}}
    (block,) = message(
        server, False, messages=[user(text)], output_config=chat_format, temperature=0
    ).content
    assert json.loads(block.text) == {"ref": city, "num": count}
