"""What several dialects write alike."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from llamacffi import Event, Result, TokenLogprob, ToolCallDelta, Vocab
from llamacffi.server._bodies import Part
from llamacffi.server._errors import RequestError
from llamacffi.server._wire import Json

NO_CHANCE = -9999.0  # JSON has no infinity
ANY_OBJECT = {"type": "object", "additionalProperties": True}


class AudioData(Part):
    data: str  # base64; the file itself says what its format is
    format: str = "wav"


class Audio(Part):
    type: Literal["input_audio"]
    input_audio: AudioData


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


def tool(name: str, description: str | None, parameters: Json | None, strict: bool | None) -> Json:
    fields = {"name": name, "description": description, "parameters": parameters, "strict": strict}
    return {"type": "function", "function": {k: v for k, v in fields.items() if v is not None}}


def only(tools: list[Json], names: list[str]) -> list[Json]:
    """The tools that `allowed_tools` names."""
    unknown = set(names) - {tool["function"]["name"] for tool in tools}
    if unknown:
        raise RequestError(f"there is no tool {min(unknown)!r}", "tool_choice")
    return [tool for tool in tools if tool["function"]["name"] in names]


def call(id: str, name: str, arguments: str | Json) -> Json:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def schema_options(schema: Json | None, description: str | None, *, show: bool | None) -> Json:
    """The library's keywords for a response format. A client asks for any JSON in its own words."""
    if schema is None:
        return {}
    described = {"description": description} | schema if description else schema
    return {"json_schema": described, "show_schema": False if schema is ANY_OBJECT else show}


def text_part(text: str) -> Json:
    return {"type": "text", "text": text}


@dataclass
class Block:
    """A run of events of one kind, or one call."""

    index: int
    kind: str
    call: ToolCallDelta | None = None  # its first piece
    events: list[Event] = field(default_factory=list)
    arguments: Json | None = None  # of a call that is whole

    @property
    def text(self) -> str:
        return text_of(self.events)


def text_of(events: Iterable[Event]) -> str:
    """Or the arguments, of the pieces of a call."""
    return "".join(event.delta.arguments if event.delta else event.text for event in events)


class Blocks:
    """Cuts a reply into blocks, and says when each starts, grows and stops."""

    def __init__(self) -> None:
        self.all: list[Block] = []
        self._open: Block | None = None

    def feed(self, event: Event) -> Iterator[tuple[Literal["start", "delta", "stop"], Block]]:
        block = self._open
        if block and event.tool_call:
            block.arguments = event.tool_call.arguments
            yield from self.close()
            return
        kind = "tool_call" if event.delta else event.kind
        if not (block and block.kind == kind and _id_of(block.call) == _id_of(event.delta)):
            if not (event.text or event.delta):  # only a marker
                return
            yield from self.close()
            self._open = block = Block(len(self.all), kind, event.delta)
            self.all.append(block)
            yield "start", block
        block.events.append(event)
        yield "delta", block

    def close(self) -> Iterator[tuple[Literal["stop"], Block]]:
        block = self._open
        if block:
            self._open = None
            yield "stop", block

    def finish(self, result: Result) -> Iterator[tuple[Literal["start", "delta", "stop"], Block]]:
        """Clients expect at least one block, even of no text, unless they asked for no token."""
        if not self.all and (result.tokens or result.finish_reason != "max_tokens"):
            self._open = Block(0, "content")
            self.all.append(self._open)
            yield "start", self._open
        yield from self.close()


def _id_of(piece: ToolCallDelta | None) -> str | None:
    return piece.id if piece else None
