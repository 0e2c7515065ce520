"""What the scheduler asks of the runner, and what it gets back."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from llamacffi._engine.jobs.job import Job
from llamacffi._native.batches import SequenceChunk
from llamacffi._native.decoder import Status
from llamacffi._native.interop import Floats


class Batch(NamedTuple):
    """One batch. Its jobs have the same adapters."""

    runs: dict[Job, SequenceChunk]
    guesses: Mapping[Job, list[int]]  # these end their jobs' runs
    owner: Job | None  # the job whose cancellation may abort the batch


class Encode(NamedTuple):
    """What cannot share a batch: a job's next image, or its encoder's input."""

    owner: Job


Step: TypeAlias = Batch | Encode


class RunnerOutput(NamedTuple):
    status: Status | None  # `None` if nothing was done
    logits: Floats | None = None  # valid until the next step
    error: Exception | None = None
