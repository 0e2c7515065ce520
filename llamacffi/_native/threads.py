"""The threads that make slow native calls, so that callers can be interrupted."""

import atexit
import os
import queue
import time
from collections.abc import Callable
from typing import Any, TypeVar

from llamacffi._base import locks, os_threads
from llamacffi._native.future import Future
from llamacffi._native.resource import Resource

T = TypeVar("T")

# An idle worker ends, and takes its OpenMP team with it. While a process has more OpenMP threads
# than cores, busy or not, libgomp makes all of them sleep at barriers instead of spinning.
_LINGER = 0.1

_calls: set[object] = set()  # that `in_thread` is running


class Worker:
    """The one thread that touches a native context.

    It runs posted tasks, and between them calls `step` for as long as that returns true.
    """

    def __init__(self, resource: Resource[Any], step: Callable[[], bool] = lambda: False) -> None:
        self._resource = resource
        self._step = step
        self._tasks: queue.SimpleQueue[Callable[[], None]] = os_threads.original(
            "queue", "SimpleQueue"
        )()
        self._starting = locks.reentrant()
        self._running = locks.reentrant()  # Ctrl-C inside `post` can start a second thread
        self._is_started = False
        self._thread: int | None = None

    def post(self, task: Callable[[], None]) -> None:
        self._resource.check()
        with self._starting:
            self._tasks.put(task)
            if not self._is_started:
                os_threads.start(self._run)
                self._is_started = True

    def call(self, function: Callable[[], T], interrupt: Callable[[], None] | None = None) -> T:
        """Run `function` on the worker, with the resource in use, and wait for it."""
        future: Future[T] = Future(self.check_may_wait)

        def guarded() -> T:
            with self._resource:
                future.interrupt = interrupt
                try:
                    return function()
                finally:
                    future.interrupt = None

        self.check_may_wait()
        self.post(lambda: future.run(guarded) if future.is_active else None)
        return future.wait()

    def check_may_wait(self) -> None:
        if self._resource.forked:
            self._resource.check()
        if os_threads.get_ident() == self._thread:
            raise RuntimeError("a processor cannot wait on its own context, which is waiting on it")

    def _run(self) -> None:
        with self._running:
            with self._starting:
                self._is_started, self._thread = True, os_threads.get_ident()
            while True:
                for _ in range(self._tasks.qsize()):
                    self._tasks.get()()
                if not (self._step() or self._await_task()):
                    return

    def _await_task(self) -> bool:
        try:
            self._tasks.get(timeout=_LINGER)()
        except queue.Empty:
            with self._starting:
                if self._tasks.empty():
                    self._is_started, self._thread = False, None
                    return False
        return True


def in_thread(
    function: Callable[[], T], interrupt: Callable[[], None] | None = None, stack_size: int = 0
) -> T:
    """Run one native call on a thread of its own, and wait for it.

    On the main thread, Ctrl-C would land in the log callback, where cffi swallows it.
    """
    future: Future[T] = Future()
    future.interrupt = interrupt

    def call() -> None:
        _calls.add(future)
        try:
            if future.is_active:
                future.run(function)
        finally:
            _calls.discard(future)

    try:
        os_threads.start(call, stack_size)
        return future.wait()
    except BaseException:
        if not future.done:
            future.abort()
        raise


@atexit.register
def _await_calls() -> None:
    """The interpreter must not be torn down under one."""
    while _calls:
        time.sleep(0.01)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_calls.clear)
