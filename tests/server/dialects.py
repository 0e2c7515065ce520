"""One request in each dialect, checked against its SDK's types, whole or streamed."""

import anthropic.types
import openai.types.chat
import openai.types.responses

from tests.server.support import HI, WEATHER, valid

CALL = '<tool_call>\n{{"name": "weather", "arguments": {{"city": "{}"}}}}\n</tool_call>'
REPLY = f"<think>\nHm é\n</think>\n\nLooking.\n{CALL.format('Oslo')}\n{CALL.format('中')}"
CITIES = [{"city": "Oslo"}, {"city": "中"}]
FUNCTIONS = [{"name": name, "parameters": WEATHER} for name in ("weather", "time")]
CHAT_TOOLS = [{"type": "function", "function": function} for function in FUNCTIONS]
RESPONSE_TOOLS = [{"type": "function", **function} for function in FUNCTIONS]
MESSAGE_TOOLS = [{"name": f["name"], "input_schema": WEATHER} for f in FUNCTIONS]


def chat(server, stream, **body):
    """A checked completion, which for a stream the SDK has put together."""
    body = {"model": "any", "messages": HI, "max_tokens": 300} | body
    if not stream:
        return valid(openai.types.chat.ChatCompletion, server.post("/v1/chat/completions", **body))
    from openai.lib.streaming.chat import ChatCompletionStreamState

    state = ChatCompletionStreamState()
    usage = {"stream_options": {"include_usage": True}}
    *chunks, done = server.stream("/v1/chat/completions", **body, **usage)
    assert done == "[DONE]"
    for chunk in chunks:
        state.handle_chunk(valid(openai.types.chat.ChatCompletionChunk, chunk))
    return state.current_completion_snapshot


def respond(server, stream, **body):
    body = {"model": "any", "input": "Hi", "max_output_tokens": 300} | body
    if not stream:
        return valid(openai.types.responses.Response, server.post("/v1/responses", **body))
    frames = server.stream("/v1/responses", **body)
    events = [valid(openai.types.responses.ResponseStreamEvent, frame) for frame in frames]
    assert [event.sequence_number for event in events] == list(range(len(events)))
    final = events[-1].response
    assert [e.item for e in events if e.type == "response.output_item.done"] == final.output
    for item in final.output:
        deltas = [e.delta for e in events if "delta" in e.type and e.item_id == item.id]
        whole = getattr(item, "arguments", None) or getattr(item, "input", None)
        assert "".join(deltas) == (whole or item.content[0].text)
    return final


def message(server, stream, **body):
    body = {"model": "any", "messages": HI, "max_tokens": 300} | body
    if not stream:
        return valid(anthropic.types.Message, server.post("/v1/messages", **body))
    for frame in server.stream("/v1/messages", **body):
        valid(anthropic.types.RawMessageStreamEvent, frame)
    own = {name: body.pop(name) for name in ("model", "messages", "max_tokens")}
    with server.anthropic.messages.stream(**own, extra_body=body) as events:
        return events.get_final_message()
