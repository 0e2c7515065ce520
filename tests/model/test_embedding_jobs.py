"""Concurrent callers of `embed` share batches and native contexts."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from llamacffi import Model
from llamacffi._engine.pooling.pooling_engine import PoolingEngine
from llamacffi._native.context import NativeContext

MEAN = {"pooling": "mean", "n_threads": 1}


@pytest.fixture
def model(tiny_path, small_batches):
    with Model(tiny_path) as model:
        yield model


@pytest.fixture
def contexts(monkeypatch):
    """The pooling type of each native context that is made."""
    made, create = [], NativeContext.__init__

    def record(self, model, options, **more):
        made.append(options["pooling_type"])
        create(self, model, options, **more)

    monkeypatch.setattr(NativeContext, "__init__", record)
    return made


def together(calls, monkeypatch):
    """Run each call on a thread, with the first batch held until all are queued."""
    queued, submit, decode = threading.Semaphore(0), PoolingEngine.submit, NativeContext.decode
    missing = list(calls)

    def counted(self, job, texts):
        submit(self, job, texts)
        queued.release()

    def held(self, runs):
        while missing:
            assert queued.acquire(timeout=30)
            missing.pop()
        return decode(self, runs)

    with monkeypatch.context() as patch, ThreadPoolExecutor(len(calls)) as pool:
        patch.setattr(PoolingEngine, "submit", counted)
        patch.setattr(NativeContext, "decode", held)
        return [pool.submit(call) for call in calls]


@pytest.mark.parametrize("method", ["embed", "embed_tokens"])
def test_eight_threads_share_one_context_and_its_batches(
    method, model, contexts, steps, monkeypatch
):
    options = MEAN if method == "embed" else {"n_threads": 1}
    calls = [lambda n=n: getattr(model, method)("text" * n, **options) for n in range(1, 9)]
    futures = together(calls, monkeypatch)
    assert (len(contexts), len(steps) <= 2) == (1, True)
    for future, call in zip(futures, calls, strict=True):
        np.testing.assert_allclose(future.result(), call(), atol=0.02)
        assert future.result().flags.owndata


def test_each_pooling_keeps_its_context_whatever_the_threads(model, contexts):
    for n_threads in (1, 2, 1):
        model.embed("a", pooling="mean", n_threads=n_threads)
        model.embed_tokens("a", n_threads=n_threads)
    assert contexts == ["mean", "none"]


def test_a_longer_text_grows_the_context_once(model, contexts):
    short = model.embed("a", **MEAN)
    model.embed(["x" * 300, "y" * 600], **MEAN)
    np.testing.assert_allclose(model.embed("a", **MEAN), short, atol=1e-3)
    assert contexts == ["mean", "mean"]


def test_one_callers_cancellation_harms_no_other(model, monkeypatch):
    texts = ["text" * 10] * 30
    calls = [lambda p=p: model.embed(texts, progress=p, **MEAN) for p in (lambda _: 1 / 0, None)]
    failing, good = together(calls, monkeypatch)
    with pytest.raises(ZeroDivisionError):
        failing.result()
    np.testing.assert_allclose(good.result(), model.embed(texts, **MEAN), atol=1e-3)
