"""Gives each earlier message the form that its template expects."""

import dataclasses
import json
from collections.abc import Iterator
from typing import Any

from llamacffi._chat import assistant_message
from llamacffi._chat.format.definition import (
    ID,
    INDEX,
    NAME,
    Calls,
    ChatFormat,
    TemplateCapabilities,
)
from llamacffi._chat.format.thoughts import carrying
from llamacffi._chat.messages import Message


def with_ids(messages: list[Message], capabilities: TemplateCapabilities) -> list[Message]:
    """Ids that the template takes, and on each result the id and name of its call."""
    result = []
    unanswered: list[tuple[str, dict[str, Any]]] = []  # with the id that the client knows
    n_earlier = 0
    for message in messages:
        calls = message.get("tool_calls")
        if calls:
            own = [c | {"id": _id(c, n, n_earlier + n, capabilities)} for n, c in enumerate(calls)]
            unanswered = [(given["id"], call) for given, call in zip(calls, own, strict=True)]
            message = message | {"tool_calls": own}
            n_earlier += len(calls)
        elif message["role"] == "tool" and unanswered:
            known = [own_id for own_id, _ in unanswered]
            given = message.get("tool_call_id")
            _, call = unanswered.pop(known.index(given) if given in known else 0)
            message = {"name": call["function"]["name"]} | message | {"tool_call_id": call["id"]}
        result.append(message)
    return result


def with_calls_apart(messages: list[Message], capabilities: TemplateCapabilities) -> list[Message]:
    """Where the template cannot show them together, text and each call get a message each."""
    result = []
    for message in messages:
        if (
            capabilities.content_is_apart
            and message.get("tool_calls")
            and message["content"].strip()
        ):
            result.append({"role": "assistant", "content": message["content"]})
            message = message | {"content": ""}
        result.append(message)
    return list(_one_call_each(result)) if capabilities.one_call_each else result


def shaped(
    messages: list[Message], chat_format: ChatFormat, *, writes_calls: bool
) -> list[Message]:
    """`writes_calls` puts calls into the content, for a template that would leave them out."""
    capabilities = chat_format.capabilities
    if capabilities.reasoning == "blocks" and any(m.get("reasoning_content") for m in messages):
        capabilities = dataclasses.replace(capabilities, needs_reasoning=True)  # all alike, or none
    result = []
    for message in map(dict, messages):
        if writes_calls and "tool_calls" in message:
            calls = written(message["tool_calls"], chat_format.calls)
            message["content"] = "\n".join(filter(None, [message["content"], calls]))
            if capabilities.prints_calls:
                del message["tool_calls"]
        if message["role"] == "tool":
            message["role"] = capabilities.result_role
        result.append(
            _assistant(message, capabilities) if message["role"] == "assistant" else message
        )
    return result


def written(calls: list[dict[str, Any]], chat_format: Calls) -> str:
    """In a format whose arguments are JSON, or else Python's."""
    text = ""
    for index, call in enumerate(calls):
        name = call["function"]["name"]
        arguments = call["function"]["arguments"]
        slots = str.maketrans({NAME: name, ID: call["id"], INDEX: str(index)})
        text += ((chat_format.again or "") if index else chat_format.first).translate(slots)
        if chat_format.syntax == "python":
            pairs = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in arguments.items())
            text += f"({', '.join(pairs)})"
        else:
            text += json.dumps(arguments, ensure_ascii=False)
    return text + chat_format.last


def _id(call: dict[str, Any], index: int, count: int, capabilities: TemplateCapabilities) -> str:
    own: str = call["id"]
    if not capabilities.id_form:
        return own
    digest = own if len(own) == 9 and own.isalnum() else assistant_message.digest(own.encode())
    name = call["function"]["name"]
    return capabilities.id_form.format(name=name, index=index, count=count, digest=digest)


def _one_call_each(messages: list[Message]) -> Iterator[Message]:
    """Each further call becomes a message of its own, just before its result."""
    later: list[dict[str, Any]] = []
    for message in messages:
        is_result = message["role"] == "tool"
        due = [c for c in later if not is_result or c["id"] == message.get("tool_call_id")]
        yield from ({"role": "assistant", "content": "", "tool_calls": [call]} for call in due)
        later = [call for call in later if call not in due]
        calls = message.get("tool_calls")
        if calls:
            message = message | {"tool_calls": calls[:1]}
            later = calls[1:]
        yield message
    yield from ({"role": "assistant", "content": "", "tool_calls": [call]} for call in later)


def _assistant(message: Message, capabilities: TemplateCapabilities) -> Message:
    content = message["content"]
    thought = message.pop("reasoning_content", "")
    calls = message.get("tool_calls")
    if calls:
        if capabilities.content_excludes_thought:
            thought = "\n".join(filter(None, [thought, content]))
            content = ""
        if capabilities.unescaped:
            message["tool_calls"] = [_escaped(call, capabilities.unescaped) for call in calls]
        if capabilities.arguments_as_text:
            message["tool_calls"] = list(map(_with_arguments_as_text, calls))
        message["content"] = content or capabilities.no_content
    if thought or capabilities.needs_reasoning:
        message |= carrying(capabilities.reasoning, thought, message["content"])
    return message


def _escaped(call: dict[str, Any], characters: str) -> dict[str, Any]:
    """As the model wrote it, so that a backslash or a quote means what it meant."""
    table = {ord(character): f"\\{character}" for character in characters}
    arguments = call["function"]["arguments"]
    own = {k: v.translate(table) if isinstance(v, str) else v for k, v in arguments.items()}
    return call | {"function": call["function"] | {"arguments": own}}


def _with_arguments_as_text(call: dict[str, Any]) -> dict[str, Any]:
    text = json.dumps(call["function"]["arguments"], ensure_ascii=False)
    return call | {"function": call["function"] | {"arguments": text}}
