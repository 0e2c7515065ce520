"""Chooses the tokens of a step, for about one pass over each row of logits."""

import functools
import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from llamacffi._interop import Floats
from llamacffi._native.worker import Helpers
from llamacffi._sampling import top_k_prefilter
from llamacffi._sampling.candidates import Candidates
from llamacffi._sampling.chain import Chain
from llamacffi._sampling.logprobs import TokenLogprob, argmax, logprob

Filter: TypeAlias = Callable[[list[int]], Iterable[object]]  # whether each token is allowed

_MOST_ROWS_IN_C = 8  # beside a busy thread; for more, giving it the GIL a few times costs less


class LazyGrammar(Protocol):
    """A constraint on one generation, which may apply only from some point on."""

    @property
    def is_complete(self) -> bool:
        """Nothing but the end can follow."""

    def mask(self) -> Floats | None:
        """0 for each token that may come next, and -inf for the rest."""

    def filter(self) -> Filter | None:
        """The same for a few tokens, which can be far cheaper than a mask."""

    def forced(self) -> list[int]:
        """The tokens that must come next."""

    def accept(self, token: int) -> bool:
        """Go on with `token`, or else refuse it. Forced tokens are never refused."""


class SamplingState:
    """What one generation's next token depends on, and then that token."""

    token: int
    logprob: TokenLogprob | None = None
    error: BaseException | None = None  # in place of a token
    best: list[int] | None = None  # the row's likeliest tokens, if the prefilter has found them

    def __init__(
        self,
        chain: Chain,
        history: Callable[[], list[int]],
        lazy_grammar: LazyGrammar | None = None,
        n_logprobs: int | None = None,
    ) -> None:
        """`history` gives a copy of the tokens so far, for processors."""
        self.chain = chain
        self.history = history
        self.lazy_grammar = lazy_grammar
        self.n_logprobs = n_logprobs
        self.forced: deque[int] = deque()
        self.is_checked = False  # a row has been searched for NaN, which the prefilter skips
        self.needs_mask = False  # too few of the last candidates were allowed
        self.mask: Floats | None = None  # of the next token
        self.depth = 0  # the candidates that it wants of the prefilter, if it can use that
        if 0 < chain.top_k <= top_k_prefilter.DEEPEST and not chain.recipe.processors:
            self.depth = min(max(chain.top_k, n_logprobs or 0), top_k_prefilter.DEEPEST)

    def n_candidates(self) -> int:
        """How many candidates to find. There are more where a grammar may refuse some."""
        if self.lazy_grammar and self.lazy_grammar.filter():
            return min(3 * self.depth + 16, top_k_prefilter.DEEPEST)
        return self.depth

    def look_ahead(self) -> None:
        if self.lazy_grammar and not self.forced:
            self.forced.extend(self.lazy_grammar.forced())

    def prepare(self) -> None:
        """Do what needs no logits."""
        will_mask = self.needs_mask or not self.depth
        if self.lazy_grammar and will_mask and self.mask is None and not self.forced:
            self.mask = self.lazy_grammar.mask()


Entry: TypeAlias = tuple[SamplingState, int]  # with its row


