"""llama.cpp's `/infill` and `/completion`, which editors use."""

import bisect
import math
import re
import time
from collections.abc import Callable, Iterator
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from llamacffi import Event, Result, Vocab
from llamacffi.server._bodies import Part
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import attributed_to
from llamacffi.server._llama_server.tokens import Text
from llamacffi.server._openai import choices
from llamacffi.server._served import ServedModel
from llamacffi.server._task import GenerationTask, Writer
from llamacffi.server._wire import Frame, Json


class _Request(choices.Request):
    # llama.cpp's server has no limit on a prompt's time either.
    harmless = choices.Request.harmless | {"t_max_prompt_ms", "n_cache_reuse"}

    n: Literal[1] = Field(1, alias="n_cmpl")
    n_indent: Annotated[int, Field(ge=0, le=1000)] = 0
    t_max_predict_ms: Annotated[int, Field(ge=0, le=2**62)] = 0
    response_fields: list[str] = Field(default_factory=list)


class CompletionRequest(_Request):
    prompt: str | list[int]


class File(Part):
    filename: Text = "tmp"
    text: Text


class InfillRequest(_Request):
    input_prefix: Text
    input_suffix: Text
    input_extra: Annotated[list[File], Field(max_length=1000)] = Field(default_factory=list)
    prompt: Text = ""  # the start of the line at the cursor


def complete(call: Call, request: CompletionRequest) -> Writer:
    """Continue a text or a list of tokens."""
    return _Writer(call.served, request, request.prompt, "prompt").start(call.client)


def infill(call: Call, request: InfillRequest) -> Writer:
    """Fill in the text between a prefix and a suffix."""
    served = call.served
    prefix = request.input_prefix + request.prompt
    files = [(file.filename, file.text) for file in request.input_extra]
    room = served.n_ctx - min(request.max_tokens or served.n_ctx, served.n_ctx // 4)

    def tokens(n_dropped: int) -> list[int]:
        return served.model.infill_tokens(prefix, request.input_suffix, files[n_dropped:])

    with attributed_to("input_prefix", {"suffix": "input_suffix"}):
        prompt = tokens(0)
        if len(prompt) > room:  # the other files are only hints, and the oldest come first
            counts = range(len(files))
            prompt = tokens(bisect.bisect_left(counts, True, key=lambda n: len(tokens(n)) <= room))
    return _Writer(served, request, prompt, "input_prefix").start(call.client)


class _LineLimit:
    """A processor that ends the text at a line with too small an indent, or that comes too late."""

    def __init__(self, vocab: Vocab, end: int, request: _Request) -> None:
        self._vocab = vocab
        self._end = end
        self._outdent = _outdent(request.n_indent)
        self._seconds = request.t_max_predict_ms / 1000 or math.inf
        self._began = time.monotonic()
        self._n_seen: int | None = None
        self._text = ""
        self.is_reached = False

    def __call__(self, tokens: list[int], logits: NDArray[np.float32]) -> None:
        if self._n_seen is None:
            self._n_seen = len(tokens)
            self._began = time.monotonic()
        piece = b"".join(map(self._vocab.piece, tokens[self._n_seen :])).decode(errors="replace")
        self._n_seen = len(tokens)
        self._text = self._text[max(self._text.rfind("\n"), 0) :] + piece
        is_late = "\n" in piece and time.monotonic() - self._began > self._seconds
        if is_late or self._outdent(self._text):
            self.is_reached = True
            logits[:] = -math.inf
            logits[self._end] = 0


def _outdent(n_indent: int) -> Callable[[str], re.Match[str] | None]:
    """A search for a line break with fewer than `n_indent` spaces after it."""
    if not n_indent:
        return lambda text: None
    return re.compile(rf"\n[ \t]{{0,{n_indent - 1}}}(?=[^ \t])").search


class _Writer(Writer):
    def __init__(
        self, served: ServedModel, request: _Request, prompt: str | list[int], field: str
    ) -> None:
        vocab = served.model.vocab
        end = vocab.eos if vocab.eot is None else vocab.eot
        self._limit = None
        if end is not None and (request.n_indent or request.t_max_predict_ms):
            self._limit = _LineLimit(vocab, end, request)
        task = GenerationTask(
            body=request,
            prompts=[prompt],
            options=request.options(),
            fields={"messages": field},
            processors=[self._limit] if self._limit else [],
        )
        super().__init__(served, task)
        self._fields = request.response_fields
        self._outdent = _outdent(request.n_indent)
        self._text = ""
        self._is_cut = False

    def event(self, index: int, event: Event) -> Iterator[Frame]:
        if self._is_cut:
            return
        n_sent = len(self._text)
        self._text += event.text
        found = self._outdent(self._text)
        if found:
            self._text = self._text[: found.end()]
            self._is_cut = True
        if len(self._text) > n_sent:
            yield {"index": 0, "content": self._text[n_sent:], "stop": False}

    def ended(self, index: int, result: Result) -> Iterator[Frame]:
        yield self._summary("")

    def whole(self) -> Json:
        return self._summary(self._text)

    def _summary(self, content: str) -> Json:
        result = self.results[0]
        kind = {"end": "eos", "stop": "word"}.get(result.finish_reason, "limit")
        n_prompt, n_cached, n_output = self.usage()
        summary: Json = {
            "index": 0,
            "content": content,
            "stop": True,
            "stop_type": "limit" if self._limit and self._limit.is_reached else kind,
            "stopping_word": result.stop if isinstance(result.stop, str) else "",
            "model": self.served.name,
            "truncated": result.finish_reason == "context",
            "tokens_evaluated": n_prompt,
            "tokens_predicted": n_output,
            "tokens_cached": n_prompt + n_output,
            "timings": {
                "cache_n": n_cached,
                **_timings("prompt", n_prompt - n_cached, result.prompt_seconds),
                **_timings("predicted", n_output, result.generate_seconds),
            },
        }
        if not self._fields:
            return summary
        paths = summary | {f"timings/{name}": value for name, value in summary["timings"].items()}
        return {path: paths[path] for path in self._fields if path in paths}


def _timings(phase: str, count: int, seconds: float) -> Json:
    return {
        f"{phase}_n": count,
        f"{phase}_ms": 1000 * seconds,
        f"{phase}_per_token_ms": 1000 * seconds / max(count, 1),
        f"{phase}_per_second": count / seconds if seconds else 0.0,
    }
