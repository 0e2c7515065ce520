"""Speculative decoding with a draft model: which jobs it drafts for, and how far."""

import itertools
import statistics
import time
import weakref
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.scheduler.step import Batch, RunnerOutput
from llamacffi._engine.spec_decode.acceptance import AcceptanceRate
from llamacffi._engine.spec_decode.planner import Draft, Prices
from llamacffi._engine.spec_decode.proposer import Proposer
from llamacffi._engine.spec_decode.timed_costs import DraftLengthPolicy, StepCostModel

_LONGEST = 16
_FIRST_CHANCE = 0.85  # what a draft model is taken to get right until it has been tried
_MARGIN = 1.04  # a smaller speedup is within the error of the timings
_HORIZON = 512  # tokens that a job with no lower limit is expected to make
_BANDS = 8  # of the draft model's confidence


class DraftRunner(Protocol):
    """A draft model's context."""

    costs: StepCostModel  # of its own steps

    def n_behind(self, job: Job) -> int | None:
        """How many of the job's tokens it has yet to evaluate, or `None` if it cannot follow."""

    def step(self, drafts: dict[Job, list[int]]) -> dict[Job, tuple[int, float]]:
        """One step. For each job that it has caught up with, a next token and its probability."""


@dataclass
class _Record:
    """How the draft model has done on one job."""

    overall: AcceptanceRate = field(default_factory=lambda: AcceptanceRate(12, 32))
    by_band: dict[int, AcceptanceRate] = field(
        default_factory=lambda: defaultdict(lambda: AcceptanceRate(8, 64))
    )
    start: int = 0  # the position of the latest draft
    tokens: list[int] = field(default_factory=list)
    bands: list[int] = field(default_factory=list)


class DraftModelProposer(Proposer):
    """Drafts for all its jobs in one batch, a token at a time, for as long as that pays."""

    def __init__(self, runner: DraftRunner, *, can_undo: bool) -> None:
        self._runner = runner
        self._can_undo = can_undo
        self._costs = StepCostModel()  # of the larger model's steps
        self._began: float | None = None  # of the step that is being timed
        self._records: weakref.WeakKeyDictionary[Job, _Record] = weakref.WeakKeyDictionary()
        self._shared = _Record(AcceptanceRate(8, 256), defaultdict(lambda: AcceptanceRate(4, 256)))

    def begin(self, job: Job) -> None:
        self._records[job] = _Record()
        self._shared.overall.age(16)  # so that a draft model that was given up on is tried again

    def observe(self, jobs: Sequence[Job], step: Batch, output: RunnerOutput) -> None:
        began = self._began
        self._began = None
        if began is not None and not step.has_prefill:  # whose tokens cost less, having no logits
            self._costs.record(step.n_tokens, time.perf_counter() - began)

    def propose(self, jobs: Sequence[Job], prices: Prices) -> list[Draft]:
        policy = None
        if self._costs.largest:
            policy = DraftLengthPolicy(
                self._costs, prices.n_tokens, prices.n_decoding, can_undo=self._can_undo
            )
        drafts = self.draft(jobs, policy)
        self._began = time.perf_counter()
        return list(map(Draft, drafts))

    def draft(self, jobs: Sequence[Job], policy: DraftLengthPolicy | None) -> list[list[int]]:
        """There is no `policy` until a few steps have been timed."""
        chances = {job: self._review(job) for job in jobs}
        speedup, chosen = self._choose(chances, policy) if policy else (1.0, [])
        if not (policy and chosen):
            self._runner.costs.age()
            return [[] for _ in jobs]
        odds: dict[Job, list[float]] = {job: [] for job in chosen}
        while chosen:
            draft_tokens = self._runner.step({job: self._records[job].tokens for job in chosen})
            for job, (token, probability) in draft_tokens.items():
                odds[job].append(self._add(job, token, probability))
            unfinished = [
                j for j in draft_tokens if len(odds[j]) < min(_LONGEST, j.max_draft_tokens())
            ]
            chosen = self._worth_more({j: chances[j] for j in unfinished}, odds, policy, speedup)
        counts = dict(zip(odds, policy.best(list(odds.values()), speedup)[1], strict=True))
        return [self._records[job].tokens[: counts.get(job, 0)] for job in jobs]

    def _review(self, job: Job) -> float:
        """Learn from the job's last draft.

        Gives the chance that the next draft token is accepted.
        """
        shared = self._shared
        record = self._records[job]
        actual = job.tokens[record.start : record.start + len(record.tokens)]
        for draft_token, band, token in zip(record.tokens, record.bands, actual, strict=False):
            for own in (record, shared):
                own.overall.record(draft_token == token)
                own.by_band[band].record(draft_token == token)
            if draft_token != token:
                break
        if not record.tokens:
            record.overall.age()
        record.start = len(job.tokens)
        record.tokens = []
        record.bands = []
        return record.overall(shared.overall(_FIRST_CHANCE))

    def _add(self, job: Job, token: int, probability: float) -> float:
        """Gives the draft token's chance of acceptance, from earlier ones of equal confidence."""
        record = self._records[job]
        band = min(int(probability * _BANDS), _BANDS - 1)
        record.tokens.append(token)
        record.bands.append(band)
        return record.by_band[band](self._shared.by_band[band](0.4 + 0.6 * (band + 0.5) / _BANDS))

    def _choose(
        self, chances: dict[Job, float], policy: DraftLengthPolicy
    ) -> tuple[float, list[Job]]:
        """The speedup to expect, and the jobs for which it outweighs catching up."""
        runner = self._runner
        costs = self._runner.costs
        drafting = [costs(len(chances)) * length for length in range(1, _LONGEST + 1)]
        speedup = policy.speedup(statistics.fmean(chances.values()), drafting, len(chances))
        if speedup < _MARGIN:
            return 1.0, []
        saving = policy.seconds * (1 - 1 / speedup) / len(chances)  # for each token of a job
        chosen = []
        for job in chances:
            n_left = min(job.max_draft_tokens(), _HORIZON)
            lag = runner.n_behind(job) if n_left else 0
            if lag and (lag <= _LONGEST or costs(lag) < n_left * saving):
                chosen.append(job)
        return speedup, chosen

    def _worth_more(
        self,
        chances: dict[Job, float],
        odds: dict[Job, list[float]],
        policy: DraftLengthPolicy,
        speedup: float,
    ) -> list[Job]:
        """The jobs to draft further for. It looks several steps ahead, as costs rise unevenly."""
        so_far, _ = policy.best(list(odds.values()), speedup)
        step = policy.worth(self._runner.costs(len(chances)), speedup)
        for n_steps in (1, 2, 4, 8) if chances else ():
            longer = [own + [chances.get(job, 0)] * n_steps for job, own in odds.items()]
            balance, counts = policy.best(longer, speedup)
            if balance - n_steps * step > so_far:
                grows = (count > len(own) for count, own in zip(counts, odds.values(), strict=True))
                return [job for job in itertools.compress(odds, grows) if job in chances]
        return []
