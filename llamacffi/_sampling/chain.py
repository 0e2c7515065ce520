"""One use of a `Sampler`: its penalties, its native chain, and the candidates that this needs."""

import math
import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from llamacffi import _interop as interop
from llamacffi import params, raw
from llamacffi._interop import Floats
from llamacffi._loader import compat
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._sampling.logprobs import argmax, at_least, softmax
from llamacffi._sampling.parameters import Settings
from llamacffi._sampling.penalties import Bias, Frequency, Repetition

_COLDEST = 1e-6  # a lower temperature would overflow the logits, and means greedy anyway
_LONGEST_MEMORY = 1 << 20  # tokens; llama.cpp allocates DRY's whole window at once
_MIROSTAT_SAMPLE = 100  # as in upstream's programs


class Chain:
    """A native sampler chain.

    Its stages take tens of nanoseconds a token, so they get as few tokens as will do.
    """

    def __init__(
        self, recipe: Settings, vocab: Tokenizer, seed: int, prompt: list[int], n_ctx: int
    ) -> None:
        lib = raw.lib
        self.recipe = recipe
        self._n_vocab = vocab.size
        self._n_ctx = min(n_ctx or _LONGEST_MEMORY, _LONGEST_MEMORY)
        self.penalties = list(self._penalties(vocab, prompt))
        self._native = raw.ffi.gc(
            lib.llama_sampler_chain_init(params.to_c("llama_sampler_chain_params")),
            lib.llama_sampler_free,
        )
        self.address = interop.address(self._native)
        self._dry_span = self._span(recipe.dry_penalty_last_n) if recipe.dry_multiplier else 0
        if self._dry_span:
            with vocab.resource:
                self._add([self._dry(vocab)])
            for token in prompt[-self._dry_span :]:
                interop.keeping_gil("llama_sampler_accept")(self.address, token)

        is_greedy = recipe.temperature < _COLDEST
        needs_all = self._dry_span or (
            not is_greedy and (recipe.mirostat or recipe.top_n_sigma > 0)
        )
        self.top_k = 0  # if the chain needs only so many of the best tokens
        if not needs_all:
            self.top_k = 1 if is_greedy else max(recipe.top_k, 0)
        # With no top-k, what is kept depends on all the probabilities, which numpy works out.
        self._is_by_mass = not (needs_all or self.top_k or recipe.typical_p < 1)
        self._add([lib.llama_sampler_init_greedy()] if is_greedy else self._selectors(seed, vocab))
        self._random = random.Random(seed) if self._is_by_mass else random

    def accept(self, token: int) -> None:
        for penalty in self.penalties:
            penalty.accept(token)
        if self._dry_span:  # the other stages keep no history
            interop.keeping_gil("llama_sampler_accept")(self.address, token)

    def penalize(self, logits: Floats) -> None:
        for penalty in self.penalties:
            tokens = penalty.tokens()
            logits[tokens] = penalty.applied(logits[tokens])

    def candidates(self, logits: Floats) -> NDArray[np.intp]:
        """Tokens from which the native chain draws as it would from the whole row."""
        best = argmax(logits)
        if self.top_k == 1:
            return np.array([best])
        if self.top_k:
            tokens = at_least(logits, self.top_k)
            return tokens[logits[tokens] > -math.inf]
        recipe = self.recipe
        maximum = logits.item(best)
        if self._is_by_mass and recipe.top_p < 1:
            return _nucleus(logits, best, recipe.top_p, recipe.min_p)
        if self._is_by_mass and recipe.min_p:  # the chain makes the exact cut
            return np.flatnonzero(logits >= maximum + math.log(recipe.min_p) - 1e-3)
        if self._is_by_mass and not recipe.xtc_probability:
            return self._one_column(logits, maximum)
        return np.arange(self._n_vocab)

    def _one_column(self, logits: Floats, maximum: float) -> NDArray[np.intp]:
        """Draws a column of tokens by its probability, and leaves the chain to draw within it."""
        sums = softmax(logits, maximum, self.recipe.temperature).columns.cumsum(dtype=np.float64)
        column = sums.searchsorted(self._random.random() * sums[-1], "right")
        tokens = np.arange(column, self._n_vocab, len(sums))
        return tokens[logits[tokens] > -math.inf]

    def _penalties(
        self, vocab: Tokenizer, prompt: list[int]
    ) -> Iterator[Bias | Repetition | Frequency]:
        recipe = self.recipe
        biases = dict.fromkeys(vocab.suppressed, -math.inf) | dict(recipe.logit_bias or {})
        if biases:
            yield Bias(biases)
        if recipe.repeat_penalty != 1 and recipe.repeat_last_n:
            yield Repetition(recipe.repeat_penalty, self._span(recipe.repeat_last_n), prompt)
        if recipe.frequency_penalty or recipe.presence_penalty:
            yield Frequency(recipe.frequency_penalty, recipe.presence_penalty)

    def _add(self, stages: Iterable[Any]) -> None:
        for stage in stages:
            if not stage:
                raise ValueError("llama.cpp refuses the sampler's settings")
            raw.lib.llama_sampler_chain_add(self._native, stage)

    def _span(self, last_n: int) -> int:
        """-1 means the whole window here, although newer libraries read it as "off"."""
        return self._n_ctx if last_n < 0 else min(last_n, self._n_ctx)

    def _dry(self, vocab: Tokenizer) -> Any:
        recipe = self.recipe
        breakers = [raw.ffi.new("char[]", text.encode()) for text in recipe.dry_sequence_breakers]
        return compat.call(
            "llama_sampler_init_dry",
            vocab=vocab.ptr,
            n_ctx_train=self._n_ctx,
            dry_multiplier=recipe.dry_multiplier,
            dry_base=recipe.dry_base,
            dry_allowed_length=recipe.dry_allowed_length,
            dry_penalty_last_n=self._dry_span,
            seq_breakers=breakers,
            num_breakers=len(breakers),
        )

    def _selectors(self, seed: int, vocab: Tokenizer) -> Iterator[Any]:
        """In upstream's default order, which ends with the stage that picks."""
        r = self.recipe
        lib = raw.lib
        if r.mirostat:
            yield lib.llama_sampler_init_temp(r.temperature)
            tau = r.mirostat_tau
            eta = r.mirostat_eta
            if r.mirostat == 1:
                yield lib.llama_sampler_init_mirostat(
                    self._n_vocab, seed, tau, eta, _MIROSTAT_SAMPLE
                )
            else:
                yield lib.llama_sampler_init_mirostat_v2(seed, tau, eta)
            return
        # Each of these keeps at least one token.
        if r.top_n_sigma > 0:
            yield lib.llama_sampler_init_top_n_sigma(r.top_n_sigma)
        yield lib.llama_sampler_init_top_k(r.top_k)
        if r.typical_p < 1:
            yield lib.llama_sampler_init_typical(r.typical_p, 1)
        if not self._is_by_mass:
            yield lib.llama_sampler_init_top_p(r.top_p, 1)
        yield lib.llama_sampler_init_min_p(r.min_p, 1)
        if r.xtc_probability:
            yield lib.llama_sampler_init_xtc(r.xtc_probability, r.xtc_threshold, 1, seed)
        if r.infill:
            with vocab.resource:
                yield lib.llama_sampler_init_infill(vocab.ptr)
        yield lib.llama_sampler_init_temp(r.temperature)
        yield lib.llama_sampler_init_dist(seed)


