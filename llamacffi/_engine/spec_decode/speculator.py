"""Takes the proposers through their life cycle, and times the steps for them."""

import time
import weakref
from collections.abc import Callable, Sequence

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import common_prefix
from llamacffi._engine.scheduler.output import Batch, RunnerOutput
from llamacffi._engine.spec_decode.cost_model import DraftLengthPolicy, StepCostModel
from llamacffi._engine.spec_decode.proposer import Proposer


class Speculator:
    def __init__(self, fail: Callable[[Job, Exception], None], *, can_undo: bool) -> None:
        self.hidden_width = 0
        self._fail, self._can_undo = fail, can_undo
        self._costs = StepCostModel()
        self._proposers = weakref.WeakKeyDictionary[Job, Sequence[Proposer]]()
        self._begun = weakref.WeakSet[Job]()
        self._authors: dict[int, Proposer] = {}  # of this step's drafts, by slot
        self._began: float | None = None  # of a step that is being timed

    def add(self, job: Job, proposers: Sequence[Proposer]) -> None:
        """The first of `proposers` that has a draft is used."""
        if proposers:
            self._proposers[job] = proposers
            job.takes_drafts = True
            self.hidden_width = max(self.hidden_width, *(each.hidden_width for each in proposers))

    def propose(self, step: Batch) -> dict[Job, list[int]]:
        """The draft of each job that has one. Each proposer is called once, for all of its jobs."""
        policy = None
        if self._costs.largest:
            n_decoding = sum(job.is_decoding for job in step.chunks)
            policy = DraftLengthPolicy(
                self._costs, step.n_tokens, n_decoding, can_undo=self._can_undo
            )
        offers = {
            proposer: self._ask(proposer, jobs, policy)
            for proposer, jobs in self._by_proposer(step.draftable).items()
        }
        drafts = {}
        for job in step.draftable:
            for proposer in self._proposers[job] if job.is_active else ():
                draft = offers[proposer].get(job, [])[: job.max_draft_tokens()]
                if draft:
                    drafts[job] = draft
                    self._authors[job.slot.id] = proposer
                    break
        # A prompt's tokens cost less, having no logits.
        self._began = None if step.has_prefill else time.perf_counter()
        return drafts

    def observe(self, step: Batch, output: RunnerOutput) -> None:
        began, self._began = self._began, None
        if began is not None:
            self._costs.record(step.n_tokens, time.perf_counter() - began)
        own = [job for job in step.chunks if job.takes_drafts]
        if not own:
            return
        if step.has_prefill:
            for job in own:
                if job not in self._begun:
                    self._begun.add(job)
                    for proposer in self._proposers[job]:
                        proposer.begin(job)
        for proposer in self._by_proposer(own):
            proposer.observe(step, output)
        for job, draft in step.drafts.items():
            n_accepted = common_prefix(draft, output.tokens.get(job, []))
            self._authors[job.slot.id].accept(job, len(draft), n_accepted)
        self._authors.clear()

    def _by_proposer(self, jobs: Sequence[Job]) -> dict[Proposer, list[Job]]:
        found: dict[Proposer, list[Job]] = {}
        for job in jobs:
            for proposer in self._proposers[job]:
                found.setdefault(proposer, []).append(job)
        return found

    def _ask(
        self, proposer: Proposer, jobs: list[Job], policy: DraftLengthPolicy | None
    ) -> dict[Job, list[int]]:
        try:
            return dict(zip(jobs, proposer.propose(jobs, policy), strict=True))
        except Exception as error:
            if len(jobs) == 1:
                self._fail(jobs[0], error)
                return {}
        drafts: dict[Job, list[int]] = {}
        for job in jobs:  # one by one, to learn whose fault it was
            drafts |= self._ask(proposer, [job], policy)
        return drafts
