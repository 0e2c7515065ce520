"""`Sequence`, for hand-written loops."""

import threading
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING

from llamacffi._base import checks
from llamacffi._context.job import Job
from llamacffi._context.slots import Slot
from llamacffi._native.interop import Floats
from llamacffi._native.outcome import Outcome
from llamacffi._native.resource import Handle

if TYPE_CHECKING:
    from llamacffi._context.context import Context


class Sequence(Handle):
    """A growing token list with its place in the cache. It holds a slot until it is closed."""

    def __init__(self, context: "Context", tokens: list[int]) -> None:
        self._context = context
        self._tokens = tokens
        self._lock = threading.Lock()
        self._lease = context._reserve(tokens)

    @property
    def tokens(self) -> list[int]:
        """A copy of the tokens so far."""
        return self._tokens.copy()

    def __len__(self) -> int:
        return len(self._tokens)

    def __repr__(self) -> str:
        return f"<Sequence of {len(self)} tokens>"

    def append(self, tokens: Iterable[int]) -> Floats:
        """Evaluate `tokens`, and return the logits for what follows them.

        If this fails, the sequence is as it was.
        """
        context = self._context
        if not (new := context.model.vocab._ids(tokens)):
            raise ValueError("append() needs at least one token")
        context._worker.check_may_wait()
        with self._lock:
            slot, extended = self._lease.slot(), self._tokens + new
            context._check_fits("the sequence", len(extended))
            logits: Floats = context._run(lambda outcome: Job(extended, outcome, slot))
            self._tokens = extended
            return logits

    def truncate(self, n: int) -> None:
        """Keep the first `n` tokens."""
        self._context._worker.check_may_wait()
        with self._lock:
            slot = self._lease.slot()
            self._tokens = self._tokens[: checks.integer("n", n, 0, len(self))]
            self._context._shorten(slot, n)

    def fork(self) -> "Sequence":
        """Another sequence with the same tokens, which are not evaluated again."""
        self._lease.slot()
        return Sequence(self._context, self.tokens)

    def close(self) -> None:
        """Give the slot back. The tokens stay in the prefix cache."""
        self._lease.end()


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

    def begin(self, slot: Slot) -> None:
        self.outcome.resolve(Lease(slot))
