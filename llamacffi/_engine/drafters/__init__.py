"""Speculative decoding: guesses at a job's next tokens, which one step then checks together."""

from collections.abc import Callable, Sequence

from llamacffi._engine.jobs.job import Drafter, Job


def propose(jobs: Sequence[Job], fail: Callable[[Job, Exception], None]) -> dict[Job, list[int]]:
    """The guesses of each job that has any. Each drafter is called once, for all of its jobs."""
    drafts: dict[Drafter, dict[Job, list[int]]] = {}
    for drafter in dict.fromkeys(drafter for job in jobs for drafter in job.drafters):
        drafts[drafter] = _ask(drafter, [job for job in jobs if drafter in job.drafters], fail)
    guesses = {}
    for job in jobs:
        first = next(filter(None, (drafts[drafter].get(job) for drafter in job.drafters)), [])
        if job.outcome.wanted and (draft := first[: job.max_guesses()]):
            guesses[job] = draft
    return guesses


def _ask(
    drafter: Drafter, jobs: list[Job], fail: Callable[[Job, Exception], None]
) -> dict[Job, list[int]]:
    try:
        return dict(zip(jobs, drafter.propose(jobs), strict=True))
    except Exception as error:
        if len(jobs) == 1:
            fail(jobs[0], error)
            return {}
    # One by one, to learn whose fault it was.
    return {job: draft for one in jobs for job, draft in _ask(drafter, [one], fail).items()}
