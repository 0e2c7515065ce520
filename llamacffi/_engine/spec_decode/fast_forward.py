"""Guesses that cannot be wrong: the tokens that a constraint leaves no choice about."""

from collections.abc import Sequence

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.spec_decode.cost_model import DraftLengthPolicy
from llamacffi._engine.spec_decode.proposer import Proposer


class FastForwardProposer(Proposer):
    def propose(self, jobs: Sequence[Job], policy: DraftLengthPolicy | None) -> list[list[int]]:
        return [list(job.forced) for job in jobs]
