"""`Lora`."""

from collections.abc import Mapping
from typing import Any

from llamacffi._api.handle import Handle, unwrap
from llamacffi._native.lora import Adapter
from llamacffi._native.model import NativeModel
from llamacffi._utils import checks


class Lora(Handle[Adapter]):
    """A LoRA adapter from `Model.lora`, for `Context.set_loras` or one generation's `loras=`."""

    def __init__(self, adapter: Adapter) -> None:
        self._inner = adapter

    @property
    def ptr(self) -> Any:
        """The `llama_adapter_lora *`, for `raw` calls."""
        return self._inner.resource.check()

    def close(self) -> None:
        """Free the adapter, once no context or generation has it applied."""
        self._inner.resource.close()

    def __repr__(self) -> str:
        return f"<Lora {self._inner.path.name!r}>"


def scales(owner: str, loras: Mapping[Lora, float], model: NativeModel) -> dict[Adapter, float]:
    if not isinstance(loras, Mapping) or not all(isinstance(lora, Lora) for lora in loras):
        raise TypeError(f"{owner} needs a dict of Lora to scale")
    if any(unwrap(lora).model is not model for lora in loras):
        raise ValueError("an adapter must be loaded by the context's own model")
    return {unwrap(lora): checks.real("a scale", scale) for lora, scale in loras.items()}
