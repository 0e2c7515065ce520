"""Shapes a conversation as its template expects it."""

import dataclasses
import json
from collections.abc import Iterator
from typing import Any

from llamacffi._chat import replies
from llamacffi._chat.format.derive import carrying
from llamacffi._chat.format.model import ID, INDEX, NAME, Calls, Format, Habits
from llamacffi._chat.messages import Message

INSTRUCTIONS = ("system", "developer")


def with_tools_described(messages: list[Message], tools: list[Any], calls: Calls) -> list[Message]:
    """For a template that does not list tools."""
    example = {"name": "function_name", "arguments": {"argument_name": "value"}}
    listed = "\n".join(json.dumps(tool, ensure_ascii=False) for tool in tools)
    text = (
        f"You can call these functions:\n<tools>\n{listed}\n</tools>\n\n"
        "When one of them helps to answer, call it in exactly this form, and wait for its result:\n"
        f"{_written([{'id': 'a' * 9, 'function': example}], calls).strip()}"
    )
    if messages[0]["role"] in INSTRUCTIONS:
        return [messages[0] | {"content": f"{messages[0]['content']}\n\n{text}"}, *messages[1:]]
    return [{"role": "system", "content": text}, *messages]


def placements(messages: list[Message]) -> Iterator[list[Message]]:
    """As it is; with instructions only at the start; with none but inside the user's turns."""
    yield messages
    n_leading = next((i for i, m in enumerate(messages) if m["role"] not in INSTRUCTIONS), None)
    leading, rest = messages[:n_leading], messages[n_leading or 0 :] * (n_leading is not None)
    if len(leading) > 1 or any(message["role"] in INSTRUCTIONS for message in rest):
        joined = "\n\n".join(message["content"] for message in leading)
        yield [message | {"content": joined} for message in leading[:1]] + _folded(rest)
    if leading:
        yield _folded(messages)


def shaped(messages: list[Message], shape: Format, *, writes_calls: bool) -> list[Message]:
    """`writes_calls` puts calls into the content, for a template that would leave them out."""
    habits = shape.habits
    messages = _with_ids(messages, habits)
    if writes_calls:
        messages = _with_calls_written(messages, shape)
    elif habits.one_call_each:
        messages = list(_one_call_each(messages))
    if habits.reasoning == "blocks" and any(m.get("reasoning_content") for m in messages):
        habits = dataclasses.replace(habits, needs_reasoning=True)  # all alike, or none
    result = []
    for message in messages:
        if message["role"] == "developer" and not habits.has_developer:
            message = message | {"role": "system"}
        result += _assistant(message, habits) if message["role"] == "assistant" else [message]
    return result


def _folded(messages: list[Message]) -> list[Message]:
    """Each instruction joins the user's turn after it, or else the one before."""
    result: list[Message] = []
    for message in messages:
        own = message | {"role": "user"} if message["role"] in INSTRUCTIONS else message
        if result and result[-1]["role"] == own["role"] == "user":
            own = own | {"content": f"{result.pop()['content']}\n\n{own['content']}"}
        result.append(own)
    return result


def _with_ids(messages: list[Message], habits: Habits) -> list[Message]:
    """Ids that the template takes, and on each result the id and name of its call."""
    result = []
    unanswered: list[tuple[str, dict[str, Any]]] = []  # with the id that the client knows
    for message in messages:
        if calls := message.get("tool_calls"):
            unanswered = [(c["id"], c | {"id": _id(c, n, habits)}) for n, c in enumerate(calls)]
            message = message | {"tool_calls": [call for _, call in unanswered]}
        elif message["role"] == "tool" and unanswered:
            known = [own_id for own_id, _ in unanswered]
            given = message.get("tool_call_id")
            _, call = unanswered.pop(known.index(given) if given in known else 0)
            message = {"name": call["function"]["name"]} | message | {"tool_call_id": call["id"]}
        result.append(message)
    return result


