"""The top-k prefilter: a few candidates for each row of a step, from one pass over its logits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from llamacffi._interop import Floats
from llamacffi._native.worker import Helpers

DEEPEST = 256  # the most tokens that a row is sure to have

_HEIGHT = 8
_N_GROUPS = 2 * DEEPEST
_ROWS_PER_THREAD = 8  # fewer are done before a thread has woken
_LOWEST = float(np.finfo(np.float32).min)


class TopKCandidates(NamedTuple):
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
        self._n_vocab = n_vocab
        self._helpers = helpers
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

    def __call__(self, logits: Floats, rows: list[int], k: int) -> TopKCandidates:
        """`logits` is contiguous, and `rows` ascend. A logit of -inf or NaN is no candidate."""
        if len(self._maxima) < len(rows):
            self._maxima = np.empty((len(rows), self._width), np.float32)
        parts: dict[int, NDArray[np.intp]] = {}

        def search(start: int, end: int) -> None:
            parts[start] = self._places(logits, rows[start:end], k, self._maxima[start:end])

        self._helpers.split(search, len(rows), _ROWS_PER_THREAD)
        found = np.concatenate(list(parts.values()))
        found.sort()
        ends = found.searchsorted((np.array(rows) + 1) * self._n_vocab).tolist()
        return TopKCandidates(found % self._n_vocab, logits.take(found), ends)

    def _places(self, logits: Floats, rows: list[int], k: int, maxima: Floats) -> NDArray[np.intp]:
        """Where the candidates of `rows` lie in `logits`."""
        self._find_maxima(logits, rows, maxima)
        groups = maxima[:, : self._n_grouped].reshape(len(rows), self._group_size, -1)
        ranked = np.fmax.reduce(groups, 1)
        ranked.sort()
        floors = np.maximum(ranked[:, -k], _LOWEST)

        starts = np.array(rows) * self._n_vocab
        owners, columns = np.divmod(np.flatnonzero(maxima >= floors[:, None]), self._width)
        places = (starts[owners] + columns)[:, None] + self._down
        found: NDArray[np.intp] = places[logits.take(places) >= floors[owners, None]]
        if self._n_tabled < self._n_vocab:
            places = starts[:, None] + np.arange(self._n_tabled, self._n_vocab)
            found = np.concatenate([found, places[logits.take(places) >= floors[:, None]]])
        return found

    def _find_maxima(self, logits: Floats, rows: list[int], maxima: Floats) -> None:
        """`fmax` is nearly twice as fast as `maximum` on rows that are not in the CPU's cache."""
        tables = logits[:, : self._n_tabled].reshape(-1, self._height, self._width)
        if rows[-1] - rows[0] == len(rows) - 1:
            np.fmax.reduce(tables[rows[0] : rows[-1] + 1], 1, out=maxima)
        else:
            for row, own in zip(rows, maxima, strict=True):
                np.fmax.reduce(tables[row], out=own)
