"""Fair token_budget, as pure functions: who gets how many of a step's tokens."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from llamacffi._engine.jobs.job import Job

K = TypeVar("K")

_PROMPT_SHARE = 4  # while others stream, prompts and drafts get one part in this many of a batch


def allocate(jobs: Iterable[Job], capacity: int) -> tuple[dict[Job, int], int]:
    """A token for each stream, then fair shares for prompts. Also gives what is left for drafts."""
    counts: dict[Job, int] = {}
    wants: dict[Job, int] = {}
    for job in jobs:
        if (ready := n_ready(job)) and job.is_decoding:
            counts[job] = 1
            ready -= 1
        if ready:
            wants[job] = ready
    budget = min(capacity - len(counts), max(capacity // _PROMPT_SHARE, 1)) if counts else capacity
    if wants:
        for job, count in share(wants, budget).items():
            counts[job] = counts.get(job, 0) + count
            budget -= count
    return counts, budget


def limit_rows(counts: dict[Job, int], spare_rows: int) -> int:
    """Cut back the jobs that want more than one row of logits. Gives the rows that are left."""
    beyond_one = {job: len(job.slot.tokens) + n - job.first_output - 1 for job, n in counts.items()}
    wants = {job: n_rows for job, n_rows in beyond_one.items() if n_rows > 0}
    shares = share(wants, spare_rows)
    for job, n_rows in wants.items():
        counts[job] -= n_rows - shares.get(job, 0)
    return spare_rows - sum(shares.values())


def share(wants: Mapping[K, int], budget: int) -> dict[K, int]:
    """Max-min fair shares, in which the modest get all that they want. Shares of 0 are left out."""
    shares = {}
    for index, key in enumerate(sorted(wants, key=wants.__getitem__)):
        if count := min(wants[key], -(-budget // (len(wants) - index))):
            shares[key] = count
            budget -= count
    return shares


def n_ready(job: Job) -> int:
    """The job's tokens that can go into the next batch."""
    if job.source is not None:
        return 0
    slot = job.slot
    start, end = len(slot.tokens), min(len(job.tokens), job.first_output + job.max_outputs)
    if slot.stops:
        end = min(end, slot.stops[0])
    if job.images:
        end = min([end, *(position for position in job.images if position >= start)])
    return end - start
