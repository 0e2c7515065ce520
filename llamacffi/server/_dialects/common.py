"""What several dialects write alike."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from llamacffi import Event, TokenLogprob, ToolCall, Vocab
from llamacffi.server._errors import RequestError
from llamacffi.server._wire import Json, dumps

NO_CHANCE = -9999.0  # JSON has no infinity
ANY_OBJECT = {"type": "object", "additionalProperties": True}


def token_text(vocab: Vocab, token: int) -> str:
    """A token that is part of a character is spelt in bytes, as OpenAI does."""
    piece = vocab.piece(token, special=True)
    try:
        return piece.decode()
    except UnicodeDecodeError:
        return "bytes:" + "".join(f"\\x{byte:02x}" for byte in piece)


def logprobs(vocab: Vocab, entries: Iterable[TokenLogprob] | None) -> list[Json]:
    def described(token: int, logprob: float) -> Json:
        return {
            "token": token_text(vocab, token),
            "logprob": max(logprob, NO_CHANCE),
            "bytes": list(vocab.piece(token, special=True)),
        }

    return [
        described(entry.token, entry.logprob)
        | {"top_logprobs": list(itertools.starmap(described, entry.top.items()))}
        for entry in entries or ()
    ]


def tool(name: str, description: str | None, parameters: Json | None) -> Json:
    fields = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": {k: v for k, v in fields.items() if v is not None}}


def only(tools: list[Json], names: list[str]) -> list[Json]:
    """The tools that `allowed_tools` names."""
    if unknown := set(names) - {tool["function"]["name"] for tool in tools}:
        raise RequestError(f"there is no tool {min(unknown)!r}", "tool_choice")
    return [tool for tool in tools if tool["function"]["name"] in names]


def call(id: str, name: str, arguments: str | Json) -> Json:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def arguments_text(call: ToolCall) -> str:
    return dumps(call.arguments).decode()


def text_part(text: str) -> Json:
    return {"type": "text", "text": text}


@dataclass
class Block:
    """A run of events of one kind, or one call."""

    index: int
    kind: str
    call: ToolCall | None = None
    events: list[Event] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(event.text for event in self.events)


class Blocks:
    """Cuts a reply into blocks, and says when each starts, grows and stops."""

    def __init__(self) -> None:
        self.all: list[Block] = []
        self._open: Block | None = None

    def feed(self, event: Event) -> Iterator[tuple[Literal["start", "delta", "stop"], Block]]:
        block = self._open
        if not (block and block.kind == event.kind):
            if not (event.text or event.tool_call):  # only a marker
                return
            yield from self.close()
            self._open = block = Block(len(self.all), event.kind, event.tool_call)
            self.all.append(block)
            yield "start", block
        block.events.append(event)
        yield "delta", block
        if block.call:
            yield from self.close()

    def close(self) -> Iterator[tuple[Literal["stop"], Block]]:
        if block := self._open:
            self._open = None
            yield "stop", block

    def finish(self) -> Iterator[tuple[Literal["start", "delta", "stop"], Block]]:
        """Clients expect at least one block, even of no text."""
        if not self.all:
            self._open = Block(0, "content")
            self.all.append(self._open)
            yield "start", self._open
        yield from self.close()
