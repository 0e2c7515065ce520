"""The penalties on tokens that have appeared, which touch only those tokens' logits."""

from collections import Counter, deque

import numpy as np
from numpy.typing import NDArray

from llamacffi._interop import Floats


class Repetition:
    """llama.cpp's `repeat_penalty`, on the last `span` tokens of the prompt and the output."""

    def __init__(self, penalty: float, span: int, prompt: list[int]) -> None:
        self._penalty = np.float32(penalty)
        self._recent = deque(prompt[-span:], span)
        self._counts = Counter(self._recent)

    def accept(self, token: int) -> None:
        if len(self._recent) == self._recent.maxlen:
            oldest = self._recent[0]
            self._counts[oldest] -= 1
            if not self._counts[oldest]:
                del self._counts[oldest]
        self._recent.append(token)
        self._counts[token] += 1

    def tokens(self) -> NDArray[np.intp]:
        return np.fromiter(self._counts, np.intp, len(self._counts))

    def applied(self, logits: Floats) -> Floats:
        return np.where(logits > 0, logits / self._penalty, logits * self._penalty)


class Frequency:
    """OpenAI's frequency and presence penalties, on all of the output and none of the prompt."""

    def __init__(self, frequency: float, presence: float) -> None:
        self._frequency = frequency
        self._presence = presence
        self._places: dict[int, int] = {}  # of each token in the arrays
        self._tokens = np.empty(0, np.intp)
        self._amounts = np.empty(0, np.float32)
        self._counts = Counter[int]()

    def accept(self, token: int) -> None:
        place = self._places.setdefault(token, len(self._places))
        if place == len(self._tokens):
            self._tokens = np.resize(self._tokens, 2 * place + 16)
            self._amounts = np.resize(self._amounts, 2 * place + 16)
        self._counts[token] += 1
        self._tokens[place] = token
        self._amounts[place] = self._counts[token] * self._frequency + self._presence

    def tokens(self) -> NDArray[np.intp]:
        return self._tokens[: len(self._places)]

    def applied(self, logits: Floats) -> Floats:
        return logits - self._amounts[: len(self._places)]


class Bias:
    """`logit_bias`, as a penalty that never changes."""

    def __init__(self, biases: dict[int, float]) -> None:
        self._tokens = np.array(list(biases), np.intp)
        self._amounts = np.array(list(biases.values()), np.float32)

    def accept(self, token: int) -> None:
        pass

    def tokens(self) -> NDArray[np.intp]:
        return self._tokens

    def applied(self, logits: Floats) -> Floats:
        return logits + self._amounts
