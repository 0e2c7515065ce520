"""One use of a `Sampler`: its native chain and its candidate array."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from llamacffi import params, raw
from llamacffi._base.errors import ModelError
from llamacffi._base.locks import cached_property
from llamacffi._loader import compat
from llamacffi._native import interop
from llamacffi._native.interop import Floats
from llamacffi._native.tokenizer import Tokenizer
from llamacffi._sampling.logits import Shortlist, argmax, parts
from llamacffi._sampling.penalties import Bias, Frequency, Repetition
from llamacffi._sampling.settings import Settings

_COLDEST = 1e-6  # a lower temperature would overflow the logits, and means greedy anyway
_LONGEST_MEMORY = 1 << 20  # tokens; llama.cpp allocates a penalty's whole window at once
_MIROSTAT_SAMPLE = 100  # as in upstream's programs


class Chain:
    """`llama_sampler_sample` is avoided: it accepts a token before it can be checked."""

    def __init__(
        self, recipe: Settings, vocab: Tokenizer, seed: int, history: list[int], window: int
    ) -> None:
        ffi, lib = raw.ffi, raw.lib
        self._recipe = recipe
        self._n_vocab = vocab.size
        self._window = min(window or _LONGEST_MEMORY, _LONGEST_MEMORY)
        self._scratch = np.empty(self._n_vocab, np.float32)
        biases = dict.fromkeys(vocab.suppressed, -math.inf) | dict(recipe.logit_bias or {})
        self._penalties: list[Bias | Repetition | Frequency] = [Bias(biases)] if biases else []
        span = self._span(recipe.repeat_last_n)
        if recipe.repeat_penalty != 1 and span:
            self._penalties.append(Repetition(recipe.repeat_penalty, span, history))
        if recipe.frequency_penalty or recipe.presence_penalty:
            self._penalties.append(Frequency(recipe.frequency_penalty, recipe.presence_penalty))

        self._chain = ffi.gc(
            lib.llama_sampler_chain_init(params.to_c("llama_sampler_chain_params")),
            lib.llama_sampler_free,
        )
        self._address = interop.address(self._chain)
        self._memory = 0  # how many earlier tokens the native stages look at
        if recipe.dry_multiplier:
            self._memory = self._span(recipe.dry_penalty_last_n)
            with vocab.resource:
                self._add([self._dry(vocab)])
        greedy = recipe.temperature < _COLDEST
        self._is_argmax = greedy and not self._memory
        self._add([lib.llama_sampler_init_greedy()] if greedy else self._selectors(seed))

        top_k_is_first = not (self._memory or recipe.mirostat or recipe.top_n_sigma > 0)
        shortens = top_k_is_first and Shortlist.pays(self._n_vocab, recipe.top_k)
        self._shortlist = Shortlist(self._n_vocab, recipe.top_k) if shortens else None
        candidates = np.empty(self._n_vocab, interop.dtype("llama_token_data"))
        self._ids, self._logits = candidates["id"], candidates["logit"]
        self._data = ffi.from_buffer("llama_token_data[]", candidates)
        self._array = ffi.new("llama_token_data_array *")
        self._apply = functools.partial(
            interop.quick("llama_sampler_apply"), self._address, interop.address(self._array)
        )
        for token in history[-self._memory :] if self._memory else ():
            interop.quick("llama_sampler_accept")(self._address, token)

    @cached_property
    def _every_token(self) -> NDArray[Any]:
        return np.arange(self._n_vocab, dtype=interop.dtype("llama_token"))

    def as_row(self, logits: ArrayLike) -> Floats:
        """A row of our own, from a user's logits."""
        row = np.asarray(logits, np.float32)
        if row.shape != (self._n_vocab,):
            raise ValueError(f"logits must have the shape ({self._n_vocab},), not {row.shape}")
        self._scratch[:] = row
        return self._scratch

    def choose(self, logits: Floats, history: list[int], mask: Floats | None = None) -> int:
        """`mask` is 0 for the tokens that a constraint allows, and -inf for the rest."""
        if self._recipe.processors:
            logits = self._processed(logits, history, mask)
        if mask is not None:  # after the processors too, so that none can lift the constraint
            for part in parts(logits):
                np.add(logits[part], mask[part], out=self._scratch[part])
            logits = self._scratch
        if not self._penalties:
            return self._pick(logits)
        before = []
        try:
            for penalty in self._penalties:  # in place, to save copying the row
                tokens = penalty.tokens()
                values = logits[tokens]
                before.append((tokens, values))
                logits[tokens] = penalty.applied(values)
            return self._pick(logits)
        finally:
            for tokens, values in reversed(before):
                logits[tokens] = values

    def _pick(self, logits: Floats) -> int:
        if self._is_argmax:
            return argmax(logits)
        if self._shortlist:
            tokens = self._shortlist(logits)
            count = len(tokens)
            self._ids[:count], self._logits[:count] = tokens, logits[tokens]
        else:
            argmax(logits)  # as a check
            count = self._n_vocab
            for part in parts(logits):
                self._ids[part], self._logits[part] = self._every_token[part], logits[part]
        array = self._array
        array.data, array.size, array.selected, array.sorted = self._data, count, -1, False
        self._apply()
        chosen = array.data[array.selected] if 0 <= array.selected < array.size else None
        if chosen is None or not math.isfinite(chosen.logit):
            raise ModelError("the sampler's settings left no token to choose from")
        return int(chosen.id)

    def accept(self, token: int) -> None:
        for penalty in self._penalties:
            penalty.accept(token)
        if self._memory:  # the other stages keep no history
            interop.quick("llama_sampler_accept")(self._address, token)

    def _processed(self, logits: Floats, history: list[int], mask: Floats | None) -> Floats:
        """Processors get copies, which they are free to keep."""
        logits = logits.copy() if mask is None else logits + mask
        for processor in self._recipe.processors:
            if (returned := processor(history.copy(), logits)) is not None:
                logits = self.as_row(returned).copy()
        return self.as_row(logits)

    def _add(self, stages: Iterator[Any] | list[Any]) -> None:
        for stage in stages:
            if not stage:
                raise ValueError("llama.cpp refuses the sampler's settings")
            raw.lib.llama_sampler_chain_add(self._chain, stage)

    def _span(self, last_n: int) -> int:
        """-1 means the whole window here, although newer libraries read it as "off"."""
        return self._window if last_n < 0 else min(last_n, self._window)

    def _dry(self, vocab: Tokenizer) -> Any:
        recipe = self._recipe
        breakers = [raw.ffi.new("char[]", text.encode()) for text in recipe.dry_sequence_breakers]
        return compat.call(
            "llama_sampler_init_dry",
            vocab=vocab.ptr,
            n_ctx_train=self._window,
            dry_multiplier=recipe.dry_multiplier,
            dry_base=recipe.dry_base,
            dry_allowed_length=recipe.dry_allowed_length,
            dry_penalty_last_n=self._memory,
            seq_breakers=breakers,
            num_breakers=len(breakers),
        )

    def _selectors(self, seed: int) -> Iterator[Any]:
        """In upstream's default order, which ends with the stage that picks."""
        r, lib = self._recipe, raw.lib
        if r.mirostat:
            yield lib.llama_sampler_init_temp(r.temperature)
            tau, eta = r.mirostat_tau, r.mirostat_eta
            if r.mirostat == 1:
                yield lib.llama_sampler_init_mirostat(
                    self._n_vocab, seed, tau, eta, _MIROSTAT_SAMPLE
                )
            else:
                yield lib.llama_sampler_init_mirostat_v2(seed, tau, eta)
            return
        # Each of these does nothing at its neutral value, and keeps at least one token.
        yield lib.llama_sampler_init_top_n_sigma(r.top_n_sigma)
        yield lib.llama_sampler_init_top_k(r.top_k)
        yield lib.llama_sampler_init_typical(r.typical_p, 1)
        yield lib.llama_sampler_init_top_p(r.top_p, 1)
        yield lib.llama_sampler_init_min_p(r.min_p, 1)
        yield lib.llama_sampler_init_xtc(r.xtc_probability, r.xtc_threshold, 1, seed)
        yield lib.llama_sampler_init_temp(r.temperature)
        yield lib.llama_sampler_init_dist(seed)
