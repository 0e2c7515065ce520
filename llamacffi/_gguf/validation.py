"""Checks in a header what llama.cpp would only assert, or take on trust.

GGUF has no checksum. Each rule is one that no working file breaks.
"""

import math
import re
from collections.abc import Collection, Iterator

from llamacffi import raw
from llamacffi._gguf.reader import Header
from llamacffi._utils.errors import ModelError

_SPARE_LAYERS = 256  # that a file may count and not hold, as when its draft layers are left out
_LARGEST_SIZE = 1 << 24  # of a dimension; products of larger ones wrap around
_DIMENSIONS = (
    *("attention.head_count", "attention.head_count_kv", "attention.key_length"),
    *("attention.value_length", "ssm.conv_kernel", "ssm.group_count", "ssm.state_size"),
)
_DELTA_NETS = ("qwen35", "qwen35moe", "qwen3next")
_ROPE_SCALINGS = ("none", "linear", "yarn", "longrope")

# mtmd takes these tensors as optional, and then uses them.
_VISION_TENSORS = ("patch_embd", "position_embd", "pre_ln", "post_ln")
_VISION_LAYER_TENSORS = ("attn_q", "attn_k", "attn_v", "attn_qkv", "ln1", "ln2", "ffn_up")
_VISION_SIZES = (
    *("embedding_length", "feed_forward_length", "block_count", "projection_dim", "image_size"),
    *("patch_size", "attention.head_count", "projector.scale_factor", "spatial_merge_size"),
    "preproc_image_size",
)
_TYPES = {
    **{f"clip.vision.{name}": "u32" for name in _VISION_SIZES},
    **{f"clip.vision.image_{name}": "f32[]" for name in ("mean", "std")},
    **{f"clip.{name}": "bool" for name in ("has_vision_encoder", "has_audio_encoder")},
    **{f"clip.{name}": "bool" for name in ("use_gelu", "use_silu")},
    **dict.fromkeys(("clip.vision.attention.layer_norm_epsilon", "adapter.lora.alpha"), "f32"),
    **dict.fromkeys(("clip.projector_type", "adapter.type", "general.architecture"), "str"),
}
_PLAIN_ENCODERS = ("idefics3", "gemma3", "gemma4uv", "qwen3vl_merger")


def check(header: Header, *, vocab_only: bool = False) -> None:
    """Raises `ModelError` for the first fault."""
    fault = header.token_fault or (not vocab_only and next(_faults(header), None))
    if fault:
        raise ModelError(f"{header.files[0]} is damaged: {fault}. Download it again.")


def _faults(header: Header) -> Iterator[str]:
    for key, value in header.metadata.items():
        kind = header.types[key]
        if kind != _TYPES.get(key, kind):
            yield f"{key} has the type {kind}"
        if key.endswith("epsilon") and isinstance(value, float) and not 0 <= value < 1:
            yield f"{key} is {value:g}"
    if header.kind == "model":
        yield from _of_model(header)
    elif header.kind == "projector" and header.metadata.get("clip.has_vision_encoder"):
        yield from _of_projector(header)
    if header.kind == "projector" and "a.conv1d.1.weight" in header.tensors:  # as in Whisper
        for name in ("attention.head_count", "num_mel_bins", "projector.stack_factor"):
            if header.get(f"audio.{name}") == 0:
                yield f"{name} is 0"


