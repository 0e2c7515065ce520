"""The jobs behind a `Sequence`."""

import weakref

from llamacffi._engine.cache import landmarks
from llamacffi._engine.cache.entries import Slot
from llamacffi._engine.jobs.job import Job
from llamacffi._native.interop import Floats
from llamacffi._native.outcome import Outcome

_WORTH_A_LOOKUP = 8  # new tokens; it takes time in proportion to all of them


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

    def __init__(self, tokens: list[int], outcome: Outcome[Lease]) -> None:
        super().__init__(tokens, outcome)
        self.first_output = len(tokens)

    def begin(self) -> None:
        self.outcome.resolve(Lease(self.slot))


class AppendJob(Job):
    def __init__(
        self, tokens: list[int], n_new: int, home: Slot, is_settled: bool, outcome: Outcome[Floats]
    ) -> None:
        """`home` `is_settled` if it can hold nothing but a start of `tokens`."""
        super().__init__(tokens, outcome)
        self.home = home
        self.landmarks = landmarks.after(len(tokens), n_new)
        if is_settled and n_new < _WORTH_A_LOOKUP:
            self.n_held = len(tokens) - n_new
