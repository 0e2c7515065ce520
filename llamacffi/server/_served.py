"""A loaded model, with its context and its default options."""

import contextlib
import functools
from typing import Any

from llamacffi import Context, Model, ModelError, Sampler
from llamacffi._config import footprint, model_options
from llamacffi._config.model_options import Options, Task


class ServedModel:
    context: Context  # if it generates

    def __init__(self, name: str, given: Model | Context, own: Options, shared: Options) -> None:
        """`shared` options apply only if it has a use for them."""
        self.name = name
        self.model = given.model if isinstance(given, Context) else given
        self.task: Task = "generate"
        if isinstance(given, Model):
            self.task = footprint.task_of(given.task, own)
        model_options.check_use(name, self.task, own, for_server=True)
        options = shared | own
        self.is_matryoshka = bool(options.get("matryoshka"))
        self.end_tokens = functools.cache(self._end_tokens)
        self._sampling = model_options.for_sampler(options)
        self.seed: int | None = self._sampling.get("seed")

        # The keywords of the call that does its task, which a request can override.
        self.defaults: Options
        if self.task == "generate":
            options = model_options.with_adapters(self.model, options)
            self.defaults = model_options.for_call(Context.chat, options)
            self.context = self._context(given, own, options)
            self._warm_up()
        else:
            self.defaults = model_options.for_call(getattr(Model, self.task), options)
            self._warm_up_pooling()

    @property
    def template(self) -> str | None:
        return self.defaults.get("template") or self.model.metadata.get("tokenizer.chat_template")

    @property
    def n_ctx(self) -> int:
        return self.context.n_ctx if self.task == "generate" else self.model.n_ctx_train

    def sampler(self, **changes: Any) -> Sampler:
        return self.model.sampler(**self._sampling | changes)

    def logit_bias(self) -> dict[int, float]:
        return dict(self._sampling.get("logit_bias") or {})

    def _context(self, given: Model | Context, own: Options, options: Options) -> Context:
        if isinstance(given, Model):
            return given.context(**model_options.for_context(options))
        for name in sorted(model_options.for_context(own).keys() - {"n_threads"}):
            raise ValueError(f"{self.name} is a Context already, so it takes no {name}")
        return given

    def _end_tokens(self) -> list[int]:
        return list(filter(self.model.vocab.is_eog, range(len(self.model.vocab))))

    def _warm_up_pooling(self) -> None:
        try:
            if self.task == "rerank":
                self.model.rerank("", [], **self.defaults)
            else:
                self.model.embed([], **self.defaults)
        except ModelError as error:
            raise ModelError(f"{self.name} cannot be served: {error}") from None
        self.model.vocab.tokenize("x")  # builds a tokenizer, which would hold up the event loop

    def _warm_up(self) -> None:
        """A bad option then fails the load, and the first request finds all prepared."""
        nothing: Options = {"max_tokens": 0, "cache_prompt": False}
        options = model_options.for_call(Context.generate, self.defaults) | nothing
        self.context.generate([0], sampler=self.sampler(), **options)
        with contextlib.suppress(ModelError):  # a vocabulary that takes no constraint
            self.context.generate([0], regex="a", **nothing)
        shaping = model_options.for_call(Model.chat_tokens, self.defaults)
        try:
            self.model.chat_tokens([{"role": "user", "content": "x"}], **shaping)
        except (ValueError, ModelError) as error:
            # The model's own template can lack what completions do not need.
            if "template" in shaping or getattr(error, "param", None) in shaping:
                raise
