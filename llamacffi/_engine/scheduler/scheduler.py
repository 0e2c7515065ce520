"""Continuous batching: plans each step, and takes in its output. It makes no native call."""

import itertools
import operator
from collections.abc import Callable

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import common_prefix
from llamacffi._engine.kv_cache.prefix_cache import PrefixCache
from llamacffi._engine.scheduler import chunked_prefill
from llamacffi._engine.scheduler.queue import Queue
from llamacffi._engine.scheduler.step import Batch, Encode, RunnerOutput, Step
from llamacffi._engine.stats import Counters
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.context import Status
from llamacffi._native.lora import AdapterKey

# llama.cpp sets adapters for the whole context, and a change costs a few steps. So jobs with
# different adapters take turns, each of this many steps.
_TURN = 32
_TOKENS_PER_STEP = 16  # a prompt's tokens that count as one more step of a turn
_SLOT_ID = operator.attrgetter("slot.id")


class Scheduler:
    def __init__(
        self,
        cache: PrefixCache,
        capacity: int,
        fail: Callable[[Job, BaseException], None],
        spare_rows: int | None = None,
        *,
        is_on_gpu: bool = False,
    ) -> None:
        """`spare_rows` bounds the rows of logits in a step, beyond one for each job."""
        self._spare_rows = spare_rows
        # The token budget for prefill while others decode. A GPU needs a larger batch to be busy.
        self._prefill_budget = max(capacity // (2 if is_on_gpu else 4), 1)
        self.counters = Counters()
        self.queue = Queue(cache, self.counters, fail)
        self._cache = cache
        self._capacity = capacity
        self._fail = fail
        self._adapters: AdapterKey = ()  # whose turn it is
        self._steps_left = _TURN
        self._turns = itertools.count(1)
        self._is_full = False  # the last step's drafts found no room
        self._has_just_encoded = False

    def add(self, job: Job) -> None:
        job.last_turn = next(self._turns)
        self.queue.add(job)

    def schedule(self) -> Step | None:
        self.queue.refresh()
        jobs = self._take_turns()
        if not jobs:
            return None
        counts, spare = chunked_prefill.allocate(jobs, self._capacity, self._prefill_budget)
        if self._spare_rows is not None:
            spare = min(spare, chunked_prefill.limit_rows(counts, self._spare_rows))
        # An image takes a step of its own, so it alternates with the others' batches.
        if len(counts) < len(jobs) and not (counts and self._has_just_encoded):
            for job in jobs:
                if job.source is not None or len(job.slot.tokens) in job.images:
                    self._has_just_encoded = True
                    return Encode(job)
        self._has_just_encoded = False
        if self._is_full:
            self._is_full = False
            spare = 0
        return self._batch(counts, spare)

    def add_drafts(self, step: Batch, drafts: dict[Job, list[int]]) -> None:
        """Add as much of each job's draft as the step has room for."""
        is_alone = step.n_tokens == 1
        lengths = {job: len(draft) for job, draft in drafts.items()}
        for job, count in chunked_prefill.share(lengths, step.draft_budget).items():
            if not job.forced:
                self._cache.prepare_for_drafts(job.slot, count, is_alone=is_alone)
            step.drafts[job] = drafts[job][:count]
            sequence, position, tokens, n_outputs = step.chunks[job]
            tokens = [*tokens, *step.drafts[job]]
            step.chunks[job] = SequenceChunk(sequence, position, tokens, n_outputs + count)
            step.n_tokens += count

    def update(self, step: Step, output: RunnerOutput) -> None:
        if output.status is Status.OK:
            if isinstance(step, Batch):
                self._evaluated(step, output)
            else:
                self._encoded(step.owner)
        elif output.status is Status.FULL and isinstance(step, Batch):  # it changed nothing
            if step.drafts:  # drop the drafts before any job is preempted
                self._is_full = not self._cache.evict(n_served=1)
            else:
                self.queue.make_room()
        elif output.status:
            jobs = list(step.chunks) if isinstance(step, Batch) else [step.owner]
            for job, error in output.errors.items():
                self._fail(job, error)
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

    def _batch(self, counts: dict[Job, int], spare: int) -> Batch:
        chunks = {}
        draftable = []
        n_tokens = 0
        has_prefill = False
        # Recurrent and split memories batch only sequences whose ids come in order.
        for job in sorted(counts, key=_SLOT_ID):
            slot = job.slot
            count = counts[job]
            start = len(slot.tokens)
            end = start + count
            n_outputs = end - job.first_output if end > job.first_output else 0
            chunks[job] = SequenceChunk(slot.id, start, job.tokens[start:end], n_outputs)
            n_tokens += count
            if not job.is_decoding:
                has_prefill = True
            elif (job.proposers or job.forced) and end == len(job.tokens):
                # A recurrent model would undo the tokens before a miss too, again and again, and
                # reads its weights once more for each length of chunk in a batch.
                is_alone = count == len(counts) == 1
                if is_alone or job.forced or self._cache.can_undo:
                    draftable.append(job)
        self._steps_left -= 1 + n_tokens // _TOKENS_PER_STEP
        owner = self._owner(counts, n_tokens) if n_tokens > len(counts) else None
        return Batch(chunks, n_tokens, has_prefill, owner, draftable if spare else (), spare)

    def _owner(self, counts: dict[Job, int], n_tokens: int) -> Job | None:
        """The job whose cancellation may abort the batch. That wastes the others' work, so it is
        the main user.

        Without rollback it would also spoil their state.
        """
        job = max(counts, key=counts.__getitem__)
        is_main = 2 * counts[job] > n_tokens and self._cache.can_undo
        return job if is_main or len(counts) == 1 else None

    def _evaluated(self, step: Batch, output: RunnerOutput) -> None:
        cache = self._cache
        for job, chunk in step.chunks.items():
            cache.extend(job.slot, chunk.tokens)
        self.counters.evaluated += step.n_tokens
        for job, draft in step.drafts.items():
            n_wrong = len(draft) - common_prefix(draft, output.tokens.get(job, []))
            length = len(job.slot.tokens) - n_wrong
            if job.is_active:
                length = min(length, job.first_output)
            cache.settle_drafts(job.slot, length)
        for job, rows in output.logits.items():
            try:
                job.consume(rows)
            except Exception as error:
                self._fail(job, error)
        for job, fault in output.errors.items():
            self._fail(job, fault)

    def _encoded(self, job: Job) -> None:
        if job.source is None:
            chunk = job.images[len(job.slot.tokens)]
            self._cache.extend(job.slot, [chunk.key] * chunk.n_positions)
            count = chunk.n_positions
        else:
            count = len(job.source)
            job.source = None
        self.counters.evaluated += count
        self._steps_left -= 1 + count // _TOKENS_PER_STEP
