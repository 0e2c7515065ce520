"""Chooses among a repository's GGUF files.

Repositories keep projectors, draft heads and importance matrices beside their models, under any
name. So a name gives only the quantization, and the header says what a file is.
"""

import functools
import itertools
import re
from pathlib import PurePosixPath

from llamacffi._gguf.reader import shard_names
from llamacffi._hub.repository import Repository
from llamacffi._utils.errors import ModelError

# Upstream's two choices, and then by nearness to them.
_PREFERRED = (
    *("q4_k_m", "q8_0", "q4_k_xl", "q4_k_l", "q4_k_s", "mxfp4", "mxfp4_moe", "iq4_xs", "iq4_nl"),
    *("q5_k_m", "q5_k_xl", "q5_k_s", "q4_0", "q4_1", "q6_k", "q6_k_xl", "q8_k_xl"),
    *("f16", "bf16", "f32"),
)
_PREFERRED_PROJECTORS = ("f16", "bf16", "q8_0", "f32")
_MODEL_HEADER = 64 << 20  # bytes, nearly all of them the tokenizer's
_PROJECTOR_HEADER = 1 << 20
_LEAST_SHARE = 0.25  # of the largest model's weights; a smaller one is there to draft for it


def model(repository: Repository, quant: str | None) -> str:
    names = _ggufs(repository)
    if len(names) == 1 and not quant:
        return names[0]
    models = _Models(repository)
    for wanted in [quant] if quant else _PREFERRED:
        for name in _matching(names, wanted):
            if wanted.endswith(".gguf") or models.has(name):
                return name
    if not quant:
        found = list(itertools.islice(filter(models.has, names), 2))
        if len(found) == 1:
            return found[0]
    raise _no_choice(repository, "model", quant, [n for n in names if n not in models.rejected])


def projector(repository: Repository, quant: str | None, model_name: str = "") -> str:
    """The one that lies nearest to the model, and then the one that is named most like it."""
    model_path = PurePosixPath(model_name)
    model_words = _words(model_path.stem) - _words(" ".join(_PREFERRED))

    def rank(name: str) -> tuple[object, ...]:
        path = PurePosixPath(name)
        is_above = model_path.is_relative_to(path.parent)
        types = [_has_quant(name, wanted) for wanted in _PREFERRED_PROJECTORS]
        return (
            len(path.parts) if is_above else 0,
            "mmproj" in name.lower(),  # only to read fewer headers
            len(_words(name) & model_words),
            types,
            -len(name),
        )

    def is_projector(name: str) -> bool:
        header = repository.header(name, _PROJECTOR_HEADER)
        return header is not None and header.kind == "projector"

    names = _ggufs(repository)
    for name in sorted(_matching(names, quant) if quant else names, key=rank, reverse=True):
        if is_projector(name):
            return name
    others = list(filter(is_projector, names)) if quant else []
    raise _no_choice(repository, "projector", quant, others)


class _Models:
    """The files that hold the repository's model. Few of their headers have to be read."""

    def __init__(self, repository: Repository) -> None:
        self.rejected: set[str] = set()
        self._header = functools.cache(lambda name: repository.header(name, _MODEL_HEADER))
        self._sizes = {
            name: sum(repository.sizes.get(shard, 0) for shard in shard_names(name))
            for name in _ggufs(repository)
        }

    def has(self, name: str) -> bool:
        """A file whose header cannot be read passes, so that loading it says what is wrong."""
        header = self._header(name)
        if header and (header.kind != "model" or self._is_minor(name)):
            self.rejected.add(name)
        return name not in self.rejected

    def _is_minor(self, name: str) -> bool:
        own = self._n_weights(name)
        for other in sorted(self._sizes, key=self._sizes.__getitem__, reverse=True):
            if own is None or self._sizes[other] <= 2 * self._sizes[name]:
                break
            largest = self._n_weights(other)
            if largest is not None:
                return own < _LEAST_SHARE * largest
        return False

    def _n_weights(self, name: str) -> float | None:
        header = self._header(name)
        if not (header and header.kind == "model" and header.tensors):
            return None
        return self._sizes[name] * header.weights_per_byte


def _ggufs(repository: Repository) -> list[str]:
    """Each GGUF file, or its first shard."""
    return [n for n in repository.sizes if n.endswith(".gguf") and shard_names(n)[0] == n]


def _matching(names: list[str], quant: str) -> list[str]:
    return sorted((name for name in names if _has_quant(name, quant)), key=len)


def _words(text: str) -> set[str]:
    return set(re.split(r"[-./ ]", text.lower()))


def _no_choice(
    repository: Repository, kind: str, quant: str | None, names: list[str]
) -> ModelError:
    if names:
        wish = f"matches {quant!r}" if quant else "is an obvious default"
        return ModelError(
            f"no {kind} in hf:{repository.id} {wish}. After a colon, name a quant or a file from: "
            + ", ".join(names)
        )
    advice = ""
    if any(name.endswith(".safetensors") for name in repository.sizes):
        flag = " --mmproj" if kind == "projector" else ""
        advice = f". Make one with: llamacffi convert hf:{repository.id} {kind}.gguf{flag}"
    return ModelError(f"hf:{repository.id} has no GGUF {kind}{advice}")


def _has_quant(name: str, quant: str) -> bool:
    """`q4_0` is in `model-Q4_0.gguf`, but not in `model-Q4_0_4_4.gguf`."""
    return bool(re.search(rf"(?i)(?:^|[-._/]){re.escape(quant)}(?:[-./]|$)", name))
