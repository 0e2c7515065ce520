"""A model's draft heads, for multi-token prediction (MTP): which files have any that can be run."""

from llamacffi._gguf.reader import Header
from llamacffi._loader import compat
from llamacffi._utils.errors import ModelError

# llama.cpp asserts on heads that its graph does not expect, so only these load unasked.
_TESTED = frozenset({"glm4moe", "qwen35", "qwen35moe"})
_READS_TARGETS_CACHE = "gemma4-assistant"

LONGEST_DRAFT = 3


def are_in(header: Header) -> bool:
    n_heads = header.get("nextn_predict_layers", 0)
    first = header.get("block_count", 0) - n_heads
    return bool(n_heads) and f"blk.{first}.nextn.eh_proj.weight" in header.tensors


def load_by_default(header: Header) -> bool:
    is_usual = header.architecture in _TESTED and header.get("nextn_predict_layers") == 1
    return is_usual and are_in(header) and compat.has_draft_heads()


def share_cache(header: Header) -> bool:
    """Whether they attend to the model's own KV cache, and keep none."""
    return header.architecture == _READS_TARGETS_CACHE


def n_bytes(header: Header) -> int:
    """The weights that they read for one token."""
    first = header.get("block_count", 0) - header.get("nextn_predict_layers", 0)
    share = header.get("expert_used_count", 1) / max(header.get("expert_count", 1), 1)
    sizes = {name: extent.size for name, extent in header.tensors.items()}
    own = [name for name in sizes if name.startswith(f"blk.{first}.") or share_cache(header)]
    total = sum(sizes[name] * (share if "_exps." in name else 1) for name in own)
    is_whole = share_cache(header) or f"blk.{first}.nextn.shared_head_head.weight" in sizes
    table = sizes.get("output.weight") or sizes.get("token_embd.weight", 0)
    return int(total if is_whole else total + table)


def check(heads: Header, target: Header) -> None:
    """Refuse a file of heads that is not for `target`."""
    path = heads.files[0]
    if not (are_in(heads) or share_cache(heads)):
        raise ModelError(f"{path} is a {heads.architecture} draft head, and only MTP heads can run")
    compat.require("draft heads", *compat.DRAFT_HEADS)
    wanted = heads.architecture.removesuffix("-assistant")
    width = heads.get("embedding_length_out") or heads.get("embedding_length")
    if (wanted, width) != (target.architecture, target.get("embedding_length")):
        raise ModelError(
            f"{path} has heads for a {wanted} model of width {width}, and this is a "
            f"{target.architecture} model of width {target.get('embedding_length')}"
        )
    if share_cache(heads):
        for key in ("key_length", "key_length_swa", "sliding_window"):
            if heads.get(f"attention.{key}") != target.get(f"attention.{key}"):
                raise ModelError(f"{path} has heads for another model: its {key} differs")
