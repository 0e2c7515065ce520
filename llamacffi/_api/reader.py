"""Iterates over one view of a token log, as it grows."""

from collections import deque
from typing import Generic, Self, TypeVar

from llamacffi._api.views import View
from llamacffi._engine.outputs import TokenLog
from llamacffi._utils import locks

T = TypeVar("T")


class Reader(Generic[T]):
    """For `for` and `async for`. Threads or tasks that share one each get some of its items."""

    def __init__(
        self, log: TokenLog, view: View[T], *, cancels: bool, keeps: object = None
    ) -> None:
        """`cancels` says whether an interrupted wait cancels the work. `keeps` is kept alive."""
        self._log = log
        self._view = view
        self._cancels = cancels
        self._keeps = keeps
        self._lock = locks.Lock()
        self._position = 0  # in the log
        self._ready: deque[T] = deque()
        self._is_flushed = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> T:
        while (item := self._poll(StopIteration)) is None:
            self._log.wait_for(self._position, cancels=self._cancels)
        return item

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        while (item := self._poll(StopAsyncIteration)) is None:
            await self._log.await_item(self._position, cancels=self._cancels)
        return item

    def _poll(self, end: type[Exception]) -> T | None:
        log = self._log
        ready = self._ready
        with self._lock:
            is_done = log.done  # read first: the last items come before it is set
            while not ready and self._position < len(log.items):
                ready.extend(self._view.feed(log.items[self._position]))
                self._position += 1
            if is_done and not (ready or self._is_flushed):
                ready.extend(self._view.flush())
                self._is_flushed = True
            if ready:
                return ready.popleft()
        if is_done:
            log.wait()  # raises a failure
            raise end
        return None
