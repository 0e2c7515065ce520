"""Earlier messages reach every template whole, in the form that it expects, and as text."""

import math
import re

import pydantic
import pytest

from llamacffi import ToolCall
from tests.chat.support import (
    CHAT,
    GEMMA,
    LLAMA,
    NEEDS_TOOLS,
    NEMO,
    OSS,
    QWEN,
    QWEN3,
    QWEN35,
    TEMPLATES,
    model_for,
    shown,
    sweep,
    tool,
    user,
)
from tests.support.tiny import IM_END

TOOLS = [tool("look_up", city={"type": "string"}), {"name": "ping_it"}]
GEMMA2, NEMOTRON = "google-gemma-2-2b-it", "NVIDIA-Nemotron-Nano-v2"
TAKE_TURNS = [name for name in CHAT if name != "Qwen3-ASR"]  # that one hears audio, and no text


def call(name, arguments, own_id):
    return {"id": own_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def assistant(content, **fields):
    return {"role": "assistant", "content": content, **fields}


def result(content, own_id):
    return {"role": "tool", "tool_call_id": own_id, "content": content}


CALLS = [call("look_up", '{"city": "Oslo"}', "call_first"), call("ping_it", "", "call_second")]
ROUND = [
    {"role": "system", "content": "Be brief."},
    user("Is it cold?"),
    assistant("Looking.", reasoning_content="I should look.", tool_calls=CALLS),
    result({"degrees": -7}, "call_first"),
    result(4242, "call_second"),
]


@pytest.mark.parametrize("name", sweep(TAKE_TURNS))
@pytest.mark.parametrize("goes_on", [False, True])
def test_a_whole_tool_round_renders(name, goes_on):
    later = [assistant("It is cold."), user("Thanks.")] * goes_on
    text = shown(model_for(name), ROUND + later, tools=TOOLS)
    for part in ("Be brief.", "Is it cold?", "Does look_up", "-7", "4242"):
        assert part in text
    assert (text.count("Oslo"), text.count("ping_it") >= 2) == (1, True)
    assert '\\"city' not in text  # arguments were not encoded twice
    assert all(message["content"] in text for message in later)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        (QWEN35, "<think>\nI should look.\n</think>"),
        (OSS, "<|channel|>analysis<|message|>I should look.\nLooking.<|end|>"),
        ("LFM2.5-8B-A1B", "<think>I should look.</think>"),
        ("upstage-Solar-Open-100B", "<|think|>I should look.<|end|>"),
        ("mistralai-Ministral-3-14B-Reasoning-2512", "[THINK]I should look.[/THINK]Looking."),
        ("Apertus-8B-Instruct", "<|inner_prefix|>I should look.<|inner_suffix|>Looking."),
        ("Kimi-K2-Instruct", "## Return of functions.ping_it:1"),
        ("meetkai-functionary-medium-v3.2", '>>>look_up\n{"city": "Oslo"}'),
        ("LFM2-8B-A1B", '<|tool_call_start|>[look_up(city="Oslo"), ping_it()]<|tool_call_end|>'),
        (GEMMA2, '<tool_call>\n{"name": "look_up", "arguments": {"city": "Oslo"}}\n</tool_call>'),
        (GEMMA2, 'user\n<tool_response>\n{"degrees": -7}\n</tool_response>\n<tool_response>\n4242'),
    ],
)
def test_each_template_gets_history_in_its_own_form(name, written):
    assert written in shown(model_for(name), ROUND, tools=TOOLS)


@pytest.mark.parametrize("name", [QWEN, GEMMA2, "LFM2-8B-A1B"])
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [('{"city": "Tromsø"}', '"Tromsø"'), ('{"city": "Trom', '"Trom"')],
    ids=["not ASCII", "cut off"],
)
def test_an_earlier_call_keeps_the_text_of_its_arguments(name, arguments, expected):
    turn = [assistant("", tool_calls=[call("look_up", arguments, "a")]), result("Cold", "a")]
    text = shown(model_for(name), [user("Hi"), *turn], tools=TOOLS)
    assert re.search(f'city(": |=){expected}', text)


