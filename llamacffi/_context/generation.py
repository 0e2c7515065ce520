"""`Generation`, the user's handle on text that is being produced."""

import weakref
from collections.abc import Generator
from typing import Any, Self

from llamacffi._context.stream import Result, Stream


class Generation:
    """Use `for` or `async for` to get the text in pieces, and `result()` or `await` for all.

    It runs whether or not anyone reads it, and iteration resumes where it left off. It is
    cancelled by `cancel()`, by leaving `with`, by Ctrl-C or a task's cancellation while waiting on
    it, and when it is collected.
    """

    def __init__(self, context: object, stream: Stream) -> None:
        self._context = context  # kept alive
        self._stream = stream
        self._next = 0
        weakref.finalize(self, stream.abandon).atexit = False

    def result(self) -> Result:
        """Wait for the end. Raises whatever made the generation fail."""
        return self._stream.wait()

    def cancel(self) -> None:
        """End now, keeping the text so far. Does nothing to a finished generation."""
        self._stream.cancel()

    def __await__(self) -> Generator[Any, None, Result]:
        return self._await().__await__()

    async def _await(self) -> Result:
        return await self._stream.await_result()  # this frame keeps the generation alive

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        self._stream.wait_for_piece(self._next)
        return self._take(StopIteration)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        await self._stream.await_piece(self._next)
        return self._take(StopAsyncIteration)

    def _take(self, end: type[Exception]) -> str:
        if self._next == len(self._stream.pieces):
            self._stream.wait()  # raises a failure
            raise end
        self._next += 1
        return self._stream.pieces[self._next - 1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.cancel()
