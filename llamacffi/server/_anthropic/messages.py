"""Anthropic's Messages."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AliasChoices, Field

from llamacffi import Event, Result
from llamacffi.server import _common as common
from llamacffi.server import _images
from llamacffi.server import _thinking as switches
from llamacffi.server._bodies import REASONING, Count, Effort, Part, Settings, Turn
from llamacffi.server._common import Block
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import RequestError
from llamacffi.server._sampling_fields import Sampled
from llamacffi.server._served import ServedModel
from llamacffi.server._task import GenerationTask, Writer
from llamacffi.server._wire import Frame, Json, new_id

_FIELDS = {"json_schema": "output_config.format", "stop": "stop_sequences"}
_STOP_REASONS = {"max_tokens": "max_tokens", "context": "model_context_window_exceeded"}
# Claude Code begins its system prompt with a stamp that changes, and so would defeat the cache.
_STAMP = re.compile(r"\Ax-anthropic-billing-header:(?: ?\w+=[^;\s]*;)*")


class Text(Part):
    type: Literal["text", "tool_reference"]  # all tools are loaded, so a reference only names one
    text: str = Field(validation_alias=AliasChoices("text", "tool_name"))


class Base64(Part):
    type: Literal["base64"]
    data: str


class Image(Part):
    type: Literal["image"]
    source: Base64


class PlainText(Part):
    type: Literal["text"]
    data: str


class Document(Part):
    type: Literal["document"]
    source: PlainText
    title: str = ""
    context: str = ""


Shown: TypeAlias = Text | Image | Document


class Thinking(Part):
    type: Literal["thinking", "redacted_thinking"]
    thinking: str = ""


class ToolUse(Part):
    type: Literal["tool_use"]
    id: str
    name: str
    input: Json


class ToolResult(Part):
    type: Literal["tool_result"]
    tool_use_id: str
    content: str | list[Annotated[Shown, Field(discriminator="type")]] = ""
    is_error: bool = False


class Message(Turn):
    image_part = "image"

    role: Literal["user", "assistant", "system"]
    content: (
        str | list[Annotated[Shown | Thinking | ToolUse | ToolResult, Field(discriminator="type")]]
    )


class Tool(Part):
    type: Literal["custom"] = "custom"
    name: str = Field(min_length=1)
    description: str | None = None
    input_schema: Json
    strict: bool | None = None


class ToolChoice(Settings):
    type: Literal["auto", "any", "tool", "none"]
    name: str = ""
    disable_parallel_tool_use: bool = False


class Format(Settings):
    type: Literal["json_schema"]
    schema_: Json = Field(alias="schema")


class OutputConfig(Settings):
    effort: Effort | None = None
    format: Format | None = None


class KeepThinking(Part):
    keep: Literal["all"]


class ContextManagement(Settings):
    edits: list[KeepThinking] = Field(default_factory=list)


class Request(Sampled):
    harmless = Sampled.harmless | {"inference_geo", "speed", "diagnostics"}

    messages: list[Message] = Field(min_length=1)
    system: str | list[Text] = ""
    max_tokens: Count | None = None
    stop_sequences: list[str] = Field(default_factory=list)
    tools: list[Tool] = Field(default_factory=list)
    tool_choice: ToolChoice = ToolChoice(type="auto")
    thinking: switches.Thinking | None = None
    output_config: OutputConfig = OutputConfig()
    output_format: Format | None = None  # its earlier place
    context_management: ContextManagement | None = None
    chat_template_kwargs: Json | None = None
    show_schema: bool | None = None
    thread: Any = None


def create(call: Call, request: Request) -> Writer:
    """Reply to a conversation."""
    return _Writer(call.served, _task(request)).start(call.client)


def count(call: Call, request: Request) -> Json:
    """Count a conversation's tokens."""
    return {"input_tokens": _task(request).count(call.served)}


def _task(request: Request) -> GenerationTask:
    if request.thread is not None:  # the SDK then sends the whole conversation
        message = "the server keeps no threads: send all the messages"
        raise RequestError(message, "thread", code="thread_unsupported_request")
    choice = request.tool_choice
    shape = request.output_config.format or request.output_format
    modes = {"auto": "auto", "none": "none", "any": "required", "tool": {"name": choice.name}}
    tools = [common.tool(t.name, t.description, t.input_schema, t.strict) for t in request.tools]
    options = {
        "max_tokens": request.max_tokens,
        "stop": list(filter(None, request.stop_sequences)) or None,
        "tools": tools or None,
        "tool_choice": modes[choice.type] if "tool_choice" in request.model_fields_set else None,
        "parallel_tool_calls": False if choice.disable_parallel_tool_use else None,
        "json_schema": shape and shape.schema_,
        "show_schema": request.show_schema,
        "reasoning": _reasoning(request.thinking, request.output_config.effort),
        "template_vars": request.chat_template_kwargs,
    }
    texts = (
        [request.system] if isinstance(request.system, str) else [b.text for b in request.system]
    )
    system = "\n\n".join(filter(None, (_STAMP.sub("", text) for text in texts)))
    messages = [{"role": "system", "content": system}] if system else []
    for role, turn in itertools.groupby(enumerate(request.messages), lambda pair: pair[1].role):
        messages += _messages(role, list(turn))
    task = GenerationTask(body=request, messages=messages, options=options, fields=_FIELDS)
    if task.ends_with_reply:
        task.continue_reply()
    return task


def _reasoning(thinking: switches.Thinking | None, effort: Effort | None) -> object:
    """It is off unless asked for, since clients then take the first block to be the answer."""
    if thinking is None or thinking.type == "disabled":
        return False if thinking else REASONING[effort] or False
    return thinking.budget_tokens or REASONING[effort] or True


