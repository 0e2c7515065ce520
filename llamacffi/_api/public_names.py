"""The safe layer's public names."""

from llamacffi._api.context import Context
from llamacffi._api.estimate import MemoryEstimate, estimate_memory
from llamacffi._api.generation import Generation, as_completed
from llamacffi._api.lora import Lora
from llamacffi._api.model import Model
from llamacffi._api.parse_reply import parse_reply
from llamacffi._api.results import Event, Result
from llamacffi._api.sampler import Sampler
from llamacffi._api.sequence import Sequence
from llamacffi._api.vocab import Vocab
from llamacffi._chat.assistant_message import ToolCall, ToolCallDelta
from llamacffi._convert.convert import convert
from llamacffi._convert.quantize import quantize
from llamacffi._engine.stats import Stats
from llamacffi._sampling.logprobs import TokenLogprob

__all__ = [
    "Context",
    "Event",
    "Generation",
    "Lora",
    "MemoryEstimate",
    "Model",
    "Result",
    "Sampler",
    "Sequence",
    "Stats",
    "TokenLogprob",
    "ToolCall",
    "ToolCallDelta",
    "Vocab",
    "as_completed",
    "convert",
    "estimate_memory",
    "parse_reply",
    "quantize",
]
