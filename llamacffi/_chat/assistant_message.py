"""A parsed reply: its calls with their ids, and its message."""

import hashlib
import json
import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

_LETTERS = string.ascii_letters + string.digits

Kind: TypeAlias = Literal["content", "reasoning", "tool_call_delta", "tool_call"]


@dataclass(frozen=True)
class ToolCall:
    """A model's request to call a tool. The library never makes the call itself."""

    id: str
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ToolCallDelta:
    """A piece of a call that is being written. The pieces' `arguments` add up to its JSON."""

    index: int  # among the reply's calls
    id: str
    name: str
    arguments: str


class Ids:
    """Gives the calls of one reply their ids, the same for each reader and new in each turn."""

    def __init__(self, prompt: Callable[[], bytes]) -> None:
        self._prompt = prompt
        self._used: set[str] = set()

    def next(self, name: str, own_id: str | None) -> str:
        if not own_id or own_id in self._used:
            own_id = digest(self._prompt() + ascii((len(self._used), name)).encode())
        self._used.add(own_id)
        return own_id


def digest(data: bytes) -> str:
    """Nine letters and digits, which is what the strictest templates ask of an id."""
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in hashlib.sha256(data).digest()[:9])


def message(content: str, reasoning: str | None, calls: Iterable[ToolCall]) -> dict[str, Any]:
    """In OpenAI's shape."""
    tool_calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {
                "name": call.name,
                "arguments": json.dumps(call.arguments, ensure_ascii=False),
            },
        }
        for call in calls
    ]
    optional = {"reasoning_content": reasoning, "tool_calls": tool_calls}
    return {"role": "assistant", "content": content} | {k: v for k, v in optional.items() if v}
