"""Fills in a context's defaults, and refuses the settings that llama.cpp would abort on."""

import bisect
import contextlib
import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, Final, NamedTuple

from llamacffi import params, raw
from llamacffi._loader import compat
from llamacffi._native import devices, mtp_heads, passthrough
from llamacffi._native.model import NativeModel
from llamacffi._native.offload import dry_run
from llamacffi._utils import checks, system
from llamacffi._utils.errors import LibraryError, ModelError

_STRUCT: Final = "llama_context_params"
LEAST_DEFAULT = 4096  # layers are offloaded only as far as leaves room for this
_SPARE_ROWS = 64  # of logits in a step, beyond one for each sequence
_MEMORY_SHARE = 4  # the default cache takes at most a quarter of what is free
_CELL_BLOCK = 256  # llama.cpp rounds the cache up to this many tokens
_HOST_CACHE_SHARE = 8  # likewise an eighth for the prefixes and checkpoints in host memory
_LARGEST_HOST_CACHE = 4 << 30
# Other types crash, some only at the first decode.
_CACHE_TYPES = (
    *("f32", "f16", "bf16", "f8_e4m3", "mxfp4"),
    *("q8_0", "q5_1", "q5_0", "q4_1", "q4_0", "iq4_nl"),
)


class _Defaults(NamedTuple):
    n_ctx: int  # at most; the whole cache is allocated and cleared up front
    n_seq_max: int
    n_recurrent: int  # in its place, where each sequence has a large state of its own


_ON_CPU = _Defaults(32768, 16, 4)
_ON_GPU = _Defaults(131072, 64, 16)
_GPU_UBATCH = 1024


def settings(model: NativeModel, given: Mapping[str, Any]) -> dict[str, Any]:
    """The fields to create the native context with."""
    given = passthrough.check("Model.context()", _STRUCT, given, also=passthrough.OF_CONTEXT)
    if not model.can_generate:
        raise ModelError(
            f"a {model.header.architecture} model cannot generate text token by token; "
            "for an encoder use embed() or rerank()"
        )
    chosen = dict(given)
    chosen["n_threads"] = passthrough.threads("n_threads", given.get("n_threads"))
    batch_threads = given.get("n_threads_batch", chosen["n_threads"])
    chosen["n_threads_batch"] = passthrough.threads("n_threads_batch", batch_threads)
    if model.n_swa:  # checkpoints take the place of the cells behind the window
        chosen.setdefault("swa_full", False)
    struct = params.to_c(_STRUCT, **chosen)
    for name in given:
        value = getattr(struct, name)
        if isinstance(value, float):
            checks.real(name, value, 0 if name.startswith("rope_freq") else -1e30)

    # A GPU's defaults take more memory, so a context that only just fits does without them.
    if model.is_on_gpu and not (model.offload_plan.is_memory_tight or model.has_encoder):
        with contextlib.suppress(MemoryError):
            roomy = _completed(model, {"n_ubatch": _GPU_UBATCH} | chosen, _ON_GPU)
            if given.get("n_ctx") or roomy["n_ctx"] >= min(model.n_ctx_train, LEAST_DEFAULT):
                return roomy
    return _completed(model, chosen, _ON_CPU)


def cache_bytes(model: NativeModel, requested: int | None) -> int:
    """The budget for checkpoints and swapped-out prefixes."""
    if requested is None:
        requested = default_cache_bytes(system.available_memory())
    budget = checks.integer("cache_bytes", requested, 0, 2**63)
    return 0 if model.has_encoder else budget  # a saved state lacks the encoder's output


