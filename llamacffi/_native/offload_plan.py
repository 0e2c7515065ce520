"""Which of a model's weights go to accelerators."""

import re
from typing import NamedTuple

from llamacffi._gguf.reader import Header

_EXPERTS = r"\.ffn_\w+_(ch)?exps\."
_INPUTS = re.compile(r"token_embd\.|position_embd|token_types")  # llama.cpp keeps these on the CPU


class OffloadPlan(NamedTuple):
    """The last `n_gpu_layers` are offloaded, less the experts of the first `n_cpu_moe` layers."""

    n_gpu_layers: int  # the output counts as one
    n_cpu_moe: int = 0
    is_memory_tight: bool = False  # the whole would not fit, so contexts reserve few rows of logits

    @property
    def kept_on_cpu(self) -> str:
        """A pattern for those experts' tensors."""
        return rf"blk\.({'|'.join(map(str, range(self.n_cpu_moe)))}){_EXPERTS}"

    def offloaded(self, header: Header) -> int:
        """The bytes that go to accelerators."""
        first = n_layers(header) - self.n_gpu_layers
        total = self.duplicated(header)
        for name, extent in header.tensors.items():
            block = re.search(r"blk\.(\d+)\.", name)
            layer = int(block[1]) if block else None
            if layer is None:
                if self.n_gpu_layers > 0 and not _INPUTS.search(name):
                    total += extent.size
            elif layer >= first and not (layer < self.n_cpu_moe and is_expert(name)):
                total += extent.size
        return total

    def duplicated(self, header: Header) -> int:
        """The bytes of an input table that also serves as the output, on a device."""
        table = header.tensors.get("token_embd.weight")
        is_tied = "output.weight" not in header.tensors and header.get("attention.causal", True)
        return table.size if table and is_tied and self.n_gpu_layers else 0


def n_layers(header: Header) -> int:
    return int(header.get("block_count", 0)) + 1


def has_experts(header: Header) -> bool:
    return any(map(is_expert, header.tensors))


def is_expert(tensor: str) -> bool:
    return bool(re.search(_EXPERTS, tensor))
