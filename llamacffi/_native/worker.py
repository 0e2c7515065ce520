"""The threads that make slow native calls, so that callers can be interrupted."""

import atexit
import functools
import os
import queue
import time
from collections.abc import Callable
from typing import Any, TypeVar

from llamacffi._native.resource import Resource
from llamacffi._utils import locks, openmp, os_threads
from llamacffi._utils.future import Future

T = TypeVar("T")

_PAUSE = 0.005  # seconds without work, after which a worker gives up its OpenMP team
_LINGER = 0.1  # and after which it ends

_calls: set[object] = set()  # that `in_thread` is running


class Worker:
    """The one thread that touches a native context.

    It runs posted tasks, and between them calls `step` for as long as that returns true.
    """

    def __init__(self, resource: Resource[Any], step: Callable[[], bool] = lambda: False) -> None:
        self._resource = resource
        self._step = step
        self._tasks: queue.SimpleQueue[Callable[[], None]] = _simple_queue()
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
                self._is_started = True
                self._thread = os_threads.get_ident()
            while True:
                for _ in range(self._tasks.qsize()):
                    self._tasks.get()()
                if not (self._step() or self._await_task()):
                    return

    def _await_task(self) -> bool:
        if self._run_next(_PAUSE):
            return True
        openmp.release_team()
        if self._run_next(_LINGER):
            return True
        with self._starting:
            if self._tasks.empty():
                self._is_started = False
                self._thread = None
                return False
        return True

    def _run_next(self, timeout: float) -> bool:
        try:
            task = self._tasks.get(timeout=timeout)
        except queue.Empty:
            return False
        task()
        return True


class Helpers:
    """Threads that take parts of a loop that mostly runs without the GIL. They end when idle."""

    def __init__(self, resource: Resource[Any], count: int) -> None:
        self._workers = [Worker(resource) for _ in range(count)]
        self._errors: queue.SimpleQueue[BaseException | None] = _simple_queue()

    def split(self, work: Callable[[int, int], None], count: int, least: int) -> None:
        """Call `work(start, end)` on parts of `range(count)`, each of at least `least`."""
        n_parts = min(count // least, len(self._workers) + 1)
        if n_parts < 2:
            return work(0, count)
        ends = [count * part // n_parts for part in range(n_parts + 1)]
        n_posted = 0
        try:
            for worker, start, end in zip(self._workers, ends[1:], ends[2:], strict=False):
                worker.post(functools.partial(self._help, work, start, end))
                n_posted += 1
            work(0, ends[1])
        finally:  # they may be reading native memory
            errors = [self._errors.get() for _ in range(n_posted)]
        for error in filter(None, errors):
            raise error
        return None

    def _help(self, work: Callable[[int, int], None], start: int, end: int) -> None:
        try:
            work(start, end)
            self._errors.put(None)
        except BaseException as error:
            self._errors.put(error)


def _simple_queue() -> Any:
    return os_threads.original("queue", "SimpleQueue")()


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
    """Wait for running native calls, since the interpreter must not be torn down under one."""
    while _calls:
        time.sleep(0.01)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_calls.clear)
