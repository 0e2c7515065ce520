"""OpenAI's Chat Completions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AliasChoices, Field

from llamacffi import Event, Result
from llamacffi.server import _common as common
from llamacffi.server import _images
from llamacffi.server._bodies import Alternatives, Limit, Part, Settings, Turn, Verbosity
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import RequestError
from llamacffi.server._openai import choices
from llamacffi.server._served import ServedModel
from llamacffi.server._task import GenerationTask, Writer, is_cut_short
from llamacffi.server._thinking import ThinkingFields
from llamacffi.server._wire import Frame, Json


class Text(Part):
    type: Literal["text", "refusal", "tool_reference"]
    text: str = Field(validation_alias=AliasChoices("text", "refusal", "name"))


class Url(Part):
    url: str


class Image(Part):
    type: Literal["image_url"]
    image_url: Url | str


class CalledFunction(Part):
    name: str
    arguments: str | Json = ""


class ToolCall(Part):
    type: Literal["function"] = "function"
    id: str = ""
    function: CalledFunction


class Message(Turn):
    image_part = "image_url"

    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: (
        str | list[Annotated[Text | Image | common.Audio, Field(discriminator="type")]] | None
    ) = None
    name: str | None = None
    refusal: str = ""
    reasoning_content: str | None = Field(
        None, validation_alias=AliasChoices("reasoning_content", "reasoning")
    )
    tool_calls: list[ToolCall] = Field(default_factory=list)
    tool_call_id: str | None = None
    function_call: None = None
    audio: None = None


class Function(Part):
    name: str = Field(min_length=1)
    description: str | None = None
    parameters: Json | None = None
    strict: bool | None = None


class Tool(Part):
    type: Literal["function"]
    function: Function


class AllowedTools(Part):
    mode: Literal["auto", "required"]
    tools: list[Tool]


class Allowed(Part):
    type: Literal["allowed_tools"]
    allowed_tools: AllowedTools


class NamedSchema(Part):
    description: str | None = None
    schema_: Json = Field(default_factory=dict, alias="schema")


class ResponseFormat(Settings):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: NamedSchema | None = None
    schema_: Json | None = Field(default=None, alias="schema")  # llama.cpp's place for it

    def constraint(self) -> Json | None:
        given = self.json_schema.schema_ if self.json_schema else self.schema_
        if (self.type, given is None) in (("json_schema", True), ("text", False)):
            raise RequestError("a schema and the type json_schema go together", "response_format")
        return common.ANY_OBJECT if self.type == "json_object" and given is None else given


class Prediction(Part):
    type: Literal["content"]
    content: str | list[Text]

    def text(self) -> str:
        parts = self.content
        return parts if isinstance(parts, str) else "".join(part.text for part in parts)


class Request(choices.Request, ThinkingFields):
    messages: list[Message] = Field(min_length=1)
    max_completion_tokens: Limit = None
    logprobs: bool = False
    top_logprobs: Alternatives = 0
    tools: list[Tool] = Field(default_factory=list)
    tool_choice: (
        Literal["auto", "none", "required"]
        | Annotated[Tool | Allowed, Field(discriminator="type")]
        | None
    ) = None
    parallel_tool_calls: bool | None = None
    response_format: ResponseFormat = ResponseFormat(type="text")
    chat_template_kwargs: Json | None = None
    show_schema: bool | None = None
    prediction: Prediction | None = None
    continue_final_message: bool = False
    add_generation_prompt: bool | None = None
    modalities: list[Literal["text"]] | None = None
    verbosity: Verbosity | None = None


def create(call: Call, request: Request) -> Writer:
    """Reply to a conversation."""
    return _Writer(call.served, _task(request), request).start(call.client)


def count(call: Call, request: Request) -> Json:
    """Count a conversation's tokens."""
    n_tokens = _task(request).count(call.served)
    return {"object": "response.input_tokens", "input_tokens": n_tokens}


