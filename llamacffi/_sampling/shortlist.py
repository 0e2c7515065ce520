"""The top-k prefilter: a few candidates for each row of a step, from one pass over its logits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from llamacffi._native.interop import Floats
from llamacffi._native.threads import Helpers

DEEPEST = 256  # the most tokens that a row is sure to have

_HEIGHT = 8
_N_GROUPS = 2 * DEEPEST
_ROWS_PER_THREAD = 8  # fewer are done before a thread has woken
_LOWEST = float(np.finfo(np.float32).min)


class Shortlists(NamedTuple):
    """The candidates of all the rows, one row after another, each in the order of their ids."""

    tokens: NDArray[np.intp]
    logits: Floats
    ends: list[int]  # of each row's


class Prefilter:
    """Each row is laid out as a table, and read once for its columns' maxima.

    The k-th largest maximum of a few hundred groups of columns is a floor under the k-th largest
    logit. Only the columns that reach it are read again.
    """

    def __init__(self, n_vocab: int, helpers: Helpers) -> None:
        self._n_vocab, self._helpers = n_vocab, helpers
        self._height = min(_HEIGHT, n_vocab // _N_GROUPS)
        self._width = n_vocab // self._height
        self._n_tabled = self._height * self._width
        self._group_size = max(round(self._width / _N_GROUPS), 1)
        self._n_grouped = self._width // self._group_size * self._group_size
        self._down = np.arange(self._height) * self._width
        self._maxima = np.empty((0, self._width), np.float32)

    @staticmethod
    def suits(n_vocab: int) -> bool:
        return n_vocab >= 2 * _N_GROUPS

    def __call__(self, logits: Floats, rows: list[int], k: int) -> Shortlists:
        """`logits` is contiguous, and `rows` ascend. A logit of -inf or NaN is no candidate."""
        n_vocab, n_rows = self._n_vocab, len(rows)
        maxima = self._column_maxima(logits, rows)
        groups = maxima[:, : self._n_grouped].reshape(n_rows, self._group_size, -1)
        ranked = np.fmax.reduce(groups, 1)
        ranked.sort()
        floors = np.maximum(ranked[:, -k], _LOWEST)

        flat = logits.reshape(-1)
        starts = np.array(rows) * n_vocab
        owners, columns = np.divmod(
            (maxima >= floors[:, None]).reshape(-1).nonzero()[0], self._width
        )
        places = (starts[owners] + columns)[:, None] + self._down
        found = places[flat.take(places) >= floors[owners, None]]
        if self._n_tabled < n_vocab:
            places = starts[:, None] + np.arange(self._n_tabled, n_vocab)
            found = np.concatenate([found, places[flat.take(places) >= floors[:, None]]])
        found.sort()
        ends = found.searchsorted(starts + n_vocab).tolist()
        return Shortlists(found % n_vocab, flat.take(found), ends)

    def _column_maxima(self, logits: Floats, rows: list[int]) -> Floats:
        """`fmax` is nearly twice as fast as `maximum` on rows that are not in the CPU's cache."""
        if len(self._maxima) < len(rows):
            self._maxima = np.empty((len(rows), self._width), np.float32)
        maxima = self._maxima[: len(rows)]
        tables = logits[:, : self._n_tabled].reshape(-1, self._height, self._width)

        def reduce(start: int, end: int) -> None:
            first, last = rows[start], rows[end - 1]
            if last - first == end - 1 - start:
                np.fmax.reduce(tables[first : last + 1], 1, out=maxima[start:end])
            else:
                for index in range(start, end):
                    np.fmax.reduce(tables[rows[index]], out=maxima[index])

        self._helpers.split(reduce, len(rows), _ROWS_PER_THREAD)
        return maxima
