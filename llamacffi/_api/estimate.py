"""`estimate_memory`."""

from dataclasses import dataclass
from typing import Any

from llamacffi._gguf import reader as gguf
from llamacffi._hub import resolve as hub
from llamacffi._loader import compat
from llamacffi._native import devices
from llamacffi._native import passthrough as passing
from llamacffi._native.model import NativeModel
from llamacffi._native.offload import dry_run, fitting, sizing
from llamacffi._utils import checks
from llamacffi._utils.files import StrPath


@dataclass(frozen=True, kw_only=True)
class MemoryEstimate:
    """The bytes that a model and one context would take, and the settings that they would get."""

    weights: int
    cache: int  # the KV cache and recurrent state
    compute: int  # the working memory of a full batch
    on_gpu: int  # the part of the three that accelerators hold
    n_ctx: int
    n_gpu_layers: int
    n_cpu_moe: int

    @property
    def total(self) -> int:
        """The weights, the cache and the working memory."""
        return self.weights + self.cache + self.compute


def estimate_memory(source: StrPath, **options: Any) -> MemoryEstimate:
    """The memory that a model and a context would take here, found without loading the weights.

    `options` are keywords of `Model` and of `Model.context`. What is not given is chosen as they
    would choose it, except that layers are fitted around a given `n_ctx`. A projector and the
    host cache of `cache_bytes` come on top.

    Raises `ModelError` for a model that does not generate, and no `MemoryError`.
    """
    compat.require_safe_layer()
    rpc = checks.items("rpc", options.pop("rpc", ()))
    n_cpu_moe = options.pop("n_cpu_moe", None)
    context = {name: options.pop(name) for name in [*options] if passing.is_for_context(name)}
    fields = passing.for_model("estimate_memory()", options)
    with checks.argument("source"):
        header = gguf.read(hub.model(source).path, "model")
    chosen = devices.choose(fields, rpc)
    plan = fitting.choose_plan(header, fields, chosen, n_cpu_moe, context)
    with NativeModel(header, fields, chosen, plan, no_alloc=True) as no_alloc_model:
        settings = sizing.settings(no_alloc_model, context)
        sizes = dry_run.sizes(no_alloc_model, settings)
    stored = sum(extent.size for extent in header.tensors.values())
    return MemoryEstimate(
        weights=stored + plan.duplicated(header),
        cache=sizes.cache,
        compute=sizes.compute,
        on_gpu=plan.offloaded(header) + sizes.on_devices,
        n_ctx=settings["n_ctx"],
        n_gpu_layers=plan.n_gpu_layers,
        n_cpu_moe=plan.n_cpu_moe,
    )
