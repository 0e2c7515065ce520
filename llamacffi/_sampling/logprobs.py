"""Log-probabilities, and the check that logits are usable."""

import math
import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from llamacffi._interop import Floats
from llamacffi._utils.errors import ModelError

_HEIGHT = 32  # of the table in which a row's weights are summed
_SAFE = -20, 60  # maxima for which float32 holds the exponentials as they are


class TokenLogprob(NamedTuple):
    """A token's log-probability, and the likeliest tokens' as `{token: logprob}`, best first."""

    token: int
    logprob: float
    top: dict[int, float]


def argmax(logits: Floats) -> int:
    """The first of the best tokens. Raises if the logits are unusable."""
    token = int(logits.argmax())  # the first NaN, if there is one
    check_maximum(logits.item(token))
    return token


def check_maximum(maximum: float) -> float:
    """llama.cpp's samplers return an arbitrary token from logits that fail this."""
    if math.isfinite(maximum):
        return maximum
    if maximum == -math.inf:
        raise ValueError("no token is left to choose from: every logit is -inf")
    raise ModelError(f"the logits hold {maximum}, from a damaged model or from a processor")


class Softmax(NamedTuple):
    """A row's weights, valid until this thread makes the next. Token `t` is in column `t % n`."""

    weights: Floats  # `exp((logits - shift) / temperature)`
    columns: Floats  # the sum of each of `n`
    shift: float


class _Scratch(threading.local):
    table = np.zeros((_HEIGHT, 0), np.float32)
    n_vocab = 0


_scratch = _Scratch()


def softmax(logits: Floats, maximum: float, temperature: float = 1) -> Softmax:
    n_vocab = len(logits)
    if _scratch.n_vocab != n_vocab:
        _scratch.table = np.zeros((_HEIGHT, math.ceil(n_vocab / _HEIGHT)), np.float32)
        _scratch.n_vocab = n_vocab
    weights = _scratch.table.reshape(-1)[:n_vocab]
    shift = 0.0
    with np.errstate(over="ignore", under="ignore"):
        if temperature != 1 or not _SAFE[0] < maximum < _SAFE[1]:
            shift = maximum
            logits = np.subtract(logits, maximum, out=weights)
        if temperature != 1:
            np.multiply(weights, 1 / temperature, out=weights)
        np.exp(logits, out=weights)
    return Softmax(weights, np.add.reduce(_scratch.table), shift)


def logprob(logits: Floats, token: int, k: int = 0, best: list[int] | None = None) -> TokenLogprob:
    """With the `k` likeliest tokens. `best` has those and at least one, in order, if known."""
    if best is None:
        best = [argmax(logits)]
        if k > 1:
            best = likeliest(logits, k)
    found = softmax(logits, logits.item(best[0]))
    total = found.shift + math.log(np.add.reduce(found.columns))
    check_maximum(total)
    top = {other: logits.item(other) - total for other in best[:k]}
    return TokenLogprob(token, logits.item(token) - total, top)


def likeliest(logits: Floats, k: int) -> list[int]:
    """The `k` best tokens, in order."""
    tokens = at_least(logits, k)
    order: list[int] = tokens[np.argsort(-logits[tokens], kind="stable")[:k]].tolist()
    return order


def at_least(logits: Floats, k: int) -> NDArray[np.intp]:
    """A few tokens that include the `k` best.

    Lay the logits out as a table. The k-th largest of the columns' maxima is a floor under the
    k-th largest logit, and few others reach it.
    """
    width = max(512, 2 * k)
    maxima = logits
    if len(logits) >= 2 * width:
        maxima = np.maximum.reduce(logits[: len(logits) // width * width].reshape(-1, width))
    floor = np.sort(maxima)[-min(k, len(maxima))]
    return np.flatnonzero(logits >= floor)
