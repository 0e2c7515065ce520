"""The threads that make slow native calls, so that callers can be interrupted."""

import os
import queue
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from llamacffi._native.outcome import Outcome
from llamacffi._native.resource import Resource

T = TypeVar("T")

# An idle worker ends, and takes its OpenMP team with it. While a process has more OpenMP threads
# than cores, busy or not, libgomp makes all of them sleep at barriers instead of spinning.
_LINGER = 0.1

_stack_size_lock = threading.Lock()


class Worker:
    """The one thread that touches a native context.

    It runs posted tasks, and between them calls `step` for as long as that returns true.
    """

    def __init__(self, resource: Resource[Any], step: Callable[[], bool] = lambda: False) -> None:
        self._resource = resource
        self._step = step
        self._tasks: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._starting = threading.Lock()
        self._running = threading.Lock()  # Ctrl-C inside `post` can start a second thread
        self._thread: threading.Thread | None = None

    def post(self, task: Callable[[], None]) -> None:
        self._resource.check()
        with self._starting:
            self._tasks.put(task)
            if self._thread is None:
                thread = threading.Thread(target=self._run, name="llamacffi", daemon=True)
                thread.start()
                self._thread = thread

    def call(self, function: Callable[[], T], interrupt: Callable[[], None] | None = None) -> T:
        """Run `function` on the worker, with the resource in use, and wait for it."""
        outcome: Outcome[T] = Outcome(self.check_may_wait)

        def guarded() -> T:
            with self._resource:
                outcome.interrupt = interrupt
                try:
                    return function()
                finally:
                    outcome.interrupt = None

        self.check_may_wait()
        self.post(lambda: outcome.run(guarded) if outcome.wanted else None)
        return outcome.wait()

    def check_may_wait(self) -> None:
        if self._resource.forked:
            self._resource.check()
        if threading.current_thread() is self._thread:
            raise RuntimeError("a processor cannot wait on its own context, which is waiting on it")

    def _run(self) -> None:
        with self._running:
            with self._starting:
                self._thread = threading.current_thread()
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
                    self._thread = None
                    return False
        return True


def in_thread(
    function: Callable[[], T], interrupt: Callable[[], None] | None = None, stack_size: int = 0
) -> T:
    """Run one native call on a thread of its own, and wait for it.

    On the main thread, Ctrl-C would land in the log callback, where cffi swallows it.
    """
    outcome: Outcome[T] = Outcome()
    outcome.interrupt = interrupt
    # Not a daemon: the interpreter must not be torn down under the call.
    thread = threading.Thread(target=outcome.run, args=[function], name="llamacffi", daemon=False)
    with _stack_size_lock:  # the size is a process-wide setting
        usual = threading.stack_size()
        threading.stack_size(stack_size or usual)
        try:
            thread.start()
        finally:
            threading.stack_size(usual)
    return outcome.wait()


def _reset_lock() -> None:
    global _stack_size_lock
    _stack_size_lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_lock)
