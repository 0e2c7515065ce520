"""Notices a busy Python thread, which keeps the GIL for a switch interval each time it gets it."""

import math
import sys
import threading
import time

from llamacffi._utils import os_threads

_PROBE_EVERY = 0.25  # seconds
_NAP = 0.0001  # long enough for a waiting thread to take the GIL
_HARMLESS = 0.002  # a shorter wait is no trouble, and no evidence


class _Watch(threading.local):
    is_contended = False
    _probed_at = -math.inf

    def update(self, since: float) -> bool:
        """Probe if Python's work `since` that time was slow, or to see if the thread has gone."""
        now = time.perf_counter()
        is_suspect = self.is_contended or now - since > sys.getswitchinterval()
        if is_suspect and now - self._probed_at >= _PROBE_EVERY:
            self._probed_at = now
            self.is_contended = _is_held_up() and (self.is_contended or _is_held_up())
        return self.is_contended


def _is_held_up() -> bool:
    began = time.perf_counter()
    os_threads.sleep(_NAP)
    return time.perf_counter() - began > max(sys.getswitchinterval(), _HARMLESS)


watch = _Watch()
