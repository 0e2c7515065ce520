"""Asks llama.cpp what a context would take, by making it on a model loaded with `no_alloc`.

The C API has no call for the sizes, so they are read from the log.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from llamacffi import params, raw
from llamacffi._loader import log
from llamacffi._native.model import NativeModel
from llamacffi._native.worker import in_thread
from llamacffi._utils.errors import LibraryError, ModelError

_CACHE = re.compile(r"(?<!buffer) size = +([\d.]+) MiB(?: \(|$)", re.MULTILINE)
_LAYER = re.compile(r"layer +\d+: dev = (\S+)")
_BUFFER = re.compile(r"(\S+) +(compute|output) buffer size = +([\d.]+) MiB")
_LONGEST = 1 << 18  # tokens; even a dry run keeps a record for each cell


class Sizes(NamedTuple):
    """Bytes. Those on devices are part of the totals."""

    cache: int
    compute: int
    device_cache: int
    device_compute: int

    @property
    def on_devices(self) -> int:
        return self.device_cache + self.device_compute


def sizes(no_alloc_model: NativeModel, settings: Mapping[str, Any]) -> Sizes:
    n_ctx = settings["n_ctx"]
    if n_ctx <= _LONGEST:
        return in_thread(lambda: _measure(no_alloc_model, settings))
    half, whole = (
        sizes(no_alloc_model, {**settings, "n_ctx": n}) for n in (_LONGEST // 2, _LONGEST)
    )
    halves = (n_ctx - _LONGEST) / (_LONGEST // 2)
    pairs = zip(half, whole, strict=True)  # a GPU's part can fall, where work moves to the CPU
    return Sizes(*(round(b + max(b - a, 0) * halves) for a, b in pairs))


def _measure(no_alloc_model: NativeModel, settings: Mapping[str, Any]) -> Sizes:
    struct = params.to_c("llama_context_params", **settings)
    with no_alloc_model.resource as model, log.muted() as lines, log.errors() as errors:
        context = raw.lib.llama_init_from_model(model, struct)
        if not context:
            raise ModelError("cannot create the context", errors)
        text = "\n".join(lines)  # freeing logs the buffers again
        has_cache = bool(raw.lib.llama_get_memory(context))
        raw.lib.llama_free(context)
    found = {
        "working memory": any(use == "compute" for _, use, _ in _BUFFER.findall(text)),
        "cache": _CACHE.search(text) or not has_cache,
        "layers' devices": _LAYER.search(text) or not (has_cache and no_alloc_model.devices),
    }
    missing = [name for name, is_there in found.items() if not is_there]
    if missing:
        raise LibraryError(
            f"the memory that a context takes is unknown, since llama.cpp did not log its "
            f"{missing[0]}. Its log may have been redirected, or have another form in this build. "
            "Give n_ctx and, with a GPU, n_gpu_layers."
        )
    return _read(text)


def _read(text: str) -> Sizes:
    cache = sum(map(float, _CACHE.findall(text)))
    layers = _LAYER.findall(text)
    share = sum(map(_is_device, layers)) / max(len(layers), 1)
    buffers = {(place, use): float(size) for place, use, size in _BUFFER.findall(text)}
    on_devices = sum(size for (place, _), size in buffers.items() if _is_device(place))
    megabytes = cache, sum(buffers.values()), cache * share, on_devices
    return Sizes(*(round(size * 2**20) for size in megabytes))


def _is_device(buffer_type: str) -> bool:
    return not (buffer_type.startswith("CPU") or buffer_type.endswith("_Host"))
