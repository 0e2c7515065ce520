"""What OpenAI's two completion APIs share."""

import time
from collections.abc import Iterator

import llamacffi
from llamacffi.server._bodies import Choices, Count, Sampled, Settings
from llamacffi.server._catalog import Served
from llamacffi.server._task import Task, Writer
from llamacffi.server._wire import Frame, Json, new_id


class StreamOptions(Settings):
    harmless = frozenset({"include_obfuscation", "continuous_usage_stats"})

    include_usage: bool = False


class Request(Sampled):
    n: Choices = 1
    max_tokens: Count | None = None
    stop: str | list[str] | None = None
    stream_options: StreamOptions = StreamOptions()
    json_schema: Json | None = None
    grammar: str | None = None
    regex: str | None = None

    def options(self) -> Json:
        names = ("max_tokens", "stop", "json_schema", "grammar", "regex")
        return {name: getattr(self, name) for name in names}


class ChoicesWriter(Writer):
    id_prefix: str
    whole_object: str
    chunk_object: str

    def __init__(self, served: Served, task: Task, request: Request) -> None:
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
