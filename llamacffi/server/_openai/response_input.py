"""The requests of OpenAI's Responses."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AliasChoices, Discriminator, Field, Tag, TypeAdapter

from llamacffi.server import _common as common
from llamacffi.server import _images
from llamacffi.server._bodies import (
    REASONING,
    Alternatives,
    Count,
    Effort,
    Part,
    Settings,
    Turn,
    Verbosity,
)
from llamacffi.server._errors import RequestError
from llamacffi.server._openai import response_tools
from llamacffi.server._sampling_fields import Sampled
from llamacffi.server._wire import Json


class Text(Part):
    type: Literal["input_text", "output_text", "text", "refusal", "reasoning_text", "summary_text"]
    text: str = Field(validation_alias=AliasChoices("text", "refusal"))


class Image(Part):
    type: Literal["input_image"]
    image_url: str


Content: TypeAlias = str | list[Annotated[Text | Image | common.Audio, Field(discriminator="type")]]


class Message(Turn):
    image_part = "input_image"

    id: str | None = None
    role: Literal["system", "developer", "user", "assistant"]
    content: Content


class FunctionCall(Part):
    type: Literal["function_call"]
    id: str | None = None
    call_id: str
    name: str
    namespace: str | None = None
    arguments: str


class CustomCall(Part):
    type: Literal["custom_tool_call"]
    id: str | None = None
    call_id: str
    name: str
    namespace: str | None = None
    input: str


class CallOutput(Part):
    type: Literal["function_call_output", "custom_tool_call_output"]
    id: str | None = None
    call_id: str
    output: Content


class Thought(Part):
    type: Literal["reasoning"]
    id: str | None = None
    content: list[Text] = Field(default_factory=list)
    summary: list[Text] = Field(default_factory=list)


class Reference(Part):
    id: str


def _kind(item: Any) -> object:
    if not isinstance(item, dict):
        return None
    return str(item.get("type") or ("item_reference" if item.keys() == {"id"} else "message"))


Item: TypeAlias = Annotated[
    Annotated[Message, Tag("message")]
    | Annotated[FunctionCall, Tag("function_call")]
    | Annotated[CustomCall, Tag("custom_tool_call")]
    | Annotated[CallOutput, Tag("function_call_output")]
    | Annotated[CallOutput, Tag("custom_tool_call_output")]
    | Annotated[Thought, Tag("reasoning")]
    | Annotated[Reference, Tag("item_reference")],
    Discriminator(_kind),
]
ITEMS = TypeAdapter(list[Item])


class Format(Settings):
    type: Literal["text", "json_object", "json_schema"]
    name: str = "response"
    description: str | None = None
    schema_: Json | None = Field(default=None, alias="schema")
    strict: bool = True

    def constraint(self) -> Json | None:
        if (self.type == "json_schema") != (self.schema_ is not None):
            raise RequestError("a schema and the type json_schema go together", "text.format")
        return common.ANY_OBJECT if self.type == "json_object" else self.schema_


class TextSettings(Settings):
    format: Format = Format(type="text")
    verbosity: Verbosity = "medium"


class Reasoning(Settings):
    harmless = frozenset({"summary", "generate_summary"})  # the thought itself is sent

    effort: Effort | None = None
    context: Literal["auto"] = "auto"


class Request(Sampled):
    harmless = Sampled.harmless - {"store", "metadata"} | {"stream_options", "client_metadata"}

    input: str | list[Item] = Field(default_factory=list)
    instructions: str | None = None
    previous_response_id: str | None = None
    store: bool = True
    metadata: dict[Annotated[str, Field(max_length=64)], Annotated[str, Field(max_length=512)]] = (
        Field(default_factory=dict, max_length=16)
    )
    max_output_tokens: Count | None = None
    max_tool_calls: Count | None = None  # it bounds built-in tools, of which there are none
    include: list[str] = Field(default_factory=list)
    top_logprobs: Alternatives = 0
    tools: list[response_tools.Tool] = Field(default_factory=list)
    tool_choice: response_tools.Choice = "auto"
    parallel_tool_calls: bool = True
    text: TextSettings = TextSettings()
    reasoning: Reasoning = Reasoning()
    truncation: Literal["auto", "disabled"] = "disabled"
    background: Literal[False] = False
    show_schema: bool | None = None
    continue_final_message: bool = False

    def options(self, toolset: response_tools.Toolset) -> Json:
        """What the request does not give is `None`, and so left to the model's defaults."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        shape = self.text.format
        has_logprobs = self.top_logprobs or "message.output_text.logprobs" in self.include
        return {
            "max_tokens": self.max_output_tokens,
            "logprobs": self.top_logprobs if has_logprobs else None,
            **toolset.options(given.get("tool_choice")),
            "parallel_tool_calls": given.get("parallel_tool_calls"),
            **common.schema_options(shape.constraint(), shape.description, show=self.show_schema),
            "reasoning": REASONING[self.reasoning.effort],
            "trim": self.truncation == "auto" if "truncation" in given else None,
        }


def messages_of(items: Iterable[Item]) -> list[Json]:
    """A thought, the text after it and its calls are items apart, but one message."""
    messages: list[Json] = []

    def reply(*, unless_it_has: Iterable[str]) -> Json:
        last = messages[-1] if messages else {}
        if last.get("role") != "assistant" or any(map(last.get, unless_it_has)):
            messages.append({"role": "assistant", "content": "", "tool_calls": []})
        return messages[-1]

    for item in items:
        match item:
            case Thought():
                thought = "\n\n".join(part.text for part in item.content or item.summary)
                earlier = ("reasoning_content", "content", "tool_calls")
                reply(unless_it_has=earlier)["reasoning_content"] = thought
            case Message(role="assistant"):
                reply(unless_it_has=["content"])["content"] = _content(item.content)
            case FunctionCall() | CustomCall():
                reply(unless_it_has=[])["tool_calls"].append(_call(item))
            case CallOutput():
                output = _content(item.output)
                messages.append({"role": "tool", "tool_call_id": item.call_id, "content": output})
            case Message():
                messages.append({"role": item.role, "content": _content(item.content)})
    return messages


def _call(item: FunctionCall | CustomCall) -> Json:
    name = response_tools.full_name(item.name, item.namespace)
    if isinstance(item, CustomCall):
        return common.call(item.call_id, name, {response_tools.INPUT: item.input})
    return common.call(item.call_id, name, item.arguments)


def _content(content: Content) -> str | list[Json]:
    if isinstance(content, str):
        return content
    return list(map(_part, content)) or ""


def _part(part: Text | Image | common.Audio) -> Json:
    if isinstance(part, Text):
        return common.text_part(part.text)
    return _images.part(part.image_url) if isinstance(part, Image) else part.model_dump()
