"""Threads of the operating system, even where gevent has made `threading` give greenlets.

A native call never yields to other greenlets, and may need a stack of its own. These threads must
not be the first to import a module: gevent's import locks do not wake across threads.
"""

import importlib
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from llamacffi._utils import locks

_stack_size_lock = locks.reentrant()


def original(module: str, name: str) -> Any:
    """A name of the standard library as it was before any patching."""
    monkey = sys.modules.get("gevent.monkey")
    if monkey:
        return monkey.get_original(module, name)
    return getattr(importlib.import_module(module), name)


def get_ident() -> int:
    return threading.get_native_id()


def sleep(seconds: float) -> None:
    """For these threads, in which gevent's own would start an event loop."""
    original("time", "sleep")(seconds)


def start(function: Callable[[], None], stack_size: int = 0) -> None:
    """As a daemon. `threading.Thread` is avoided, since Ctrl-C can leave its locks held."""
    begin = original("_thread", "start_new_thread")
    set_size = original("_thread", "stack_size")

    def run() -> None:
        sys.settrace(threading.gettrace())  # for debuggers and profilers
        sys.setprofile(threading.getprofile())
        function()

    with _stack_size_lock:  # the size is a process-wide setting
        usual = set_size(stack_size) if stack_size else None
        try:
            begin(run, ())
        finally:
            if usual is not None:
                set_size(usual)


def _reset_lock() -> None:
    global _stack_size_lock
    _stack_size_lock = locks.reentrant()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_lock)
