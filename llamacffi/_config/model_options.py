"""One flat set of options for a model, sorted by the call that takes each."""

import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, TypeAlias

from llamacffi import Context, Lora, Model, Sampler
from llamacffi._grammar import matcher
from llamacffi._native import passthrough as native
from llamacffi._utils import checks
from llamacffi._utils.files import StrPath, existing_file

Task: TypeAlias = Literal["generate", "embed", "rerank"]
Options: TypeAlias = dict[str, Any]

CONSTRAINTS = matcher.CONSTRAINT_NAMES
_OF_SERVER = {
    "generate": ("preload",),
    "embed": ("preload", "matryoshka"),
    "rerank": ("preload",),
}


def flattened(given: Mapping[str, Any], *, for_server: bool = False) -> Options:
    """A copy with its names checked, and with the contents of `context` and `sampler` spread."""
    options = dict(given)
    sampler = options.pop("sampler", None) or {}
    if isinstance(sampler, Sampler):
        sampler = vars(sampler)
    options |= {**options.pop("context", {}), **sampler}
    if "template_file" in options:
        options["template"] = read_text(options.pop("template_file"))
    known = set().union(*(names_for(task, for_server=for_server) for task in _OF_SERVER))
    for name in sorted(options.keys() - known):
        nearest = checks.nearest(name, known)
        advice = f"did you mean {nearest!r}?" if nearest else "see Model, Model.context and chat"
        raise checks.at(name, ValueError(f"there is no option {name!r}: {advice}"))
    if options.get("draft") == "none":  # TOML has no null
        options["draft"] = None
    if options.get("reasoning") in ("on", "off"):
        options["reasoning"] = options["reasoning"] == "on"
    if isinstance(options.get("logit_bias"), Mapping):  # the keys of JSON and TOML are strings
        options["logit_bias"] = {int(key): bias for key, bias in options["logit_bias"].items()}
    if options.get("loras") is not None:
        options["loras"] = _scales(options["loras"])
    return options


def names_for(task: str, *, for_server: bool = False) -> set[str]:
    """The options that a model with that task has a use for."""
    names = _of_model() | set(_OF_SERVER[task] if for_server else ())
    if task == "generate":
        names |= set() if for_server else _keywords(Context.generate)
        return names | _of_context() | _of_sampler() | _keywords(Context.chat)
    return names | _keywords(Model.embed if task == "embed" else Model.rerank)


def check_use(name: str, task: str, options: Options, *, for_server: bool = False) -> None:
    for option in sorted(options.keys() - names_for(task, for_server=for_server)):
        message = f"the task of {name} is to {task}, so it has no use for {option}"
        raise checks.at(option, ValueError(message))


def for_model(options: Options) -> Options:
    return _among(options, _of_model())


def for_context(options: Options) -> Options:
    return _among(options, _of_context())


def for_sampler(options: Options) -> Options:
    return _among(options, _of_sampler())


def for_call(method: Callable[..., Any], options: Options) -> Options:
    """The keywords of a method such as `Context.chat` or `Model.embed`."""
    return _among(options, _keywords(method))


def with_adapters(model: Model, options: Options) -> Options:
    """With each file in `loras` loaded."""
    if not options.get("loras"):
        return options
    loras = {
        adapter if isinstance(adapter, Lora) else model.lora(adapter): scale
        for adapter, scale in options["loras"].items()
    }
    return options | {"loras": loras}


def overridden(defaults: Options, own: Options) -> Options:
    """There can be only one constraint, so one in `own` replaces any in `defaults`."""
    if own.keys() & CONSTRAINTS:
        defaults = {name: value for name, value in defaults.items() if name not in CONSTRAINTS}
    return defaults | own


def read_text(path: StrPath) -> str:
    try:
        return existing_file(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def _scales(loras: Any) -> dict[Any, float]:
    if isinstance(loras, Mapping):
        return dict(loras)
    is_one = isinstance(loras, str | os.PathLike | Lora)
    return dict.fromkeys([loras] if is_one else checks.items("loras", loras), 1.0)


def _among(options: Options, names: Collection[str]) -> Options:
    return {name: value for name, value in options.items() if name in names}


def _of_model() -> set[str]:
    return {*native.names("llama_model_params"), "progress"}


def _of_context() -> set[str]:
    return set(native.names("llama_context_params"))


def _of_sampler() -> set[str]:
    return {field.name for field in dataclasses.fields(Sampler)}


@functools.cache
def _keywords(method: Callable[..., Any]) -> frozenset[str]:
    parameters = inspect.signature(method).parameters.values()
    names = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    return frozenset(names - {"progress", "sampler"})
