"""What a model would do and take once it is loaded, found without loading it."""

import os
from pathlib import Path
from typing import NamedTuple

from llamacffi import estimate_memory
from llamacffi._config import model_options
from llamacffi._config.model_options import Options, Task
from llamacffi._gguf import reader as gguf
from llamacffi._hub import resolve as hub
from llamacffi._native import devices, pooler
from llamacffi._native import passthrough as native_options
from llamacffi._native.model import NativeModel
from llamacffi._native.offload import fitting, sizing
from llamacffi._utils import system
from llamacffi._utils.files import StrPath

_SPARE_SHARE = 10  # a tenth of the memory is left for requests, and for other programs


class Footprint(NamedTuple):
    task: Task
    n_ctx: int
    cache_bytes: int  # the part of `host_bytes` that is for prefixes
    host_bytes: int
    gpu_bytes: int
    gpu_room: int  # that its devices had when it was measured


def default_budget() -> int:
    available = system.available_memory()
    return available - available // _SPARE_SHARE


def task_of(made_for: Task, options: Options) -> Task:
    """A model that names no pooling embeds once it is given one."""
    return "embed" if made_for == "generate" and options.get("pooling") else made_for


def measure(source: StrPath, own: Options, shared: Options, budget: int) -> Footprint:
    """A model on the hub is downloaded. `budget` is the host memory that all the models share."""
    options = shared | own
    loading = model_options.for_model(options)
    for name in ("mmproj", "image_max_tokens", "progress"):
        loading.pop(name, None)
    path = hub.model(source).path
    header = gguf.read(path, "model")
    fields = {name: value for name, value in loading.items() if name not in ("rpc", "n_cpu_moe")}
    fields = native_options.for_model("Model()", fields)
    chosen = devices.choose(fields, loading.get("rpc", ()))
    plan = fitting.choose_plan(header, fields, chosen, loading.get("n_cpu_moe"))
    with NativeModel(header, fields, chosen, plan, no_alloc=True) as no_alloc_model:
        task = task_of(pooler.task(no_alloc_model), own)
        n_ctx = no_alloc_model.max_seq_length

    cache_bytes = 0
    total = sum(extent.size for extent in header.tensors.values())
    on_gpu = plan.offloaded(header)
    if task == "generate":
        context = model_options.for_context(options)
        cache_bytes = context.get("cache_bytes", sizing.default_cache_bytes(budget))
        native = {name: value for name, value in context.items() if not name.startswith("cache_")}
        estimate = estimate_memory(path, **loading, **native)
        companions = _file_bytes(options.get("mmproj")) + _file_bytes(options.get("draft"))
        n_ctx = estimate.n_ctx
        total = estimate.total + companions
        on_gpu = estimate.on_gpu + companions if estimate.on_gpu else 0
    on_host = total - on_gpu if devices.are_discrete(chosen) else total
    return Footprint(task, n_ctx, cache_bytes, on_host + cache_bytes, on_gpu, devices.room(chosen))


def _file_bytes(option: object) -> int:
    """The size of a projector or a draft model, if the option names a local file."""
    if isinstance(option, str | os.PathLike) and Path(option).is_file():
        return Path(option).stat().st_size
    return 0
