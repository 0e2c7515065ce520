"""What the scheduler asks of the runner, and what it gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from llamacffi._engine.jobs.job import Job
from llamacffi._interop import Floats
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.context import Status


@dataclass(slots=True)
class Batch:
    """One call of `llama_decode`. Its jobs have the same adapters."""

    chunks: dict[Job, SequenceChunk]
    n_tokens: int
    has_prefill: bool
    owner: Job | None = None  # the job whose cancellation may abort the batch
    draftable: Sequence[Job] = ()
    draft_budget: int = 0  # tokens, for all of those together
    drafts: dict[Job, list[int]] = field(default_factory=dict)  # these end their jobs' chunks


class Encode(NamedTuple):
    """What cannot share a batch: a job's next image, or its encoder's input."""

    owner: Job


Step: TypeAlias = Batch | Encode


class RunnerOutput(NamedTuple):
    """Its arrays are valid until the next step."""

    status: Status | None  # `None` if nothing was done
    tokens: Mapping[Job, list[int]] = {}  # that were sampled from each job's rows
    logits: Mapping[Job, Floats] = {}  # of the jobs that do not sample
    hidden: Floats | None = None  # the rows that a proposer needs
    errors: Mapping[Job, BaseException] = {}
