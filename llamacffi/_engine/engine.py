"""One native context at work: its scheduler, runner and cache, on one worker thread."""

import contextlib
import functools
import time
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from llamacffi._engine.disk_cache.folder import Folder
from llamacffi._engine.disk_cache.policy import DiskCache
from llamacffi._engine.disk_cache.transfers import Transfers
from llamacffi._engine.jobs.generate import GenerateJob
from llamacffi._engine.jobs.job import Job, JobStatus
from llamacffi._engine.kv_cache import checkpoints, persistence
from llamacffi._engine.kv_cache.entries import Slot
from llamacffi._engine.kv_cache.prefix_cache import PrefixCache
from llamacffi._engine.kv_cache.swap_policy import SwapPolicy
from llamacffi._engine.model_runner import ModelRunner
from llamacffi._engine.outputs import TokenLog
from llamacffi._engine.publisher import Publisher
from llamacffi._engine.request import Prompt, Request
from llamacffi._engine.scheduler.queue import check_has_slots
from llamacffi._engine.scheduler.scheduler import Scheduler
from llamacffi._engine.scheduler.step import Batch, Step
from llamacffi._engine.spec_decode.selection import Proposers
from llamacffi._engine.spec_decode.speculator import Speculator
from llamacffi._engine.stats import Stats
from llamacffi._native.context import NativeContext, Status
from llamacffi._native.kv_cache import KVCache
from llamacffi._native.lora import AdapterSet
from llamacffi._native.model import NativeModel
from llamacffi._native.resource import Resource
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._native.worker import Worker
from llamacffi._utils import checks, files, os_threads
from llamacffi._utils.errors import ContextFullError, ModelError, StateError
from llamacffi._utils.future import Future

T = TypeVar("T")

_GATHER_SECONDS = 0.0005  # so that jobs which one loop starts share their first step


