"""Whole-vocabulary arithmetic in numpy, in buffers that are allocated once."""

import math
import sys
import time
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from llamacffi._base.errors import ModelError
from llamacffi._native.interop import Floats

_COLUMNS = 496  # numpy keeps the GIL for up to 500 items
_GENTLE_USES = 256  # before a sweep tries whole passes again
_LOWEST = float(np.finfo(np.float32).min)


class TokenLogprob(NamedTuple):
    """A token's log-probability, and the likeliest tokens' as `{token: logprob}`, best first."""

    token: int
    logprob: float
    top: dict[int, float]


class Sweep:
    """How passes over the vocabulary are made. Use it around those for one token.

    numpy gives up the GIL for each whole pass, and a busy Python thread then keeps it for a
    switch interval, 5 ms. So a sweep that was held up turns gentle for a while: it goes in parts
    so small that numpy keeps the GIL. The same tokens are chosen either way.
    """

    def __init__(self, n_vocab: int) -> None:
        self.n_vocab = n_vocab
        self.gentle = 0  # for this many more uses
        self.parts = self._whole = [slice(0, n_vocab)]

    def __enter__(self) -> Self:
        self._began = time.perf_counter()
        return self

    def __exit__(self, *exception: object) -> None:
        if self.gentle:
            self.gentle -= 1
            if not self.gentle:
                self.parts = self._whole
        elif time.perf_counter() - self._began > sys.getswitchinterval():
            self.turn_gentle()

    def turn_gentle(self) -> None:
        self.gentle = _GENTLE_USES
        self.parts = [slice(at, at + _COLUMNS) for at in range(0, self.n_vocab, _COLUMNS)]

    def argmax(self, logits: Floats) -> int:
        """The first of the best tokens. Raises if the logits are unusable."""
        if not self.gentle:
            token = int(logits.argmax())  # the first NaN, if there is one
            check_maximum(logits.item(token))
            return token
        maxima = [np.maximum.reduce(logits[part]).item() for part in self.parts]
        best = check_maximum(_ascending(maxima)[-1])
        part = self.parts[maxima.index(best)]
        return int(part.start + logits[part].tolist().index(best))


class Shortlist:
    """Finds a few tokens that include the `k` best, in two vectorised passes.

    Lay the logits out as a table. The k-th largest of the columns' maxima is a floor under the
    k-th largest logit, and few others reach it.
    """

    def __init__(self, sweep: Sweep, k: int) -> None:
        self._sweep = sweep
        self._k = k
        self._whole_rows = sweep.n_vocab - sweep.n_vocab % _COLUMNS
        self._maxima = np.empty(_COLUMNS, np.float32)
        self._rest = self._maxima[: sweep.n_vocab % _COLUMNS]  # the columns of the last, short row
        self._reaches = np.empty(sweep.n_vocab, np.bool_)

    @staticmethod
    def pays(n_vocab: int, k: int) -> bool:
        return 0 < k <= 256 and n_vocab >= 1024

    def __call__(self, logits: Floats) -> NDArray[np.intp]:
        maxima, table = self._maxima, logits[: self._whole_rows].reshape(-1, _COLUMNS)
        if self._sweep.gentle:
            return self._gently(logits, table)
        np.maximum.reduce(table, out=maxima)
        np.maximum(self._rest, logits[self._whole_rows :], out=self._rest)
        maxima.sort()  # NaN comes last
        floor = _floor(maxima.item(-1), maxima.item(-self._k))
        return np.greater_equal(logits, floor, out=self._reaches).nonzero()[0]

    def _gently(self, logits: Floats, table: Floats) -> NDArray[np.intp]:
        maxima = self._maxima
        maxima[:] = table[0]
        for row in table[1:]:
            np.maximum(maxima, row, out=maxima)
        np.maximum(self._rest, logits[self._whole_rows :], out=self._rest)
        ranked = _ascending(maxima.tolist())
        floor = _floor(ranked[-1], ranked[-self._k])
        parts = self._sweep.parts
        return np.concatenate([(logits[p] >= floor).nonzero()[0] + p.start for p in parts])


class LogSoftmax:
    def __init__(self, n_vocab: int, k: int = 0) -> None:
        self._k = k
        self._scratch = np.empty(n_vocab, np.float32)
        self._sweep = Sweep(n_vocab)
        self._shortlist = Shortlist(self._sweep, k) if Shortlist.pays(n_vocab, k) else None

    def __call__(self, logits: Floats, token: int) -> TokenLogprob:
        with self._sweep as sweep:
            top = self._top(logits)
            maximum = logits.item(next(iter(top)) if self._shortlist else sweep.argmax(logits))
            mass = 0.0
            for part in sweep.parts:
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
