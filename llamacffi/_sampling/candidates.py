"""The array from which llama.cpp's samplers pick a token."""

import itertools
import math
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from llamacffi import _interop as interop
from llamacffi import raw
from llamacffi._interop import Floats
from llamacffi._utils.errors import ModelError


class Candidates:
    """A `llama_token_data_array`.

    We avoid `llama_sampler_sample`, which accepts a token before it can be checked.
    """

    def __init__(self) -> None:
        self._array = raw.ffi.new("llama_token_data_array *")
        self._address = interop.address(self._array)
        self._apply = interop.keeping_gil("llama_sampler_apply")
        self._every_token = b""
        self._allocate(0)

    def _allocate(self, count: int) -> None:
        self._entries = np.zeros(count, interop.dtype("llama_token_data"))
        self._tokens = self._entries["id"]
        self._logits = self._entries["logit"]
        self._data = raw.ffi.from_buffer("llama_token_data[]", self._entries)

    def fill(self, tokens: NDArray[np.intp], logits: Floats) -> None:
        count = len(tokens)
        if count > len(self._entries):
            self._allocate(2 * count)
        self._tokens[:count] = tokens
        self._logits[:count] = logits

    def fill_with_row(self, logits: Floats) -> None:
        """Unlike numpy's copies, these keep the GIL."""
        if not self._every_token:
            self.fill(np.arange(len(logits)), logits)
            self._every_token = self._entries[: len(logits)].tobytes()
        raw.ffi.buffer(self._data)[: len(self._every_token)] = self._every_token
        self._logits.data[: len(logits)] = logits.data

    def best(self, start: int, end: int, count: int) -> list[int]:
        """The best tokens of a range, in order."""
        order = (-self._logits[start:end]).argsort(kind="stable")[:count]
        tokens: list[int] = self._tokens[start:end][order].tolist()
        return tokens

    def keep_best(
        self, start: int, end: int, count: int, is_allowed: Callable[[list[int]], Iterable[object]]
    ) -> int:
        """Cut a range down to its best `count` tokens that are allowed. Gives its new end."""
        tokens = self._tokens[start:end]
        logits = self._logits[start:end]
        order = (-logits).argsort(kind="stable")[:512]  # many may be tied
        allowed = itertools.compress(order.tolist(), is_allowed(tokens[order].tolist()))
        kept = np.fromiter(itertools.islice(allowed, count), np.intp)
        tokens[: len(kept)] = tokens[kept]
        logits[: len(kept)] = logits[kept]
        return start + len(kept)

    def pick(self, chain: int, start: int, end: int) -> int:
        """Run the sampler at the address `chain` on a range."""
        array = self._array
        array[0] = {
            "data": self._data + start,
            "size": end - start,
            "selected": -1,
            "sorted": False,
        }
        self._apply(chain, self._address)
        selected = array.selected
        if 0 <= selected < array.size:
            first = array.data[0]
            chosen = array.data[selected]
            if math.isfinite(chosen.logit) and first.logit < math.inf:
                return int(chosen.id)
            if not chosen.logit == first.logit == -math.inf:
                raise ModelError("the logits hold inf or nan, from a damaged model or a processor")
        raise ModelError("the sampler's settings left no token to choose from")
