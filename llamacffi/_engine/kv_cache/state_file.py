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

from llamacffi._base.errors import StateError
from llamacffi._base.files import replacing
from llamacffi._native.memory import Data

_MAGIC = b"LLCFSTAT"
_VERSION = 1
_PREAMBLE = struct.Struct("<8sI")
_LENGTH = struct.Struct("<Q")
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

        put(_PREAMBLE.pack(_MAGIC, _VERSION))
        blocks: Iterable[Data] = itertools.chain([json.dumps(header).encode()], state.blocks)
        for block in blocks:
            put(_LENGTH.pack(len(block)))
            put(block if isinstance(block, bytes) else block.data)
        file.write(checksum.digest())
        if not _is_intact(file):
            raise StateError(f"{path} was not replaced: the new file does not read back as written")


@contextlib.contextmanager
def read(path: Path) -> Iterator[State]:
    """Check the whole file before giving any of it: llama.cpp takes damaged bytes as they are."""
    with path.open("rb") as file:
        preamble = file.read(_PREAMBLE.size)
        if len(preamble) < _PREAMBLE.size or not preamble.startswith(_MAGIC):
            raise StateError(f"{path} is not a state saved by llamacffi")
        if (version := _PREAMBLE.unpack(preamble)[1]) != _VERSION:
            raise StateError(f"{path} has format version {version}: it needs a newer llamacffi")
        if not _is_intact(file):
            raise StateError(f"{path} is damaged or cut off: its checksum is wrong")
        file.seek(_PREAMBLE.size)
        if not (header := _header(file)):
            raise StateError(f"{path} is damaged: its parts do not fit together")
        prefixes, checkpoints = header["prefixes"], header.get("checkpoints", [])
        blocks = (_block(file) for _ in prefixes + checkpoints)
        salts = header["salts"]
        yield State(header["identity"], header["layout"], prefixes, checkpoints, salts, blocks)


def _header(file: BinaryIO) -> dict[str, Any] | None:
    """Leaves `file` at the first block, if the header is sound and the blocks are all there."""
    try:
        header = json.loads(_block(file))
        identity, layout = header["identity"], header["layout"]
        texts, start = [*header["prefixes"], *header.get("checkpoints", [])], file.tell()
        salts = header.setdefault("salts", [""] * len(texts))
        if list(map(type, salts)) != [str] * len(texts):
            return None
        for tokens in texts:
            array("q", tokens)
            file.seek(_length(file), os.SEEK_CUR)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, struct.error):
        return None
    file.seek(start)
    parts = (header["prefixes"], header.get("checkpoints", []), *texts)
    is_sound = all(type(part) is list for part in parts) and type(identity) is type(layout) is dict
    return header if is_sound else None


def _is_intact(file: BinaryIO) -> bool:
    checksum, remaining = hashlib.sha256(), file.seek(0, os.SEEK_END) - _CHECKSUM_SIZE
    file.seek(0)
    while remaining > 0 and (data := file.read(min(remaining, 1 << 20))):
        checksum.update(data)
        remaining -= len(data)
    return file.read() == checksum.digest()


def _block(file: BinaryIO) -> bytes:
    return file.read(_length(file))


def _length(file: BinaryIO) -> int:
    (length,) = _LENGTH.unpack(file.read(_LENGTH.size))
    if length > os.fstat(file.fileno()).st_size - file.tell():
        raise ValueError
    return int(length)
