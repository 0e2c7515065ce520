"""Beside a busy Python thread, each release of the GIL costs a stream a switch interval."""

import contextlib
import math
import sys
import threading
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llamacffi import Model, ModelError, Sampler
from llamacffi._native.decoder import Decoder
from llamacffi._sampling.logits import LogSoftmax, Shortlist, Sweep
from tests.support import tiny as tiny_models


@contextlib.contextmanager
def busy_thread():
    """Gives a list whose one item grows whenever the thread has the GIL."""
    turns, done = [0], threading.Event()

    def spin():
        while not done.is_set():
            turns[0] += 1

    (thread := threading.Thread(target=spin)).start()
    try:
        yield turns
    finally:
        done.set()
        thread.join()


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    return Model(tiny_models.write(tmp_path_factory.mktemp("wide") / "m.gguf", n_vocab=20_000))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sampler": Sampler(temperature=0)},
        {"sampler": Sampler(repeat_penalty=1.1, logit_bias={2: -math.inf})},
        {"logprobs": 5, "stop": "never"},
    ],
    ids=["default", "greedy", "penalty", "logprobs"],
)
def test_a_stream_that_is_held_up_gives_up_the_gil_only_to_decode(options, wide, monkeypatch):
    decode, marks = Decoder.decode, []

    def marked(self, runs):
        marks.append(turns[0])
        status = decode(self, runs)
        marks.append(turns[0])
        return status

    monkeypatch.setattr(Decoder, "decode", marked)
    with wide.context(n_threads=1) as context, busy_thread() as turns:
        context.generate("a", max_tokens=40, **options).result()
    lost = [after != before for before, after in zip(marks[1::2], marks[2::2], strict=False)]
    assert len(lost) == 39
    assert sum(lost[-20:]) <= 5  # the system may also pause the worker for a switch interval


def test_the_switch_interval_is_never_changed(context, monkeypatch):
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: pytest.fail("it was changed"))
    slowly = Sampler(processors=[lambda *_: time.sleep(0.02)])
    with busy_thread():
        assert len(context.generate("a", max_tokens=3, sampler=slowly).result().tokens) == 3


def gentle(n_vocab):
    (sweep := Sweep(n_vocab)).turn_gentle()
    return sweep


@given(st.integers(1024, 3000), st.integers(1, 256), st.integers(0, 2**32), st.floats(0, 0.999))
def test_a_gentle_sweep_finds_the_same(n_vocab, k, seed, banned):
    random = np.random.default_rng(seed)
    logits = random.normal(size=n_vocab).round(1).astype(np.float32)
    logits[1:][random.random(n_vocab - 1) < banned] = -np.inf
    assert gentle(n_vocab).argmax(logits) == logits.argmax()
    shortlists = (Shortlist(sweep, k)(logits) for sweep in (gentle(n_vocab), Sweep(n_vocab)))
    np.testing.assert_array_equal(*shortlists)
    usual, held_up = LogSoftmax(n_vocab, k), LogSoftmax(n_vocab, k)
    held_up._sweep.turn_gentle()
    assert held_up(logits, 0).top == pytest.approx(usual(logits, 0).top, abs=1e-5)


@pytest.mark.parametrize("where", [0, 700, 1999])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_gentle_sweep_refuses_the_same(where, value):
    logits = np.zeros(2000, np.float32)
    logits[where] = value
    for find in (gentle(2000).argmax, Shortlist(gentle(2000), 40)):
        with pytest.raises(ModelError, match=f"logits hold {value}"):
            find(logits)
