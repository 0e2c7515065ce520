"""Speculative decoding: guesses at a job's next tokens, which one step then checks together."""

from collections.abc import Callable, Sequence

from llamacffi._engine.costs import Payoff
from llamacffi._engine.jobs.job import Drafter, Job


def propose(
    jobs: Sequence[Job], payoff: Payoff | None, fail: Callable[[Job, Exception], None]
) -> dict[Job, list[int]]:
    """The guesses of each job that has any. Each drafter is called once, for all of its jobs."""

    def ask(drafter: Drafter, own: list[Job]) -> dict[Job, list[int]]:
        try:
            return dict(zip(own, drafter.propose(own, payoff), strict=True))
        except Exception as error:
            if len(own) == 1:
                fail(own[0], error)
                return {}
        # One by one, to learn whose fault it was.
        return {job: draft for one in own for job, draft in ask(drafter, [one]).items()}

    drafts: dict[Drafter, dict[Job, list[int]]] = {}
    for drafter in dict.fromkeys(drafter for job in jobs for drafter in job.drafters):
        drafts[drafter] = ask(drafter, [job for job in jobs if drafter in job.drafters])
    guesses = {}
    for job in jobs:
        first = next(filter(None, (drafts[drafter].get(job) for drafter in job.drafters)), [])
        if job.outcome.wanted and (draft := first[: job.max_guesses()]):
            guesses[job] = draft
    return guesses