def _messages(role: str, turn: list[tuple[int, Message]]) -> Iterator[Json]:
    """Neighbours of one role, each with its index, are one turn.

    A tool's result is a message of its own, before the rest of what the user says.
    """
    blocks = {
        f"messages[{index}].content[{place}]": block
        for index, given in turn
        for place, block in enumerate(_blocks(given))
    }
    shown = list[Shown]()
    thoughts = list[str]()
    calls = list[Json]()
    for param, block in blocks.items():
        match block, role:
            case Text() | Image() | Document(), _:
                shown.append(block)
            case Thinking(thinking=thought), "assistant":
                thoughts.append(thought)
            case ToolUse(id=call_id, name=name, input=arguments), "assistant":
                calls.append(common.call(call_id, name, arguments))
            case ToolResult(tool_use_id=call_id, content=content, is_error=is_error), "user":
                parts = [Text(type="text", text=content)] if isinstance(content, str) else content
                heading = [Text(type="text", text="Error:")] if is_error else []
                output = _content([*heading, *parts])
                yield {"role": "tool", "tool_call_id": call_id, "content": output}
            case _:
                raise RequestError(f"a {block.type} block cannot be the {role}'s", param)
    if shown or role != "user" or not blocks:
        fields = {
            "tool_calls": calls,
            "reasoning_content": "\n".join(filter(None, thoughts)) or None,
        }
        yield {"role": role, "content": _content(shown), **fields}


def _blocks(given: Message) -> Sequence[Shown | Thinking | ToolUse | ToolResult]:
    content = given.content
    return [Text(type="text", text=content)] if isinstance(content, str) else content


def _content(blocks: Iterable[Shown]) -> str | list[Json]:
    """Each block of text begins a line."""
    parts: list[Json] = []
    for block in blocks:
        if isinstance(block, Image):
            parts.append(_images.part(f"data:;base64,{block.source.data}"))
            continue
        lines = [block.text] if isinstance(block, Text) else [block.title, block.context]
        lines += [block.source.data] if isinstance(block, Document) else []
        if parts and parts[-1]["type"] == "text":
            lines.insert(0, parts.pop()["text"])
        parts.append(common.text_part("\n".join(filter(None, lines))))
    return parts if any("text" not in part for part in parts) else "".join(p["text"] for p in parts)


class _Writer(Writer):
    def __init__(self, served: ServedModel, task: GenerationTask) -> None:
        super().__init__(served, task)
        self._id = new_id("msg_")
        self._blocks = common.Blocks()

    def opening(self) -> Iterator[Frame]:
        usage = _usage(len(self.generations[0].prompt_tokens), 0, 0)
        yield {"type": "message_start", "message": self._message(usage)}

    def event(self, index: int, event: Event) -> Iterator[Frame]:
        return self._frames(self._blocks.feed(event))

    def ended(self, index: int, result: Result) -> Iterator[Frame]:
        yield from self._frames(self._blocks.finish(result))
        yield {"type": "message_delta", "delta": self._stop(), "usage": _usage(*self.usage())}
        yield {"type": "message_stop"}

    def failure(self, error: RequestError) -> Iterator[Frame]:
        yield error.for_anthropic()

    def whole(self) -> Json:
        return self._message(_usage(*self.usage()))

    def _message(self, usage: Json) -> Json:
        content = [_block(block) for block in self._blocks.all]
        fields = {"id": self._id, "type": "message", "role": "assistant", "model": self.served.name}
        return fields | {"content": content, **self._stop(), "usage": usage}

    def _stop(self) -> Json:
        reason = sequence = None
        result = self.results.get(0)
        if result:
            usual = "tool_use" if result.tool_calls else "end_turn"
            reason = _STOP_REASONS.get(result.finish_reason, usual)
            if result.finish_reason == "stop" and not result.tool_calls:
                reason = "stop_sequence"
                sequence = result.stop
        return {
            "stop_reason": reason,
            "stop_sequence": sequence,
            "stop_details": None,
            "container": None,
        }

    def _frames(self, steps: Iterable[tuple[str, Block]]) -> Iterator[Frame]:
        for step, block in steps:
            head = {"type": f"content_block_{step}", "index": block.index}
            if step == "start":
                yield head | {"content_block": _block(block)}
            elif step == "delta":
                text = common.text_of(block.events[-1:])
                if text:
                    yield head | {"delta": _delta(block, text)}
            else:
                if block.kind == "reasoning":
                    signature = {"type": "signature_delta", "signature": ""}
                    yield head | {"type": "content_block_delta", "delta": signature}
                yield head


def _block(block: Block) -> Json:
    call = block.call
    if call:
        fields = {"id": call.id, "name": call.name, "input": block.arguments or {}}
        return {"type": "tool_use", **fields, "caller": {"type": "direct"}}
    if block.kind == "reasoning":
        return {"type": "thinking", "thinking": block.text, "signature": ""}
    return {"type": "text", "text": block.text, "citations": None}


def _delta(block: Block, text: str) -> Json:
    if block.call:
        return {"type": "input_json_delta", "partial_json": text}
    name = "thinking" if block.kind == "reasoning" else "text"
    return {"type": f"{name}_delta", name: text}


def _usage(n_prompt: int, n_cached: int, n_output: int) -> Json:
    return {
        "input_tokens": n_prompt - n_cached,
        "cache_read_input_tokens": n_cached,
        "cache_creation_input_tokens": 0,
        "output_tokens": n_output,
        **dict.fromkeys(("cache_creation", "server_tool_use", "service_tier", "inference_geo")),
        "output_tokens_details": None,
    }
