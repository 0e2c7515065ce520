"""`Sequence`, for hand-written loops."""

import functools
from collections.abc import Iterable

from llamacffi._api.handle import Handle, unwrap
from llamacffi._engine.engine import Engine
from llamacffi._engine.jobs.append import AppendJob, Lease, ReserveJob
from llamacffi._interop import Floats
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks, locks


class Sequence(Handle[Lease]):
    """A growing token list with its place in the cache. It holds a slot until it is closed."""

    def __init__(self, context: Handle[Engine], vocab: Tokenizer, tokens: list[int]) -> None:
        self._context = context
        self._engine = unwrap(context)
        self._vocab = vocab
        self._tokens = tokens
        self._length = len(tokens)  # the list is longer during an append
        self._lock = locks.Lock()
        (self._inner,) = self._engine.run(functools.partial(ReserveJob, tokens))

    @property
    def tokens(self) -> list[int]:
        """A copy of the tokens so far."""
        return self._tokens[: self._length]

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<Sequence of {len(self)} tokens>"

    def append(self, tokens: Iterable[int]) -> Floats:
        """Evaluate `tokens`, and return the logits for what follows them.

        If this fails, the sequence is as it was.
        """
        engine = self._engine
        with checks.argument("tokens"):
            new = self._vocab.ids(tokens)
            if not new:
                raise ValueError("append() needs at least one token")
        engine.check_may_wait()
        with self._lock:
            slot = self._inner.slot()
            tokens = self._tokens
            length = self._length
            engine.check_fits("the sequence", length + len(new))
            is_settled = len(tokens) == length
            if not is_settled:  # an append failed, and its job may still be reading the list
                tokens = self._tokens = tokens[:length]
            tokens += new
            job = functools.partial(AppendJob, tokens, len(new), slot, is_settled)
            logits: Floats = engine.run(job)[0]
            self._length = len(tokens)
            return logits

    def truncate(self, n: int) -> None:
        """Keep the first `n` tokens."""
        self._engine.check_may_wait()
        with self._lock:
            slot = self._inner.slot()
            is_settled = len(self._tokens) == self._length
            self._length = checks.integer("n", n, 0, len(self))
            self._engine.truncate(slot, self._length)
            if is_settled:
                del self._tokens[self._length :]

    def fork(self) -> "Sequence":
        """Another sequence with the same tokens, which are not evaluated again."""
        self._inner.slot()
        return Sequence(self._context, self._vocab, self.tokens)

    def close(self) -> None:
        """Give the slot back. The tokens stay in the prefix cache."""
        self._inner.end()
