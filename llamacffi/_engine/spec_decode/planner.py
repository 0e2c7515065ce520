"""The draft length policy: how much of each draft a step checks. It reads no clock."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.scheduler.step import Batch
from llamacffi._native.step_costs import StepCosts

_WIDTHS = (0, 1, 3, 7, 15, 31)  # draft tokens for each job, where all have the same number
_MEMORY = 64  # steps over which the speedup is taken
_MARGIN = 1.1  # a draft must gain this much more than it is thought to cost


class Draft(NamedTuple):
    tokens: list[int]
    # For each token, the chance that it and all before it are right. With none, all are checked.
    chances: Sequence[float] = ()


class Prices(NamedTuple):
    """What draft tokens cost in one step, in tokens that could be made instead."""

    n_tokens: int  # without drafts
    n_decoding: int
    depth: float  # the mean length of the decoding jobs
    rate: float  # the tokens that other steps make for each unit of cost
    costs: StepCosts

    @property
    def token(self) -> float:
        """The chance above which one more draft token pays."""
        return self.rate * (self.costs.token + self.depth * self.costs.attention)

    def of(self, n_more: int) -> float:
        """The tokens that it costs to check so many."""
        costs = self.costs
        n_tokens = self.n_tokens
        depth = self.depth
        return self.rate * (costs(n_tokens + n_more, depth) - costs(n_tokens, depth))


class Rollback(NamedTuple):
    """What it takes to drop wrong draft tokens."""

    n_free: float = math.inf  # for more, the state is saved first, and a miss is evaluated again
    state_bytes: int = 0


class DraftPlanner:
    def __init__(self, costs: StepCosts, rollback: Rollback) -> None:
        self._costs = costs
        self.rollback = rollback
        self._made = self._spent = _MEMORY / 4  # lately, relative to steps with no drafts
        self._width = 0
        self._regrets = dict.fromkeys(_WIDTHS, 0.0)  # what each would have gained over `_width`

    def prices(self, step: Batch) -> Prices:
        lengths = [len(job.tokens) for job in step.chunks if job.is_decoding]
        depth = sum(lengths) / len(lengths)
        plain_rate = len(lengths) / self._costs(len(lengths), depth)
        rate = _MARGIN * plain_rate * max(self._made / self._spent, 1)
        return Prices(step.n_tokens, len(lengths), depth, rate, self._costs)

    def plan(
        self, step: Batch, drafts: Mapping[Job, Draft], prices: Prices
    ) -> dict[Job, list[int]]:
        """The tokens to check for each job, which may be padded."""
        whole = {job: draft.tokens for job, draft in drafts.items() if not draft.chances}
        values = {job: self._values(draft, prices) for job, draft in drafts.items()}
        is_regular = len(step.draftable) == step.n_tokens and not whole
        if self._costs.reshape and is_regular:
            width = self._common_width(list(values.values()), step, prices)
            lengths = dict.fromkeys(step.draftable, width)
        else:
            lengths = self._own_lengths(values, step, prices)
        self._record(sum(_at(values[job], lengths.get(job, 0)) for job in values), lengths, prices)
        padded = {job: self._padded(job, drafts.get(job), n) for job, n in lengths.items() if n}
        return {job: tokens for job, tokens in (padded | whole).items() if tokens}

    def _values(self, draft: Draft, prices: Prices) -> list[float]:
        """The tokens that a draft is expected to gain, if it is cut at each length from 0."""
        values = list(itertools.accumulate(draft.chances, initial=0.0))
        if len(draft.chances) > self.rollback.n_free:
            loss = prices.rate * self._costs.copying * self.rollback.state_bytes
            reached = 1.0
            for length, chance in enumerate(draft.chances, 1):
                loss += (reached - chance) * (prices.of(length) + prices.rate * self._costs.reshape)
                reached = chance
                if length > self.rollback.n_free:
                    values[length] -= loss
        return values

    def _own_lengths(
        self, values: Mapping[Job, list[float]], step: Batch, prices: Prices
    ) -> dict[Job, int]:
        """Each job's best length, with the longest adjusted to fill the kernels' blocks."""
        price = prices.token
        lengths = {}
        for job, own in values.items():
            balances = [value - length * price for length, value in enumerate(own)]
            length = balances.index(max(balances))
            if length:
                lengths[job] = length
        if not lengths:
            return {}
        longest = max(lengths, key=lengths.__getitem__)
        excess = (prices.n_tokens + sum(lengths.values())) % self._costs.block
        # A step with a prompt has a shape of its own already.
        best = 0 if step.has_prefill else 2 * prices.rate * self._costs.reshape
        choice = {}
        for change in (-excess, -excess % self._costs.block):
            option = lengths | {longest: lengths[longest] + change}
            gain = sum(_at(values[job], length) for job, length in option.items())
            if option[longest] >= 0 and gain - prices.of(sum(option.values())) > best:
                best = gain - prices.of(sum(option.values()))
                choice = option
        return choice

    def _common_width(self, values: list[list[float]], step: Batch, prices: Prices) -> int:
        """The draft length of all jobs, on a GPU.

        It changes only once another would have gained what a new CUDA graph costs.
        """
        n_jobs = len(step.draftable)
        balances = {
            width: sum(_at(own, width) for own in values) - width * n_jobs * prices.token
            for width in _WIDTHS
            if width * n_jobs <= step.draft_budget
        }
        if self._width not in balances:
            self._width = max(balances)
        kept = balances[self._width]
        regrets = {w: max(self._regrets.get(w, 0) + own - kept, 0) for w, own in balances.items()}
        best = max(regrets, key=regrets.__getitem__)
        if regrets[best] > 2 * prices.rate * self._costs.reshape:
            self._width = best
            regrets = {}
        self._regrets = regrets
        return self._width

    def _padded(self, job: Job, draft: Draft | None, length: int) -> list[int]:
        tokens = draft.tokens[:length] if draft else []
        n_padded = min(length, job.max_draft_tokens(), self.rollback.n_free)
        return tokens + [job.tokens[-1]] * int(n_padded - len(tokens))

    def _record(self, gain: float, lengths: Mapping[Job, int], prices: Prices) -> None:
        n_tokens = prices.n_decoding
        depth = prices.depth
        cost = self._costs(n_tokens + sum(lengths.values()), depth) / self._costs(n_tokens, depth)
        self._made += 1 + gain / n_tokens - self._made / _MEMORY
        self._spent += cost - self._spent / _MEMORY


def _at(values: list[float], length: int) -> float:
    return values[min(length, len(values) - 1)]
