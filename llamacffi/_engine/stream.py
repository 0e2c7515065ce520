"""A future that also gives items on the way to it."""

import contextlib
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from llamacffi._native.future import Future

Item = TypeVar("Item")
T = TypeVar("T")


class Stream(Future[T], Generic[Item, T]):
    """`items` only grows, and not once this is done, so readers need no lock.

    Where a wait `cancels`, interrupting it or cancelling its task cancels the work.
    """

    def __init__(self, check_may_wait: Callable[[], None] = lambda: None) -> None:
        super().__init__(check_may_wait)
        self.items: list[Item] = []
        self._on_item: list[Callable[[], None]] = []

    def append(self, item: Item) -> None:
        self.append_quietly(item)
        self.wake_readers()

    def append_quietly(self, item: Item) -> None:
        with self._lock:
            if not self.done:
                self.items.append(item)

    def wake_readers(self) -> None:
        if self._on_item:
            with self._lock:
                self._notify(self._on_item)

    def wait_for(self, index: int, *, cancels: bool = True, not_before: float = 0) -> None:
        """Until there is such an item and the time has come, or until this is done."""
        self._block(self._on_done, lambda: self.done, cancels, not_before)
        self._block(self._on_item, lambda: self.done or index < len(self.items), cancels)

    def item(self, index: int, deadline: float) -> Item:
        self._block(self._on_item, lambda: index < len(self.items), False, deadline)
        if index >= len(self.items):
            raise TimeoutError
        return self.items[index]

    async def await_item(self, index: int, *, cancels: bool = True, not_before: float = 0) -> None:
        if (delay := not_before - time.monotonic()) > 0:
            await self._suspend(self._on_done, lambda: self.done, cancels, delay)
        await self._suspend(self._on_item, lambda: self.done or index < len(self.items), cancels)

    async def await_done(self) -> None:
        await self._suspend(self._on_done, lambda: self.done, cancels=True)

    def _settle(self) -> None:
        super()._settle()
        self._notify(self._on_item)

    async def _suspend(
        self,
        listeners: list[Callable[[], None]],
        ready: Callable[[], bool],
        cancels: bool,
        seconds: float | None = None,
    ) -> None:
        """Wait without holding a thread."""
        import asyncio

        loop, event = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(event.set)

        if not ready():
            self._listen(listeners, ready, wake)
            timer = seconds and loop.call_later(seconds, event.set)
            try:
                await event.wait()
            except asyncio.CancelledError:
                if cancels:
                    self.cancel()
                raise
            finally:
                self._forget(listeners, wake)
                if timer:
                    timer.cancel()
