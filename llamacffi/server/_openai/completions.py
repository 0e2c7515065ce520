"""OpenAI's Completions, which evaluation harnesses and editors use."""

import codecs
from collections.abc import Iterator, Sequence

from pydantic import AliasChoices, Field

from llamacffi import Event, Result, TokenLogprob
from llamacffi.server import _common as common
from llamacffi.server._bodies import MAX_CHOICES, Alternatives, Limit
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import RequestError
from llamacffi.server._openai import choices
from llamacffi.server._served import ServedModel
from llamacffi.server._task import GenerationTask, Writer, is_cut_short
from llamacffi.server._wire import Frame, Json


class Request(choices.Request):
    prompt: str | list[int] | list[str | list[int]]
    max_tokens: Limit = Field(16, validation_alias=AliasChoices("max_tokens", "n_predict"))
    echo: bool = False
    logprobs: Alternatives | None = None
    best_of: int | None = None
    suffix: str = ""


def create(call: Call, request: Request) -> Writer:
    """Continue texts or lists of tokens."""
    prompts: list[str | list[int]]
    match request.prompt:
        case [str() | list(), *_]:
            prompts = list(request.prompt)  # type: ignore[arg-type]
        case _:
            prompts = [request.prompt]  # type: ignore[list-item]
    if len(prompts) * request.n > MAX_CHOICES:
        raise RequestError(f"the prompts times n must be at most {MAX_CHOICES}", "prompt")
    if request.best_of not in (None, request.n):
        raise RequestError("it can only equal n", "best_of")
    if request.suffix and request.echo:
        raise RequestError("it cannot be combined with a suffix", "echo")
    options = request.options() | {"logprobs": request.logprobs, "suffix": request.suffix or None}
    if "max_tokens" not in request.model_fields_set and "max_tokens" in call.served.defaults:
        del options["max_tokens"]
    options["prompt_logprobs"] = request.logprobs if request.echo else None
    task = GenerationTask(
        body=request, prompts=prompts, n=request.n, options=options, fields={"messages": "prompt"}
    )
    return _Writer(call.served, task, request).start(call.client)


class _Writer(choices.ChoicesWriter):
    id_prefix = "cmpl-"
    whole_object = "text_completion"
    chunk_object = "text_completion"

    def __init__(self, served: ServedModel, task: GenerationTask, request: Request) -> None:
        super().__init__(served, task, request)
        self._vocab = served.model.vocab
        self._echoes = request.echo
        # The prompt's log-probabilities come only with the result, and must be sent first.
        self._is_held = "prompt_logprobs" in task.options or not request.stream
        self._offsets: dict[int, int] = {}

    def opening(self) -> Iterator[Frame]:
        if self._is_held or not self._echoes:
            return
        for index in range(len(self.generations)):
            yield self.chunk(_choice(index, self._prompt(index)))

    def event(self, index: int, event: Event) -> Iterator[Frame]:
        if not self._is_held and (event.text or event.logprobs):
            start = self._offsets.setdefault(index, len(self._prompt(index)))
            self._offsets[index] += len(event.text)
            yield self.chunk(_choice(index, event.text, self._logprobs(event.logprobs, start)))

    def ended(self, index: int, result: Result) -> Iterator[Frame]:
        if self.task.body.stream:
            last = _choice(index, "", None, result)
            yield self.chunk(self.choice(index) if self._is_held else last)

    def choice(self, index: int) -> Json:
        result = self.results[index]
        prompt = self._prompt(index)
        if not self._echoes:
            return _choice(index, result.text, self._logprobs(result.logprobs, len(prompt)), result)
        entries: list[TokenLogprob | int] | None = None
        if result.logprobs is not None:
            # Harnesses drop the last entry as the generated one, so an end token needs one too.
            end = [result.end_logprob] if result.end_logprob else []
            entries = [result.prompt_tokens[0], *(result.prompt_logprobs or ())]
            entries += [*result.logprobs, *end]
        return _choice(index, prompt + result.text, self._logprobs(entries, 0), result)

    def _prompt(self, index: int) -> str:
        prompt = self.task.prompts[index // self.task.n]
        return prompt if isinstance(prompt, str) else self._vocab.detokenize(prompt, special=True)

    def _logprobs(self, entries: Sequence[TokenLogprob | int] | None, offset: int) -> Json | None:
        """A bare token is a text's first, which has no log-probability."""
        if entries is None:
            return None
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        columns: Json = {"tokens": [], "token_logprobs": [], "top_logprobs": [], "text_offset": []}
        for entry in entries:
            token, logprob, top = (
                (entry, None, None) if isinstance(entry, int) else self._row(entry)
            )
            row = common.token_text(self._vocab, token), logprob, top, offset
            for column, value in zip(columns.values(), row, strict=True):
                column.append(value)
            offset += len(decoder.decode(self._vocab.piece(token)))
        return columns

    def _row(self, entry: TokenLogprob) -> tuple[int, float, dict[str, float]]:
        top: dict[str, float] = {}
        for token, logprob in (entry.top | {entry.token: entry.logprob}).items():
            top.setdefault(common.token_text(self._vocab, token), max(logprob, common.NO_CHANCE))
        return entry.token, max(entry.logprob, common.NO_CHANCE), top


def _choice(
    index: int, text: str, logprobs: Json | None = None, result: Result | None = None
) -> Json:
    reason = result and ("length" if is_cut_short(result) else "stop")
    return {"index": index, "text": text, "logprobs": logprobs, "finish_reason": reason}
