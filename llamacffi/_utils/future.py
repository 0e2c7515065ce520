"""A result that one thread produces and others wait for."""

import math
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from llamacffi._utils import locks, openmp

T = TypeVar("T")

# Only the main thread handles signals, and a signal that lands on another does not wake it.
_SIGNAL_POLL = 0.05
_LONG = 1.0  # other threads wake too, since a lock wakes no greenlet of another thread's


class Future(Generic[T]):
    def __init__(self, check_may_wait: Callable[[], None] = lambda: None) -> None:
        self.done = False
        self.aborted = False
        self.interrupt: Callable[[], None] | None = None  # set while a native call serves this
        self._check_may_wait = check_may_wait
        self._lock = locks.reentrant()
        self._value: T
        self._error: BaseException | None = None
        self._on_done: list[Callable[[], None]] = []

    @property
    def is_active(self) -> bool:
        return not (self.done or self.aborted)

    def resolve(self, value: T) -> None:
        with self._lock:
            if not self.done:
                self._value = value
                self._settle()

    def reject(self, error: BaseException) -> None:
        # A reader would take these for the end of its iteration.
        if isinstance(error, StopIteration | StopAsyncIteration):
            cause = error
            error = RuntimeError(f"a callback raised {type(error).__name__}")
            error.__cause__ = cause
        with self._lock:
            if not self.done:
                self._error = error
                self._settle()

    def run(self, function: Callable[[], T]) -> None:
        try:
            self.resolve(function())
        except BaseException as error:
            self.reject(error)

    def abort(self) -> None:
        """Ask the producer to stop. Takes no lock, so a finalizer may call it."""
        self.aborted = True
        interrupt = self.interrupt
        if interrupt:
            interrupt()

    def cancel(self) -> None:
        self.abort()

    def when_done(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Call back on the producer's thread, or at once. Gives a function that undoes this."""
        self._listen(self._on_done, lambda: self.done, callback)
        return lambda: self._forget(self._on_done, callback)

    def wait(self, deadline: float = math.inf) -> T:
        """The value or the error. Ctrl-C cancels the work, but a `TimeoutError` does not."""
        self._block(self._on_done, lambda: self.done, deadline=deadline)
        if not self.done:
            raise TimeoutError("it has not finished, and is still running")
        if self._error:
            raise self._error
        return self._value

    def _settle(self) -> None:
        self.done = True
        self._notify(self._on_done)

    @staticmethod
    def _notify(listeners: list[Callable[[], None]]) -> None:
        while listeners:
            listeners.pop()()

    def _listen(
        self,
        listeners: list[Callable[[], None]],
        ready: Callable[[], bool],
        wake: Callable[[], None],
    ) -> None:
        self._check_may_wait()
        openmp.release_team()  # this thread has nothing to compute while it waits
        with self._lock:
            if ready():
                wake()
            else:
                listeners.append(wake)

    def _block(
        self,
        listeners: list[Callable[[], None]],
        ready: Callable[[], bool],
        cancels: bool = True,
        deadline: float = math.inf,
    ) -> None:
        try:
            while not ready() and (left := deadline - time.monotonic()) > 0:
                gate = threading.Lock()  # under gevent, one that lets other greenlets run
                gate.acquire()
                wake = gate.release
                self._listen(listeners, ready, wake)
                is_main = threading.get_ident() == threading.main_thread().ident
                if not gate.acquire(timeout=min(left, _SIGNAL_POLL if is_main else _LONG)):
                    self._forget(listeners, wake)
        except BaseException:
            if cancels:
                self.cancel()
            raise

    def _forget(self, listeners: list[Callable[[], None]], wake: Callable[[], None]) -> None:
        with self._lock:
            if wake in listeners:  # or else it has just been called
                listeners.remove(wake)
