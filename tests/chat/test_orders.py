"""Histories as agents send them: any order of roles, broken calls, and content in parts."""

import itertools

import pytest

from llamacffi import ModelError
from tests.chat.support import (
    CHAT,
    GEMMA,
    MORE,
    NEEDS_TOOLS,
    NEMO,
    OSS,
    OWN,
    QWEN,
    QWEN35,
    model_for,
    shown,
    sweep,
    tool,
    user,
)

GEMMA2 = "google-gemma-2-2b-it"
TOOLS = [tool("look_up", city={"type": "string", "description": "where"})]
ROLES = {"S": "system", "U": "user", "A": "assistant", "C": "assistant", "T": "tool"}
LONGER = ["SUCTU", "UCTCT", "UCTUA", "SUASU", "SSUUAAU", "UCUCT", "UAUTU"]


def orders(longest):
    lengths = range(1, longest + 1)
    return [*("".join(o) for n in lengths for o in itertools.product(ROLES, repeat=n)), *LONGER]


def conversation(order):
    """A message for each letter, of which C has a call, and all the texts that it holds."""
    messages, texts = [], []
    for index, kind in enumerate(order):
        texts.append(f"Text {index}.")
        messages.append({"role": ROLES[kind], "content": texts[-1]})
        if kind == "C":
            texts.append(f"City {index}")
            messages[-1]["tool_calls"] = [{"name": "look_up", "arguments": {"city": texts[-1]}}]
    return messages, texts


def lost(name, order, tools):
    messages, texts = conversation(order)
    if name == OSS:  # what is said beside a call is a thought, and an answer ends its use
        texts = [text for text in texts if text[0] == "C" or order[int(text[5])] != "C"]
    text = shown(model_for(name), messages, tools=tools)
    return [part for part in texts + ["Does look_up"] * bool(tools) if part not in text]


@pytest.mark.parametrize("longest", [2, pytest.param(4, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", [*sweep(sorted({*CHAT} - {GEMMA2, NEMO})), GEMMA2, NEMO, *OWN])
def test_any_order_of_roles_keeps_every_text_and_tool(name, longest):
    for order in orders(longest):
        for tools in [TOOLS] if name in NEEDS_TOOLS else [None, TOOLS]:
            assert lost(name, order, tools) == [], order


if MORE:

    @pytest.mark.parametrize("name", sorted(MORE))
    def test_any_template_keeps_every_text_and_tool_or_raises(name):
        for order, tools in itertools.product(orders(3), [None, TOOLS]):
            try:
                assert lost(name, order, tools) == [], order
            except (ValueError, ModelError) as error:
                assert "chat template" in str(error)  # noqa: PT017


@pytest.mark.parametrize(
    ("name", "order", "expected"),
    [
        (GEMMA2, "UU", "user\nText 0.\n\nText 1.<end_of_turn>"),
        (GEMMA2, "AU", "user\n...<end_of_turn>\n<start_of_turn>model\nText 0."),
        (NEMO, "UA", "Text 1.</s>[INST]...[/INST]"),  # or no reply would be due
        (QWEN, "UU", "Text 0.<|im_end|>\n<|im_start|>user\nText 1."),
    ],
)
def test_turns_are_merged_or_added_only_where_the_template_needs_it(name, order, expected):
    assert expected in shown(model_for(name), conversation(order)[0])


@pytest.mark.parametrize("name", sweep(CHAT))
@pytest.mark.parametrize(
    "arguments", ['{"city": "Oslo', '{"city": "Oslo", "da', '["Oslo"]', "Oslo"]
)
def test_the_chat_goes_on_after_a_call_whose_arguments_are_no_object(name, arguments):
    call = {"role": "assistant", "tool_calls": [{"name": "look_up", "arguments": arguments}]}
    messages = [user("Hi"), call, {"role": "tool", "content": "Bad JSON"}]
    text = shown(model_for(name), messages, tools=TOOLS)
    assert ("Oslo" in text, "Bad JSON" in text) == (True, True)


PARTS = [{"type": "text", "text": text} for text in ("Quantity: 12", "5 people ordered.")]


@pytest.mark.parametrize("name", [QWEN, GEMMA2])
@pytest.mark.parametrize("role", ["system", "user", "assistant", "tool"])
def test_text_parts_are_joined_by_a_line_break(name, role):
    messages = [user("Hi"), {"role": role, "content": PARTS}, user("So?")]
    assert "Quantity: 12\n5 people" in shown(model_for(name), messages)


@pytest.mark.parametrize("name", [QWEN35, GEMMA])
def test_a_template_that_takes_parts_gets_them_as_in_transformers(name, hf_tokenizer):
    messages = [user([*PARTS, {"type": "text", "text": " Thanks. "}])]
    model = model_for(name)
    expected = hf_tokenizer.apply_chat_template(
        messages,
        chat_template=model.metadata["tokenizer.chat_template"],
        tokenize=False,
        add_generation_prompt=True,
        bos_token="",
    )
    assert shown(model, messages) == f"<s>{expected}"


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"images": ["aGk="]}, '"type": "image"'),
        ({"audio": {"id": "a"}}, '"type": "audio"'),
        ({"video": "a"}, "only text, images"),
    ],
)
def test_an_attachment_beside_the_content_is_refused_with_advice(fields, advice, tiny):
    with pytest.raises(ValueError, match=f"message 0 has '{min(fields)}'.*{advice}"):
        tiny.chat_tokens([user("What is this?") | fields])
    assert tiny.chat_tokens([user("a") | {"images": []}]) == tiny.chat_tokens([user("a")])


def test_a_refusal_and_an_old_style_call_are_kept():
    function = {"name": "look_up", "arguments": '{"city": "Oslo"}'}
    refusal = {"role": "assistant", "content": None, "refusal": "I cannot."}
    call = {"role": "assistant", "content": None, "function_call": function}
    text = shown(model_for(QWEN), [user("a"), refusal, user("b"), call])
    assert ("I cannot." in text, '{"city": "Oslo"}' in text) == (True, True)
