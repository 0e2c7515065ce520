"""The fields of `Sampler`, and their checks."""

import dataclasses
import functools
import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from llamacffi._interop import Floats
from llamacffi._loader import log
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks

Processor: TypeAlias = Callable[[list[int], Floats], ArrayLike | None]

_MAX_SEED = 2**32 - 2  # llama.cpp reads the next value as "draw a seed"
_INFILL_TOP_K = 256  # that stage compares each pair of candidates
_INFILL_PIECE = 512  # bytes; it throws on a longer token
_INTEGERS = {
    "top_k": (-1, 2**31 - 1),
    "repeat_last_n": (-1, 2**31 - 1),
    "dry_allowed_length": (0, 2**31 - 1),
    "dry_penalty_last_n": (-1, 2**31 - 1),
    "mirostat": (0, 2),
}
_IN_FILES = {
    "temp": "temperature",
    "penalty_last_n": "repeat_last_n",
    "penalty_repeat": "repeat_penalty",
}
_REALS = {
    "temperature": (0, 1e6),
    "top_p": (0, 1),
    "min_p": (0, 1),
    "typical_p": (0, 1),
    "top_n_sigma": (-1, 1e6),
    "repeat_penalty": (1e-6, 1e6),
    "frequency_penalty": (-1e6, 1e6),
    "presence_penalty": (-1e6, 1e6),
    "dry_multiplier": (0, 1e6),
    "dry_base": (1, 1e6),
    "xtc_probability": (0, 1),
    "xtc_threshold": (0, 1),
    "mirostat_tau": (0, 1e6),
    "mirostat_eta": (0, 1e6),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    temperature: float = 0.8
    top_k: int = 40
    top_p: float = 0.95
    min_p: float = 0.05
    seed: int | None = None
    logit_bias: Mapping[int, float] | None = dataclasses.field(default=None, hash=False)
    processors: Sequence[Processor] = ()
    typical_p: float = 1.0
    top_n_sigma: float = -1.0
    repeat_penalty: float = 1.0
    frequency_penalty: float = 0.0
    presence_penalty: float = 0.0
    repeat_last_n: int = 64
    dry_multiplier: float = 0.0
    dry_base: float = 1.75
    dry_allowed_length: int = 2
    dry_penalty_last_n: int = 64
    dry_sequence_breakers: Sequence[str] = ("\n", ":", '"', "*")
    xtc_probability: float = 0.0
    xtc_threshold: float = 0.1
    mirostat: int = 0
    mirostat_tau: float = 5.0
    mirostat_eta: float = 0.1
    infill: bool = False

    def __post_init__(self) -> None:
        values = vars(self)
        for name, (low, high) in _INTEGERS.items():
            values[name] = checks.integer(name, values[name], low, high)
        for name, bounds in _REALS.items():
            values[name] = checks.real(name, values[name], *bounds)
        checks.flag("infill", self.infill)
        if self.infill and not 0 < self.top_k <= _INFILL_TOP_K:
            message = f"infill needs a top_k from 1 to {_INFILL_TOP_K}, not {self.top_k}"
            raise checks.at("top_k", ValueError(message))
        if self.seed is not None:
            values["seed"] = checks.integer("seed", self.seed, 0, _MAX_SEED)
        if self.logit_bias is not None:
            with checks.argument("logit_bias"):
                values["logit_bias"] = MappingProxyType(_biases(self.logit_bias))
        values["processors"] = tuple(checks.items("processors", self.processors))
        if not all(map(callable, self.processors)):
            message = "processors must be callable, as f(tokens, logits)"
            raise checks.at("processors", TypeError(message))
        with checks.argument("dry_sequence_breakers"):
            values["dry_sequence_breakers"] = _breakers(self.dry_sequence_breakers)

    def __reduce__(self) -> Any:
        biases = None if self.logit_bias is None else dict(self.logit_bias)
        options: dict[str, Any] = vars(self) | {"logit_bias": biases}
        return functools.partial(type(self), **options), ()


def check_tokens(settings: Settings, vocab: Tokenizer) -> None:
    with checks.argument("logit_bias"):
        for token in settings.logit_bias or ():
            vocab.id(token, "a token in logit_bias")
    if settings.infill:
        has_end = vocab.named["eot"] is not None or vocab.named["eos"] is not None
        if not has_end or vocab.longest_piece > _INFILL_PIECE:
            message = "infill needs a vocabulary with an end token and no very long token"
            raise checks.at("infill", ValueError(message))


def draw_seed(settings: Settings) -> int:
    if settings.seed is None:
        return int.from_bytes(os.urandom(4)) % (_MAX_SEED + 1)
    return settings.seed


def _biases(biases: Mapping[int, float]) -> dict[int, float]:
    if not isinstance(biases, Mapping):
        raise TypeError(f"logit_bias must be a dict, not {type(biases).__name__}")
    return {
        checks.integer("a token in logit_bias", token): checks.real("a bias", bias, -math.inf)
        for token, bias in biases.items()
    }


def _breakers(breakers: Sequence[str]) -> tuple[str, ...]:
    texts = checks.items("dry_sequence_breakers", breakers)
    if not all(checks.text("a sequence breaker", text) and "\0" not in text for text in texts):
        raise ValueError("a sequence breaker cannot be empty or hold a NUL")
    return tuple(texts)


def recommended(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """The settings in a file's `general.sampling.*`. The order of the stages is not one."""
    found = {}
    for key, value in metadata.items():
        name = key.removeprefix("general.sampling.")
        name = _IN_FILES.get(name, name)
        if key.startswith("general.sampling.") and name in _INTEGERS | _REALS:
            if isinstance(value, float):
                value = float(f"{value:.7g}")  # files hold 32-bit floats, whose 0.7 is 0.699999988
            try:
                Settings(**{name: value})
                found[name] = value
            except (TypeError, ValueError) as error:
                log.logger.warning("the model's %s is not used: %s", key, error)
    return found