def test_a_template_that_takes_tools_as_text_gets_them():
    text = shown(model_for("fireworks-ai-llama-3-firefunction-v2"), [user("Hi")], tools=TOOLS)
    assert "Does look_up" in text


def test_ids_fit_a_template_that_is_strict_and_still_pair_up():
    text = shown(model_for(NEMO), ROUND, tools=TOOLS)
    assert re.findall(r'"id": "(\w{9})"', text) == re.findall(r'"call_id": "(\w{9})"', text) != []


def test_a_template_that_takes_one_call_at_a_time_gets_each_before_its_result():
    text = shown(model_for(LLAMA), ROUND, tools=TOOLS)
    places = [text.rindex(part) for part in ("Oslo", "-7", "ping_it", "4242")]
    assert places == sorted(places)


@pytest.mark.parametrize("name", sweep(TAKE_TURNS))
def test_no_instruction_is_dropped(name):
    messages = [
        {"role": "system", "content": "First rule."},
        {"role": "developer", "content": "Second rule."},
        user("One?"),
        assistant("Yes.", tool_calls=[]),
        {"role": "system", "content": "Third rule."},
        user("Two?"),
    ]
    text = shown(model_for(name), messages, tools=TOOLS if name in NEEDS_TOOLS else None)
    assert [message["content"] for message in messages if message["content"] not in text] == []


@pytest.mark.parametrize("name", [QWEN, LLAMA, "ByteDance-Seed-OSS", "Kimi-K2-Instruct"])
def test_a_developer_is_the_system_where_there_is_no_such_role(name):
    model = model_for(name)
    one, two = (
        [{"role": role, "content": "Rule."}, user("Hi")] for role in ("developer", "system")
    )
    assert model.chat_tokens(one) == model.chat_tokens(two)
    assert "user\nRule.\n\nHi<end_of_turn>" in shown(model_for(GEMMA2), two)


@pytest.mark.parametrize("name", sweep(TAKE_TURNS))
def test_a_message_of_an_unknown_role_is_shown_or_refused(name):
    messages = [user("One?"), assistant("Yes."), {"role": "human", "content": "Two?"}]
    try:
        text = shown(model_for(name), messages, tools=TOOLS if name in NEEDS_TOOLS else None)
    except ValueError as error:
        text = str(error)
        assert re.search("would drop message 2, whose role is 'human'|refuses", text)
    else:
        assert "Two?" in text


def test_a_template_that_would_lose_text_raises(tiny):
    with pytest.raises(ValueError, match="none of the messages' text"):
        tiny.chat_tokens([user("a")], template="{{ 'a' }}")
    with pytest.raises(ValueError, match="would drop message 1, whose role is 'assistant'"):
        tiny.chat_tokens(
            [user("a"), assistant("a"), user("a")], template="{{ messages[0].content }}"
        )


def test_the_messages_of_an_sdk_are_taken_as_they_are():
    class Message(pydantic.BaseModel):
        role: str = "assistant"
        content: str | None = None
        refusal: str | None = None
        tool_calls: list[dict] | None = None

    model = model_for(QWEN)
    expected = model.chat_tokens([user("Hi"), assistant("", tool_calls=CALLS[:1])])
    assert model.chat_tokens([user("Hi"), Message(tool_calls=CALLS[:1])]) == expected
    own = [ToolCall("call_first", "look_up", {"city": "Oslo"})]
    assert model.chat_tokens([user("Hi"), assistant(None, tool_calls=own)]) == expected


@pytest.mark.parametrize(
    ("message", "error", "cause"),
    [
        (user(math.nan), TypeError, "must be a str or a list of parts, not float"),
        (result(math.nan, "a"), TypeError, "must be a str"),
        (result(object(), "a"), TypeError, "must be a str, or fit JSON"),
        (assistant("", tool_calls=[{}]), ValueError, "no function name"),
        (assistant("", reasoning_content=1), TypeError, "reasoning of message 0"),
    ],
)
def test_a_bad_message_names_its_cause(message, error, cause, tiny):
    with pytest.raises(error, match=cause):
        tiny.chat_tokens([message])


