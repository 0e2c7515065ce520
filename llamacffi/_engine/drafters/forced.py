"""Guesses that cannot be wrong: the tokens that a constraint leaves no choice about."""

from collections.abc import Sequence

from llamacffi._engine.costs import Payoff
from llamacffi._engine.jobs.job import Job


class Forced:
    def propose(self, jobs: Sequence[Job], payoff: Payoff | None) -> list[list[int]]:
        return [list(job.forced) for job in jobs]
