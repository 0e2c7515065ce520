"""Checks the messages of a chat, and brings those of all clients to one shape."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from llamacffi._chat import assistant_message
from llamacffi._chat.media import audio, images
from llamacffi._utils import checks, limits

Message: TypeAlias = dict[str, Any]
Attach: TypeAlias = Callable[[str, Mapping[str, Any]], str]

INSTRUCTIONS = ("system", "developer")

# Where Ollama and others put what belongs in the content.
_IMAGE_FIELDS = ("images", "image", "image_url")
_AUDIO_FIELDS = ("audio", "audios")
_OTHER_FIELDS = ("video", "videos", "files", "attachments")
_MEDIA_TYPES = (*images.PART_TYPES, *audio.PART_TYPES)
_THOUGHT_FIELDS = ("reasoning_content", "reasoning", "thinking")


def checked(given: Iterable[object], attach: Attach, part_break: str) -> list[Message]:
    """Each has text for content, its thought as `reasoning_content`, and arguments as a dict.

    `attach(name, part)` gives the text that stands for media. `part_break` goes between texts.
    """
    items = checks.items("messages", given)
    if not items:
        raise ValueError("messages is empty")
    limits.check("messages", len(items), limits.MESSAGES, "items")
    return [_message(index, item, attach, part_break) for index, item in enumerate(items)]


def _message(index: int, given: object, attach: Attach, part_break: str) -> Message:
    name = f"message {index}"
    given = _plain(given)
    if not isinstance(given, Mapping):
        raise TypeError(f"{name} must be a dict, not {type(given).__name__}")
    # Clients write out unused fields as null, where templates test whether a field exists.
    message = {key: value for key, value in given.items() if value is not None}
    _refuse_attachments(name, message)
    if "role" not in given or not given.keys() & {"content", "tool_calls", *_THOUGHT_FIELDS}:
        raise ValueError(f"{name} needs a role and content, but has {', '.join(map(str, given))}")
    limits.characters(name, message)
    role = checks.text(f"the role of {name}", given["role"])
    content = message.get("content", message.get("refusal", ""))
    if role == "tool" and not isinstance(content, str) and not _is_parts(content):
        content = _as_json(name, content)
    message["content"] = _text(name, content, attach, part_break)
    if role == "assistant":
        thoughts = [message.pop(key) for key in _THOUGHT_FIELDS if key in message]
        thought = next(filter(None, thoughts), None)
        if thought:
            message["reasoning_content"] = checks.text(f"the reasoning of {name}", thought)
    calls = checks.items(f"the tool_calls of {name}", message.pop("tool_calls", []))
    if "function_call" in message:  # OpenAI's earlier form
        calls.append(message.pop("function_call"))
    if calls:
        message["tool_calls"] = [_call(name, f"{index} {n}", call) for n, call in enumerate(calls)]
    return message


def _refuse_attachments(name: str, message: Message) -> None:
    """No template looks for them there, so the model would answer without them."""
    for field in (*_IMAGE_FIELDS, *_AUDIO_FIELDS, *_OTHER_FIELDS):
        value = message.get(field, ())
        if isinstance(value, list | tuple | str) and not value:
            continue
        advice = "only text, images and audio can be shown, as parts of its content"
        if field not in _OTHER_FIELDS:
            kind = "image" if field in _IMAGE_FIELDS else "audio"
            advice = f'put each in its content, as a part {{"type": "{kind}", "{kind}": ...}}'
        raise ValueError(f"{name} has {field!r}, which the model would not see: {advice}")


def _plain(value: object) -> Any:
    """The SDKs' messages are pydantic models."""
    dump = getattr(value, "model_dump", None)
    if callable(dump):
        return dump(mode="json")
    return value


def _is_parts(content: object) -> bool:
    return (
        isinstance(content, list | tuple)
        and len(content) > 0
        and all(
            isinstance(part, Mapping) and part.get("type") in ("text", *_MEDIA_TYPES)
            for part in content
        )
    )


def _as_json(name: str, result: object) -> str:
    try:
        return json.dumps(result, ensure_ascii=False, allow_nan=False, default=_serializable)
    except (TypeError, ValueError) as error:
        raise TypeError(f"the content of {name} must be a str, or fit JSON: {error}") from None


def _serializable(value: object) -> object:
    plain = _plain(value)
    if isinstance(plain, Mapping):
        return dict(plain)
    raise TypeError(f"a {type(value).__name__} does not")


def _text(name: str, content: object, attach: Attach, part_break: str) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, bytes | Mapping) or not isinstance(content, Iterable):
        kind = type(content).__name__
        raise TypeError(f"the content of {name} must be a str or a list of parts, not {kind}")
    texts = []
    follows_text = False
    for part in content:
        match part:
            case {"type": "text", "text": ""}:
                pass
            case {"type": "text", "text": str(text)}:
                texts.append(part_break + text if follows_text else text)
                follows_text = True
            case {"type": kind} if kind in _MEDIA_TYPES:
                texts.append(attach(name, part))
                follows_text = False
            case _:
                raise ValueError(f"{name} has a part that is not text, an image or audio")
    return "".join(texts)


def _call(name: str, place: str, given: object) -> dict[str, Any]:
    if isinstance(given, assistant_message.ToolCall):
        given = vars(given)
    call = _plain(given)
    match call:
        case {"function": {"name": str()} as function}:
            fields = dict(call)
        case {"name": str()}:
            function = {key: call[key] for key in ("name", "arguments") if key in call}
            fields = {key: value for key, value in call.items() if key not in function}
        case _:
            raise ValueError(f"{name} has a tool call with no function name")
    arguments = _arguments(f"a call in {name}", function.get("arguments") or {})
    own_id = fields.get("id") or assistant_message.digest(place.encode())
    function = {**function, "arguments": arguments}
    return {**fields, "id": str(own_id), "type": "function", "function": function}


def _arguments(name: str, given: object) -> dict[str, Any]:
    """Many templates need a dict. JSON that was cut off gives as much as it has."""
    value = given
    if isinstance(given, str):
        try:
            value = limits.loads(name, given.strip() or "{}")
        except json.JSONDecodeError:
            value = _partial(given)
            limits.characters(name, value)
    return dict(value) if isinstance(value, Mapping) else {"arguments": given}


def _partial(text: str) -> object:
    import pydantic_core

    try:
        return pydantic_core.from_json(text, allow_partial="trailing-strings")
    except (ValueError, TypeError):
        return None