class BatchSampler:
    """The sampler of a whole step. It changes the logits that it is given."""

    def __init__(self, n_vocab: int, helpers: Helpers) -> None:
        self.keeps_gil = False  # a busy thread would keep it for 5 ms after each pass of numpy's
        self._n_vocab = n_vocab
        self._helpers = helpers
        self._prefilter = None
        if top_k_prefilter.Prefilter.suits(n_vocab):
            self._prefilter = top_k_prefilter.Prefilter(n_vocab, helpers)
        self._listed = Candidates()  # of all the rows that were prefiltered
        self._single = Candidates()

    def sample(self, logits: Floats, rows: Sequence[int], states: Sequence[SamplingState]) -> None:
        """Give each state its token from its row, or else its error. The `rows` ascend."""
        originals: dict[SamplingState, Floats] = {}  # for log-probabilities
        listed: list[Entry] = []
        unlisted: list[Entry] = []
        uses_prefilter = self._prefilter and not (self.keeps_gil and len(rows) <= _MOST_ROWS_IN_C)
        for state, row in zip(states, rows, strict=True):
            chain = state.chain
            state.best = None
            if chain.penalties and not chain.recipe.processors:
                if state.n_logprobs is not None:
                    originals[state] = logits[row].copy()
                chain.penalize(logits[row])
            is_listed = state.depth and uses_prefilter and not state.forced
            (listed if is_listed else unlisted).append((state, row))
        if self._prefilter and listed:
            self._all_from_top_k(self._prefilter, logits, listed)
        if unlisted:
            self._from_rows(logits, unlisted)

        def score(state: SamplingState, row: int) -> None:
            k = state.n_logprobs or 0
            if state in originals:
                state.logprob = logprob(originals[state], state.token, k)
            else:
                state.logprob = logprob(logits[row], state.token, k, state.best)

        scored = [entry for entry in listed + unlisted if entry[0].n_logprobs is not None]
        if scored:
            self._in_threads(score, scored)

    def _all_from_top_k(
        self, prefilter: top_k_prefilter.Prefilter, logits: Floats, entries: list[Entry]
    ) -> None:
        depth = max(state.n_candidates() for state, _ in entries)
        found = prefilter(logits, [row for _, row in entries], depth)
        self._listed.fill(found.tokens, found.logits)
        start = 0
        for (state, row), end in zip(entries, found.ends, strict=True):
            if state.n_logprobs is not None and max(state.n_logprobs, 1) <= min(depth, end - start):
                state.best = self._listed.best(start, end, max(state.n_logprobs, 1))
            try:
                self._from_top_k(state, logits, row, start, end)
            except BaseException as error:
                state.error = error
            start = end

    def _from_top_k(
        self, state: SamplingState, logits: Floats, row: int, start: int, end: int
    ) -> None:
        if not state.is_checked or start == end:
            argmax(logits[row])  # raises if they are unusable
            state.is_checked = True
        if state.lazy_grammar is None:
            state.token = self._listed.pick(state.chain.address, start, end)
            return
        is_allowed = state.lazy_grammar.filter()
        if is_allowed:
            if state.mask is not None:
                is_allowed = functools.partial(_passes, state.mask)
            end = self._listed.keep_best(start, end, state.chain.top_k, is_allowed)
            state.needs_mask = end - start < state.chain.top_k
        first = None
        if not (is_allowed and state.needs_mask):
            first = self._listed.pick(state.chain.address, start, end)
        self._choose_allowed(state, state.lazy_grammar, logits[row], first)

    def _from_rows(self, logits: Floats, entries: list[Entry]) -> None:
        found = {}

        def find(state: SamplingState, row: int) -> None:
            found[state] = state.chain.candidates(logits[row])

        def is_plain(state: SamplingState) -> bool:
            return not (state.lazy_grammar or state.chain.recipe.processors or state.depth)

        self._in_threads(find, [entry for entry in entries if is_plain(entry[0])])
        for state, row in entries:
            try:
                if state in found:
                    state.token = self._pick(state, logits[row], found[state])
                elif state.lazy_grammar:
                    self._choose_allowed(state, state.lazy_grammar, logits[row], None)
                elif not state.error:
                    state.token = self._choose(state, logits[row], None)
            except BaseException as error:  # a processor's, perhaps
                state.error = error

    def _in_threads(self, work: Callable[[SamplingState, int], None], entries: list[Entry]) -> None:
        def part(start: int, end: int) -> None:
            for state, row in itertools.islice(entries, start, end):
                try:
                    if not state.error:
                        work(state, row)
                except Exception as error:
                    state.error = error

        self._helpers.split(part, len(entries), 2)

    def _choose_allowed(
        self, state: SamplingState, lazy_grammar: LazyGrammar, row: Floats, token: int | None
    ) -> None:
        """Choose until the grammar accepts a token.

        `token` is the first to try, if there is one.
        """
        mask = state.mask
        state.mask = None
        while True:
            if state.forced:
                token = state.forced.popleft()
            elif token is None:
                mask = lazy_grammar.mask() if mask is None else mask
                token = self._choose(state, row, mask)
            if lazy_grammar.accept(token):
                state.token = token
                return
            mask = lazy_grammar.mask() if mask is None else mask
            mask = np.zeros_like(row) if mask is None else mask
            mask[token] = -math.inf
            token = None
            state.look_ahead()

    def _choose(self, state: SamplingState, row: Floats, mask: Floats | None) -> int:
        chain = state.chain
        if chain.recipe.processors:
            row = self._processed(state, row, mask)
        if mask is not None:  # after the processors too, so that none can lift the constraint
            row = row + mask
        elif self.keeps_gil and state.depth:
            self._single.fill_with_row(row)
            return self._single.pick(chain.address, 0, len(row))
        return self._pick(state, row, chain.candidates(row))

    def _pick(self, state: SamplingState, row: Floats, tokens: np.ndarray) -> int:
        self._single.fill(tokens, row[tokens])
        return self._single.pick(state.chain.address, 0, len(tokens))

    def _processed(self, state: SamplingState, row: Floats, mask: Floats | None) -> Floats:
        """Processors get copies, which they are free to keep."""
        row = row.copy() if mask is None else row + mask
        for processor in state.chain.recipe.processors:
            returned = processor(state.history(), row)
            if returned is not None:
                row = self.as_row(returned)
        row = row.copy()
        state.chain.penalize(row)
        return row

    def as_row(self, logits: ArrayLike) -> Floats:
        """A row of our own, from a user's logits."""
        row = np.array(logits, np.float32)
        if row.shape != (self._n_vocab,):
            raise ValueError(f"logits must have the shape ({self._n_vocab},), not {row.shape}")
        return row


def _passes(mask: Floats, tokens: list[int]) -> list[bool]:
    allowed: list[bool] = (mask[tokens] == 0).tolist()
    return allowed
