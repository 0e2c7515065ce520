"""Speculative decoding: guesses at a job's next tokens, which one step then checks together."""

from collections.abc import Callable, Sequence

from llamacffi._engine.jobs.job import Job, Proposer
from llamacffi._engine.spec_decode.cost_model import DraftLengthPolicy


def propose(
    jobs: Sequence[Job], policy: DraftLengthPolicy | None, fail: Callable[[Job, Exception], None]
) -> dict[Job, list[int]]:
    """The guesses of each job that has any. Each proposer is called once, for all of its jobs."""

    def ask(proposer: Proposer, own: list[Job]) -> dict[Job, list[int]]:
        try:
            return dict(zip(own, proposer.propose(own, policy), strict=True))
        except Exception as error:
            if len(own) == 1:
                fail(own[0], error)
                return {}
        # One by one, to learn whose fault it was.
        return {job: draft for one in own for job, draft in ask(proposer, [one]).items()}

    drafts: dict[Proposer, dict[Job, list[int]]] = {}
    for proposer in dict.fromkeys(proposer for job in jobs for proposer in job.proposers):
        drafts[proposer] = ask(proposer, [job for job in jobs if proposer in job.proposers])
    guesses = {}
    for job in jobs:
        first = next(filter(None, (drafts[proposer].get(job) for proposer in job.proposers)), [])
        if job.future.is_active and (draft := first[: job.max_draft_tokens()]):
            guesses[job] = draft
    return guesses
