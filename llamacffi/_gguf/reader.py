"""Reads a GGUF file's header, and says what a file is when it is not a usable one."""

import contextlib
import dataclasses
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from llamacffi import _interop as interop
from llamacffi import params, raw
from llamacffi._gguf import token_table
from llamacffi._gguf.file_identity import Stamp
from llamacffi._loader import compat, log
from llamacffi._utils.errors import ModelError
from llamacffi._utils.files import existing_file

Kind = Literal["model", "vocabulary", "adapter", "projector", "importance matrix", "draft head"]

_USES: dict[Kind, str] = {
    "model": "a model, for Model(path)",
    "vocabulary": "a vocabulary with no weights, for Vocab(path)",
    "adapter": "a LoRA adapter, for model.lora(path)",
    "projector": "a multimodal projector, for Model(..., mmproj=path)",
    "importance matrix": "an importance matrix, for quantize(..., imatrix=path)",
    "draft head": "a draft head, which drafts tokens for another model and cannot run alone",
}
_CONVERT = "Make a GGUF file with `llamacffi convert`, or download one"
_IMPOSTORS = (
    (rb"\Z", "is empty"),
    (rb"version https://git-lfs", "is a Git LFS pointer, not the model. Run `git lfs pull`"),
    (rb"(?i)(\xef\xbb\xbf)?\s*<", "is an HTML page, not the model. Download the raw file"),
    (rb"lmgg|fmgg|tjgg|algg", f"is in the old GGML format, which is no longer read. {_CONVERT}"),
    (rb'(?s).{8}\{"', f"is a safetensors file. {_CONVERT}"),
    (rb"PK\x03\x04", f"is a ZIP archive or a PyTorch checkpoint. {_CONVERT}"),
)
_SHARD = re.compile(r"(.*)-(\d{5})-of-(\d{5})\.gguf")


class Extent(NamedTuple):
    """Where a tensor's data lies, and its `ggml_type`."""

    file: Path
    offset: int
    size: int
    type: int
    shape: tuple[int, ...]  # empty where the library is too old to tell


@dataclasses.dataclass(frozen=True)
class Header:
    """What the shards of one GGUF file say about themselves."""

    stamps: tuple[Stamp, ...]  # of the files, from before they were read
    metadata: dict[str, Any]  # without the tokenizer's tables
    types: dict[str, str]  # of each of those, such as "u32" or "f32[]"
    tensors: Mapping[str, Extent]
    token_fault: str | None
    n_tokens: int

    @property
    def files(self) -> list[Path]:
        return [stamp.path for stamp in self.stamps]

    @property
    def architecture(self) -> str:
        return str(self.metadata.get("general.architecture", ""))

    @property
    def kind(self) -> Kind:
        if self.metadata.get("general.type") == "adapter":
            return "adapter"
        if self.metadata.get("general.type") == "imatrix":
            return "importance matrix"
        if self.architecture == "clip":
            return "projector"
        if self._is_draft_head():
            return "draft head"
        return "model" if self.tensors or self._is_shard else "vocabulary"

    @property
    def _is_shard(self) -> bool:
        """Whether more tensors lie in other files."""
        return self.metadata.get("split.count") not in (None, 0, 1, len(self.stamps))

    def _is_draft_head(self) -> bool:
        """It reads another model's hidden states, or is a model's last layers without the rest."""
        if self.get("target_layers") or "nextn.pre_projection.weight" in self.tensors:
            return True
        layers = {name.split(".")[1] for name in self.tensors if name.startswith("blk.")}
        return bool(layers) and "0" not in layers and not self._is_shard

    @property
    def weights_per_byte(self) -> float:
        lib = raw.lib
        extents = self.tensors.values()
        n_weights = sum(
            extent.size // lib.ggml_type_size(extent.type) * lib.ggml_blck_size(extent.type)
            for extent in extents
        )
        return n_weights / max(sum(extent.size for extent in extents), 1)

    @property
    def quantization(self) -> str:
        """Such as `Q4_K_M`. Where the file does not say, the type that most of its bytes have."""
        names = raw.ffi.typeof("enum llama_ftype").elements
        name = names.get(self.metadata.get("general.file_type"))
        if name:
            return str(re.sub("LLAMA_FTYPE_(MOSTLY_|ALL_)?", "", name))
        sizes = Counter[int]()
        for extent in self.tensors.values():
            sizes[extent.type] += extent.size
        return interop.text(raw.lib.ggml_type_name(sizes.most_common(1)[0][0])).upper()

    def get(self, key: str, default: Any = None) -> Any:
        """A setting of the architecture, such as `block_count`."""
        return self.metadata.get(f"{self.architecture}.{key}", default)


def shard_names(name: str) -> list[str]:
    """The names of all the shards that `name` is one of."""
    shard = _SHARD.fullmatch(name)
    if not shard:
        return [name]
    return [f"{shard[1]}-{n:05}-of-{shard[3]}.gguf" for n in range(1, int(shard[3]) + 1)]


def is_gguf(path: Path) -> bool:
    if not path.is_file():
        return False
    magic = raw.constants.GGUF_MAGIC.encode()
    with path.open("rb") as file:
        return bool(file.read(len(magic)) == magic)