def _nucleus(logits: Floats, best: int, top_p: float, min_p: float) -> NDArray[np.intp]:
    """The fewest tokens that have `top_p` of the probability, or as many as pass `min_p`."""
    weights, columns, _ = softmax(logits, logits.item(best))
    total = np.add.reduce(columns).item()
    largest = weights.item(best)
    wanted = top_p * total
    lowest = min(max((1 - top_p) * total / len(logits), 0.999 * min_p * largest), largest)
    # Below `lowest`, all the tokens together have less than `1 - top_p`. The nucleus nearly always
    # ends far above that, near the smallest of the columns that hold as much.
    columns.sort()
    smallest = columns.item(min(columns.cumsum().searchsorted(total - wanted), len(columns) - 1))
    for floor in (min(max(smallest / 4, lowest), largest), lowest):
        tokens = np.flatnonzero(weights >= floor)
        kept = weights[tokens]
        ranked = np.sort(kept)[::-1]
        last = int(ranked.cumsum(dtype=np.float64).searchsorted(wanted))
        if last < len(ranked) or floor == lowest:
            break
    last = min(last, len(ranked) - 1)
    inside = kept > ranked[last]
    ties = np.flatnonzero(kept == ranked[last])
    inside[ties[: last + 1 - np.count_nonzero(inside)]] = True
    return tokens.compress(inside)
