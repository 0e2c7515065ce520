"""The life cycle that every source of draft tokens has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.scheduler.output import Batch, RunnerOutput
from llamacffi._engine.spec_decode.cost_model import DraftLengthPolicy


class Proposer(ABC):
    """It is called on the worker, and must not keep a job alive."""

    hidden_width = 0  # of the hidden rows that it needs in the output of each step, if any

    def begin(self, job: Job) -> None:  # noqa: B027
        """A job has had its first step."""

    def observe(self, step: Batch, output: RunnerOutput) -> None:  # noqa: B027
        """A step has ended that had one of its jobs."""

    @abstractmethod
    def propose(self, jobs: Sequence[Job], policy: DraftLengthPolicy | None) -> list[list[int]]:
        """For each job, a draft of the tokens that follow its own. It may be asked twice.

        There is no `policy` until a few steps have been timed.
        """

    def accept(self, job: Job, n_drafted: int, n_accepted: int) -> None:  # noqa: B027
        """A draft of its own has been checked."""
