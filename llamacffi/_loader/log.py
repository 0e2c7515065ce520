"""Sends llama.cpp's log to a logger of its own, and collects its errors for exceptions."""

import contextlib
import logging
import threading
from collections.abc import Iterator
from typing import Any

logger = logging.getLogger("llamacffi")  # with no handler, so that Python prints its warnings
native_logger = logger.getChild("llama_cpp")
native_logger.addHandler(logging.NullHandler())


class _ThreadState(threading.local):
    level = logging.INFO
    unfinished = b""  # llama.cpp logs some lines in several calls
    errors: list[str] | None = None
    muted: list[str] | None = None


_state = _ThreadState()
_callbacks: list[object] = []  # never released: C may hold one until the process ends


def install(ffi: Any, lib: Any) -> None:
    levels = {
        lib.GGML_LOG_LEVEL_DEBUG: logging.DEBUG,
        lib.GGML_LOG_LEVEL_WARN: logging.WARNING,
        lib.GGML_LOG_LEVEL_ERROR: logging.ERROR,
    }
    continuation = lib.GGML_LOG_LEVEL_CONT

    def on_text(level: int, text: Any, _: Any) -> None:
        if level != continuation:
            _state.level = levels.get(level, logging.INFO)
        *lines, _state.unfinished = (_state.unfinished + ffi.string(text)).split(b"\n")
        for line in filter(None, lines):
            message = line.decode(errors="replace")
            if _state.level == logging.ERROR and _state.errors is not None:
                _state.errors.append(message)
            if _state.muted is None:
                native_logger.log(_state.level, "%s", message)
            else:
                _state.muted.append(message)
                native_logger.debug("%s", message)

    _callbacks.append(ffi.callback("ggml_log_callback", on_text))
    _set_callback(ffi, lib, _callbacks[-1])


def uninstall(ffi: Any, lib: Any) -> None:
    """Called at exit, because a Python callback crashes once the interpreter is torn down."""
    _set_callback(ffi, lib, ffi.NULL)


def _set_callback(ffi: Any, lib: Any, callback: object) -> None:
    for setter in ("llama_log_set", "mtmd_helper_log_set"):
        if lib.has(setter):
            getattr(lib, setter)(callback, ffi.NULL)


@contextlib.contextmanager
def muted() -> Iterator[list[str]]:
    """For a trial, whose lines are given to the caller and logged only for debugging."""
    _state.muted = []
    try:
        yield _state.muted
    finally:
        _state.muted = None


class errors:
    """Collects the error lines that native calls log on this thread."""

    def __enter__(self) -> list[str]:
        self._outer = _state.errors
        _state.errors = []
        return _state.errors

    def __exit__(self, *exception: object) -> None:
        _state.errors = self._outer
