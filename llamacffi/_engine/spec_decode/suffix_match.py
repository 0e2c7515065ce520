"""Finds what has followed the longest match of a text's last tokens.

That is what a suffix automaton gives. One scan in numpy is as quick at these lengths, and there is
no index to build for a prompt or to hold in memory.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LONGEST_MATCH = 32
BREAK = -1  # between two texts. It matches nothing, and like any negative id it ends a draft

_START = LONGEST_MATCH + 2  # room to look back from the first token
_BACKWARDS = np.arange(-1, -LONGEST_MATCH - 2, -1)
_FEW = 48  # places, which are compared all at once
_MOST_KEPT = 12  # of the latest places


class Match(NamedTuple):
    length: int = 0
    sequels: Sequence[list[int]] = ()  # the tokens after each place, the latest first


class Corpus:
    """Tokens that only grow at the end, and lose the oldest beyond a limit."""

    def __init__(self, limit: int = 2**31) -> None:
        self._limit = limit
        self._tokens = np.full(4 * LONGEST_MATCH, BREAK, np.int32)
        self._end = _START

    def __len__(self) -> int:
        return self._end - _START

    def extend(self, tokens: Sequence[int]) -> None:
        if self._end + len(tokens) > len(self._tokens):
            tokens = tokens[-self._limit :]
            n_kept = min(len(self), max(3 * self._limit // 4 - len(tokens), 0))
            size = min(2 * (n_kept + len(tokens)), self._limit)
            larger = np.full(_START + size, BREAK, np.int32)
            larger[_START : _START + n_kept] = self._tokens[self._end - n_kept : self._end]
            self._tokens = larger
            self._end = _START + n_kept
        self._tokens[self._end : self._end + len(tokens)] = tokens
        self._end += len(tokens)

    def tail(self) -> NDArray[np.int32]:
        """The last tokens, from the end backwards, and then one that matches nothing."""
        tail = self._tokens[self._end - 1 : self._end - LONGEST_MATCH - 2 : -1].copy()
        tail[-1] = BREAK - 1
        return tail

    def match(self, tail: NDArray[np.int32], n_sequel: int) -> Match:
        tokens = self._tokens[: self._end]
        ends = (tokens[:-1] == tail[0]).nonzero()[0] + 1
        for back in range(1, 4):
            if len(ends) <= _FEW:
                break
            longer = ends[tokens.take(ends - back - 1) == tail[back]]
            if not len(longer):
                break
            ends = longer
        if not len(ends):
            return Match()
        ends = ends[-8 * _FEW :]
        lengths = (tokens.take(ends[:, None] + _BACKWARDS) == tail).argmin(1).tolist()
        longest = max(lengths)
        best = [end for end, own in zip(ends.tolist(), lengths, strict=True) if own == longest]
        latest = reversed(best[-_MOST_KEPT:])
        return Match(longest, [tokens[end : end + n_sequel].tolist() for end in latest])
