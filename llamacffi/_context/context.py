"""`Context`: checks each call, and hands it to the scheduler on the worker."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import numpy as np

from llamacffi._base import checks
from llamacffi._base.errors import ContextFullError, ModelError, StateError
from llamacffi._base.files import StrPath, existing_file, to_path
from llamacffi._context import persistence
from llamacffi._context.generate import GenerateJob
from llamacffi._context.generation import Generation
from llamacffi._context.job import Job, ScoreJob
from llamacffi._context.request import Options, Prompt, Request
from llamacffi._context.scheduler import Scheduler, no_slot_error
from llamacffi._context.sequence import Lease, ReserveJob, Sequence
from llamacffi._context.slots import Slot, Slots
from llamacffi._context.stream import Stream
from llamacffi._model.lora import Lora
from llamacffi._native import sizing
from llamacffi._native.decoder import Decoder
from llamacffi._native.interop import Floats
from llamacffi._native.outcome import Outcome
from llamacffi._native.resource import Handle
from llamacffi._native.threads import Worker

if TYPE_CHECKING:
    from llamacffi._model.model import Model

T = TypeVar("T")


class Context(Handle):
    """A cache and a scheduler, from `Model.context`. Threads and asyncio tasks can share it."""

    def __init__(self, model: "Model", options: Mapping[str, Any]) -> None:
        self._model = model
        self._weights = weights = model._weights
        weights.resource.check()
        self._settings = sizing.settings(weights, options)
        self._decoder = decoder = Decoder(weights.resource, self._settings)
        decoder.resource.close_with(self)
        self._slots = Slots(decoder, weights, unified=self._settings["kv_unified"])
        self._scheduler = Scheduler(decoder, self._slots, weights, len(model.vocab))
        self._worker = Worker(decoder.resource, self._scheduler.step)
        self._loras: dict[Lora, float] = {}
        self._window = decoder.n_ctx
        if "position_embd.weight" in weights.header.tensors:  # later positions abort
            self._window = min(self._window, weights.n_ctx_train)

    @property
    def model(self) -> "Model":
        return self._model

    @property
    def ptr(self) -> Any:
        """The `llama_context *`, for `raw` calls while nothing is running."""
        return self._decoder.resource.check()

    @property
    def n_ctx(self) -> int:
        """How many tokens one generation can have, with its prompt."""
        return self._window

    @property
    def n_seq_max(self) -> int:
        """How many generations and Sequences can run at once."""
        return len(self._slots.all)

    def close(self) -> None:
        """Cancel what is running, and free the context."""
        self._decoder.resource.close()

    def __repr__(self) -> str:
        state = "closed " * self._decoder.resource.closed
        return f"<{state}Context n_ctx={self.n_ctx} n_seq_max={self.n_seq_max}>"

    def generate(self, prompt: str | Iterable[int], **options: Unpack[Options]) -> Generation:
        """Start continuing `prompt`, which is token ids or else goes through `vocab.tokenize`."""
        request = Request("generate()", options, self._model.vocab)
        return self._start(Prompt(self._tokens(prompt)), request)

    def chat(
        self,
        messages: Iterable[Mapping[str, Any]],
        *,
        tools: Iterable[Mapping[str, Any]] | None = None,
        template: str | None = None,
        template_vars: Mapping[str, Any] | None = None,
        trim: bool = False,
        **options: Unpack[Options],
    ) -> Generation:
        """Start the assistant's reply to `messages`, which have OpenAI's shape, as `tools` do.

        `template` is Jinja source to use instead of the model's. `trim` drops the oldest turns
        until there is room to reply.
        """
        from llamacffi._chat.prompt import ChatPrompt  # imports jinja2

        own = ("tools", "template", "template_vars", "trim")
        request = Request("chat()", options, self._model.vocab, own)
        chat = ChatPrompt(
            self._model.vocab,
            self._model._projector,
            messages,
            tools=tools,
            template=template,
            template_vars=template_vars,
        )
        if not trim:
            return self._start(chat.whole(), request)
        for_reply = min(request.max_tokens or self._window // 4, self._window // 2)
        return self._start(chat.trimmed(self._window - for_reply), request)

    def score(self, text_or_tokens: str | Iterable[int]) -> Floats:
        """The log-probability of each token after the first."""
        self._require_plain_decoder("score()")
        tokens = self._tokens(text_or_tokens)
        self._check_fits("the text", len(tokens))
        if len(tokens) < 2:
            return np.empty(0, np.float32)
        scores: Floats = self._run(lambda o: ScoreJob(tokens, o, len(self._model.vocab)))
        return scores

    def sequence(self) -> Sequence:
        """An empty `Sequence`, for a hand-written loop."""
        self._require_plain_decoder("sequence()")
        return Sequence(self, [])

    def set_loras(self, loras: Mapping[Lora, float]) -> None:
        """Use exactly these adapters, each at its scale, and forget the cached tokens."""
        if not isinstance(loras, Mapping) or not all(isinstance(lora, Lora) for lora in loras):
            raise TypeError("set_loras() needs a dict of Lora to scale")
        if any(lora._weights is not self._weights for lora in loras):
            raise ValueError("an adapter must be loaded by the context's own model")
        scales = {lora: checks.real("a scale", scale) for lora, scale in loras.items()}

        def apply() -> None:
            self._decoder.set_adapters({lora._resource: scale for lora, scale in scales.items()})
            self._loras = scales
            for slot in self._slots.all:
                self._slots.clear(slot)

        self._when_idle("set_loras()", apply, sequences_too=False)

    def save(self, path: StrPath) -> None:
        """Write the prefix cache to `path`, which is replaced only on success."""
        self._require_plain_decoder("save()")
        file, layout = to_path(path), persistence.layout(self._settings)
        self._when_idle(
            "save()", lambda: persistence.save(file, self._slots, self._identity(), layout)
        )

    def restore(self, path: StrPath) -> None:
        """Replace the prefix cache with what `save` wrote."""
        self._require_plain_decoder("restore()")
        file, layout = existing_file(path), persistence.layout(self._settings)
        pending = self._when_idle(
            "restore()",
            lambda: persistence.restore(file, self._slots, self._identity(), layout, self._window),
        )
        for tokens in pending:
            self._run(functools.partial(Job, self._model.vocab._ids(tokens)))

    def _tokens(self, prompt: str | Iterable[int]) -> list[int]:
        vocab = self._model.vocab
        return vocab.tokenize(prompt) if isinstance(prompt, str) else vocab._ids(prompt)

    def _check_fits(self, what: str, count: int, limit: int | None = None) -> None:
        self._decoder.resource.check()
        if count > (limit := limit or self._window):
            raise ContextFullError(
                f"{what} has {count} tokens, but the context has room for {limit}"
            )

    def _require_plain_decoder(self, what: str) -> None:
        if self._weights.has_encoder:
            raise ModelError(f"{what} does not work with an encoder-decoder model")

    def _start(self, prompt: Prompt, request: Request) -> Generation:
        if not prompt.tokens:
            raise ValueError("the prompt is empty, and this model adds no token to start from")
        start = self._weights.decoder_start
        limit = self._window if start is None else self._decoder.capacity
        self._check_fits("the prompt", prompt.n_cells, limit)
        if all(slot.reserved for slot in self._slots.all):
            raise no_slot_error(self._slots)
        wants_logprobs = request.logprobs is not None
        stream = Stream(self._worker.check_may_wait, prompt.tokens, request.seed, wants_logprobs)
        generation = Generation(self, stream)
        self._submit(GenerateJob(prompt, request, stream, self._model.vocab, self._window, start))
        return generation

    def _submit(self, job: Job) -> None:
        self._worker.post(functools.partial(self._scheduler.add, job))

    def _run(self, make_job: Callable[[Outcome[Any]], Job]) -> Any:
        outcome: Outcome[Any] = Outcome(self._worker.check_may_wait)
        self._submit(make_job(outcome))
        return outcome.wait()

    def _reserve(self, tokens: list[int]) -> Lease:
        lease: Lease = self._run(functools.partial(ReserveJob, tokens))
        return lease

    def _shorten(self, slot: Slot, length: int) -> None:
        self._worker.call(lambda: self._slots.truncate(slot, min(length, len(slot.tokens))))

    def _when_idle(self, what: str, action: Callable[[], T], *, sequences_too: bool = True) -> T:
        def guarded() -> T:
            if not self._scheduler.is_idle():
                raise StateError(f"{what} needs an idle context: finish or cancel its generations")
            if sequences_too and any(slot.reserved for slot in self._slots.all):
                raise StateError(f"{what} needs an idle context: close its Sequences")
            return action()

        return self._worker.call(guarded)

    def _identity(self) -> dict[str, Any]:
        projector = self._model._projector
        return {
            "model": self._weights.fingerprint,
            "projector": projector and projector.fingerprint,
            "set of adapters": sorted([a._fingerprint, s] for a, s in self._loras.items() if s),
            "rope setting": persistence.rope_settings(self._settings),
        }
