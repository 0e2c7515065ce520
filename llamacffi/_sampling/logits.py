"""Whole-vocabulary arithmetic in numpy, in buffers that are allocated once.

numpy gives up the GIL for each pass, and a busy Python thread then keeps it for 5 ms. So while
there is such a thread, passes go in parts so small that numpy keeps the GIL. The same tokens are
chosen either way.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from llamacffi._base.errors import ModelError
from llamacffi._native import gil
from llamacffi._native.interop import Floats

_COLUMNS = 496  # numpy keeps the GIL for up to 500 items
_LOWEST = float(np.finfo(np.float32).min)


class TokenLogprob(NamedTuple):
    """A token's log-probability, and the likeliest tokens' as `{token: logprob}`, best first."""

    token: int
    logprob: float
    top: dict[int, float]


def parts(logits: Floats) -> list[slice]:
    """The pieces in which to make a pass."""
    return _small_parts(len(logits)) if gil.watch.is_contended else [slice(None)]


@functools.cache
def _small_parts(n_vocab: int) -> list[slice]:
    return [slice(at, at + _COLUMNS) for at in range(0, n_vocab, _COLUMNS)]


def argmax(logits: Floats) -> int:
    """The first of the best tokens. Raises if the logits are unusable."""
    if not gil.watch.is_contended:
        token = int(logits.argmax())  # the first NaN, if there is one
        check_maximum(logits.item(token))
        return token
    maxima = [np.maximum.reduce(logits[part]).item() for part in parts(logits)]
    best = check_maximum(_ascending(maxima)[-1])
    part = parts(logits)[maxima.index(best)]
    return int(part.start + logits[part].tolist().index(best))


class Shortlist:
    """Finds a few tokens that include the `k` best, in two vectorised passes.

    Lay the logits out as a table. The k-th largest of the columns' maxima is a floor under the
    k-th largest logit, and few others reach it.
    """

    def __init__(self, n_vocab: int, k: int) -> None:
        self._k = k
        self._whole_rows = n_vocab - n_vocab % _COLUMNS
        self._maxima = np.empty(_COLUMNS, np.float32)
        self._rest = self._maxima[: n_vocab % _COLUMNS]  # the columns of the last, short row
        self._reaches = np.empty(n_vocab, np.bool_)

    @staticmethod
    def pays(n_vocab: int, k: int) -> bool:
        return 0 < k <= 256 and n_vocab >= 1024

    def __call__(self, logits: Floats) -> NDArray[np.intp]:
        maxima, table = self._maxima, logits[: self._whole_rows].reshape(-1, _COLUMNS)
        if gil.watch.is_contended:
            return self._in_parts(logits, table)
        np.maximum.reduce(table, out=maxima)
        np.maximum(self._rest, logits[self._whole_rows :], out=self._rest)
        maxima.sort()  # NaN comes last
        floor = _floor(maxima.item(-1), maxima.item(-self._k))
        return np.greater_equal(logits, floor, out=self._reaches).nonzero()[0]

    def _in_parts(self, logits: Floats, table: Floats) -> NDArray[np.intp]:
        maxima = self._maxima
        maxima[:] = table[0]
        for row in table[1:]:
            np.maximum(maxima, row, out=maxima)
        np.maximum(self._rest, logits[self._whole_rows :], out=self._rest)
        ranked = _ascending(maxima.tolist())
        floor = _floor(ranked[-1], ranked[-self._k])
        found = [(logits[part] >= floor).nonzero()[0] + part.start for part in parts(logits)]
        return np.concatenate(found)


class LogSoftmax:
    def __init__(self, n_vocab: int, k: int = 0) -> None:
        self._k = k
        self._scratch = np.empty(n_vocab, np.float32)
        self._shortlist = Shortlist(n_vocab, k) if Shortlist.pays(n_vocab, k) else None

    def __call__(self, logits: Floats, token: int) -> TokenLogprob:
        top = self._top(logits)
        maximum = logits.item(next(iter(top)) if self._shortlist else argmax(logits))
        mass = 0.0
        for part in parts(logits):
            scratch = np.subtract(logits[part], maximum, out=self._scratch[part])
            mass += np.add.reduce(np.exp(scratch, out=scratch)).item()
        total = maximum + math.log(mass)
        top = {other: logit - total for other, logit in top.items()}
        return TokenLogprob(token, logits.item(token) - total, top)

    def _top(self, logits: Floats) -> dict[int, float]:
        if self._shortlist:
            tokens = sorted(self._shortlist(logits).tolist(), key=logits.item, reverse=True)
        else:
            tokens = np.argsort(-logits, kind="stable")[: self._k].tolist() if self._k else []
        return {token: logits.item(token) for token in tokens[: self._k]}


def _ascending(values: list[float]) -> list[float]:
    """As numpy sorts, which gives up the GIL however few they are: a NaN comes last."""
    return [*values, math.nan] if any(map(math.isnan, values)) else sorted(values)


def _floor(maximum: float, kth: float) -> float:
    check_maximum(maximum)
    return max(kth, _LOWEST)  # leaves banned tokens out


def check_maximum(maximum: float) -> float:
    """llama.cpp's samplers return an arbitrary token from logits that fail this."""
    if math.isfinite(maximum):
        return maximum
    if maximum == -math.inf:
        raise ValueError("no token is left to choose from: every logit is -inf")
    raise ModelError(f"the logits hold {maximum}, from a damaged model or from a processor")
