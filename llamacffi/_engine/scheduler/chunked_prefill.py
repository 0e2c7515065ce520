"""Chunked prefill, as pure functions: who gets how many of a step's tokens."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from llamacffi._engine.jobs.job import Job

K = TypeVar("K")


def allocate(jobs: Iterable[Job], capacity: int, prefill_budget: int) -> tuple[dict[Job, int], int]:
    """A token for each job that is decoding, and then the prompts. Also gives what is left.

    While any job is decoding, prompts and drafts get `prefill_budget` together.
    """
    counts: dict[Job, int] = {}
    wants: dict[Job, int] = {}
    for job in jobs:
        ready = n_ready(job)
        if ready and job.is_decoding:
            counts[job] = 1
            ready -= 1
        if ready:
            wants[job] = ready
    budget = min(capacity - len(counts), prefill_budget) if counts else capacity
    if wants:
        for job, count in in_turn(wants, budget).items():
            counts[job] = counts.get(job, 0) + count
            budget -= count
    return counts, budget


def in_turn(wants: Mapping[K, int], budget: int) -> dict[K, int]:
    """Up to half for the oldest, which comes first, and the rest for the shortest.

    Equal shares would make all the long prompts end last. This way they end one by one, a short
    one does not wait for them, and none starves.
    """
    oldest = next(iter(wants))
    counts = {oldest: min(wants[oldest], budget // 2)}
    budget -= counts[oldest]
    for key in sorted(wants, key=lambda key: wants[key] - counts.get(key, 0)):
        more = min(wants[key] - counts.get(key, 0), budget)
        counts[key] = counts.get(key, 0) + more
        budget -= more
    return {key: count for key, count in counts.items() if count}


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
        count = min(wants[key], -(-budget // (len(wants) - index)))
        if count:
            shares[key] = count
            budget -= count
    return shares


def n_ready(job: Job) -> int:
    """The job's tokens that can go into the next batch."""
    if job.source is not None:
        return 0
    slot = job.slot
    start = len(slot.tokens)
    end = len(job.tokens)
    if end - job.first_output > job.max_outputs:
        end = job.first_output + job.max_outputs
    if slot.stops:
        end = min(end, slot.stops[0])
    if job.images:
        end = min([end, *(position for position in job.images if position >= start)])
    return end - start
