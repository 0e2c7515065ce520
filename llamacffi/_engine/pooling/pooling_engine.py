"""The second engine, for embedding and reranking: pooling is fixed when a context is made."""

import functools
from collections import deque
from collections.abc import Sequence

from llamacffi._engine.pooling.embed_job import EmbedJob
from llamacffi._native.pooler import Pooler
from llamacffi._native.worker import Worker


def allocate(jobs: Sequence[EmbedJob], n_tokens: int, n_texts: int) -> dict[EmbedJob, int]:
    """How many texts of each job make up the next batch.

    The jobs give a text each in turn. The first job's always goes in, alone if it is too long.
    """
    counts: dict[EmbedJob, int] = {}
    turns = deque(job for job in jobs if job.n_threads == jobs[0].n_threads)
    while turns and n_texts:
        job = turns.popleft()
        index = job.n_done + counts.get(job, 0)
        if index < len(job.texts) and (len(job.texts[index]) <= n_tokens or not counts):
            counts[job] = counts.get(job, 0) + 1
            n_tokens = n_tokens - len(job.texts[index])
            n_texts = n_texts - 1
            turns.append(job)
    return counts


class PoolingEngine:
    """Concurrent callers share its batches and its native context."""

    def __init__(self, pooler: Pooler) -> None:
        self.width = pooler.width
        self._pooler = pooler
        self._jobs: list[EmbedJob] = []
        self._worker = Worker(pooler.resource, self._step)

    def submit(self, job: EmbedJob, texts: list[list[int]]) -> None:
        """The job's next texts."""
        self._worker.post(functools.partial(self._add, job, texts))

    def _add(self, job: EmbedJob, texts: list[list[int]]) -> None:
        job.extend(texts)
        if job not in self._jobs:
            self._jobs.append(job)

    def _step(self) -> bool:
        jobs = self._jobs
        pooler = self._pooler
        jobs[:] = [job for job in jobs if job.future.is_active and job.n_done < len(job.texts)]
        if not jobs:
            return False
        counts = allocate(jobs, pooler.batch_tokens, pooler.max_texts)
        jobs.append(jobs.pop(0))  # so that each gets to go first
        try:
            self._run(counts)
        except Exception as error:
            for job in counts:
                job.future.reject(error)
        return True

    def _run(self, counts: dict[EmbedJob, int]) -> None:
        first = next(iter(counts))
        context = self._pooler.prepare(max(job.longest for job in counts), first.n_threads)
        texts = [
            text for job, n in counts.items() for text in job.texts[job.n_done : job.n_done + n]
        ]
        if len(counts) == 1:  # nobody else's work is lost by an abort
            first.future.interrupt = context.abort
        try:
            results = self._pooler.embed(context, texts)
        finally:
            first.future.interrupt = None
        for job, count in counts.items():
            job.consume(results[:count])
            del results[:count]