def _task(request: Request) -> GenerationTask:
    if request.top_logprobs and not request.logprobs:
        raise RequestError("it needs logprobs to be true", "top_logprobs")
    tools = [common.tool(**tool.function.model_dump()) for tool in request.tools]
    choice: str | Json | None
    match request.tool_choice:
        case Allowed(allowed_tools=allowed):
            tools = common.only(tools, [tool.function.name for tool in allowed.tools])
            choice = allowed.mode
        case Tool(function=function):
            choice = {"name": function.name}
        case mode:
            choice = mode
    options = request.options() | {
        "logprobs": request.top_logprobs if request.logprobs else None,
        "prediction": request.prediction and request.prediction.text(),
        "tools": tools or None,
        "tool_choice": choice,
        "parallel_tool_calls": request.parallel_tool_calls,
        "reasoning": request.reasoning_option(),
        "template_vars": request.chat_template_kwargs,
        "show_schema": request.show_schema,
    }
    fields = {}
    if request.max_completion_tokens is not None:
        options["max_tokens"] = request.max_completion_tokens
    schema = request.response_format.constraint()
    if schema is not None:
        if "json_schema" in options:
            raise RequestError("it cannot be combined with response_format", "json_schema")
        named = request.response_format.json_schema
        description = named.description if named else None
        options |= common.schema_options(schema, description, show=request.show_schema)
        fields["json_schema"] = "response_format"
    messages = [_message(index, message) for index, message in enumerate(request.messages)]
    task = GenerationTask(
        body=request, messages=messages, n=request.n, options=options, fields=fields
    )
    if request.add_generation_prompt is request.continue_final_message:
        message = "it can only be the opposite of continue_final_message"
        raise RequestError(message, "add_generation_prompt")
    if request.continue_final_message:
        task.continue_reply()
    task.set_verbosity(request.verbosity)
    return task


def _message(index: int, given: Message) -> Json:
    if given.content is None and given.role != "assistant":
        raise RequestError("Field required", f"messages[{index}].content")
    content: str | list[Json]
    if not isinstance(given.content, list):
        content = given.content or given.refusal
    else:
        content = list(map(_part, given.content)) or ""
    calls = [common.call(call.id, **call.function.model_dump()) for call in given.tool_calls]
    own = given.model_dump(include={"role", "name", "reasoning_content", "tool_call_id"})
    return own | {"content": content, "tool_calls": calls}


def _part(part: Text | Image | common.Audio) -> Json:
    if isinstance(part, Text):
        return common.text_part(part.text)
    if isinstance(part, common.Audio):
        return part.model_dump()
    return _images.part(part.image_url if isinstance(part.image_url, str) else part.image_url.url)


class _Writer(choices.ChoicesWriter):
    id_prefix = "chatcmpl-"
    whole_object = "chat.completion"
    chunk_object = "chat.completion.chunk"

    def __init__(self, served: ServedModel, task: GenerationTask, request: Request) -> None:
        super().__init__(served, task, request)
        self._sends_reasoning = request.wants_reasoning()
        self._open_calls: dict[int, str] = {}  # the id of each choice's latest
        self._logprobs: dict[int, list[Json]] = defaultdict(list)

    def opening(self) -> Iterator[Frame]:
        for index in range(len(self.generations)):
            yield self._delta(index, {"role": "assistant", "content": None})

    def event(self, index: int, event: Event) -> Iterator[Frame]:
        piece = event.delta
        if piece:
            fields: Json = {"function": {"arguments": piece.arguments}}
            if self._open_calls.get(index) != piece.id:  # clients join all that they are sent
                self._open_calls[index] = piece.id
                fields = common.call(piece.id, piece.name, piece.arguments)
            yield self._delta(index, {"tool_calls": [{"index": piece.index, **fields}]})
        elif event.tool_call:
            return
        elif event.kind == "reasoning":
            if event.text and self._sends_reasoning:
                yield self._delta(index, {"reasoning_content": event.text})
        elif event.logprobs is not None:
            entries = common.logprobs(self.served.model.vocab, event.logprobs)
            self._logprobs[index] += () if self.task.body.stream else entries
            yield self._delta(index, {"content": event.text}, logprobs=_of_content(entries))
        elif event.text:
            yield self._delta(index, {"content": event.text})

    def ended(self, index: int, result: Result) -> Iterator[Frame]:
        yield self._delta(index, {}, finish_reason=_finish_reason(result))

    def choice(self, index: int) -> Json:
        result = self.results[index]
        message: Json = result.message | {"refusal": None, "annotations": []}
        if not self._sends_reasoning:
            message.pop("reasoning_content", None)
        if result.tool_calls:
            message["content"] = message["content"] or None
        return {
            "index": index,
            "message": message,
            "logprobs": None if result.logprobs is None else _of_content(self._logprobs[index]),
            "finish_reason": _finish_reason(result),
        }

    def _delta(self, index: int, delta: Json, **fields: object) -> Json:
        choice = {"index": index, "delta": delta, "logprobs": None, "finish_reason": None}
        return self.chunk(choice | fields)


def _of_content(entries: list[Json]) -> Json:
    return {"content": entries, "refusal": None}


def _finish_reason(result: Result) -> str:
    return "length" if is_cut_short(result) else "tool_calls" if result.tool_calls else "stop"