def read(path: Path, *kinds: Kind) -> Header:
    """Read the file that `path` is, or is a shard of, and require it to be one of `kinds`."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder, not a GGUF file. {_CONVERT}.")
    header = _read_one(existing_file(path))
    count = header.metadata.get("split.count", 1)
    if count not in (0, 1):
        files = [path.with_name(name) for name in shard_names(path.name)]
        if len(files) != count:
            raise ModelError(
                f"{path} is one of {count} shards, which must have names like "
                f"model-00001-of-{count!s:0>5}.gguf"
            )
        missing = [file.name for file in files if not file.exists()]
        if missing:
            raise ModelError(f"{path} is a split model with a missing shard: {', '.join(missing)}")
        shards = [_read_one(file) for file in files]
        tensors = {name: extent for shard in shards for name, extent in shard.tensors.items()}
        stamps = tuple(shard.stamps[0] for shard in shards)
        header = dataclasses.replace(shards[0], stamps=stamps, tensors=tensors)
    if header.kind not in kinds:
        raise ModelError(f"{path} is no {kinds[0]}: it is {_USES[header.kind]}")
    return header


def read_start(path: Path) -> Header | None:
    """The header of a file that may be cut off after it, or `None` if there is none."""
    with contextlib.suppress(ModelError), log.muted():
        return _parse(path)
    return None


def _read_one(path: Path) -> Header:
    header = _parse(path)
    needed = max((extent.offset + extent.size for extent in header.tensors.values()), default=0)
    found = path.stat().st_size
    if found < needed:
        raise ModelError(f"{path} is cut off: {found:,} of {needed:,} bytes. Download it again.")
    return header


def _parse(path: Path) -> Header:
    lib = raw.lib
    stamp = Stamp.of(path)
    with path.open("rb") as file:
        start = file.read(64)
    if not start.startswith(raw.constants.GGUF_MAGIC.encode()):
        reasons = (reason for pattern, reason in _IMPOSTORS if re.match(pattern, start))
        raise ModelError(f"{path} {next(reasons, f'is not GGUF: it starts with {start[:8]!r}')}.")

    with log.errors() as errors:
        gguf = lib.gguf_init_from_file(
            os.fsencode(path), params.to_c("gguf_init_params", no_alloc=True)
        )
    if not gguf:
        raise ModelError(f"{path} is cut off or damaged, or an unsupported GGUF version", errors)
    try:
        name, offset, size, kind = (
            interop.keeping_gil(f"gguf_get_tensor_{part}")
            for part in ("name", "offset", "size", "type")
        )
        at = interop.address(gguf)
        data = lib.gguf_get_data_offset(gguf)
        tensors = {}
        shape = _shapes(at)
        for i in range(lib.gguf_get_n_tensors(gguf)):
            extent = Extent(path, data + offset(at, i), size(at, i), kind(at, i), shape(i))
            tensors[interop.text(raw.ffi.cast("char *", name(at, i)))] = extent
        tokens = token_table.fault(gguf, path), token_table.count(gguf)
        return Header((stamp,), *_metadata(gguf), tensors, *tokens)
    finally:
        lib.gguf_free(gguf)


def _shapes(gguf: int) -> Callable[[int], tuple[int, ...]]:
    if not compat.has_tensor_shapes():
        return lambda _: ()
    get = interop.keeping_gil("gguf_get_tensor_ne")
    count = raw.constants.GGML_MAX_DIMS
    return lambda index: tuple(raw.ffi.cast("int64_t *", get(gguf, index))[0:count])


def _metadata(gguf: Any) -> tuple[dict[str, Any], dict[str, str]]:
    lib = raw.lib
    metadata = dict[str, Any]()
    types = dict[str, str]()
    for index in range(lib.gguf_get_n_kv(gguf)):
        key = interop.text(lib.gguf_get_key(gguf, index))
        kind = lib.gguf_get_kv_type(gguf, index)
        is_array = kind == lib.GGUF_TYPE_ARRAY
        item = lib.gguf_get_arr_type(gguf, index) if is_array else kind
        types[key] = interop.text(lib.gguf_type_name(item)) + ("[]" if is_array else "")
        if kind == lib.GGUF_TYPE_STRING:
            metadata[key] = interop.text(lib.gguf_get_val_str(gguf, index))
        elif not is_array:
            metadata[key] = _getter(kind)(gguf, index)
        elif not key.startswith("tokenizer."):
            metadata[key] = _array(gguf, index)
    return metadata, types


def _array(gguf: Any, index: int) -> tuple[Any, ...]:
    ffi = raw.ffi
    lib = raw.lib
    kind = lib.gguf_get_arr_type(gguf, index)
    length = lib.gguf_get_arr_n(gguf, index)
    if kind == lib.GGUF_TYPE_STRING:
        return tuple(interop.text(lib.gguf_get_arr_str(gguf, index, i)) for i in range(length))
    pointer = ffi.getctype(ffi.typeof(_getter(kind)).result, "*")
    data = ffi.cast(pointer, lib.gguf_get_arr_data(gguf, index))
    return tuple(data[i] for i in range(length))


def _getter(kind: int) -> Any:
    return getattr(raw.lib, f"gguf_get_val_{interop.text(raw.lib.gguf_type_name(kind))}")
