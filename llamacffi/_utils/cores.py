"""Divides the CPU's cores among the contexts that are computing at the same time.

ggml's threads spin at each barrier, so with more threads than cores all of them wait for the one
that is not running. Two contexts that each use every core then run many times slower.
"""

import math
import os
import time

from llamacffi._utils import os_threads

_STILL_BUSY = 0.02  # seconds after a step, in which the next is expected

# For each worker thread, the threads that it wants and the time until which it counts as busy.
_demands: dict[int, tuple[int, float]] = {}


def claim(wanted: int, n_cores: int) -> int:
    """How many threads the calling worker may use for its next step. `release` must follow."""
    _demands[os_threads.get_ident()] = wanted, math.inf
    if len(_demands) == 1:
        return wanted
    now = time.monotonic()
    total = 0
    for worker, (count, busy_until) in _demands.copy().items():
        if busy_until > now:
            total += count
        elif _demands.get(worker) == (count, busy_until):
            _demands.pop(worker, None)
    available = max(n_cores, wanted)
    return wanted if total <= available else max(wanted * available // total, 1)


def release(wanted: int) -> None:
    _demands[os_threads.get_ident()] = wanted, time.monotonic() + _STILL_BUSY


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_demands.clear)
