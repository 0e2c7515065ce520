"""What a generation has produced so far, shared between the worker and its readers."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass

from llamacffi._native.outcome import Outcome
from llamacffi._sampling.logits import TokenLogprob


@dataclass(frozen=True, kw_only=True)
class Result:
    """A finished generation.

    `finish_reason` is `"end"` (of the text, or of its constraint), `"stop"`, `"max_tokens"`,
    `"context"` (this generation alone filled the window) or `"cancelled"`. More may be added.
    """

    text: str
    tokens: list[int]  # without an end token or a stop token
    prompt_tokens: list[int]  # -1 at an image's positions
    n_cached: int  # prompt tokens that did not have to be evaluated
    finish_reason: str
    logprobs: list[TokenLogprob] | None  # the model's own, before processors and samplers
    seed: int
    prompt_seconds: float
    generate_seconds: float


class Stream(Outcome[Result]):
    """Either side can finish it, so a cancellation does not wait for the running batch."""

    def __init__(
        self, check_may_wait: Callable[[], None], prompt: list[int], seed: int, logprobs: bool
    ) -> None:
        super().__init__(check_may_wait)
        self.pieces: list[str] = []
        self._prompt, self._seed = prompt, seed
        self._tokens: list[int] = []
        self._logprobs: list[TokenLogprob] | None = [] if logprobs else None
        self._n_cached = 0
        self._marks: list[float] = []  # when the prompt was started, and when it was done
        self._on_piece: list[Callable[[], None]] = []

    def mark_started(self, n_cached: int) -> None:
        if not self._marks:
            self._n_cached = n_cached
            self._marks.append(time.perf_counter())

    def mark_prompt_done(self) -> None:
        self._marks.append(time.perf_counter())

    def add(self, text: str, token: int | None = None, logprob: TokenLogprob | None = None) -> None:
        with self._lock:
            if self.done:
                return
            if token is not None:
                self._tokens.append(token)
            if logprob and self._logprobs is not None:
                self._logprobs.append(logprob)
            if text:
                self.pieces.append(text)
                self._notify(self._on_piece)

    def finish(self, reason: str) -> None:
        with self._lock:
            now = time.perf_counter()
            started, prompt_done = [*self._marks, now, now][:2]
            self.resolve(
                Result(
                    text="".join(self.pieces),
                    tokens=self._tokens,
                    prompt_tokens=[max(token, -1) for token in self._prompt],
                    n_cached=self._n_cached,
                    finish_reason=reason,
                    logprobs=self._logprobs,
                    seed=self._seed,
                    prompt_seconds=prompt_done - started,
                    generate_seconds=now - prompt_done,
                )
            )

    def cancel(self) -> None:
        if not self.done:
            self.finish("cancelled")
            self.abandon()

    def wait_for_piece(self, index: int) -> None:
        self._block(self._on_piece, lambda: self.done or index < len(self.pieces))

    async def await_piece(self, index: int) -> None:
        await self._suspend(self._on_piece, lambda: self.done or index < len(self.pieces))

    async def await_result(self) -> Result:
        await self._suspend(self._on_done, lambda: self.done)
        return self.wait()

    def _settle(self) -> None:
        super()._settle()
        self._notify(self._on_piece)

    async def _suspend(
        self, listeners: list[Callable[[], None]], ready: Callable[[], bool]
    ) -> None:
        """Wait without holding a thread. Cancelling the task cancels the generation."""
        import asyncio

        loop, event = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(event.set)

        if not ready():
            self._listen(listeners, ready, wake)
            try:
                await event.wait()
            except asyncio.CancelledError:
                self.cancel()
                raise
