"""Continuous batching: decides what each decode step evaluates. Runs on the worker only."""

import time
from collections import deque
from dataclasses import dataclass

from llamacffi import raw
from llamacffi._base.errors import ContextFullError
from llamacffi._context.job import Job
from llamacffi._context.slots import Slot, Slots, common_prefix
from llamacffi._core.gil import Hurry
from llamacffi._native.decoder import Decoder, Run, Status
from llamacffi._native.weights import Weights

_WORTH_SHARING = 16  # tokens of prefix for which a job waits while another evaluates them
_PROMPT_SHARE = 4  # while others stream, prompts get one part in this many of a batch
_GATHER_SECONDS = 0.0005  # so that jobs which one loop starts share their first step


@dataclass(eq=False)
class _Running:
    job: Job
    slot: Slot
    found: int  # tokens that were in the cache when it started
    shared: int  # cells that it has in common with another running job


class Scheduler:
    def __init__(self, decoder: Decoder, slots: Slots, weights: Weights, n_vocab: int) -> None:
        self._decoder = decoder
        self._slots = slots
        self._can_roll_back = weights.can_roll_back
        self._n_vocab = n_vocab
        self._waiting: deque[Job] = deque()
        self._running: list[_Running] = []  # oldest first
        self._crowded = False  # the cache overflowed: admit nothing until a job ends
        self._gathering = False  # more jobs may be about to arrive
        self._hurry = Hurry()

    def add(self, job: Job) -> None:
        # A Sequence has its slot already, so it does not queue behind jobs that wait for one.
        (self._waiting.appendleft if job.home else self._waiting.append)(job)
        has_room = not self._running and len(self._waiting) < len(self._slots.all)
        self._gathering = job.has_siblings and has_room

    def is_idle(self) -> bool:
        self._reap()
        return not self._running and not any(job.outcome.wanted for job in self._waiting)

    def step(self) -> bool:
        """Do one batch of work, and say whether there may be more."""
        if self._gathering:
            self._gathering = False
            time.sleep(_GATHER_SECONDS)
            return True
        try:
            with self._decoder.resource:
                self._reap()
                self._admit()
                if self._running:
                    self._advance()
        except Exception as error:  # no single job's fault, so nobody may be left waiting
            for job in [*self._waiting, *(running.job for running in self._running)]:
                self._fail(job, error)
            self._waiting.clear()
            if self._decoder.resource.closed:
                self._running.clear()
        if self._running or self._waiting:
            return True
        self._hurry.end()
        return False

    def _fail(self, job: Job, error: BaseException) -> None:
        if self._decoder.resource.closed:  # a generation then ends as cancelled, not as failed
            job.outcome.cancel()
        job.outcome.reject(error)

    def _reap(self) -> None:
        for running in [r for r in self._running if not r.job.outcome.wanted]:
            self._release(running)
            self._crowded = False

    def _release(self, running: _Running) -> None:
        self._running.remove(running)
        running.slot.busy = False
        self._slots.touch(running.slot)

    def _admit(self) -> None:
        while self._waiting:
            job = self._waiting[0]
            if not job.outcome.wanted:
                self._waiting.popleft()
            elif job.home and job.home.busy:  # its Sequence was closed under it
                return
            elif job.home or (self._slots.idle() and not self._should_wait(job)):
                self._start(self._waiting.popleft())
            elif all(slot.reserved for slot in self._slots.all):
                self._waiting.popleft().outcome.reject(no_slot_error(self._slots))
            else:
                return

    def _should_wait(self, job: Job) -> bool:
        if not self._running:
            return False
        if self._crowded:
            return True
        shared = self._shared(job)
        _, cached = self._slots.longest_prefix(job.tokens[: job.first_output])
        if self._can_roll_back and shared - cached >= _WORTH_SHARING:
            return True  # another job is about to evaluate this prefix
        used = sum(len(r.job.tokens) - r.shared for r in self._running)
        return self._slots.share_cells and used + len(job.tokens) - shared >= self._decoder.n_ctx

    def _shared(self, job: Job) -> int:
        reusable = job.tokens[: job.first_output] if self._can_roll_back else []
        return max((common_prefix(r.job.tokens, reusable) for r in self._running), default=0)

    def _start(self, job: Job) -> None:
        reusable = job.tokens[: job.first_output]
        slot = job.home or self._slots.choose(reusable)
        self._slots.seed(slot, reusable)
        slot.busy = True
        self._running.append(_Running(job, slot, len(slot.tokens), self._shared(job)))
        job.begin(slot)

    def _advance(self) -> None:
        for running in self._running:
            if self._evaluate_input(running):
                break
        if plan := self._plan():
            self._decode(plan)

    def _evaluate_input(self, running: _Running) -> bool:
        """Evaluate what cannot share a batch: an encoder's input, or an image."""
        job, slot, decoder = running.job, running.slot, self._decoder
        chunk = job.images.get(len(slot.tokens))
        if job.source is None and chunk is None:
            return False
        decoder.arm()
        job.outcome.interrupt = decoder.abort
        try:
            if chunk:
                status = chunk.projector.evaluate(chunk, decoder, slot.id, len(slot.tokens))
            else:
                raw.lib.llama_memory_clear(decoder.memory, False)
                status = decoder.encode([Run(slot.id, 0, job.source or [], 0)])
        except Exception as error:
            self._fail(job, error)
            status = Status.ABORTED
        job.outcome.interrupt = None
        if status is not Status.OK:
            self._undo(slot)
            if status is Status.FULL:
                self._make_room()
        elif chunk:
            slot.tokens += [chunk.key] * chunk.n_positions
        else:
            job.source = None
        return True

    def _plan(self) -> list[tuple[_Running, Run]]:
        """The jobs that stream come first, then prompts in order of arrival."""
        streams: list[_Running] = []
        prompts: list[_Running] = []
        for running in self._running:
            if running.job.source is None and running.job.outcome.wanted:
                (streams if running.job.is_streaming else prompts).append(running)
        budget, plan = self._decoder.capacity, []
        if streams:
            budget = min(budget, len(streams) + max(budget // _PROMPT_SHARE, 1))
        for running in streams + prompts:
            job, start = running.job, len(running.slot.tokens)
            end = min(len(job.tokens), start + budget, job.first_output + job.max_outputs)
            if job.images:
                end = min([end, *(at for at in job.images if at >= start)])
            tokens = job.tokens[start:end]
            if end == len(job.tokens):
                tokens += job.propose()[: budget - len(tokens)]
            if tokens:
                n_outputs = max(0, start + len(tokens) - job.first_output)
                plan.append((running, Run(running.slot.id, start, tokens, n_outputs)))
                budget -= len(tokens)
        return plan

    def _decode(self, plan: list[tuple[_Running, Run]]) -> None:
        decoder = self._decoder
        decoder.arm()
        # Aborting wastes the others' share of the batch, so only its main user may do it. A model
        # that cannot roll back would lose the others' whole cache.
        runs = [run for _, run in plan]
        sizes = [len(run.tokens) for run in runs]
        largest = max(sizes)
        main, others = plan[sizes.index(largest)][0], sum(sizes) - largest
        if largest > max(others, 1) and (self._can_roll_back or not others):
            main.job.outcome.interrupt = decoder.abort
        try:
            if not main.job.outcome.wanted:
                return
            status = decoder.decode(runs)
        except Exception as error:
            for running, _ in plan:
                self._fail(running.job, error)
            status = Status.ABORTED
        finally:
            main.job.outcome.interrupt = None

        if status is Status.OK:
            with self._hurry:
                self._deliver(plan)
        elif status is Status.FULL:
            self._make_room()
        else:
            for running, _ in plan:
                self._undo(running.slot)

    def _deliver(self, plan: list[tuple[_Running, Run]]) -> None:
        total = 0
        for running, run in plan:
            running.slot.tokens += run.tokens
            total += run.n_outputs
        if not total:
            return
        rows, end = self._decoder.logits(total, self._n_vocab), 0
        for running, run in plan:
            job, slot = running.job, running.slot
            start, end = end, end + run.n_outputs
            guessed = len(slot.tokens) > len(job.tokens)
            try:
                if run.n_outputs and job.outcome.wanted:
                    job.consume(rows[start:end])
            except BaseException as error:  # a processor's, perhaps
                self._fail(job, error)
            if guessed:
                right = common_prefix(slot.tokens[run.position :], job.tokens[run.position :])
                self._slots.truncate(slot, min(run.position + right, job.first_output))

    def _undo(self, slot: Slot) -> None:
        """Drop what a failed call left in the cache. A recurrent state may be half updated."""
        self._slots.truncate(slot, len(slot.tokens) if self._can_roll_back else 0)

    def _make_room(self) -> None:
        """Evict an idle prefix, or else requeue the newest job, or else give up on it."""
        if self._slots.evict():
            return
        movable = [running for running in self._running if not running.job.home]
        if movable and len(self._running) > 1:
            self._release(movable[-1])
            self._waiting.appendleft(movable[-1].job)
            self._crowded = True
            return
        newest = self._running[-1]
        held = sum(len(slot.tokens) for slot in self._slots.all if slot is not newest.slot)
        newest.job.outcome.reject(
            ContextFullError(
                f"{len(newest.job.tokens)} tokens do not fit: open Sequences hold {held} of the "
                f"context's {self._decoder.n_ctx}"
            )
        )
        self._slots.truncate(newest.slot, min(len(newest.slot.tokens), newest.found))


def no_slot_error(slots: Slots) -> ContextFullError:
    return ContextFullError(
        f"open Sequences hold all {len(slots.all)} of the context's slots: close one, or raise "
        "n_seq_max"
    )
