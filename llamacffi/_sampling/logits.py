"""Whole-vocabulary arithmetic in numpy, in buffers that are allocated once."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from llamacffi._base.errors import ModelError
from llamacffi._native.interop import Floats

_COLUMNS = 1024
_LOWEST = float(np.finfo(np.float32).min)


class TokenLogprob(NamedTuple):
    """A token's log-probability, and the likeliest tokens' as `{token: logprob}`, best first."""

    token: int
    logprob: float
    top: dict[int, float]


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
        return 0 < k <= _COLUMNS // 4 and n_vocab >= _COLUMNS

    def __call__(self, logits: Floats) -> NDArray[np.intp]:
        maxima = self._maxima
        np.maximum.reduce(logits[: self._whole_rows].reshape(-1, _COLUMNS), out=maxima)
        if len(self._rest):
            np.maximum(self._rest, logits[self._whole_rows :], out=self._rest)
        maxima.sort()  # NaN comes last
        check_maximum(maxima.item(-1))
        floor = max(maxima.item(-self._k), _LOWEST)  # leaves banned tokens out
        return np.greater_equal(logits, floor, out=self._reaches).nonzero()[0]


class LogSoftmax:
    def __init__(self, n_vocab: int, k: int = 0) -> None:
        self._k = k
        self._scratch = np.empty(n_vocab, np.float32)
        self._shortlist = Shortlist(n_vocab, k) if Shortlist.pays(n_vocab, k) else None

    def __call__(self, logits: Floats, token: int) -> TokenLogprob:
        best = self._best(logits)
        values = logits[best].tolist()
        maximum = check_maximum(values[0] if self._shortlist else float(logits.max()))
        np.exp(np.subtract(logits, maximum, out=self._scratch), out=self._scratch)
        total = maximum + math.log(self._scratch.sum())
        top = {other: value - total for other, value in zip(best.tolist(), values, strict=True)}
        return TokenLogprob(token, logits.item(token) - total, top)

    def _best(self, logits: Floats) -> NDArray[np.intp]:
        if self._shortlist:
            tokens = self._shortlist(logits)
        else:
            tokens = np.arange(len(logits) if self._k else 0)
        return tokens[np.argsort(-logits[tokens], kind="stable")[: self._k]]


def check_maximum(maximum: float) -> float:
    """llama.cpp's samplers return an arbitrary token from logits that fail this."""
    if math.isfinite(maximum):
        return maximum
    if maximum == -math.inf:
        raise ValueError("no token is left to choose from: every logit is -inf")
    raise ModelError(f"the logits hold {maximum}, from a damaged model or from a processor")
