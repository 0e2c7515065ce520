"""Runs a function of this package in a new interpreter, where llama.cpp's aborts do no harm."""

import importlib
import os
import sys
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from llamacffi._utils.errors import LibraryError

if TYPE_CHECKING:
    from subprocess import Popen


def run(
    function: Callable[..., None],
    *arguments: str,
    environment: Mapping[str, str] = {},
    folder: os.PathLike[str] | None = None,
    on_line: Callable[[str], object] = lambda _: None,
) -> tuple[int, list[str]]:
    """Its exit status and the lines of its output. It ends if this process does, in any way."""
    import subprocess

    if getattr(sys, "frozen", False):
        raise LibraryError("this needs a Python interpreter, which a frozen application lacks")
    code = f"import sys, {__name__}; {__name__}.{_main.__name__}(*sys.argv[1:])"
    own = {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "PYTHONIOENCODING": "utf-8:backslashreplace",
        "GGML_NO_BACKTRACE": "1",  # ggml would attach a debugger
    }
    # With -P, another llamacffi in the working folder cannot take this one's place.
    python = [sys.executable, "-P", "-u", "-c", code]
    with subprocess.Popen(
        [*python, function.__module__, function.__name__, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        cwd=folder,
        env=os.environ | own | dict(environment),
    ) as process:
        try:
            lines = _read(process, on_line)
            return process.wait(), lines
        finally:
            process.kill()
            process.wait()


def _read(process: "Popen[str]", on_line: Callable[[str], object]) -> list[str]:
    lines = []
    for line in filter(None, map(str.rstrip, process.stdout or ())):
        lines.append(line)
        on_line(line)
    return lines


def _main(module: str, name: str, *arguments: str) -> None:
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that a question gets no answer, at once

    def end_with_parent() -> None:
        os.read(lifeline, 1)  # nothing is written, so this returns when the other end closes
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    getattr(importlib.import_module(module), name)(*arguments)
