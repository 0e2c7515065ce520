"""`Sequence`, for hand-written loops."""

import functools
import threading
from collections.abc import Iterable

from llamacffi._api.handle import Handle, unwrap
from llamacffi._base import checks
from llamacffi._engine.engine import Engine
from llamacffi._engine.jobs.sequence import AppendJob, Lease, ReserveJob
from llamacffi._native.interop import Floats
from llamacffi._native.tokenizer import Tokenizer


class Sequence(Handle[Lease]):
    """A growing token list with its place in the cache. It holds a slot until it is closed."""

    def __init__(self, context: Handle[Engine], vocab: Tokenizer, tokens: list[int]) -> None:
        self._context, self._engine, self._vocab = context, unwrap(context), vocab
        self._tokens = tokens
        self._lock = threading.Lock()
        (self._inner,) = self._engine.run(functools.partial(ReserveJob, tokens))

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
        engine = self._engine
        if not (new := self._vocab.ids(tokens)):
            raise ValueError("append() needs at least one token")
        engine.check_may_wait()
        with self._lock:
            slot, extended = self._inner.slot(), self._tokens + new
            engine.check_fits("the sequence", len(extended))
            logits: Floats = engine.run(functools.partial(AppendJob, extended, len(new), slot))[0]
            self._tokens = extended
            return logits

    def truncate(self, n: int) -> None:
        """Keep the first `n` tokens."""
        self._engine.check_may_wait()
        with self._lock:
            slot = self._inner.slot()
            self._tokens = self._tokens[: checks.integer("n", n, 0, len(self))]
            self._engine.truncate(slot, len(self))

    def fork(self) -> "Sequence":
        """Another sequence with the same tokens, which are not evaluated again."""
        self._inner.slot()
        return Sequence(self._context, self._vocab, self.tokens)

    def close(self) -> None:
        """Give the slot back. The tokens stay in the prefix cache."""
        self._inner.end()
