"""Decides whether llama.cpp may repack a model's weights for this CPU's own instructions."""

import functools

from llamacffi import _interop as interop
from llamacffi import _loader, raw

# ggml's AMX code takes weights that it cannot then multiply. It reads past their end when Mamba
# has several sequences in a batch, and aborts on DeepSeek's attention. Nothing tells which graphs
# do such things, so it gets only the architectures that are tested.
SAFE_WITH_AMX = frozenset(
    {"bert", "gemma-embedding", "gemma2", "gemma3", "gpt2", "llama", "mistral3", "smollm3"}
    | {"qwen2", "qwen3", "qwen3moe"}
)


def is_safe(architecture: str) -> bool:
    """Whether weights may be repacked.

    GCC can miscompile the AMX code, which only the bundled build is known to correct.
    """
    if not has_amx():
        return True
    return architecture in SAFE_WITH_AMX and _loader.library().installation.is_bundled


@functools.cache
def has_amx() -> bool:
    return "AMX_INT8 = 1" in interop.text(raw.lib.llama_print_system_info())
