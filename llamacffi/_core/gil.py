"""Keeps a busy Python thread from starving a worker.

numpy gives up the GIL several times for each token, and a busy thread then keeps it for a whole
switch interval, 5 ms, each time. So a worker that is being held up shortens the interval until
its work is done. A program with no such thread never sees it change.
"""

import os
import sys
import threading
import time

_SHORT = 0.0002  # seconds

_lock = threading.Lock()
_hurried: set["Hurry"] = set()
_usual = 0.0


class Hurry:
    """Use it around code that should never wait, and call `end` when there is no more work."""

    def __enter__(self) -> None:
        self._waited = _time_off_cpu()

    def __exit__(self, *exception: object) -> None:
        global _usual
        if self in _hurried or _time_off_cpu() - self._waited < sys.getswitchinterval():
            return
        with _lock:
            if not _hurried:
                _usual = sys.getswitchinterval()
                sys.setswitchinterval(min(_SHORT, _usual))
            _hurried.add(self)

    def end(self) -> None:
        if self in _hurried:
            with _lock:
                _hurried.remove(self)
                if not _hurried:
                    _restore()


def _time_off_cpu() -> float:
    return time.perf_counter() - time.thread_time()


def _restore() -> None:
    if round(sys.getswitchinterval() / _SHORT, 1) == 1:  # or else the program has set its own
        sys.setswitchinterval(_usual)


def _after_fork() -> None:
    global _lock
    _lock = threading.Lock()
    for hurry in _hurried.copy():
        hurry.end()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
