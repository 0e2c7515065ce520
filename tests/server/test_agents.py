"""What agents rely on, in each dialect: streamed calls, schemas beside tools, and odd histories."""

import json

import pytest

from llamacffi._chat.prompt import ChatPrompt
from tests.server.dialects import (
    CALL,
    CHAT_TOOLS,
    MESSAGE_TOOLS,
    RESPONSE_TOOLS,
    chat,
    message,
    respond,
)
from tests.server.support import HI, dictate

CITY = "Llanfair " * 8
SCHEMA = {
    "type": "object",
    "properties": {"ref": {"enum": ["Oslo"], "description": "the city"}},
    "required": ["ref"],
}
FORMATS = {
    chat: {"response_format": {"type": "json_schema", "json_schema": {"schema": SCHEMA}}},
    respond: {"text": {"format": {"type": "json_schema", "name": "a", "schema": SCHEMA}}},
    message: {"output_config": {"format": {"type": "json_schema", "schema": SCHEMA}}},
}
TOOLS = {chat: CHAT_TOOLS, respond: RESPONSE_TOOLS, message: MESSAGE_TOOLS}


def contents(ask, answer):
    """Its text, and the arguments of each call."""
    if ask is chat:
        reply = answer.choices[0].message
        return reply.content or "", [
            json.loads(c.function.arguments) for c in reply.tool_calls or []
        ]
    if ask is respond:
        calls = [item for item in answer.output if item.type == "function_call"]
        return answer.output_text, [json.loads(call.arguments) for call in calls]
    text = "".join(block.text for block in answer.content if block.type == "text")
    return text, [block.input for block in answer.content if block.type == "tool_use"]


def test_a_call_is_streamed_name_first_and_then_in_pieces(server, thinker, monkeypatch):
    dictate(monkeypatch, thinker, CALL.format(CITY))
    found = []

    *chunks, _ = server.stream("/v1/chat/completions", messages=HI, tools=CHAT_TOOLS)
    first, *rest = [
        c for chunk in chunks for c in chunk["choices"][0]["delta"].get("tool_calls", [])
    ]
    assert all(piece.keys() == {"index", "function"} for piece in rest)
    found.append((first["function"], [piece["function"]["arguments"] for piece in rest]))

    frames = server.stream("/v1/responses", input="Hi", tools=RESPONSE_TOOLS)
    (item,) = [frame["item"] for frame in frames if frame["type"].endswith("item.added")]
    found.append((item, [f["delta"] for f in frames if f["type"].endswith("arguments.delta")]))

    frames = server.stream("/v1/messages", messages=HI, tools=MESSAGE_TOOLS)
    (block,) = [frame["content_block"] for frame in frames if "content_block" in frame]
    found.append(
        (block, [f["delta"]["partial_json"] for f in frames if "block_delta" in f["type"]])
    )

    for head, pieces in found:
        assert (head["name"], head.get("arguments") or head.get("input")) in [
            ("weather", None),
            ("weather", {}),
        ]
        assert (json.loads("".join(pieces)), max(map(len, pieces)) < 20) == ({"city": CITY}, True)


def test_a_call_that_is_cut_off_is_neither_text_nor_a_finished_call(server, thinker, monkeypatch):
    dictate(monkeypatch, thinker, f"So.\n{CALL.format(CITY)}")
    for ask, limit in (
        (chat, "max_tokens"),
        (respond, "max_output_tokens"),
        (message, "max_tokens"),
    ):
        assert contents(ask, ask(server, False, tools=TOOLS[ask], **{limit: 70})) == ("So.", [])

    choice = chat(server, True, tools=CHAT_TOOLS, max_tokens=70).choices[0]
    assert (choice.message.content, choice.finish_reason) == ("So.", "length")
    answer = respond(server, True, tools=RESPONSE_TOOLS, max_output_tokens=70)
    assert [item.status for item in answer.output] == ["completed", "incomplete"]
    assert message(server, True, tools=MESSAGE_TOOLS, max_tokens=70).stop_reason == "max_tokens"

    # A client sends back what it was streamed.
    (call,) = choice.message.tool_calls
    cut = {"role": "assistant", "tool_calls": [call.model_dump()]}
    result = {"role": "tool", "tool_call_id": call.id, "content": "Bad JSON"}
    assert chat(server, False, messages=[*HI, cut, result], tools=CHAT_TOOLS, max_tokens=1).choices