def default_cache_bytes(available: int) -> int:
    return min(available // _HOST_CACHE_SHARE, _LARGEST_HOST_CACHE)


def _completed(model: NativeModel, chosen: dict[str, Any], defaults: _Defaults) -> dict[str, Any]:
    struct = params.to_c(_STRUCT, **chosen)
    n_ctx = _length(model, struct, chosen, defaults)
    return _with_length(model, struct, chosen, n_ctx, defaults)


def _with_length(
    model: NativeModel, struct: Any, chosen: dict[str, Any], n_ctx: int, defaults: _Defaults
) -> dict[str, Any]:
    """`chosen`, with `n_ctx` and the defaults that depend on it."""
    chosen = chosen | {"n_ctx": n_ctx}
    if model.has_encoder:
        # The encoder takes a prompt in one pass, and llama.cpp keeps one encoded prompt.
        if chosen.get("n_seq_max", 1) != 1 or chosen.get("kv_unified"):
            param = "kv_unified" if chosen.get("kv_unified") else "n_seq_max"
            message = "an encoder-decoder model needs n_seq_max=1 and kv_unified=False"
            raise checks.at(param, ValueError(message))
        return {"n_batch": n_ctx, "n_ubatch": n_ctx} | _batching(struct, chosen, 1, False)
    unified = chosen.get("kv_unified", True)
    usual = defaults.n_seq_max if model.can_roll_back else defaults.n_recurrent
    has_room = min(n_ctx, struct.n_batch, struct.n_ubatch or n_ctx) > mtp_heads.LONGEST_DRAFT + 1
    if model.has_heads and not model.can_roll_back and has_room:
        # A sequence keeps a recurrent state for each draft token, so there are fewer of them.
        chosen.setdefault("n_rs_seq", mtp_heads.LONGEST_DRAFT)
        usual = max(usual // 2, _ON_CPU.n_recurrent)
    chosen = _batching(struct, chosen, usual if unified else 1, unified)
    # Not always, because a raw batch on `Context.ptr` that asked for more would abort.
    if model.offload_plan.is_memory_tight and compat.can_limit_outputs():
        chosen["n_outputs_max"] = chosen["n_seq_max"] + _SPARE_ROWS
    return chosen


def _batching(struct: Any, chosen: dict[str, Any], sequences: int, unified: bool) -> dict[str, Any]:
    batch = min(chosen["n_ctx"], checks.integer("n_batch", struct.n_batch, 1))
    batch = min(batch, checks.integer("n_ubatch", struct.n_ubatch) or batch)
    sequences = chosen.get("n_seq_max", min(sequences, batch))
    checks.integer("n_seq_max", sequences, 1, raw.lib.llama_max_parallel_sequences())
    if sequences > batch:
        message = f"n_seq_max={sequences} needs n_ctx, n_batch and n_ubatch at least as large"
        raise checks.at("n_seq_max", ValueError(message))
    return chosen | {"n_seq_max": sequences, "kv_unified": unified}


def _length(model: NativeModel, struct: Any, chosen: dict[str, Any], defaults: _Defaults) -> int:
    """The context length.

    It is checked first, since the system would grant too large a KV cache and then kill the
    process.
    """
    requested = chosen.get("n_ctx")
    n_ctx = requested or min(model.n_ctx_train, defaults.n_ctx)
    rough = n_ctx * _rough_bytes_per_token(model, struct)
    free = system.available_memory()
    is_small = not model.devices and rough <= free // _MEMORY_SHARE
    if not (is_small or (requested and model.no_alloc)):
        settings = _with_length(model, struct, chosen, _CELL_BLOCK, defaults)
        with model.no_alloc_model() as no_alloc_model:
            size = functools.cache(lambda n: dry_run.sizes(no_alloc_model, settings | {"n_ctx": n}))
            if requested:
                try:
                    sizes = size(n_ctx)
                except LibraryError:  # it cannot be measured, but the rough size is no smaller
                    on_devices = rough if model.devices else 0
                    sizes = dry_run.Sizes(rough, 0, on_devices, 0)
                _check_fits(n_ctx, sizes, free, devices.free_memory(model.devices))
            else:
                n_ctx = _longest(model, n_ctx, size, free)
    return checks.integer("n_ctx", n_ctx, 1, 2**30)


def _check_fits(n_ctx: int, sizes: dry_run.Sizes, free: int, free_on_devices: int) -> None:
    for needed, available, what in (
        (sizes.on_devices, free_on_devices, "of GPU memory"),
        (sizes.cache - sizes.device_cache, free, "for its cache"),
    ):
        if needed > available > 0:
            raise MemoryError(
                f"n_ctx={n_ctx} needs about {needed / 2**30:,.2f} GiB {what}, "
                f"but {available / 2**30:,.2f} GiB is available"
            )


def _longest(model: NativeModel, most: int, size: Callable[[int], dry_run.Sizes], free: int) -> int:
    """The longest context that fits.

    Past `LEAST_DEFAULT`, half of the GPU's free memory is left for others.
    """
    room = devices.room(model.devices) or math.inf
    room -= model.offload_plan.offloaded(model.header) if model.no_alloc else 0

    def overflows(n_ctx: int) -> bool:
        sizes = size(n_ctx)
        allowed = room if n_ctx <= LEAST_DEFAULT else room / 2
        return (
            sizes.cache - sizes.device_cache > free // _MEMORY_SHARE or sizes.on_devices > allowed
        )

    if not overflows(most):
        return most
    n_fitting = bisect.bisect_left(range(_CELL_BLOCK, most, _CELL_BLOCK), True, key=overflows)
    return min(most, max(n_fitting, 1) * _CELL_BLOCK)


def _rough_bytes_per_token(model: NativeModel, struct: Any) -> int:
    """As if each layer kept all keys and values, which is enough to see that a cache is small."""
    lib = raw.lib
    header = model.header
    layers = header.get("block_count", 0)

    def per_layer(value: int | tuple[int, ...]) -> tuple[int, ...]:
        return value if isinstance(value, tuple) else (value,) * layers

    n_heads = header.get("attention.head_count", 0)
    kv_heads = (
        0 if model.is_recurrent else sum(per_layer(header.get("attention.head_count_kv", n_heads)))
    )
    usual_size = header.get("embedding_length", 0) // max((1, *per_layer(n_heads)))
    total = 0
    for name, key in (("type_k", "attention.key_length"), ("type_v", "attention.value_length")):
        kind = getattr(struct, name)
        size = header.get(key, usual_size)
        with checks.argument(name):
            _check_cache_type(model, struct, name, size if kv_heads else 0)
        total += kv_heads * size * lib.ggml_type_size(kind) // lib.ggml_blck_size(kind)
    return total


def _check_cache_type(model: NativeModel, struct: Any, name: str, head_size: int) -> None:
    kind = getattr(struct, name)
    if kind not in compat.enumerators(f"GGML_TYPE_{short.upper()}" for short in _CACHE_TYPES):
        raise ValueError(f"{name} must be one of {', '.join(_CACHE_TYPES)}")
    if struct.offload_kqv and not all(devices.can_cache(d, kind) for d in model.devices):
        raise ValueError(f"the GPU cannot keep a cache of that {name}: try f16 or q8_0")
    block = raw.lib.ggml_blck_size(kind)
    if head_size % block:
        raise ValueError(f"{name} has blocks of {block}, which do not divide heads of {head_size}")
