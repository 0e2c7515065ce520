"""A future that also gives items on the way to it."""

import contextlib
import functools
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from llamacffi._utils.future import Future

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
        self.extend_quietly([item])
        self.wake_readers()

    def extend_quietly(self, items: list[Item]) -> None:
        with self._lock:
            if not self.done:
                self.items += items

    def wake_readers(self) -> None:
        if self._on_item:
            with self._lock:
                self._notify(self._on_item)

    def wait_for(self, index: int, *, cancels: bool = True) -> None:
        """Until there is such an item, or until this is done."""
        self._block(self._on_item, lambda: self.done or index < len(self.items), cancels)

    def item(self, index: int, deadline: float) -> Item:
        self._block(self._on_item, lambda: index < len(self.items), False, deadline)
        if index >= len(self.items):
            raise TimeoutError
        return self.items[index]

    async def await_item(self, index: int, *, cancels: bool = True) -> None:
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
    ) -> None:
        """Wait without holding a thread."""
        import asyncio

        if ready():
            return
        loop = asyncio.get_running_loop()
        waiter = loop.create_future()
        wake = functools.partial(_wake, loop, waiter)
        self._listen(listeners, ready, wake)
        try:
            await waiter
        except asyncio.CancelledError:
            self._forget(listeners, wake)
            if cancels:
                self.cancel()
            raise


class _Gathered(threading.local):
    waiters: dict[Any, list[Any]] | None = None  # by event loop


_gathered = _Gathered()


class waking_together:
    """A block after which each event loop is woken once, for all of its tasks."""

    def __enter__(self) -> None:
        _gathered.waiters = {}

    def __exit__(self, *exception: object) -> None:
        gathered = _gathered.waiters
        _gathered.waiters = None
        for loop, waiters in (gathered or {}).items():
            _call(loop, waiters)


def _wake(loop: Any, waiter: Any) -> None:
    if _gathered.waiters is None:
        _call(loop, [waiter])
    else:
        _gathered.waiters.setdefault(loop, []).append(waiter)


def _call(loop: Any, waiters: list[Any]) -> None:
    def resolve() -> None:
        for waiter in waiters:
            if not waiter.done():
                waiter.set_result(None)

    with contextlib.suppress(RuntimeError):  # the loop has closed
        loop.call_soon_threadsafe(resolve)
