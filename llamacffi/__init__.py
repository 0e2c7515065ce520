"""A Python binding to llama.cpp that cannot drift from it.

    with llamacffi.Model("model.gguf") as model:
        for piece in model.context().generate("The capital of Nepal is", max_tokens=16):
            print(piece, end="")

Importing loads nothing native; the first use does.
"""

from llamacffi import params, raw
from llamacffi._context.context import Context
from llamacffi._context.generation import Generation
from llamacffi._context.sequence import Sequence
from llamacffi._context.stream import Result
from llamacffi._errors import (
    AbiMismatchError,
    ContextFullError,
    Error,
    LibraryError,
    ModelError,
    StateError,
)
from llamacffi._loader import LibraryInfo, load
from llamacffi._model.convert import convert
from llamacffi._model.lora import Lora
from llamacffi._model.model import Model
from llamacffi._model.quantize import quantize
from llamacffi._model.vocab import Vocab
from llamacffi._sampling.logits import TokenLogprob
from llamacffi._sampling.sampler import Sampler

__all__ = [
    "AbiMismatchError",
    "Context",
    "ContextFullError",
    "Error",
    "Generation",
    "LibraryError",
    "LibraryInfo",
    "Lora",
    "Model",
    "ModelError",
    "Result",
    "Sampler",
    "Sequence",
    "StateError",
    "TokenLogprob",
    "Vocab",
    "convert",
    "load",
    "params",
    "quantize",
    "raw",
]

# Pickles and tracebacks then name these by their public path, which does not change.
for _class in map(globals().get, __all__):
    if isinstance(_class, type):
        _class.__module__ = __name__
