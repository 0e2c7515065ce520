"""Chooses how much of a model to offload, so that it loads on the hardware at hand."""

import bisect
from collections.abc import Mapping, Sequence
from typing import Any

from llamacffi import params, raw
from llamacffi._gguf.reader import Header
from llamacffi._loader import log
from llamacffi._native import devices, offload_plan
from llamacffi._native.model import NativeModel
from llamacffi._native.offload import dry_run, sizing
from llamacffi._native.offload_plan import OffloadPlan
from llamacffi._utils import checks


def choose_plan(
    header: Header,
    fields: Mapping[str, Any],
    chosen: Sequence[Any],
    n_cpu_moe: int | None,
    context: Mapping[str, Any] = {},
) -> OffloadPlan:
    """What was asked for, or else the most that leaves room for such a `context`."""
    n_all = offload_plan.n_layers(header)
    has_experts = offload_plan.has_experts(header)
    if n_cpu_moe is not None:
        n_cpu_moe = min(checks.integer("n_cpu_moe", n_cpu_moe), n_all - 1)
        if n_cpu_moe and not has_experts:
            message = f"n_cpu_moe needs experts, which {header.files[0]} does not have"
            raise checks.at("n_cpu_moe", ValueError(message))
    if not chosen or "n_gpu_layers" in fields:
        return OffloadPlan(min(fields.get("n_gpu_layers", 0), n_all), n_cpu_moe or 0)
    room = devices.room(_used(fields, chosen))
    if not room:  # the devices do not report their memory
        return OffloadPlan(n_all, n_cpu_moe or 0)

    # A token uses few of the experts, so they are the cheapest weights to leave behind.
    keeping = range(n_all) if has_experts and n_cpu_moe is None else [n_cpu_moe or 0]
    plans = [OffloadPlan(n_all, count, True) for count in keeping]
    plans += [OffloadPlan(count, keeping[-1], True) for count in reversed(range(n_all))]

    def fits(candidate: OffloadPlan) -> bool:
        left = room - candidate.offloaded(header)
        return left >= 0 and _context_bytes(header, fields, chosen, candidate, context) <= left

    for whole in (plans[0]._replace(is_memory_tight=False), plans[0]):
        if fits(whole):
            return whole
    best = plans[bisect.bisect_left(plans, True, 1, len(plans) - 1, key=fits)]
    settings = f"n_gpu_layers={best.n_gpu_layers}, n_cpu_moe={best.n_cpu_moe}"
    log.logger.warning("only part of the model fits in %s of GPU memory: %s", _gib(room), settings)
    return best


def check(
    header: Header, placed: OffloadPlan, chosen: Sequence[Any], *, is_asked_for: bool
) -> None:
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
    candidate: OffloadPlan,
    context: Mapping[str, Any],
) -> int:
    with NativeModel(header, fields, chosen, candidate, no_alloc=True) as no_alloc_model:
        # An embedder's batches are small, and the margin holds them.
        if not no_alloc_model.can_generate:
            return 0
        least = {"n_ctx": min(no_alloc_model.n_ctx_train, sizing.LEAST_DEFAULT), **context}
        return dry_run.sizes(no_alloc_model, sizing.settings(no_alloc_model, least)).on_devices


def _gib(n_bytes: int) -> str:
    return f"{n_bytes / 2**30:.3g} GiB"