def _of_model(header: Header) -> Iterator[str]:
    prefix = f"{header.architecture}."
    settings = {
        k.removeprefix(prefix): v for k, v in header.metadata.items() if k.startswith(prefix)
    }
    sizes = {key: values for key, value in settings.items() if (values := _integers(value))}

    def size(key: str, default: int = 0) -> int:
        return max(sizes.get(key, [default]))

    for key in _DIMENSIONS:
        if not all(0 <= value < _LARGEST_SIZE for value in sizes.get(key, [])):
            yield f"{key} is {settings[key]}"
    layers = (re.search(r"blk\.(\d+)\.", name) for name in header.tensors)
    n_layers = max((int(layer[1]) for layer in layers if layer), default=0) + 1
    heads = size("attention.head_count")
    rope = size("rope.dimension_count")
    head = size("attention.key_length", size("embedding_length") // max(heads, 1))
    experts = size("expert_count")
    sections = sizes.get("rope.dimension_sections", [])
    groups = size("expert_group_count")
    rules = {
        "block_count": 0 < size("block_count") < n_layers + _SPARE_LAYERS,
        "nextn_predict_layers": size("nextn_predict_layers") <= size("block_count"),
        "rope.dimension_count": not heads or (rope % 2 == 0 and rope <= head),
        "rope.dimension_sections": min(sections, default=0) >= 0 and sum(sections) <= head,
        "full_attention_interval": size("full_attention_interval", 1) > 0,
        "expert_count": experts <= 1 or size("expert_used_count", 1) <= experts < 1 << 12,
        "expert_used_count": experts <= 1 or size("expert_used_count") > 0,
        "expert_group_count": groups <= 1 or (groups < experts and experts % groups == 0),
        "rope.scaling.type": not _is_misspelt(settings.get("rope.scaling.type"), _ROPE_SCALINGS),
    }
    if header.architecture.startswith("gemma"):  # others write a huge one to mean none
        rules["attention.sliding_window"] = size("attention.sliding_window") < _LARGEST_SIZE
    if header.architecture in _DELTA_NETS:
        inner = size("ssm.state_size") * size("ssm.time_step_rank")
        rules["ssm.inner_size"] = size("ssm.inner_size") == inner
    if header.architecture == "deepseek2" and size("attention.key_length_mla"):
        rank = size("attention.kv_lora_rank")
        rules["attention.head_count_kv"] = size("attention.head_count_kv") == 1
        rules["attention.key_length"] = head == rank + rope
        rules["attention.value_length"] = size("attention.value_length") == rank
        rules["attention.key_length_mla"] = size("attention.key_length_mla") > rope
    for key, holds in rules.items():
        if not holds and (key in settings or key == "attention.head_count_kv"):
            yield f"{key} is {settings.get(key)}, which does not fit the rest of it"


def _of_projector(header: Header) -> Iterator[str]:
    tensors = header.tensors
    layers = range(min(header.get("vision.block_count", 0), len(tensors)))
    stems = [
        *_VISION_TENSORS,
        *(f"blk.{n}.{name}" for n in layers for name in _VISION_LAYER_TENSORS),
    ]
    known = {f"v.{stem}.{part}" for stem in stems for part in ("weight", "bias")}
    known.add("v.patch_embd.weight.1")
    absent = known - tensors.keys()
    for name, extent in tensors.items():
        if name not in known and _is_misspelt(name, absent):
            yield f"it has a tensor named {name!r}"
        weight = tensors.get(name.removesuffix("bias") + "weight")
        if weight and extent.shape and name.startswith("v.") and extent.shape[1:] == (1, 1, 1):
            is_norm = weight.shape[1:] == (1, 1, 1)
            if extent.shape[0] not in (weight.shape[:1] if is_norm else weight.shape):
                yield f"{name} does not fit its weight"
    kind = header.metadata.get("clip.projector_type")
    if kind in _PLAIN_ENCODERS:
        yield from _of_plain_encoder(header, kind)
    elif kind == "qwen2vl_merger" and "v.patch_embd.bias" in tensors:  # one bit from Qwen3-VL's
        yield f"its tensors are not those of a {kind}"


def _of_plain_encoder(header: Header, kind: str) -> Iterator[str]:
    """The vision transformers whose sizes are all known to follow from one another."""
    sizes = {name: header.metadata.get(f"clip.vision.{name}") for name in _VISION_SIZES}
    shapes = {name: extent.shape for name, extent in header.tensors.items()}
    patches = shapes.get("v.patch_embd.weight")
    positions = shapes.get("v.position_embd.weight")
    if not (patches and positions):
        return
    width = sizes["embedding_length"] or 1
    patch = sizes["patch_size"] or 1
    heads = sizes["attention.head_count"]
    merge = sizes["projector.scale_factor"]
    side = (sizes["image_size"] or 0) // patch
    rules = {
        "block_count": bool(sizes["block_count"]) == ("v.blk.0.ln1.weight" in shapes),
        "embedding_length": positions[0] == width,
        "attention.head_count": not sizes["block_count"] or (heads and width % heads == 0),
    }
    if kind == "gemma4uv":
        rules["patch_size"] = patches[0] == 3 * (patch * (merge or 3)) ** 2
    else:
        rules["patch_size"] = patches[:2] == (patch, patch)
    if kind == "qwen3vl_merger":
        rules["attention.head_count"] = heads and width % (4 * heads) == 0
        rules["spatial_merge_size"] = sizes["spatial_merge_size"] in (None, 2)
    elif kind != "gemma4uv":
        rules["image_size"] = side * side == positions[1] and sizes["image_size"] == side * patch
        rules["projector.scale_factor"] = merge != 0 and side % (merge or 1) == 0
    joined = kind == "idefics3" and shapes.get("mm.model.fc.weight")
    if joined:
        rules["projector.scale_factor"] = joined[0] == width * (merge or 1) ** 2
        rules["preproc_image_size"] = (sizes["preproc_image_size"] or 0) <= 64 * side * patch
    yield from (f"{name} is {sizes[name]}" for name, holds in rules.items() if not holds)
    for name, shape in shapes.items():
        if name.endswith("bias") and header.tensors[name].type != raw.lib.GGML_TYPE_F32:
            yield f"{name} is not float32"
        if re.search(r"(_ln|\.ln\d)\.(weight|bias)", name) and math.prod(shape) != width:
            yield f"{name} does not have {width} values"


def _integers(value: object) -> list[int]:
    values = value if isinstance(value, tuple) else (value,)
    return [item for item in values if type(item) is int]


def _is_misspelt(name: object, right: Collection[str]) -> bool:
    """Whether it differs from a right name in one bit. A high bit makes it no UTF-8."""
    if not isinstance(name, str) or name in right:
        return False
    variants = (
        name[:at] + chr(ord(letter) ^ 1 << bit) + name[at + 1 :]
        for at, letter in enumerate(name)
        for bit in range(7)
    )
    return "\ufffd" in name or any(variant in right for variant in variants)
