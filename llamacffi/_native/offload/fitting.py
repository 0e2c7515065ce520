"""Chooses how much of a model to offload, so that it loads on the hardware at hand."""

import bisect
from collections.abc import Mapping, Sequence
from typing import Any

from llamacffi import params, raw
from llamacffi._gguf.reader import Header
from llamacffi._loader import log
from llamacffi._native import devices, offload_plan
from llamacffi._native.model import Weights
from llamacffi._native.offload import dry_run, sizing
from llamacffi._native.offload_plan import Split
from llamacffi._utils import checks


def split(
    header: Header,
    fields: Mapping[str, Any],
    chosen: Sequence[Any],
    n_cpu_moe: int | None,
    context: Mapping[str, Any] = {},
) -> Split:
    """What was asked for, or else the most that leaves room for such a `context`."""
    n_all = offload_plan.n_layers(header)
    has_experts = offload_plan.has_experts(header)
    if n_cpu_moe is not None:
        n_cpu_moe = min(checks.integer("n_cpu_moe", n_cpu_moe), n_all - 1)
        if n_cpu_moe and not has_experts:
            message = f"n_cpu_moe needs experts, which {header.files[0]} does not have"
            raise checks.at("n_cpu_moe", ValueError(message))
    if not chosen or "n_gpu_layers" in fields:
        return Split(min(fields.get("n_gpu_layers", 0), n_all), n_cpu_moe or 0)
    room = devices.room(_used(fields, chosen))
    if not room:  # they do not tell
        return Split(n_all, n_cpu_moe or 0)

    # A token uses few of the experts, so they are the cheapest weights to leave behind.
    keeping = range(n_all) if has_experts and n_cpu_moe is None else [n_cpu_moe or 0]
    splits = [Split(n_all, count, True) for count in keeping]
    splits += [Split(count, keeping[-1], True) for count in reversed(range(n_all))]

    def fits(candidate: Split) -> bool:
        left = room - candidate.offloaded(header)
        return left >= 0 and _context_bytes(header, fields, chosen, candidate, context) <= left

    for whole in (splits[0]._replace(is_tight=False), splits[0]):
        if fits(whole):
            return whole
    best = splits[bisect.bisect_left(splits, True, 1, len(splits) - 1, key=fits)]
    settings = f"n_gpu_layers={best.n_gpu_layers}, n_cpu_moe={best.n_cpu_moe}"
    log.logger.warning("only part of the model fits in %s of GPU memory: %s", _gib(room), settings)
    return best


def check(header: Header, placed: Split, chosen: Sequence[Any], *, is_asked_for: bool) -> None:
    """`is_asked_for` says whether the caller named the devices."""
    free = devices.free_memory(chosen)
    if free and (needed := placed.offloaded(header)) > free:
        raise MemoryError(
            f"{placed.n_gpu_layers} layers need {_gib(needed)} of GPU memory, but {_gib(free)} is "
            "free. Leave n_gpu_layers out, to offload as many as fit."
        )
    if is_asked_for and chosen and not placed.n_gpu_layers:
        raise MemoryError(f"no layer fits the chosen devices, which have {_gib(free)} free")


def _used(fields: Mapping[str, Any], chosen: Sequence[Any]) -> Sequence[Any]:
    given = {name: fields[name] for name in ("split_mode", "main_gpu") if name in fields}
    struct = params.to_c("llama_model_params", **given)
    is_alone = struct.split_mode == raw.lib.LLAMA_SPLIT_MODE_NONE
    return chosen[struct.main_gpu :][:1] if is_alone else chosen


def _context_bytes(
    header: Header,
    fields: Mapping[str, Any],
    chosen: Sequence[Any],
    candidate: Split,
    context: Mapping[str, Any],
) -> int:
    with Weights(header, fields, chosen, candidate, is_hollow=True) as hollow:
        if not hollow.can_generate:  # an embedder's batches are small, and the margin holds them
            return 0
        least = {"n_ctx": min(hollow.n_ctx_train, sizing.LEAST_DEFAULT), **context}
        return dry_run.sizes(hollow, sizing.settings(hollow, least)).on_devices


def _gib(n_bytes: int) -> str:
    return f"{n_bytes / 2**30:.3g} GiB"
