"""`done`, `result(timeout=)` and `as_completed`, which behave as in `concurrent.futures`."""

import gc
import weakref

import pytest

from llamacffi import Sampler, as_completed
from tests.support import paused


def test_a_timeout_cancels_nothing(context):
    with paused(context):
        job = context.generate("a", max_tokens=5)
        for timeout in (0, -1, 0.02):
            with pytest.raises(TimeoutError):
                job.result(timeout)
        with pytest.raises(TimeoutError, match="1 of 1 have not"):
            next(as_completed([job], timeout=0.02))
        assert (job.done(), repr(job)) == (False, "<running Generation of 0 tokens>")
    assert (job.result(timeout=60).finish_reason, job.done()) == ("max_tokens", True)
    assert len(job.result(timeout=0).tokens) == 5


def test_each_comes_once_as_it_ends_however_it_ends(context):
    def fail(tokens, logits):
        raise KeyError("from a processor")

    with paused(context):
        long, short, cancelled = (context.generate("a", max_tokens=n) for n in (40, 10, 20))
        failed = context.generate("a", sampler=Sampler(processors=[fail]))
        cancelled.cancel()
        ends = as_completed(iter([long, short, failed, long, cancelled]))
        assert next(ends) is cancelled
    assert list(ends) == [failed, short, long]
    assert (list(as_completed([])), list(as_completed({short: 1}))) == ([], [short])
    with pytest.raises(KeyError):
        failed.result()


def test_leaving_early_neither_cancels_nor_keeps_the_rest(context):
    with paused(context):
        first, other = context.generate("a"), context.generate("b")
        first.cancel()
        assert next(as_completed([first, other])) is first
        assert not other.done()
        other = weakref.ref(other)
        gc.collect()
        assert other() is None


def test_bad_arguments_raise_at_the_call(context):
    job = context.generate("a", max_tokens=1)
    for given in (job, ["a"], None):
        with pytest.raises(TypeError, match="list"):
            as_completed(given)
    with pytest.raises(TypeError, match="timeout"):
        job.result("1")
