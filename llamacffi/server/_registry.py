"""The served models by name, and which one a request reaches."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from llamacffi import Context, Model
from llamacffi._config import model_options, sources
from llamacffi._config.model_options import Options, Task
from llamacffi.server._errors import RequestError
from llamacffi.server._loading import Entry, Loader
from llamacffi.server._served import ServedModel

Given: TypeAlias = Model | Context | str | os.PathLike[str]

_EVERY = "*"


class ModelRegistry:
    def __init__(
        self,
        models: Given | Mapping[str, Given],
        options: Mapping[str, Mapping[str, Any]],
        budget: int | None,
        unload_after: float | None,
    ) -> None:
        self._options = {
            name: model_options.flattened(own, for_server=True) for name, own in options.items()
        }
        self._shared = self._options.pop(_EVERY, {})
        named = _named(models)
        for name in sorted(self._options.keys() - named.keys()):
            among = ", ".join(named)
            raise ValueError(f"options names {name!r}, which is not among the models: {among}")
        self.entries = {name: self._entry(name, given) for name, given in named.items()}
        self.loader = Loader(list(self.entries.values()), budget, unload_after)
        self.loader.start()

    def find(self, name: str | None, task: Task | None) -> Entry:
        """With no `task`, any model will do, for its tokenizer."""
        entry = self.entries.get(name or "")
        if entry and (task is None or entry.task in (task, None)):
            return entry
        able = [entry for entry in self.entries.values() if entry.task == (task or "generate")]
        if task is None and not able:
            able = list(self.entries.values())
        if not able:
            raise RequestError(f"none of the served models can {task}", "model")
        if len(able) == 1:
            return able[0]
        choices = f"choose one of {', '.join(entry.name for entry in able)}"
        if name is None:
            raise RequestError(choices, "model")
        message = f"there is no model {name!r} for this route: {choices}"
        raise RequestError(message, "model", status=404, code="model_not_found")

    def _entry(self, name: str, given: Model | Context | sources.Source) -> Entry:
        own: Options = self._options.get(name, {})
        if isinstance(given, sources.Source):
            merged = given._replace(own=given.own | own, shared=given.shared | self._shared)
            return Entry(name, merged)
        for option in sorted(model_options.for_model(own)):
            raise ValueError(f"{name} is loaded already, so it takes no {option}")
        return Entry(name, None, ServedModel(name, given, own, self._shared))


def _named(models: Given | Mapping[str, Given]) -> dict[str, Model | Context | sources.Source]:
    pairs = list(models.items()) if isinstance(models, Mapping) else [(None, models)]
    named: dict[str, Model | Context | sources.Source] = {}
    for name, given in pairs:
        for own_name, each in _expanded(name, given):
            if own_name in named:
                raise ValueError(f"two models are named {own_name!r}")
            named[own_name] = each
    if not named:
        raise ValueError("there is no model to serve")
    return named


def _expanded(name: str | None, given: Given) -> list[tuple[str, Model | Context | sources.Source]]:
    """The models of a folder or a TOML file keep their own names."""
    if isinstance(given, Model | Context):
        model = given.model if isinstance(given, Context) else given
        return [(name or model.metadata.get("general.name") or "model", given)]
    if not isinstance(given, str | os.PathLike):
        kind = type(given).__name__
        raise TypeError(f"{name or 'models'} must be a Model, a Context or a path, not {kind}")
    found = sources.listed(given)
    if name and not sources.is_collection(given):
        return [(name, found[0]._replace(name=name))]
    return [(source.name, source) for source in found]
