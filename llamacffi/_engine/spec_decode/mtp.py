"""Multi-token prediction: drafts from a model's own heads, for as long as they pay."""

import itertools
import operator
import weakref
from collections.abc import Callable, Sequence

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import common_prefix
from llamacffi._engine.scheduler.step import Batch, RunnerOutput
from llamacffi._engine.spec_decode.acceptance import AcceptanceRate
from llamacffi._engine.spec_decode.heads_context import HeadsContext
from llamacffi._engine.spec_decode.planner import Draft, Prices
from llamacffi._engine.spec_decode.proposer import Hidden, Proposer
from llamacffi._loader import log
from llamacffi._native import mtp_heads
from llamacffi._utils.errors import ModelError

_PRIOR = 0.95  # the assumed acceptance rate, which is high so that the heads get tried


class MtpProposer(Proposer):
    def __init__(
        self,
        create: Callable[[], HeadsContext],
        hidden: Hidden,
        cost: float,
        longest: int = mtp_heads.LONGEST_DRAFT,
    ) -> None:
        """`cost` is that of one step of the heads, in steps of the model."""
        self.hidden = hidden
        self._create = create
        self._cost = cost
        self._longest = longest
        self._context: HeadsContext | None = None
        self._has_failed = False
        self._rates = [AcceptanceRate(4, 256) for _ in range(longest)]  # by place in a draft
        self._last = weakref.WeakKeyDictionary[Job, tuple[int, list[int]]]()  # after its position
        self._followed: dict[int, weakref.ref[Job]] = {}  # by slot

    def load(self, forget_slots: Callable[[], None]) -> None:
        if self._context or self._has_failed:
            return
        if self.hidden and not self.hidden.of_every_token:
            forget_slots()  # llama.cpp resets the cells that it is to share
        try:
            self._context = self._create()
        except (ModelError, MemoryError, ValueError) as error:  # the text is the same without them
            self._has_failed = True
            log.logger.warning("the draft heads are not used: %s", error)

    def observe(self, jobs: Sequence[Job], step: Batch, output: RunnerOutput) -> None:
        if not (self._context and self.hidden) or output.hidden is None:
            return
        end = 0
        for job, (slot, position, tokens, n_outputs) in step.chunks.items():
            n_rows = len(tokens) if self.hidden.of_every_token else n_outputs
            end += n_rows
            position += len(tokens) - n_rows
            # Without the rows of wrong draft tokens, and of a token that nothing follows.
            kept = job.tokens[position : min(position + n_rows, len(job.tokens) - 1)]
            count = common_prefix(list(tokens[len(tokens) - n_rows :]), kept)
            if count and job in jobs and not job.images:
                is_new = self._followed.get(slot) != weakref.ref(job)
                self._followed[slot] = weakref.ref(job)
                hidden = output.hidden[end - n_rows :][:count]
                self._context.follow(job, position, hidden, is_new=is_new)

    def propose(self, jobs: Sequence[Job], prices: Prices) -> list[Draft]:
        for job in jobs:
            self._learn(job)
        chances = list(itertools.accumulate((rate(_PRIOR) for rate in self._rates), operator.mul))
        length = self._best_length(chances, len(jobs), prices)
        drafts = {}
        if self._context and length:
            own = [job for job in jobs if self._followed.get(job.slot.id) == weakref.ref(job)]
            drafts = self._context.draft(own, length)
            self._last.update({job: (len(job.tokens), drafts[job]) for job in drafts})
        else:
            for rate in self._rates:  # so that they are tried again
                rate.age()
        return [
            Draft(drafts[job], chances[:length]) if job in drafts else Draft([]) for job in jobs
        ]

    def _best_length(self, chances: list[float], n_jobs: int, prices: Prices) -> int:
        def balance(length: int) -> float:
            drafting = prices.rate * length * self._cost * (1 + (n_jobs - 1) * prices.costs.token)
            return n_jobs * sum(chances[:length]) - prices.of(n_jobs * length) - drafting

        return max((0, 1, self._longest), key=balance)

    def _learn(self, job: Job) -> None:
        position, draft = self._last.pop(job, (0, []))
        for rate, token, actual in zip(self._rates, draft, job.tokens[position:], strict=False):
            rate.record(token == actual)
            if token != actual:
                break
