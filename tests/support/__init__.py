"""Helpers that the tests share."""

import contextlib
import os
import random
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import pytest

from llamacffi import Sampler, raw
from llamacffi._loader import locate
from llamacffi._native import devices
from llamacffi_gen import commands

ROOT = Path(__file__).parent.parent.parent
SOURCE = ROOT / "vendor" / "llama.cpp" / "source"
BUNDLED = locate.BUNDLED

needs_fork = pytest.mark.skipif(
    not hasattr(os, "fork"), reason="it needs POSIX processes, signals or terminals"
)


def run(*command, env=None, timeout=300, text=True, **options):
    environment = os.environ | {"GGML_NO_BACKTRACE": "1", "PYTHONIOENCODING": "utf-8"} | (env or {})
    return subprocess.run(
        list(map(str, command)),
        capture_output=True,
        encoding="utf-8" if text else None,
        env={name: str(value) for name, value in environment.items() if value is not None},
        timeout=timeout,
        check=False,
        **options,
    )


def succeed(*command, **options):
    result = run(*command, timeout=3600, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def python(code, *arguments, **options):
    """Run `code` in a new interpreter, where a crash fails one test and not the whole run."""
    return run(sys.executable, "-c", textwrap.dedent(code), *arguments, **options)


def output_of(code, *arguments, **options):
    result = python(code, *arguments, **options)
    assert result.returncode == 0, f"status {result.returncode}: {result.stderr}"
    return result.stdout.strip()


def cli(*arguments, **options):
    return run(sys.executable, "-m", "llamacffi", *arguments, **options)


def compile_library(source, target, *flags):
    target.parent.mkdir(parents=True, exist_ok=True)
    command = (*commands.compiler("C"), "-shared", "-fPIC", "-w", "-xc", "-", "-o", target)
    result = run(*command, *flags, input=source)
    assert result.returncode == 0, result.stderr
    return target


def needs(function):
    return pytest.mark.skipif(not hasattr(raw.lib, function), reason=f"the build lacks {function}")


GPU_ROUNDING = 0.1  # of a logit: a GPU multiplies matrices in f16 whatever their type


def has_gpu():
    return bool(devices.accelerators())


GREEDY = Sampler(temperature=0)


def saying(vocab, text, *, end=True):
    """A sampler that makes any model say `text`, or these token ids, and then end."""
    tokens = text if isinstance(text, list) else byte_tokens(text)
    script = iter([*tokens, vocab.eos] if end else tokens)

    def processor(_, logits):
        logits[next(script)] = 1e9

    return Sampler(temperature=0, processors=[processor])


def byte_tokens(text):
    """`text` in the tiny models' vocabulary, one byte to a token."""
    return [5 + byte for byte in text.encode()]


def letters(count, seed=0):
    """Token ids of the tiny models, with no pattern and no long prefix in common between seeds."""
    return random.Random(seed).choices(range(261, 324), k=count)


def evaluated(steps):
    return sum(len(run.tokens) for batch in steps for run in batch)


@contextlib.contextmanager
def paused(context):
    """Hold the worker inside a generation, so that what starts meanwhile is queued together."""
    entered, released = threading.Event(), threading.Event()

    def processor(tokens, logits):
        entered.set()
        released.wait()

    holder = context.generate([0], max_tokens=1, sampler=Sampler(processors=[processor]))
    entered.wait()
    try:
        yield
    finally:
        released.set()
        holder.result()
