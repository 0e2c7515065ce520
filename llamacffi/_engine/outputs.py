"""What a generation has produced so far. Its text, events and result are all views of this."""

import time
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from llamacffi._engine.stream import Stream
from llamacffi._sampling.logprobs import TokenLogprob

FinishReason: TypeAlias = Literal["end", "stop", "max_tokens", "context", "cancelled"]


class TokenEvent(NamedTuple):
    token: int
    data: bytes  # what it adds to the text
    logprob: TokenLogprob | None
    parsed: Any = None  # what the request's `OutputParser` made of it


class Ending(NamedTuple):
    reason: FinishReason
    logprob: TokenLogprob | None  # of the token that ended it
    stop: str | int | None  # that matched
    parsed: Any  # what the `OutputParser` had held back, unless the work was cancelled
    n_cached: int
    prompt_logprobs: list[TokenLogprob]
    prompt_seconds: float
    generate_seconds: float


class TokenLog(Stream[TokenEvent, Ending]):
    """A generation's tokens.

    A reader can finish it too, so that cancelling does not wait for the running batch.
    """

    def __init__(self, check_may_wait: Callable[[], None]) -> None:
        super().__init__(check_may_wait)
        self.prompt_logprobs: list[TokenLogprob] = []
        self.woken_at = 0.0  # when its readers were last woken
        self._n_cached = 0
        self._marks: list[float] = []  # when the prompt was started, and when it was done

    def mark_started(self, n_cached: int) -> None:
        self._n_cached = n_cached
        self._marks.append(time.perf_counter())

    def mark_prompt_done(self) -> None:
        self._marks.append(time.perf_counter())

    @property
    def ending(self) -> Ending | None:
        """How it ended, or `None` while it runs or if it failed."""
        return self._value if self.done and not self._error else None

    def finish(
        self,
        reason: FinishReason,
        logprob: TokenLogprob | None = None,
        stop: str | int | None = None,
        parsed: Any = None,
    ) -> None:
        now = time.perf_counter()
        started, prompt_done = [*self._marks, now, now][:2]
        seconds = prompt_done - started, now - prompt_done
        scores = self.prompt_logprobs.copy()
        self.resolve(Ending(reason, logprob, stop, parsed, self._n_cached, scores, *seconds))

    def cancel(self) -> None:
        if not self.done:
            self.finish("cancelled")
            self.abort()
