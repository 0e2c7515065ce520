"""Makes the native calls of a step."""

import time

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.scheduler.output import Batch, RunnerOutput, Step
from llamacffi._native import gil
from llamacffi._native.batches import SequenceChunk
from llamacffi._native.decoder import Decoder, Status


class ModelRunner:
    def __init__(self, decoder: Decoder, n_vocab: int) -> None:
        self._decoder = decoder
        self._n_vocab = n_vocab
        self._last_ended = 0.0
        self._leaves_a_core = False  # to a busy Python thread

    def run(self, step: Step) -> RunnerOutput:
        decoder, owner = self._decoder, step.owner
        if gil.watch.update(self._last_ended) != self._leaves_a_core:
            self._leaves_a_core = not self._leaves_a_core
            decoder.leave_a_core(self._leaves_a_core)
        decoder.arm()
        if owner:
            owner.future.interrupt = decoder.abort
        try:
            if owner and not owner.future.is_active:  # cancelled before it could interrupt
                return RunnerOutput(None)
            return self._decode(step) if isinstance(step, Batch) else self._encode(step.owner)
        except Exception as error:
            return RunnerOutput(Status.ABORTED, error=error)
        finally:
            self._last_ended = time.perf_counter()
            if owner:
                owner.future.interrupt = None

    def _decode(self, step: Batch) -> RunnerOutput:
        decoder, n_outputs = self._decoder, 0
        decoder.set_adapters(next(iter(step.runs)).adapters)
        status = decoder.decode(step.runs.values())
        for run in step.runs.values():
            n_outputs += run.n_outputs
        if status is Status.OK and n_outputs:
            return RunnerOutput(status, decoder.logits(n_outputs, self._n_vocab))
        return RunnerOutput(status)

    def _encode(self, job: Job) -> RunnerOutput:
        decoder, slot = self._decoder, job.slot
        decoder.set_adapters(job.adapters)
        if job.source is None:
            chunk = job.images[len(slot.tokens)]
            return RunnerOutput(chunk.projector.evaluate(chunk, decoder, slot.id, len(slot.tokens)))
        decoder.clear()
        return RunnerOutput(decoder.encode([SequenceChunk(slot.id, 0, job.source, 0)]))
