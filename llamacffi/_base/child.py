"""Runs a function of this package in a new interpreter, where llama.cpp's aborts do no harm."""

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import CompletedProcess


def run(function: Callable[..., None], *arguments: str) -> "CompletedProcess[str]":
    import subprocess

    module = function.__module__
    code = f"import sys, {module}; {module}.{function.__name__}(*sys.argv[1:])"
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "GGML_NO_BACKTRACE": "1",  # ggml would attach a debugger
    }
    # With -P, another llamacffi in the working folder cannot take this one's place.
    return subprocess.run(
        [sys.executable, "-P", "-c", code, *arguments],
        capture_output=True,
        text=True,
        errors="replace",
        env=environment,
        check=False,
    )
