"""`Result` and `Event`: what a generation gives its readers."""

import json
import pickle
from dataclasses import dataclass, field
from typing import Any

from llamacffi._chat import assistant_message
from llamacffi._chat.assistant_message import Kind, ToolCall, ToolCallDelta
from llamacffi._engine.outputs import FinishReason
from llamacffi._sampling.logprobs import TokenLogprob
from llamacffi._utils.locks import cached_property

_SHOWN = 60  # characters of a text in a repr


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """A finished generation.

    `finish_reason` is `"end"` (of the text, or of its constraint), `"stop"`, `"max_tokens"`,
    `"context"` (this generation alone filled the context) or `"cancelled"`. More may be added.
    """

    text: str
    tokens: list[int]  # without an end token or a stop token
    prompt_tokens: list[int]  # -1 at an image's positions
    n_cached: int  # prompt tokens that did not have to be evaluated
    finish_reason: FinishReason
    logprobs: list[TokenLogprob] | None  # the model's own, before processors and samplers
    seed: int
    prompt_seconds: float
    generate_seconds: float
    # Later fields have defaults, which a pickle from an earlier release falls back on.
    prompt_logprobs: list[TokenLogprob] | None = None  # for each prompt token after the first
    reasoning: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    message: dict[str, Any] = field(default_factory=dict)  # the assistant's, in OpenAI's shape
    end_logprob: TokenLogprob | None = None  # of the end or stop token that `tokens` leaves out
    stop: str | int | None = None  # the stop string or token that matched
    n_trimmed: int = 0  # the messages that `trim` dropped

    def __post_init__(self) -> None:
        if not vars(self).get("message"):
            vars(self)["message"] = assistant_message.message(
                self.text, self.reasoning, self.tool_calls
            )

    def __repr__(self) -> str:
        text = self.text if len(self.text) <= _SHOWN else f"{self.text[:_SHOWN]}..."
        calls = "".join(
            f", calls {name}" for name in dict.fromkeys(c.name for c in self.tool_calls)
        )
        return f"<Result {text!r}, {len(self.tokens)} tokens, {self.finish_reason}{calls}>"

    @cached_property
    def parsed(self) -> Any:
        """With `json_schema`, the finished output as its type, or as plain data for a dict.

        It is `None` otherwise. Raises pydantic's `ValidationError` where the type asks for more
        than a grammar can ensure, as a validator does.
        """
        output = vars(self).get("_output")
        if not output:
            return None
        text, type_ = output  # the type is `Any` for plain data
        if type_ is None:
            raise TypeError("the json_schema type could not be pickled with this result: use text")
        if type_ is Any:
            return json.loads(text)
        from llamacffi._grammar.json_schema import typed  # imports pydantic

        return typed.adapter(type_).validate_json(text)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "parsed"}
        output = state.get("_output")
        if output:
            try:
                pickle.dumps(output[1])
            except (pickle.PicklingError, AttributeError, TypeError):  # a local class, perhaps
                state["_output"] = output[0], None
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()


@dataclass(frozen=True)
class Event:
    """A stretch of a generation's output: whole tokens, and the text that they make.

    `kind` is `"content"` or `"reasoning"`, or one of two that have no text: `"tool_call_delta"`
    for each piece of a call, and then `"tool_call"` for the whole. More kinds may be added.
    """

    kind: Kind
    text: str
    tokens: list[int]
    logprobs: list[TokenLogprob] | None  # one for each token, if they were asked for
    tool_call: ToolCall | None = None
    delta: ToolCallDelta | None = None
