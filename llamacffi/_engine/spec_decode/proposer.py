"""The life cycle that every source of draft tokens has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.scheduler.step import Batch, RunnerOutput
from llamacffi._engine.spec_decode.planner import Draft, Prices


class Hidden(NamedTuple):
    """The model's hidden rows that a proposer needs in the output of each step."""

    width: int
    of_every_token: bool  # or else of those with logits


class Proposer(ABC):
    """A source of draft tokens. It is called on the worker, and must not keep a job alive."""

    hidden: Hidden | None = None

    def load(self, forget_slots: Callable[[], None]) -> None:  # noqa: B027
        """A job is about to be queued. It calls `forget_slots` if it empties the model's cache."""

    def begin(self, job: Job) -> None:  # noqa: B027
        """A job has had its first step."""

    def observe(self, jobs: Sequence[Job], step: Batch, output: RunnerOutput) -> None:  # noqa: B027
        """A step has ended that had these of its jobs."""

    @abstractmethod
    def propose(self, jobs: Sequence[Job], prices: Prices) -> list[Draft]:
        """For each job, the tokens that may follow its own. It may be asked twice, or not."""

    def accept(self, job: Job, n_drafted: int, n_accepted: int) -> None:  # noqa: B027
        """A draft of its own has been checked."""
