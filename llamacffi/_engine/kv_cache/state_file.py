"""The file behind `Context.save` and `Context.restore`. docs/state-format.md describes it."""

import contextlib
import hashlib
import itertools
import json
import os
import struct
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from llamacffi._engine.kv_cache.deduplication import Deduplicator
from llamacffi._native.kv_cache import Data
from llamacffi._utils.errors import StateError
from llamacffi._utils.files import replacing

_MAGIC = b"LLCFSTAT"
_VERSION = 2
_PREAMBLE = struct.Struct("<8sI")
_LENGTH = struct.Struct("<Q")
_EXTENT = struct.Struct("<QQ")  # an offset in the file, and a length
_CHECKSUM_SIZE = hashlib.sha256().digest_size


@dataclass(frozen=True)
class State:
    identity: dict[str, Any]  # what the tokens' meaning depends on
    layout: dict[str, Any]  # what the native bytes depend on, besides
    prefixes: list[list[int]]  # most recently used last
    checkpoints: list[list[int]]  # the tokens that each one follows
    salts: list[str]  # one for each prefix, then for each checkpoint
    blocks: Iterable[Data]  # likewise, and made as they are needed


def write(path: Path, state: State) -> None:
    header = {name: value for name, value in vars(state).items() if name != "blocks"}
    checksum = hashlib.sha256()
    with replacing(path, private=True) as partial, partial.open("wb+") as file:

        def put(data: bytes | memoryview) -> None:
            file.write(data)
            checksum.update(data)

        text = json.dumps(header).encode()
        put(_PREAMBLE.pack(_MAGIC, _VERSION) + _LENGTH.pack(len(text)) + text)
        deduplicator = Deduplicator()
        for block in state.blocks:
            new, extents = deduplicator.add(block, file.tell() + _LENGTH.size)
            put(_LENGTH.pack(sum(map(len, new))))
            for part in new:
                put(part)
            table = b"".join(itertools.starmap(_EXTENT.pack, extents))
            put(_LENGTH.pack(len(table)) + table)
        file.write(checksum.digest())
        if not _is_intact(file):
            raise StateError(f"{path} was not replaced: the new file does not read back as written")


@contextlib.contextmanager
def read(path: Path, *, with_blocks: bool = True) -> Iterator[State]:
    """Check the whole file before giving any block: llama.cpp takes damaged bytes as they are."""
    with path.open("rb") as file:
        preamble = file.read(_PREAMBLE.size)
        if len(preamble) < _PREAMBLE.size or not preamble.startswith(_MAGIC):
            raise StateError(f"{path} is not a state saved by llamacffi")
        version = _PREAMBLE.unpack(preamble)[1]
        if version not in (1, _VERSION):
            raise StateError(f"{path} has format version {version}: it needs a newer llamacffi")
        if with_blocks and not _is_intact(file):
            raise StateError(f"{path} is damaged or cut off: its checksum is wrong")
        file.seek(_PREAMBLE.size)
        try:
            header = _header(file)
            prefixes = header["prefixes"]
            checkpoints = header["checkpoints"]
            places = [_extents(file, version) for _ in prefixes + checkpoints if with_blocks]
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError, struct.error):
            raise StateError(f"{path} is damaged: its parts do not fit together") from None
        blocks = (_joined(file, extents) for extents in places)
        salts = header["salts"]
        yield State(header["identity"], header["layout"], prefixes, checkpoints, salts, blocks)


def _header(file: BinaryIO) -> dict[str, Any]:
    header: dict[str, Any] = {"checkpoints": []} | json.loads(file.read(_length(file)))
    texts = [*header["prefixes"], *header["checkpoints"]]
    salts = header.setdefault("salts", [""] * len(texts))
    for tokens in texts:
        array("q", tokens)
    lists = (header["prefixes"], header["checkpoints"], *texts)
    is_sound = (
        list(map(type, salts)) == [str] * len(texts)
        and all(type(part) is list for part in lists)
        and type(header["identity"]) is type(header["layout"]) is dict
    )
    if not is_sound:
        raise ValueError
    return header


def _extents(file: BinaryIO, version: int) -> list[tuple[int, int]]:
    """Where the parts of the next block lie."""
    length = _length(file)
    end = file.seek(length, os.SEEK_CUR)
    if version == 1:
        return [(end - length, length)]
    extents = list(_EXTENT.iter_unpack(file.read(_length(file))))
    if any(start + count > end for start, count in extents):
        raise ValueError
    return extents


def _joined(file: BinaryIO, extents: list[tuple[int, int]]) -> Data:
    block = np.empty(sum(count for _, count in extents), np.uint8)
    rest = block.data
    for start, count in extents:
        file.seek(start)
        file.readinto(rest[:count])  # type: ignore[attr-defined]
        rest = rest[count:]
    return block


def _is_intact(file: BinaryIO) -> bool:
    checksum = hashlib.sha256()
    remaining = file.seek(0, os.SEEK_END) - _CHECKSUM_SIZE
    file.seek(0)
    while remaining > 0 and (data := file.read(min(remaining, 1 << 20))):
        checksum.update(data)
        remaining -= len(data)
    return file.read() == checksum.digest()


def _length(file: BinaryIO) -> int:
    (length,) = _LENGTH.unpack(file.read(_LENGTH.size))
    if length > os.fstat(file.fileno()).st_size - file.tell():
        raise ValueError
    return int(length)
