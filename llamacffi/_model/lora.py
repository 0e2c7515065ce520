"""LoRA adapters."""

import functools
import os
from typing import Any

from llamacffi import raw
from llamacffi._base.errors import ModelError
from llamacffi._base.files import StrPath, to_path
from llamacffi._loader import log
from llamacffi._native import gguf
from llamacffi._native.resource import Handle, Resource
from llamacffi._native.threads import in_thread
from llamacffi._native.weights import Weights, fingerprint, stamp


class Lora(Handle):
    """An adapter from `Model.lora`, for `Context.set_loras`."""

    def __init__(self, weights: Weights, path: StrPath) -> None:
        self._weights = weights
        self._path = to_path(path)
        gguf.read(self._path, "adapter")
        self._stamp = stamp(self._path)
        self._resource = in_thread(self._load)

    def _load(self) -> Resource[Any]:
        lib, parent = raw.lib, self._weights.resource
        with parent as model, log.errors() as errors:
            adapter = lib.llama_adapter_lora_init(model, os.fsencode(self._path))
            if not adapter:
                raise ModelError(f"the adapter {self._path} does not fit this model", errors)
            resource = Resource("adapter", adapter, lib.llama_adapter_lora_free, parent)
        resource.close_with(self)
        return resource

    @property
    def ptr(self) -> Any:
        """The `llama_adapter_lora *`, for `raw` calls."""
        return self._resource.check()

    def close(self) -> None:
        """Free the adapter. A context that has it set keeps it until its next `set_loras`."""
        self._resource.close()

    def __repr__(self) -> str:
        return f"<Lora {self._path.name!r}>"

    @functools.cached_property
    def _fingerprint(self) -> str:
        return fingerprint([self._path], [self._stamp])
