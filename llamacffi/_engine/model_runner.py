"""Makes the native calls of a step, and samples from its logits."""

import time
from collections.abc import Callable

from llamacffi._engine.jobs.generate import GenerateJob
from llamacffi._engine.jobs.job import Job
from llamacffi._engine.scheduler.step import Batch, RunnerOutput, Step
from llamacffi._engine.spec_decode.proposer import Hidden
from llamacffi._engine.spec_decode.speculator import Speculator
from llamacffi._interop import Floats
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.context import NativeContext, Status
from llamacffi._native.worker import Helpers
from llamacffi._sampling.batch_sampler import BatchSampler
from llamacffi._utils import gil, system

_MOST_THREADS = 8  # for sampling, which is bound by the memory's speed


class ModelRunner:
    """`launch` returns while a GPU works, and `collect` waits for it. A CPU works in `launch`."""

    def __init__(
        self,
        context: NativeContext,
        n_vocab: int,
        speculator: Speculator,
        publish: Callable[[GenerateJob], None],
        *,
        is_on_gpu: bool,
    ) -> None:
        self.speculator = speculator
        self._native_context = context
        self._publish = publish
        self._n_vocab = n_vocab
        # On a CPU the other cores are taken by ggml's threads, which spin between steps.
        n_helpers = min(system.default_threads(), _MOST_THREADS) - 1 if is_on_gpu else 0
        self._sampler = BatchSampler(n_vocab, Helpers(context.resource, n_helpers))
        self._last_ended = 0.0
        self._hidden: Hidden | None = None  # that the launched step gives
        self._launched = RunnerOutput(None)

    def launch(self, step: Step) -> None:
        context = self._native_context
        owner = step.owner
        is_contended = gil.watch.update(self._last_ended)
        if is_contended != self._sampler.keeps_gil:
            self._sampler.keeps_gil = is_contended
            context.leave_a_core(is_contended)
        context.arm()
        if owner:
            owner.future.interrupt = context.abort
        try:
            if owner and not owner.future.is_active:  # cancelled before it could interrupt
                self._launched = RunnerOutput(None)
            elif isinstance(step, Batch):
                self._hidden = wanted = self.speculator.hidden
                if wanted:
                    context.output_hidden(wanted.width, of_every_token=wanted.of_every_token)
                context.set_adapters(next(iter(step.chunks)).adapters)
                self._launched = RunnerOutput(context.decode(step.chunks.values()))
            else:
                self._launched = RunnerOutput(self._encode(step.owner))
        except Exception as error:
            jobs = step.chunks if isinstance(step, Batch) else [step.owner]
            self._launched = RunnerOutput(Status.ABORTED, errors=dict.fromkeys(jobs, error))
        finally:
            self._last_ended = time.perf_counter()
            if owner:
                owner.future.interrupt = None

    def prepare(self, step: Step) -> None:
        """Do what the step's sampling needs, and that does not need its logits."""
        if isinstance(step, Batch):
            for job, chunk in step.chunks.items():
                if chunk.n_outputs and isinstance(job, GenerateJob) and job.is_active:
                    try:
                        job.sampling.prepare()
                    except Exception as error:
                        job.future.reject(error)

    def collect(self, step: Step) -> RunnerOutput:
        output = self._launched
        self._launched = RunnerOutput(None)
        if output.status is Status.OK and isinstance(step, Batch):
            output = self._outputs(step)
            self.speculator.observe(step, output)
        return output

    def _outputs(self, step: Batch) -> RunnerOutput:
        """Sample the step's tokens. What needs no logits is done before the wait for the device."""
        sampling: dict[GenerateJob, int] = {}  # each job's row
        others: dict[Job, slice] = {}
        n_rows = 0
        for job, chunk in step.chunks.items():
            if chunk.n_outputs and job.is_active:
                if isinstance(job, GenerateJob) and job.is_decoding:
                    sampling[job] = n_rows
                else:
                    others[job] = slice(n_rows, n_rows + chunk.n_outputs)
            n_rows += chunk.n_outputs
        hidden = None
        if self._hidden and (count := step.n_tokens if self._hidden.of_every_token else n_rows):
            hidden = self._native_context.hidden_rows(count)
        if not n_rows:
            return RunnerOutput(Status.OK, hidden=hidden)

        logits = self._native_context.logits(n_rows, self._n_vocab)
        self._last_ended = time.perf_counter()
        asked_for: dict[Job, Floats] = {}
        errors: dict[Job, BaseException] = {}
        for job, rows in others.items():
            try:
                if not isinstance(job, GenerateJob):
                    asked_for[job] = logits[rows]
                elif job.prefill(logits[rows]):
                    job.sampling.prepare()
                    sampling[job] = rows.stop - 1
            except Exception as error:
                errors[job] = error
        if others:
            sampling = dict(sorted(sampling.items(), key=lambda item: item[1]))
        tokens = self._sample(logits, sampling, step.drafts, errors)
        return RunnerOutput(Status.OK, tokens, asked_for, hidden, errors)

    def _sample(
        self,
        logits: Floats,
        rows: dict[GenerateJob, int],
        drafts: dict[Job, list[int]],
        errors: dict[Job, BaseException],
    ) -> dict[Job, list[int]]:
        """A job goes on to its next row only if it has sampled that row's draft token.

        So drafts change no outcome.
        """
        tokens: dict[Job, list[int]] = {job: [] for job in rows}
        while rows:
            states = [job.sampling for job in rows]
            self._sampler.sample(logits, list(rows.values()), states)
            going_on = {}
            for (job, row), state in zip(rows.items(), states, strict=True):
                if state.error:
                    errors[job] = state.error
                    continue
                own = tokens[job]
                try:
                    job.accept(state.token, state.logprob)
                    own.append(state.token)
                    is_drafted = job in drafts and drafts[job][: len(own)] == own
                    if is_drafted and job.runs_user_code:  # a processor may wait for a reader
                        self._publish(job)
                    if is_drafted and job.is_active:
                        going_on[job] = row + 1
                    elif state.forced:
                        job.fast_forward()
                except Exception as error:
                    errors[job] = error
            rows = going_on
        return tokens

    def _encode(self, job: Job) -> Status:
        context = self._native_context
        slot = job.slot
        context.set_adapters(job.adapters)
        if job.source is None:
            chunk = job.images[len(slot.tokens)]
            return chunk.projector.evaluate(chunk, context, slot.id, len(slot.tokens))
        context.clear()
        return context.encode([SequenceChunk(slot.id, 0, job.source, 0)])
