"""Continuous token_budget: plans each step, and takes in its output. It makes no native call."""

import itertools
import time
from collections.abc import Callable

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import common_prefix
from llamacffi._engine.kv_cache.prefix_cache import PrefixCache
from llamacffi._engine.scheduler import token_budget
from llamacffi._engine.scheduler.output import Batch, Encode, RunnerOutput, Step
from llamacffi._engine.scheduler.queue import Queue
from llamacffi._engine.spec_decode import speculator
from llamacffi._engine.spec_decode.cost_model import DraftLengthPolicy, StepCostModel
from llamacffi._engine.stats import Counters
from llamacffi._native.adapters import AdapterKey
from llamacffi._native.batches import SequenceChunk
from llamacffi._native.decoder import Status

# llama.cpp sets adapters for the whole context, and a change costs a few steps. So jobs with
# different adapters take turns, each of this many steps.
_TURN = 32
_TOKENS_PER_STEP = 16  # a prompt's tokens that count as one more step of a turn


class Scheduler:
    def __init__(
        self,
        cache: PrefixCache,
        capacity: int,
        fail: Callable[[Job, BaseException], None],
        spare_rows: int | None = None,
    ) -> None:
        """`spare_rows` bounds the rows of logits in a step, beyond one for each job."""
        self._spare_rows = spare_rows
        self.counters = Counters()
        self.queue = Queue(cache, self.counters, fail)
        self._cache, self._capacity, self._fail = cache, capacity, fail
        self._adapters: AdapterKey = ()  # whose turn it is
        self._steps_left = _TURN
        self._turns = itertools.count(1)
        self._has_just_encoded = False
        self._costs = StepCostModel()
        self._began: float | None = None  # of a step that is being timed

    def add(self, job: Job) -> None:
        job.last_turn = next(self._turns)
        self.queue.add(job)

    def schedule(self) -> Step | None:
        self.queue.refresh()
        if not (jobs := self._take_turns()):
            return None
        counts, spare = token_budget.allocate(jobs, self._capacity)
        if self._spare_rows is not None:
            spare = min(spare, token_budget.limit_rows(counts, self._spare_rows))
        # An image takes a step of its own, so it alternates with the others' batches.
        if len(counts) < len(jobs) and not (counts and self._has_just_encoded):
            for job in jobs:
                if job.source is not None or len(job.slot.tokens) in job.images:
                    self._has_just_encoded = True
                    return Encode(job)
        self._has_just_encoded = False
        return self._decode(counts, self._guesses(counts, spare))

    def update(self, step: Step, output: RunnerOutput) -> None:
        if output.status is Status.OK:
            if isinstance(step, Batch):
                self._deliver(step, output)
            else:
                self._encoded(step.owner)
        elif output.status is Status.FULL and isinstance(step, Batch):  # it changed nothing
            self.queue.make_room()
        elif output.status:
            jobs = list(step.runs) if isinstance(step, Batch) else [step.owner]
            if output.error:
                for job in jobs:
                    self._fail(job, output.error)
            self._cache.undo([job.slot for job in jobs])
            if output.status is Status.FULL:
                self.queue.make_room()

    def _take_turns(self) -> list[Job]:
        """The running jobs whose adapters have the turn."""
        running = self.queue.running
        jobs = [job for job in running if job.adapters.key == self._adapters]
        if len(jobs) == len(running):
            self._steps_left = _TURN
        elif not jobs or self._steps_left <= 0:
            for job in jobs:
                job.last_turn = next(self._turns)
            self._adapters = min(running, key=lambda job: job.last_turn).adapters.key
            self._steps_left = _TURN
            return self._take_turns()
        return jobs

    def _guesses(self, counts: dict[Job, int], spare: int) -> dict[Job, list[int]]:
        self._began, can_undo = None, self._cache.can_undo
        drafting = [
            job
            for job, count in counts.items()
            if job.proposers and job.is_decoding and len(job.slot.tokens) + count == len(job.tokens)
        ]
        if not (drafting and spare):
            return {}
        policy, n_streams = None, sum(job.is_decoding for job in counts)
        if self._costs.largest:
            policy = DraftLengthPolicy(
                self._costs, sum(counts.values()), n_streams, can_undo=can_undo
            )
        if not can_undo:  # a miss would undo those before it too, and then there is no end to it
            drafting = [job for job in drafting if counts[job] == 1 or job.forced]
        drafts = speculator.propose(drafting, policy, self._fail)
        shares = token_budget.share({job: len(draft) for job, draft in drafts.items()}, spare)
        if n_streams == len(counts):  # a prompt's tokens cost less, having no logits
            self._began = time.perf_counter()
        for job in shares:
            if not job.forced:
                self._cache.prepare_for_drafts(job.slot)
        return {job: drafts[job][:count] for job, count in shares.items()}

    def _decode(self, counts: dict[Job, int], guesses: dict[Job, list[int]]) -> Batch:
        runs, owner, largest, total = {}, None, 1, 0
        # Recurrent and split memories batch only sequences whose ids come in order.
        for job in sorted(counts, key=_slot_id) if len(counts) > 1 else counts:
            start = len(job.slot.tokens)
            tokens = job.tokens[start : start + counts[job]]
            if job in guesses:
                tokens += guesses[job]
            n_outputs = max(0, start + len(tokens) - job.first_output)
            runs[job] = SequenceChunk(job.slot.id, start, tokens, n_outputs)
            total += len(tokens)
            if len(tokens) > largest:
                owner, largest = job, len(tokens)
        self._steps_left -= 1 + total // _TOKENS_PER_STEP
        # Aborting wastes the others' share of the batch, so only its main user may do it. Without
        # rollback it would also spoil their state.
        if owner and total > largest and not (2 * largest > total and self._cache.can_undo):
            owner = None
        return Batch(runs, guesses, owner)

    def _deliver(self, step: Batch, output: RunnerOutput) -> None:
        cache, counters, end = self._cache, self.counters, 0
        for job, run in step.runs.items():
            cache.extend(job.slot, run.tokens)
            counters.evaluated += len(run.tokens)
        if output.logits is None:
            return
        for job, run in step.runs.items():
            start, end = end, end + run.n_outputs
            guesses, n_known = step.guesses.get(job, []), len(job.tokens)
            try:
                if run.n_outputs and job.future.is_active:
                    job.consume(output.logits[start:end], guesses, counters)
            except BaseException as error:  # a processor's, perhaps
                self._fail(job, error)
            if guesses:
                n_right = common_prefix(guesses, job.tokens[n_known:])
                cache.settle_drafts(job.slot, min(n_known + n_right, job.first_output))
        for job in step.runs:
            job.publish()
        if self._began is not None:
            n_tokens = sum(len(run.tokens) for run in step.runs.values())
            self._costs.record(n_tokens, time.perf_counter() - self._began)

    def _encoded(self, job: Job) -> None:
        if job.source is None:
            chunk = job.images[len(job.slot.tokens)]
            self._cache.extend(job.slot, [chunk.key] * chunk.n_positions)
            count = chunk.n_positions
        else:
            count, job.source = len(job.source), None
        self.counters.evaluated += count
        self._steps_left -= 1 + count // _TOKENS_PER_STEP


def _slot_id(job: Job) -> int:
    return job.slot.id
