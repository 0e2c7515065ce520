"""Finds the bytes that a state has in common with those written before it.

llama.cpp's states are opaque, but a shared prefix is the same run of bytes in each, once for each
layer. So they are cut where their content says, which cuts such runs in the same places.
"""

import hashlib
import itertools

import numpy as np

from llamacffi._native.kv_cache import Data

_MASK = 0x3FF
_MARK = 0x155  # a cut comes before a pair of bytes with these bits: every 2 KB or so
_SHORTEST = 64  # pairs of bytes since the last mark
_STRIDE = 1 << 22  # pairs that are searched at once


class Deduplicator:
    def __init__(self) -> None:
        self._offsets: dict[bytes, int] = {}  # in the file, by digest

    def add(self, block: Data, offset: int) -> tuple[list[memoryview], list[tuple[int, int]]]:
        """The parts of `block` to write at `offset`, and the file's extents that make it up."""
        data = np.frombuffer(block, np.uint8).data
        new: list[tuple[int, int]] = []
        extents: list[tuple[int, int]] = []
        for start, end in itertools.pairwise(_cuts(data)):
            found = self._offsets.setdefault(hashlib.sha256(data[start:end]).digest(), offset)
            if found == offset:
                offset += end - start
                _extend(new, start, end - start)
            _extend(extents, found, end - start)
        return [data[start : start + count] for start, count in new], extents


def _cuts(data: memoryview) -> list[int]:
    pairs = np.frombuffer(data, "<u2", len(data) // 2)
    marks = [np.zeros(0, np.intp)]
    for start in range(0, len(pairs), _STRIDE):
        marks.append(start + np.flatnonzero(pairs[start : start + _STRIDE] & _MASK == _MARK))
    found = np.concatenate(marks)
    cuts = 2 * found[np.diff(found, prepend=0) >= _SHORTEST]
    return [0, *cuts.tolist(), len(data)] if len(data) else []


def _extend(extents: list[tuple[int, int]], start: int, count: int) -> None:
    if extents and sum(extents[-1]) == start:
        start, before = extents.pop()
        count += before
    extents.append((start, count))
