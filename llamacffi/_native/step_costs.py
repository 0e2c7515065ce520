"""What a step is expected to cost, from the model and the device alone.

No clock is read, so that the same calls draft the same tokens, and round the same way. The figures
are the highest that were measured for each kind of device. One step of one token costs 1.
"""

from collections import Counter
from dataclasses import dataclass, replace

from llamacffi import raw
from llamacffi._gguf.reader import Header
from llamacffi._loader import compat
from llamacffi._native import devices, offload_plan, repacking
from llamacffi._native.model import NativeModel


@dataclass(frozen=True)
class StepCosts:
    leap: float  # for having more than one token, which leaves the kernels that are made for one
    token: float  # for each after the first
    block: int = 1  # tokens that the kernels take together
    reshape: float = 0  # for a batch of another shape than the last, which loses its graph
    attention: float = 0  # for each token, and each position that it attends to
    copying: float = 0  # for each byte of state that goes to host memory

    def __call__(self, n_tokens: int, depth: float = 0) -> float:
        attending = (n_tokens + 1) * depth * self.attention  # and one pass from memory
        if n_tokens == 1:
            return 1 + attending
        n_padded = -(-n_tokens // self.block) * self.block
        return 1 + self.leap + (n_padded - 1) * self.token + attending


GPU = StepCosts(0, 0.04, reshape=0.5)
_INTEGRATED_GPU = StepCosts(0.2, 0.15)
_CPU_Q4_0 = StepCosts(0.05, 0.19, 4)
_CPU_FLOATS = StepCosts(0.45, 0.2, 4)
_CPU = StepCosts(0.9, 0.31, 4)
# In bytes of weights that a step reads in the same time.
_MULTIPLY_ADD = 1.3  # of attention, on a CPU
_BYTE_TO_HOST = 20
_BYTE_FROM_GPU = 300


def estimate(model: NativeModel) -> StepCosts:
    header = model.header
    n_bytes, n_expert_bytes = active_bytes(header)
    if model.is_on_gpu and not devices.any_remote(model.devices):
        usual = GPU if devices.are_discrete(model.devices) else _INTEGRATED_GPU
        costs = replace(usual, copying=_BYTE_FROM_GPU / n_bytes)
    else:
        width = 0 if model.is_recurrent else header.get("embedding_length", 0)
        attention = _MULTIPLY_ADD * 2 * width * header.get("block_count", 0) / n_bytes
        costs = replace(_on_cpu(header), attention=attention, copying=_BYTE_TO_HOST / n_bytes)
    # A further token mostly needs experts that the others did not.
    return replace(costs, token=costs.token + 0.5 * n_expert_bytes / n_bytes)


def active_bytes(header: Header) -> tuple[float, float]:
    """The weights that one token reads, and the part of those that is experts."""
    share = header.get("expert_used_count", 0) / max(header.get("expert_count", 0), 1)
    sizes = {name: extent.size for name, extent in header.tensors.items()}
    if "output.weight" in sizes:
        sizes.pop("token_embd.weight", None)
    n_experts = sum(size for name, size in sizes.items() if offload_plan.is_expert(name))
    return max(sum(sizes.values()) - n_experts + share * n_experts, 1), share * n_experts


def recurrent_bytes(header: Header) -> int:
    """Roughly, the recurrent state of one sequence."""
    width = header.get("ssm.inner_size") or header.get("embedding_length", 0)
    height = header.get("ssm.state_size") or header.get("wkv.head_size") or 2
    return int(4 * header.get("block_count", 0) * width * height)


def _on_cpu(header: Header) -> StepCosts:
    by_type = Counter[int]()
    for extent in header.tensors.values():
        by_type[extent.type] += extent.size
    ((commonest, _),) = by_type.most_common(1)
    if not raw.lib.ggml_is_quantized(commonest):
        return _CPU_FLOATS
    is_repacked = commonest in compat.enumerators(["GGML_TYPE_Q4_0", "GGML_TYPE_IQ4_NL"])
    return _CPU_Q4_0 if is_repacked and not repacking.has_amx() else _CPU
