"""Takes the proposers through their life cycle, and gives each step its drafts."""

import weakref
from collections.abc import Callable, Iterable, Sequence

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import common_prefix
from llamacffi._engine.scheduler.step import Batch, RunnerOutput
from llamacffi._engine.spec_decode.planner import Draft, DraftPlanner, Prices
from llamacffi._engine.spec_decode.proposer import Hidden, Proposer

_GOOD_ENOUGH = 2  # tokens to expect from a draft, for which no further proposer is asked
_LONGEST_REST = 64  # steps


class Speculator:
    def __init__(self, planner: DraftPlanner, fail: Callable[[Job, Exception], None]) -> None:
        self.hidden: Hidden | None = None
        self._planner = planner
        self._fail = fail
        self._begun = weakref.WeakSet[Job]()
        self._authors: dict[int, Proposer] = {}  # of this step's drafts, by slot
        self._n_misses = 0  # steps for which proposers were asked since a draft last paid
        self._rest = 0  # steps for which they are not asked

    def add(self, job: Job, proposers: Sequence[Proposer]) -> None:
        """The cheapest of `proposers` comes first."""
        job.proposers = proposers
        for proposer in proposers:
            self.hidden = self.hidden or proposer.hidden

    def propose(self, step: Batch) -> dict[Job, list[int]]:
        """The draft of each job that has one. Each proposer is called once, for all of its jobs."""
        drafts = {job: _forced(job) for job in step.draftable if job.forced}
        if self._rest and not drafts:
            self._rest -= 1
            return {}
        prices = self._planner.prices(step)
        self._authors.clear()
        for proposer, jobs in _by_proposer(step.draftable).items():
            wanting = [job for job in jobs if job not in drafts or _may_improve(drafts[job])]
            for job, draft in self._ask(proposer, wanting, prices).items() if wanting else ():
                most = job.max_draft_tokens()
                if draft.tokens and most and _is_better(draft, drafts.get(job)):
                    drafts[job] = Draft(draft.tokens[:most], draft.chances[:most])
                    self._authors[job.slot.id] = proposer
        planned = self._planner.plan(step, drafts, prices)
        self._pace(prices, is_paying=bool(planned))
        return {job: tokens for job, tokens in planned.items() if job.is_active}

    def _pace(self, prices: Prices, *, is_paying: bool) -> None:
        """Ask the proposers less often while no draft pays, since asking takes time."""
        self._n_misses = 0 if is_paying else self._n_misses + 1
        if prices.costs.reshape or prices.n_decoding > 1:
            longest = min(3 * prices.n_decoding, _LONGEST_REST)
            self._rest = min(self._n_misses * prices.n_decoding // 8, longest)

    def observe(self, step: Batch, output: RunnerOutput) -> None:
        if step.has_prefill:
            for job in step.chunks:
                if job.proposers and job not in self._begun:
                    self._begun.add(job)
                    if len(step.chunks) == 1:  # the misses were those of other jobs
                        self._n_misses = self._rest = 0
                    for proposer in job.proposers:
                        proposer.begin(job)
        for proposer, jobs in _by_proposer(step.chunks).items():
            proposer.observe(jobs, step, output)
        for job, draft in step.drafts.items():
            author = self._authors.get(job.slot.id)
            if author:
                author.accept(job, len(draft), common_prefix(draft, output.tokens.get(job, [])))
        self._authors.clear()

    def _ask(self, proposer: Proposer, jobs: list[Job], prices: Prices) -> dict[Job, Draft]:
        try:
            return dict(zip(jobs, proposer.propose(jobs, prices), strict=True))
        except Exception as error:
            if len(jobs) == 1:
                self._fail(jobs[0], error)
                return {}
        drafts: dict[Job, Draft] = {}
        for job in jobs:  # one by one, to learn whose fault it was
            drafts |= self._ask(proposer, [job], prices)
        return drafts


def _by_proposer(jobs: Iterable[Job]) -> dict[Proposer, list[Job]]:
    found: dict[Proposer, list[Job]] = {}
    for job in jobs:
        for proposer in job.proposers:
            found.setdefault(proposer, []).append(job)
    return found


def _forced(job: Job) -> Draft:
    """The tokens that a constraint leaves no choice about cannot be wrong."""
    return Draft(list(job.forced)[: job.max_draft_tokens()])


def _may_improve(draft: Draft) -> bool:
    return bool(draft.chances) and sum(draft.chances) < _GOOD_ENOUGH


def _is_better(draft: Draft, other: Draft | None) -> bool:
    return not (other and draft.chances) or sum(draft.chances) > sum(other.chances)