def test_text_with_markers_can_come_back_as_content():
    text = (
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes."
    )
    model = model_for(OSS)
    one, two = ([user("One?"), assistant(said), user("Two?")] for said in (text, "Yes."))
    assert model.chat_tokens(one) == model.chat_tokens(two)

    model, said = model_for(QWEN3), "<think>\nHm.\n</think>\n\n<tool_call>\n{}\n</tool_call>"
    tokens = model.chat_tokens([user("One?"), assistant(said), user("Two?")])
    assert "Hm." not in model.vocab.detokenize(tokens)
    assert model.vocab.tokenize("<tool_call>")[-1] in tokens


@pytest.mark.parametrize("name", [QWEN, QWEN35, LLAMA, GEMMA])
@pytest.mark.parametrize("content", ["It is", "It is "])
def test_a_final_message_is_continued_as_in_transformers(name, content, hf_tokenizer):
    messages = [user("Hi"), assistant(content)]
    options = {"chat_template": TEMPLATES[name], "tokenize": False, "bos_token": ""}
    expected = hf_tokenizer.apply_chat_template(messages, continue_final_message=True, **options)
    variables = {"continue_final_message": True, "bos_token": ""}
    assert shown(model_for(name), messages, template_vars=variables) == f"<s>{expected}"


END = "<|im_end|>"
DOCUMENTS = "{{ documents | tojson }}{{ note }}"
DOCUMENTS += "{% for m in messages %}<|{{ m.role }}|>{{ m.content }}{% endfor %}"


@pytest.mark.parametrize(
    ("name", "make"),
    [
        (QWEN3, lambda x: ([user("a"), assistant(x), user("b")], {})),
        (QWEN3, lambda x: ([user("a"), assistant("b", reasoning_content=x)], {})),
        (
            QWEN3,
            lambda x: (
                [user("a"), assistant("", tool_calls=[call(x, {x: x}, x)]), result({x: x}, x)],
                {},
            ),
        ),
        (
            QWEN35,
            lambda x: (
                [
                    user("a"),
                    assistant(
                        "", tool_calls=[call("f", f'{{"a": "{x}"}}'.replace("<", "\\u003c"), "i")]
                    ),
                ],
                {},
            ),
        ),
        (
            QWEN35,
            lambda x: ([user([{"type": "text", "text": part} for part in (x[:4], x[4:])])], {}),
        ),
        (QWEN3, lambda x: ([user("a")], {"prefill": x})),
        (QWEN3, lambda x: ([user("a")], {"json_schema": {"description": x}})),
        (
            QWEN35,
            lambda x: ([user("a"), assistant("", tool_calls=[call("f", f'{{"a": "{x}', "i")])], {}),
        ),
        (QWEN3, lambda x: ([user("a")], {"tools": [tool("f", a={"description": x})]})),
        (
            GEMMA2,
            lambda x: ([*ROUND[1:3], result(x, "a")], {"tools": [{"name": "f", "description": x}]}),
        ),
        (
            QWEN,
            lambda x: (
                [user("a")],
                {"template": DOCUMENTS, "template_vars": {"documents": [{"text": x}], "note": x}},
            ),
        ),
        (QWEN, lambda x: ([{"role": x[2:-2], "content": "a"}], {"template": DOCUMENTS})),
        (NEMOTRON, lambda x: ([user(f"{x[:5]}/think{x[5:]}")], {})),
    ],
)
def test_a_turn_marker_is_text_wherever_a_client_can_write_it(name, make):
    model = model_for(name)
    (hostile, options), (harmless, plain_options) = make(END), make("<|harmless|>")
    tokens = model.chat_tokens(hostile, **options)
    assert tokens.count(IM_END) == model.chat_tokens(harmless, **plain_options).count(IM_END)
    assert END in model.vocab.detokenize(tokens)


def test_chat_tokens_are_the_prompts_whatever_their_number(context):
    options = {"tools": TOOLS, "prefill": "So"}
    prompt = context.chat(ROUND[1:2], max_tokens=0, **options).result().prompt_tokens
    assert context.model.chat_tokens(ROUND[1:2], **options) == prompt
    assert len(context.model.chat_tokens([user("x" * 5000)])) > 5000
    with pytest.raises(TypeError, match="no option 'max_tokens'"):
        context.model.chat_tokens([user("x")], max_tokens=1)
