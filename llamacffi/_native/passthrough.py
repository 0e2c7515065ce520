"""Which of llama.cpp's options the safe layer passes through. What is hidden needs no guard."""

import functools
from collections.abc import Collection, Mapping
from typing import Any

from llamacffi import raw
from llamacffi._loader import compat, log
from llamacffi._utils import checks, system

_EMBED = "use Model.embed(), which sets up its own context"
_RAW = "it can crash llama.cpp, so only llamacffi.raw offers it"
_WITHHELD = {
    "vocab_only": "use Vocab(source)",
    "progress_callback": "use progress=",
    "embeddings": _EMBED,
    "pooling_type": _EMBED,
    "attention_type": _EMBED,
    **dict.fromkeys(("no_alloc", "ctx_type", "n_samplers", "keep_split", "dry_run"), _RAW),
    **dict.fromkeys(("n_outputs_max", "n_outputs_max_per_seq"), _RAW),
}
OF_CONTEXT = ("cache_bytes", "cache_dir", "cache_dir_bytes")
_OWNERS = {  # with the keywords that they add to the struct's fields
    "llama_model_params": ("Model()", "mmproj", "rpc", "image_max_tokens", "n_cpu_moe"),
    "llama_context_params": ("Model.context()", *OF_CONTEXT),
}


def check(
    owner: str,
    struct: str,
    given: Mapping[str, Any],
    pointers: Collection[str] = (),
    also: Collection[str] = (),
) -> dict[str, Any]:
    """A copy of `given`, once its names are checked.

    It may hold the plain fields of `struct`, and the `pointers` that the caller converts itself.
    `also` names the caller's own keywords, to suggest for a misspelling.
    """
    hints = compat.RETIRED | misplaced_hints() if struct in _OWNERS else {}
    fields = _fields(struct)
    hints |= dict.fromkeys(fields, _RAW) | _WITHHELD
    known = [
        name
        for name, kind in fields.items()
        if name in pointers or (kind in ("primitive", "enum") and name not in _WITHHELD)
    ]
    checks.options(owner, given, [*known, *also], hints)
    return dict(given)


@functools.cache
def misplaced_hints() -> dict[str, str]:
    """For each option of a model or a context, a hint that says where it belongs."""
    return {
        name: _WITHHELD.get(name, f"pass it to {owner}")
        for struct, (owner, *_) in _OWNERS.items()
        for name in names(struct)
    }


@functools.cache
def names(struct: str) -> tuple[str, ...]:
    """The struct's fields, and the keywords that the call which takes them adds."""
    return (*_fields(struct), *_OWNERS[struct][1:])


def for_model(owner: str, given: Mapping[str, Any]) -> dict[str, Any]:
    pointers = ("devices", "tensor_split", "kv_overrides")
    fields = check(owner, "llama_model_params", given, pointers, also=["n_cpu_moe"])
    if checks.integer("n_gpu_layers", fields.get("n_gpu_layers", 0), -(2**31)) < 0:
        del fields["n_gpu_layers"]  # as many as can be offloaded, which is the default
    return fields


def is_for_context(name: str) -> bool:
    return name in _fields("llama_context_params")


def threads(name: str, requested: int | None) -> int:
    """0, -1 and `None` all ask for the default."""
    if requested is None or checks.integer(name, requested, -1) <= 0:
        return system.default_threads()
    usable = system.usable_cpus()
    if requested > usable:
        log.logger.warning("%s=%d is lowered to the %d usable CPUs", name, requested, usable)
    return min(requested, usable)


def _fields(struct: str) -> dict[str, str]:
    return {name: field.type.kind for name, field in raw.ffi.typeof(f"struct {struct}").fields}
