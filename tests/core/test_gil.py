"""Beside a busy Python thread, each release of the GIL costs a stream a switch interval."""

import contextlib
import math
import statistics
import sys
import threading
import time
from unittest import mock

import pytest

from llamacffi import Model, Sampler, raw
from llamacffi._native.context import NativeContext
from llamacffi._utils import gil, system
from tests.support import has_gpu
from tests.support import tiny as tiny_models

set_interval = sys.setswitchinterval


@contextlib.contextmanager
def busy_thread():
    """Gives a list whose one item grows whenever the thread has the GIL."""
    turns, done = [0], threading.Event()

    def spin():
        while not done.is_set():
            turns[0] += 1

    usual = sys.getswitchinterval()
    set_interval(0.05)  # longer than the system ever pauses a thread
    (thread := threading.Thread(target=spin)).start()
    try:
        with mock.patch.object(gil, "_NAP", 0.02):  # a loaded machine is slow to run the thread
            yield turns
    finally:
        done.set()
        thread.join()
        set_interval(usual)


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    return Model(tiny_models.write(tmp_path_factory.mktemp("wide") / "m.gguf", n_vocab=20_000))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sampler": Sampler(temperature=0)},
        {"sampler": Sampler(repeat_penalty=1.1, logit_bias={2: -math.inf})},
        {"stop": "never"},
    ],
    ids=["default", "greedy", "penalty", "stop"],
)
def test_a_stream_that_is_held_up_gives_up_the_gil_only_to_decode(options, wide, monkeypatch):
    decode, logits, marks = NativeContext.decode, NativeContext.logits, []

    def marked(self, runs):
        # A probe is a release too, and on a loaded machine one can miss the thread.
        monkeypatch.setattr(gil, "_PROBE_EVERY", math.inf if gil.watch.is_contended else 0)
        marks.append(turns[0])
        status = decode(self, runs)
        marks.append(turns[0])
        return status

    def awaited(self, *shape):
        """A GPU's decode returns at once, and ends only here."""
        rows = logits(self, *shape)
        marks[-1] = turns[0]
        return rows

    monkeypatch.setattr(NativeContext, "decode", marked)
    monkeypatch.setattr(NativeContext, "logits", awaited if has_gpu() else logits)
    with wide.context(n_threads=1) as context, busy_thread() as turns:
        context.generate([9], max_tokens=16, **options).result()
    lost = [after != before for before, after in zip(marks[1::2], marks[2::2], strict=False)]
    assert lost[-6:] == [False] * 6


def test_the_switch_interval_is_never_changed(context, monkeypatch):
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: pytest.fail("it was changed"))
    slowly = Sampler(processors=[lambda *_: time.sleep(0.06)])
    with busy_thread():
        assert len(context.generate("a", max_tokens=3, sampler=slowly).result().tokens) == 3


def test_a_busy_thread_is_left_a_core_for_as_long_as_it_is_busy(wide, monkeypatch):
    monkeypatch.setattr(system, "usable_cpus", lambda *_: 2)
    monkeypatch.setattr(gil, "_PROBE_EVERY", 0)

    def threads_of_a_stream():
        seen = []
        sampler = Sampler(processors=[lambda *_: seen.append(raw.lib.llama_n_threads(context.ptr))])
        context.generate("a", max_tokens=9, sampler=sampler).result()
        return statistics.mode(seen)

    with wide.context(n_threads=2) as context:
        with busy_thread():
            assert threads_of_a_stream() == 1
        assert threads_of_a_stream() == 2


@pytest.mark.parametrize("temperature", [0, 1])
def test_sampling_beside_a_busy_thread_chooses_the_same(temperature, wide, monkeypatch):
    options = {"max_tokens": 30, "sampler": Sampler(temperature=temperature, seed=1)}
    usual = wide.context(n_threads=1).generate([9], **options).result()
    monkeypatch.setattr(type(gil.watch), "update", lambda *_: True)
    assert wide.context(n_threads=1).generate([9], **options).result().tokens == usual.tokens
