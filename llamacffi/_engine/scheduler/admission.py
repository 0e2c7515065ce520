"""Which waiting job starts next: the one with most in the cache, within a bound."""

import itertools
from collections.abc import Sequence

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import Slot

_BLOCK = 32  # tokens
_CONSIDERED = 128  # jobs at the front of the queue
_PATIENCE = 32  # times that the first job can be passed over


class Order:
    """The order of admission.

    It compares hashes of whole blocks, which is cheap enough for every waiting job.
    """

    def __init__(self) -> None:
        self._blocks: dict[Slot, Sequence[int]] = {}  # of the prompt that last started in each

    def started(self, job: Job) -> None:
        self._blocks[job.slot] = _blocks(job)

    def next(self, waiting: Sequence[Job]) -> int:
        """The index of the job to start."""
        if len(waiting) == 1:
            return 0
        cached: set[int] = set()
        for slot, blocks in self._blocks.items():
            cached.update(blocks if slot.busy else blocks[: len(slot.tokens) // _BLOCK])
        best = 0
        most = 0
        for index, job in enumerate(itertools.islice(waiting, _CONSIDERED if cached else 0)):
            if job.pinned_slot or job.n_passed >= _PATIENCE:
                return best if index else 0
            blocks = _blocks(job)
            if len(blocks) > most and blocks[most] in cached:
                best = index
                most = sum(map(cached.__contains__, blocks))
        return best


def _blocks(job: Job) -> Sequence[int]:
    """For each block, a hash of all up to its end."""
    if job.blocks is None:
        ends = range(_BLOCK, job.first_output + 1, _BLOCK)
        blocks = (tuple(job.tokens[end - _BLOCK : end]) for end in ends)
        chain = itertools.accumulate(blocks, lambda *pair: hash(pair), initial=hash(job.scope))
        job.blocks = list(chain)[1:]
    return job.blocks