class Engine:
    """The scheduler, runner and KV cache of one context.

    Any thread may call it. It keeps no `NativeModel`, so that an idle worker keeps no model alive.
    """

    def __init__(
        self,
        model: NativeModel,
        settings: dict[str, Any],
        cache_bytes: int,
        folder: Folder | None = None,
    ) -> None:
        self._native_context = context = NativeContext(
            model.resource, settings, is_remote=bool(model.devices), is_on_gpu=model.is_on_gpu
        )
        self.resource = context.resource
        if not context.is_causal:
            self.resource.close()
            raise ModelError(
                f"a {model.header.architecture} model cannot generate text token by token; "
                "use embed() or rerank()"
            )
        self.n_seq_max = context.n_seq_max
        self.capacity = context.capacity
        self.n_ctx = context.n_ctx
        # Llama.cpp aborts past the last learned position.
        if "position_embd.weight" in model.header.tensors:
            self.n_ctx = min(self.n_ctx, model.n_ctx_train)
        self._settings = settings
        self._mapped = model.mapped
        self._is_on_gpu = is_on_gpu = model.is_on_gpu
        kv_cache = KVCache(context, model, settings)
        self._cache = PrefixCache(kv_cache, cache_bytes, SwapPolicy(is_on_gpu=is_on_gpu))
        n_rows = settings.get("n_outputs_max")
        spare_rows = n_rows and n_rows - self.n_seq_max
        self._scheduler = Scheduler(
            self._cache, context.capacity, self._fail, spare_rows, is_on_gpu=is_on_gpu
        )
        self._proposers = Proposers(model, context, kv_cache, settings)
        speculator = Speculator(self._proposers.planner, self._fail)
        self._publisher = publisher = Publisher(self._scheduler.counters)
        self._runner = ModelRunner(
            context, model.n_vocab, speculator, publisher.publish_now, is_on_gpu=is_on_gpu
        )
        self._adapters = AdapterSet(self.resource, {})
        self._jobs: set[weakref.ref[Job]] = set()  # including those that the worker has yet to see
        self._is_gathering = False
        if folder:
            files.import_for_writing()
        disk = DiskCache(folder, self._cache, self.n_ctx) if folder else None
        with self.resource:  # as a child, the cache is freed before the native context
            free = functools.partial(_close, disk)
            self._work = Resource("context", self._cache, free, self.resource, survives_fork=False)
        self._worker = Worker(self._work, self._step)
        self._transfers = disk and Transfers(disk, self._work, self._worker)
        self.check_may_wait = self._worker.check_may_wait

    def check_fits(self, what: str, count: int, limit: int | None = None) -> None:
        self.resource.check()
        limit = limit or self.n_ctx
        if count > limit:
            raise ContextFullError(
                f"{what} has {count} tokens, but the context has room for {limit}",
                needed=count,
                available=limit,
            )

    def generate(self, prompt: Prompt, request: Request, vocab: Tokenizer) -> TokenLog:
        limit = self._native_context.capacity if vocab.model.has_encoder else self.n_ctx
        self.check_fits("the prompt", prompt.n_cells, limit)
        check_has_slots(self._cache.slots)
        with checks.argument("draft"):
            proposers = self._proposers.of(request, vocab)
        log = TokenLog(self.check_may_wait)
        job = GenerateJob(prompt, request, log, vocab, self.n_ctx)
        self._runner.speculator.add(job, proposers)
        n_lasting = prompt.n_lasting() if self._cache.takes_checkpoints else None
        job.checkpoints_at = checkpoints.of_prompt(
            len(job.tokens), vocab.turn_ends(job.tokens), n_lasting, in_blocks=request.in_blocks
        )
        self._submit([job])
        return log

    def run(self, *makers: Callable[[Future[Any]], Job]) -> list[Any]:
        """Make a job with each of `makers`, and wait for their results. They fail together."""
        futures = [Future[Any](self.check_may_wait) for _ in makers]
        try:
            self._submit([make(future) for make, future in zip(makers, futures, strict=True)])
            return [future.wait() for future in futures]
        finally:
            for future in futures:
                if not future.done:
                    future.cancel()

    def truncate(self, slot: Slot, length: int) -> None:
        self._worker.call(lambda: self._cache.truncate(slot, length))

    def set_adapters(self, adapters: AdapterSet) -> None:
        def apply() -> None:
            self._native_context.set_adapters(adapters)
            self._adapters.resource.close(wait=False)
            self._adapters = adapters
            self._cache.clear()

        self._when_idle("set_loras()", apply, sequences_too=False)

    def save(self, path: Path, identify: Callable[[], Mapping[str, Any]]) -> None:
        """`identify` gives the fingerprints of the model and its projector."""
        files.import_for_writing()
        self._when_idle(
            "save()", lambda: persistence.save(path, self._cache, self._owner(identify))
        )

    def restore(
        self, path: Path, identify: Callable[[], Mapping[str, Any]]
    ) -> list[tuple[str, list[int]]]:
        """Gives the prefixes that must be evaluated again, each after its salt."""
        return self._when_idle(
            "restore()",
            lambda: persistence.restore(path, self._cache, self._owner(identify), self.n_ctx),
        )

    def stats(self) -> Stats:
        """A snapshot, taken on the caller's thread so that a long step does not hold it up."""
        self.resource.check()
        jobs = self._live_jobs()
        counters = self._scheduler.counters
        cache = self._cache
        running = sum(job.status is JobStatus.RUNNING for job in jobs)
        return Stats(
            running=running,
            waiting=len(jobs) - running,
            tokens_evaluated=counters.evaluated,
            tokens_generated=counters.generated,
            tokens_reused=counters.reused,
            tokens_cached=sum(len(slot.tokens) for slot in cache.slots),
            tokens_parked=cache.host.n_swapped_tokens,
            cache_bytes=cache.host.n_bytes,
            cache_bytes_limit=cache.host.budget,
        )

    def _live_jobs(self) -> list[Job]:
        jobs = (reference() for reference in self._jobs.copy())
        return [job for job in jobs if job and job.future.is_active]

    def _owner(self, identify: Callable[[], Mapping[str, Any]]) -> persistence.Owner:
        return persistence.Owner(identify(), self._adapters, self._settings)

    def _submit(self, jobs: list[Job]) -> None:
        self.resource.check()
        self._mapped.check()
        self._jobs.update([weakref.ref(job, self._jobs.discard) for job in jobs])
        self._worker.post(functools.partial(self._add, jobs))

    def _when_idle(self, what: str, action: Callable[[], T], *, sequences_too: bool = True) -> T:
        def guarded() -> T:
            self._publish(may_delay=False)
            queue = self._scheduler.queue
            queue.refresh()
            if len(queue) or (self._transfers and self._transfers.is_fetching):
                raise StateError(f"{what} needs an idle context: finish or cancel its generations")
            if sequences_too and any(slot.reserved for slot in self._cache.slots):
                raise StateError(f"{what} needs an idle context: close its Sequences")
            return action()

        return self._worker.call(guarded)

    # The rest runs on the worker.

    def _add(self, jobs: list[Job]) -> None:
        for job in jobs:
            job.adapters = job.own_adapters or self._adapters
            with contextlib.suppress(ValueError), self._work:  # if it is closed, so is the job
                for proposer in job.proposers:
                    proposer.load(self._cache.clear_slots)
            if not (self._transfers and self._transfers.fetch(job, self._enqueue)):
                self._enqueue(job)

    def _enqueue(self, job: Job) -> None:
        queue = self._scheduler.queue
        self._scheduler.add(job)
        has_room = not queue.running and len(queue.waiting) < self.n_seq_max
        self._is_gathering = job.has_siblings and has_room

    def _step(self) -> bool:
        """Do one batch of work, and say whether there may be more."""
        if self._is_gathering:
            self._is_gathering = False
            os_threads.sleep(_GATHER_SECONDS)
            return True
        scheduler = self._scheduler
        try:
            with self._work:
                step = scheduler.schedule()
                if step is not None:
                    self._execute(step)
                    return True
                self._publish(may_delay=False)
                if self._transfers:
                    self._transfers.store_later()
        except Exception as error:  # no single job's fault, so nobody may be left waiting
            for job in scheduler.queue.drain():
                self._fail(job, error)
            if self.resource.closed:
                scheduler.queue.running.clear()
        return len(scheduler.queue) > 0

    def _execute(self, step: Step) -> None:
        """On a GPU, the last step's tokens are published while the device works on this one."""
        scheduler = self._scheduler
        runner = self._runner
        is_batch = isinstance(step, Batch)
        if isinstance(step, Batch) and step.draftable:
            scheduler.add_drafts(step, runner.speculator.propose(step))
        began = time.perf_counter()
        if self._is_on_gpu and is_batch:
            runner.launch(step)
            self._publish(may_delay=_is_short(step))
            runner.prepare(step)
        else:
            self._publish(may_delay=_is_short(step))
            runner.launch(step)
        output = runner.collect(step)
        scheduler.update(step, output)
        if isinstance(step, Batch):
            self._publisher.add(step.chunks)
            if step.has_prefill and output.status is Status.OK:
                self._cache.swap_policy.record_prefill(step.n_tokens, time.perf_counter() - began)
        if not self._is_on_gpu or self.resource.closed:  # so that a stop string wastes no step
            self._publisher.flush()

    def _publish(self, *, may_delay: bool) -> None:
        self._publisher.flush()
        self._publisher.wake(may_delay=may_delay)

    def _fail(self, job: Job, error: BaseException) -> None:
        if isinstance(job, GenerateJob) and not self.resource.closed:
            self._publisher.flush_one(job)  # it may have ended well before this
        if self.resource.closed:  # a generation then ends as cancelled, not as failed
            job.future.cancel()
        job.future.reject(error)


def _close(disk: DiskCache | None, cache: PrefixCache) -> None:
    if disk:
        disk.store_all()
    cache.host.clear()


def _is_short(step: Step) -> bool:
    """Whether a step only decodes, and so will take about as long as the one before."""
    if not isinstance(step, Batch) or step.has_prefill or step.n_tokens > 16 * len(step.chunks):
        return False
    return not any(job.runs_user_code for job in step.chunks)
