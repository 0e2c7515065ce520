"""LoRA adapters, singly and in the sets that a context applies."""

import itertools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from llamacffi import raw
from llamacffi._gguf import file_identity, validation
from llamacffi._gguf import reader as gguf
from llamacffi._loader import log
from llamacffi._native.model import NativeModel
from llamacffi._native.resource import Resource, Use
from llamacffi._native.worker import in_thread
from llamacffi._utils.errors import ModelError
from llamacffi._utils.locks import cached_property

# Names a set of adapters without keeping them loaded.
AdapterKey: TypeAlias = tuple[tuple[int, float], ...]

_serials = itertools.count()


class Adapter:
    def __init__(self, native_model: NativeModel, path: Path) -> None:
        self.model = native_model
        self.path = path
        self.serial = next(_serials)
        header = gguf.read(path, "adapter")
        validation.check(header)
        if header.metadata.get("adapter.alora.invocation_tokens"):
            raise ModelError(
                f"{path} is an activated LoRA, which must apply only from its invocation tokens "
                "on. llamacffi applies an adapter to a whole text, so its output would be wrong."
            )
        self.stamps = header.stamps
        self.resource = in_thread(self._load)

    def _load(self) -> Resource[Any]:
        lib = raw.lib
        parent = self.model.resource
        with parent as model, log.errors() as errors:
            adapter = lib.llama_adapter_lora_init(model, os.fsencode(self.path))
            if not adapter:
                raise ModelError(f"the adapter {self.path} does not fit this model", errors)
            resource = Resource("adapter", adapter, lib.llama_adapter_lora_free, parent)
        self.pointer = adapter
        resource.close_with(self)
        return resource

    @cached_property
    def fingerprint(self) -> str:
        return file_identity.fingerprint(self.stamps)


class AdapterSet:
    """Adapters and their scales. Closed or not, they stay while this and `context` last."""

    def __init__(self, context: Resource[Any], scales: Mapping[Adapter, float]) -> None:
        holds = {adapter: adapter.resource.hold() for adapter in scales}
        self.scales = {adapter: scale for adapter, scale in scales.items() if scale}
        self.pointers = [adapter.pointer for adapter in self.scales]
        for unused in scales.keys() - self.scales.keys():
            holds.pop(unused)()
        with context:
            self.resource = Resource(
                "context",
                [adapter.resource for adapter in self.scales],
                lambda _: let_go(holds.values()),
                context,
                survives_fork=False,
            )
        self.resource.close_with(self)
        self.key: AdapterKey = tuple(sorted((a.serial, scale) for a, scale in self.scales.items()))


def let_go(holds: Iterable[Use]) -> None:
    for end in holds:
        end()