def _id(call: dict[str, Any], index: int, habits: Habits) -> str:
    own: str = call["id"]
    digest = own if len(own) == 9 and own.isalnum() else replies.digest(own.encode())
    name = call["function"]["name"]
    return habits.id_form.format(name=name, index=index, digest=digest) if habits.id_form else own


def _one_call_each(messages: list[Message]) -> Iterator[Message]:
    """Each further call becomes a message of its own, just before its result."""
    later: list[dict[str, Any]] = []
    for message in messages:
        is_result = message["role"] == "tool"
        due = [c for c in later if not is_result or c["id"] == message.get("tool_call_id")]
        yield from ({"role": "assistant", "content": "", "tool_calls": [call]} for call in due)
        later = [call for call in later if call not in due]
        if calls := message.get("tool_calls"):
            message, later = message | {"tool_calls": calls[:1]}, calls[1:]
        yield message
    yield from ({"role": "assistant", "content": "", "tool_calls": [call]} for call in later)


def _with_calls_written(messages: list[Message], shape: Format) -> list[Message]:
    result: list[Message] = []
    follows_result = False
    for message in messages:
        is_result = message["role"] == "tool" and not shape.habits.knows_calls
        if "tool_calls" in message:
            message = dict(message)
            written = _written(message.pop("tool_calls"), shape.calls)
            message["content"] = "\n".join(filter(None, [message["content"], written]))
        elif is_result:
            earlier = result.pop()["content"] + "\n" if follows_result else ""
            name = message.get("name", "The function")
            text = f"{earlier}{name} returned: {message['content']}"
            message = {"role": "user", "content": text}
        elif follows_result and message["role"] == "user":  # some templates insist on turns
            message = message | {"content": f"{result.pop()['content']}\n{message['content']}"}
        follows_result = is_result
        result.append(message)
    return result


def _written(calls: list[dict[str, Any]], shape: Calls) -> str:
    """In a format whose arguments are JSON, or else Python's."""
    text = ""
    for index, call in enumerate(calls):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        slots = str.maketrans({NAME: name, ID: call["id"], INDEX: str(index)})
        text += ((shape.again or "") if index else shape.first).translate(slots)
        if shape.syntax == "python" and isinstance(arguments, dict):
            pairs = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in arguments.items())
            text += f"({', '.join(pairs)})"
        else:
            text += json.dumps(arguments, ensure_ascii=False)
    return text + shape.last


def _assistant(message: Message, habits: Habits) -> list[Message]:
    message = dict(message)
    content, thought = message["content"], message.pop("reasoning_content", "")
    if calls := message.get("tool_calls"):
        if content and habits.content_hides_calls:
            said = {"role": "assistant", "content": content, "reasoning_content": thought}
            return _assistant(said, habits) + _assistant(message | {"content": ""}, habits)
        if habits.content_excludes_thought and thought:
            content, thought = "", "\n".join(filter(None, [thought, content]))
        if habits.unescaped:
            message["tool_calls"] = [_escaped(call, habits.unescaped) for call in calls]
        if habits.arguments_as_text:
            message["tool_calls"] = list(map(with_arguments_as_text, calls))
        message["content"] = content or habits.no_content
    if thought or habits.needs_reasoning:
        message |= carrying(habits.reasoning, thought, message["content"])
    return [message]


def _escaped(call: dict[str, Any], characters: str) -> dict[str, Any]:
    """As the model wrote it, so that a backslash or a quote means what it meant."""
    if not isinstance(arguments := call["function"]["arguments"], dict):
        return call
    table = {ord(character): f"\\{character}" for character in characters}
    own = {k: v.translate(table) if isinstance(v, str) else v for k, v in arguments.items()}
    return call | {"function": call["function"] | {"arguments": own}}


def with_arguments_as_text(call: dict[str, Any]) -> dict[str, Any]:
    if isinstance(arguments := call["function"]["arguments"], str):
        return call
    text = json.dumps(arguments, ensure_ascii=False)
    return call | {"function": call["function"] | {"arguments": text}}
