"""The jobs behind a `Sequence`."""

import weakref

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache import checkpoints
from llamacffi._engine.kv_cache.entries import Slot
from llamacffi._interop import Floats
from llamacffi._utils.future import Future

_WORTH_A_LOOKUP = 8  # new tokens, below which a cache lookup costs more than it saves


class Lease:
    """A slot's reservation, which also ends when this is collected."""

    def __init__(self, slot: Slot) -> None:
        self._slot = slot
        slot.reserved = True
        self.end = weakref.finalize(self, setattr, slot, "reserved", False)

    def slot(self) -> Slot:
        if not self.end.alive:
            raise ValueError("this sequence is closed")
        return self._slot


class ReserveJob(Job):
    """Queues for a slot like any job, and keeps it with whatever of `tokens` is cached."""

    def __init__(self, tokens: list[int], future: Future[Lease]) -> None:
        super().__init__(tokens, future)
        self.first_output = len(tokens)

    def begin(self) -> None:
        self.future.resolve(Lease(self.slot))


class AppendJob(Job):
    def __init__(
        self,
        tokens: list[int],
        n_new: int,
        pinned_slot: Slot,
        is_settled: bool,
        future: Future[Floats],
    ) -> None:
        """`is_settled` says that `pinned_slot` holds nothing but a prefix of `tokens`."""
        super().__init__(tokens, future)
        self.pinned_slot = pinned_slot
        self.checkpoints_at = checkpoints.after(len(tokens), n_new)
        if is_settled and n_new < _WORTH_A_LOOKUP:
            self.n_held = len(tokens) - n_new
