"""Keeps idle OpenMP threads from slowing ggml's.

Each thread that has run a parallel region keeps a team, as after one operation of PyTorch's. While
a process has more such threads than cores, busy or not, libgomp makes all of them sleep at barriers
instead of spinning, which halves the speed of decoding.
"""

import ctypes
import functools
import os
import sys
from collections.abc import Callable

PAUSE_SOFT = 1  # fixed by the OpenMP standard; a test compares it with omp.h


def release_team() -> None:
    """End the calling thread's team, if it has one. Its next parallel region starts another."""
    pause = _pause()
    if pause:
        pause(PAUSE_SOFT)


@functools.cache
def _pause() -> Callable[[int], int] | None:
    """Asked for once llama.cpp is loaded, and with it any libgomp that it uses."""
    if sys.platform != "linux":
        return None
    try:
        return ctypes.CDLL("libgomp.so.1", os.RTLD_NOLOAD).omp_pause_resource_all
    except (OSError, AttributeError):  # a build without OpenMP, or a libgomp before GCC 9
        return None


def _forget() -> None:
    """A forked child has the teams' records without their threads, and would wait for them."""
    global _pause
    _pause = functools.cache(lambda: None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