@pytest.mark.parametrize("ask", [chat, respond, message])
def test_tools_and_a_schema_together(ask, server, thinker, stream, monkeypatch):
    for said, expected in [
        (CALL.format("Oslo"), ("", [{"city": "Oslo"}])),
        ("{", ('{"ref": "Oslo"}', [])),
    ]:
        dictate(monkeypatch, thinker, said)
        assert contents(ask, ask(server, stream, tools=TOOLS[ask], **FORMATS[ask])) == expected


@pytest.mark.parametrize("ask", [chat, respond, message])
def test_the_schema_is_shown_unless_that_is_turned_off(ask, server, prompts):
    ask(server, False, **FORMATS[ask])
    ask(server, False, show_schema=False, **FORMATS[ask])
    assert ["the city" in prompt for prompt in prompts] == [True, False]


def test_a_strict_tool_that_cannot_be_enforced_gets_400(server):
    schema = {"type": "object", "properties": {"a": {"type": "array", "uniqueItems": True}}}
    function = {"name": "f", "parameters": schema}
    for strict, status in (({}, 200), ({"strict": True}, 400)):
        bodies = {
            "chat/completions": [{"type": "function", "function": function | strict}],
            "responses": [{"type": "function", **function, **strict}],
            "messages": [{"name": "f", "input_schema": schema, **strict}],
        }
        for route, tools in bodies.items():
            body = {"messages": HI, "max_tokens": 1}
            body = {"input": HI, "max_output_tokens": 1} if route == "responses" else body
            response = server.http.post(f"/v1/{route}", json=body | {"tools": tools})
            assert (response.status_code, "uniqueItems at" in response.text) == (
                status,
                bool(strict),
            )


def test_stop_strings_spare_the_thought_and_the_one_that_matched_is_named(
    server, thinker, stream, monkeypatch
):
    dictate(monkeypatch, thinker, "<think>\nA.\n\nB.\n</think>\n\nYes; no")
    answer = message(server, stream, stop_sequences=["\n\n", ";"], thinking={"type": "adaptive"})
    assert (answer.content[0].thinking, answer.content[1].text) == ("A.\n\nB.", "Yes")
    assert (answer.stop_reason, answer.stop_sequence) == ("stop_sequence", ";")


def test_a_final_assistant_message_is_continued_only_where_its_api_does_that(server, prompts):
    turns = [*HI, {"role": "assistant", "content": "Well,"}]
    for asked in ({}, {"continue_final_message": True}):
        chat(server, False, messages=turns, max_tokens=1, **asked)
        respond(server, False, input=turns, max_output_tokens=1, **asked)
    message(server, False, messages=turns, max_tokens=1)
    assert all(text.endswith("Well,<|im_end|>\n<|im_start|>assistant\n") for text in prompts[:2])
    assert [prompt.endswith("</think>\n\nWell,") for prompt in prompts[2:]] == [True] * 3


def test_anthropics_route_merges_neighbours(server, prompts):
    roles = ["user", "user", "assistant", "assistant"]
    turns = [{"role": role, "content": text} for role, text in zip(roles, "abcd", strict=True)]
    message(server, False, messages=turns, max_tokens=1)
    assert (prompts[0].count("user\na\nb<|im_end|>"), prompts[0][-5:]) == (1, "\n\nc\nd")


@pytest.mark.parametrize("role", ["user", "assistant"])
def test_text_parts_do_not_run_together(role, server, prompts):
    def turns(kind):
        parts = [{"type": kind, "text": text} for text in ("Quantity: 12", "5 people")]
        return [*HI, {"role": role, "content": parts}, *HI]

    chat(server, False, messages=turns("text"), max_tokens=1)
    respond(server, False, input=turns("input_text"), max_output_tokens=1)
    message(server, False, messages=turns("text"), max_tokens=1)
    assert ["Quantity: 12\n5 people" in prompt for prompt in prompts] == [True] * 3


@pytest.mark.parametrize(
    ("route", "field", "part"),
    [
        ("chat/completions", "messages", "image_url"),
        ("responses", "input", "input_image"),
        ("messages", "messages", "image"),
    ],
)
def test_images_beside_the_content_get_400_with_advice(route, field, part, server):
    response = server.http.post(f"/v1/{route}", json={field: [HI[0] | {"images": ["aGk="]}]})
    assert response.status_code == 400
    advice = f"{field}[0].images: put each image in the content, as a part of type {part}"
    assert response.json()["error"]["message"] == advice


def test_a_requests_prompt_is_built_once(server, monkeypatch):
    built, whole = [], ChatPrompt.whole
    monkeypatch.setattr(ChatPrompt, "whole", lambda *given: built.append(1) or whole(*given))
    assert len(chat(server, True, n=8, max_tokens=1).choices) == 8
    server.stream("/v1/messages", messages=HI, max_tokens=1)
    assert len(built) == 2
