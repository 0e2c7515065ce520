"""What OpenAI's two completion APIs share."""

import re
import time
from collections.abc import Iterator

from pydantic import AliasChoices, Field

import llamacffi
from llamacffi.server._bodies import Choices, Limit, Settings
from llamacffi.server._errors import RequestError
from llamacffi.server._sampling_fields import Sampled
from llamacffi.server._served import ServedModel
from llamacffi.server._task import GenerationTask, Writer
from llamacffi.server._wire import Frame, Json, new_id


class StreamOptions(Settings):
    harmless = frozenset({"include_obfuscation", "continuous_usage_stats"})

    include_usage: bool = False


class StructuredOutputs(Settings):
    """vLLM's place for a constraint."""

    json_: Json | None = Field(default=None, alias="json")
    regex: str | None = None
    grammar: str | None = None
    choice: list[str] | None = None


class Request(Sampled):
    n: Choices = 1
    max_tokens: Limit = Field(None, validation_alias=AliasChoices("max_tokens", "n_predict"))
    stop: str | list[str] = Field(default_factory=list)
    stop_token_ids: list[int] = Field(default_factory=list)
    stream_options: StreamOptions = StreamOptions()
    json_schema: Json | None = Field(
        None, validation_alias=AliasChoices("json_schema", "guided_json")
    )
    grammar: str | None = Field(None, validation_alias=AliasChoices("grammar", "guided_grammar"))
    regex: str | None = Field(None, validation_alias=AliasChoices("regex", "guided_regex"))
    guided_choice: list[str] | None = None
    structured_outputs: StructuredOutputs = StructuredOutputs()

    def options(self) -> Json:
        """An empty string is how several clients say that there is none."""
        texts = [self.stop] if isinstance(self.stop, str) else self.stop
        stops = [*filter(None, texts), *self.stop_token_ids]
        return {"max_tokens": self.max_tokens, "stop": stops or None, **self._constraint()}

    def _constraint(self) -> Json:
        grouped = self.structured_outputs
        given = [
            ("json_schema", self.json_schema),
            ("json_schema", grouped.json_),
            ("grammar", self.grammar or None),
            ("grammar", grouped.grammar or None),
            ("regex", self.regex or None),
            ("regex", grouped.regex or None),
            ("regex", _one_of(self.guided_choice)),
            ("regex", _one_of(grouped.choice)),
        ]
        constraints = [(name, value) for name, value in given if value is not None]
        if len(constraints) > 1:
            raise RequestError("a request can have only one constraint", constraints[1][0])
        return dict(constraints)


def _one_of(texts: list[str] | None) -> str | None:
    if not texts:
        return None
    return "|".join(re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text) for text in texts)


class ChoicesWriter(Writer):
    id_prefix: str
    whole_object: str
    chunk_object: str

    def __init__(self, served: ServedModel, task: GenerationTask, request: Request) -> None:
        super().__init__(served, task)
        self._sends_usage = request.stream_options.include_usage
        self._head = {
            "id": new_id(self.id_prefix),
            "object": self.chunk_object,
            "created": int(time.time()),
            "model": served.name,
            "system_fingerprint": llamacffi.load().version,
        }

    def choice(self, index: int) -> Json:
        """One that has ended, whole."""
        raise NotImplementedError

    def chunk(self, choice: Json) -> Json:
        usage = {"usage": None} if self._sends_usage else {}
        return self._head | {"choices": [choice]} | usage

    def closing(self) -> Iterator[Frame]:
        if self._sends_usage:
            yield self._head | {"choices": [], "usage": self._usage()}
        yield b"[DONE]"

    def whole(self) -> Json:
        choices = list(map(self.choice, sorted(self.results)))
        return self._head | {
            "object": self.whole_object,
            "choices": choices,
            "usage": self._usage(),
        }

    def _usage(self) -> Json:
        n_prompt, n_cached, n_output = self.usage()
        return {
            "prompt_tokens": n_prompt,
            "completion_tokens": n_output,
            "total_tokens": n_prompt + n_output,
            "prompt_tokens_details": {"cached_tokens": n_cached},
            "completion_tokens_details": {"reasoning_tokens": self.n_reasoning},
        }
