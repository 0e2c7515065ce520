"""A Python binding to llama.cpp that cannot drift from it.

    with llamacffi.Model("model.gguf") as model:
        for piece in model.context().generate("The capital of Nepal is", max_tokens=16):
            print(piece, end="")

The native library and the safe layer's modules are each loaded at their first use.
"""

import typing as _typing

from llamacffi import params, raw
from llamacffi._loader import LibraryInfo, load
from llamacffi._utils.errors import (
    AbiMismatchError,
    ContextFullError,
    Error,
    LibraryError,
    ModelError,
    StateError,
)

__version__ = "0.3.0"

__all__ = [
    "AbiMismatchError",
    "Context",
    "ContextFullError",
    "Error",
    "Event",
    "Generation",
    "LibraryError",
    "LibraryInfo",
    "Lora",
    "MemoryEstimate",
    "Model",
    "ModelError",
    "Result",
    "Sampler",
    "Sequence",
    "StateError",
    "Stats",
    "TokenLogprob",
    "ToolCall",
    "ToolCallDelta",
    "Vocab",
    "as_completed",
    "convert",
    "estimate_memory",
    "load",
    "params",
    "parse_reply",
    "quantize",
    "raw",
]


def _adopt(names: dict[str, object]) -> None:
    """Pickles and tracebacks then name each class by its public path, which does not change."""
    for name in names.keys() & __all__:
        globals()[name] = value = names[name]
        if isinstance(value, type):
            value.__module__ = __name__


_adopt(globals())

if _typing.TYPE_CHECKING:
    from llamacffi._api.public_names import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from llamacffi._api import public_names

        _adopt(vars(public_names))
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
