"""The served models, and which one a request reaches."""

import contextlib
import functools
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from llamacffi import Context, Model, ModelError
from llamacffi.server._errors import RequestError

Ability: TypeAlias = Literal["generate", "embed", "rerank"]

_OPTIONS = ("context", "template", "draft", "n_threads", "matryoshka")


class Served:
    context: Context  # if it generates

    def __init__(self, name: str, given: Model | Context, options: Mapping[str, Any]) -> None:
        if not isinstance(given, Model | Context):
            raise TypeError(f"{name} must be a Model or a Context, not {type(given).__name__}")
        if unknown := options.keys() - _OPTIONS:
            raise ValueError(f"the options of {name} are {', '.join(_OPTIONS)}, not {min(unknown)}")
        self.name, self._options = name, options
        self.model = given.model if isinstance(given, Context) else given
        self.end_tokens = functools.cache(self._end_tokens)
        self.ability: Ability = "generate" if isinstance(given, Context) else self.model.task
        if options.get("matryoshka") and self.ability != "embed":
            raise ValueError(f"{name} does not embed, so it has no use for matryoshka")
        if self.ability != "generate":
            self._try_pooling()
            return
        if isinstance(given, Model):
            self.context = given.context(**self.options("n_threads") | options.get("context", {}))
        elif "context" in options:
            raise ValueError(f"{name} is a Context already, so it takes no context option")
        else:
            self.context = given
        self._try_out()

    def options(self, *names: str) -> dict[str, Any]:
        return {name: self._options[name] for name in names if name in self._options}

    @property
    def template(self) -> str | None:
        own = self.model.metadata.get("tokenizer.chat_template")
        return self._options.get("template") or own

    @property
    def window(self) -> int:
        return self.context.n_ctx if self.ability == "generate" else self.model.n_ctx_train

    def _end_tokens(self) -> list[int]:
        return list(filter(self.model.vocab.is_eog, range(len(self.model.vocab))))

    def _try_pooling(self) -> None:
        if idle := self.options("template", "draft"):
            raise ValueError(f"{self.name} does not generate, so it has no use for a {min(idle)}")
        try:
            if self.ability == "rerank":
                self.model.rerank("", [])
            else:
                self.model.embed([])
        except ModelError as error:
            raise ModelError(f"{self.name} cannot be served: {error}") from None
        self.model.vocab.tokenize("x")  # builds a tokenizer, which would hold up the event loop

    def _try_out(self) -> None:
        """A bad option then fails at the start, and the first request finds all prepared."""
        self.context.generate([0], max_tokens=0, **self.options("draft"))
        with contextlib.suppress(ModelError):  # a vocabulary that takes no constraint
            self.context.generate([0], max_tokens=0, regex="a")
        try:
            self.model.chat_tokens([{"role": "user", "content": "x"}], **self.options("template"))
        except (ValueError, ModelError):  # the model's own can lack what completions do not need
            if "template" in self._options:
                raise


class Catalog:
    def __init__(
        self,
        models: Model | Context | Mapping[str, Model | Context],
        options: Mapping[str, Mapping[str, Any]],
    ) -> None:
        if not isinstance(models, Mapping):
            model = models.model if isinstance(models, Context) else models
            models = {getattr(model, "metadata", {}).get("general.name") or "model": models}
        if not models:
            raise ValueError("there is no model to serve")
        if unknown := options.keys() - models.keys():
            raise ValueError(f"options names {min(unknown)!r}, which is not among the models")
        self.models = {
            name: Served(name, given, options.get(name, {})) for name, given in models.items()
        }

    def find(self, name: str | None, ability: Ability) -> Served:
        able = {key: served for key, served in self.models.items() if served.ability == ability}
        if not able:
            raise RequestError(f"none of the served models can {ability}", "model")
        return self._pick(name, able)

    def find_tokenizer(self, name: str | None) -> Served:
        if name in self.models:
            return self.models[name]
        writers = {k: served for k, served in self.models.items() if served.ability == "generate"}
        return self._pick(name, writers or self.models)

    @staticmethod
    def _pick(name: str | None, able: Mapping[str, Served]) -> Served:
        if len(able) == 1:
            return next(iter(able.values()))
        choices = f"choose one of {', '.join(able)}"
        if name is None:
            raise RequestError(choices, "model")
        if name in able:
            return able[name]
        message = f"there is no model {name!r} for this route: {choices}"
        raise RequestError(message, "model", status=404, code="model_not_found")
