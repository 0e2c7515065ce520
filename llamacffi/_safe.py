"""The safe layer's public names, which the package imports when the first of them is used."""

from llamacffi._artifacts.convert import convert
from llamacffi._artifacts.quantize import quantize
from llamacffi._context.context import Context
from llamacffi._context.generation import Generation
from llamacffi._context.sequence import Sequence
from llamacffi._context.stream import Result
from llamacffi._model.lora import Lora
from llamacffi._model.model import Model
from llamacffi._model.vocab import Vocab
from llamacffi._sampling.logits import TokenLogprob
from llamacffi._sampling.sampler import Sampler

__all__ = [
    "Context",
    "Generation",
    "Lora",
    "Model",
    "Result",
    "Sampler",
    "Sequence",
    "TokenLogprob",
    "Vocab",
    "convert",
    "quantize",
]
