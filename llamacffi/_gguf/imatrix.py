"""Reads an importance matrix as `llama-imatrix` writes it: as GGUF, or in its older format."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from llamacffi import raw
from llamacffi._gguf import reader as gguf
from llamacffi._interop import Floats
from llamacffi._utils.errors import ModelError

_LONGEST_NAME = 1000


def read(path: Path) -> dict[str, Floats]:
    """For each weight tensor, the mean square of each of its inputs."""
    with path.open("rb") as file:
        is_gguf = file.peek().startswith(raw.constants.GGUF_MAGIC.encode())
        try:
            matrix = dict(_from_gguf(path) if is_gguf else _from_dat(file, path.stat().st_size))
        except (KeyError, ValueError, struct.error):
            matrix = {}
    if not matrix or not all(np.isfinite(row).all() and row.min() >= 0 for row in matrix.values()):
        raise ModelError(f"{path} is not an importance matrix from llama-imatrix, or is damaged")
    return matrix


def check_matches(path: Path, model: gguf.Header) -> None:
    """llama.cpp would quantize as if there were no matrix."""
    if not read(path).keys() & model.tensors.keys():
        raise ModelError(f"{path} is for another model: it names no tensor of {model.files[0]}")


def _from_gguf(path: Path) -> Iterator[tuple[str, Floats]]:
    tensors = gguf.read(path, "importance matrix").tensors

    def values(name: str) -> Floats:
        extent = tensors[name]
        if extent.type != raw.lib.GGML_TYPE_F32 or not extent.size:
            raise ValueError(name)
        return np.fromfile(path, np.float32, extent.size // 4, offset=extent.offset)

    for name in (name.removesuffix(".in_sum2") for name in tensors if name.endswith(".in_sum2")):
        counts = values(f"{name}.counts")[:, None]  # one for each expert
        sums = values(f"{name}.in_sum2").reshape(len(counts), -1)
        yield name, np.divide(sums, counts, out=np.ones_like(sums), where=counts > 0).ravel()


def _from_dat(file: io.BufferedReader, size: int) -> Iterator[tuple[str, Floats]]:
    def number(low: int, high: int) -> int:
        value: int = struct.unpack("<i", file.read(4))[0]
        if not low <= value <= high:
            raise ValueError(value)
        return value

    for _ in range(number(1, size)):
        name = file.read(number(1, _LONGEST_NAME)).decode()
        n_calls = number(0, 2**31)
        count = number(1, size // 4)
        sums = np.frombuffer(file.read(4 * count), np.float32, count)
        yield name, sums / np.float32(max(n_calls, 1))
