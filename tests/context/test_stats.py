import dataclasses

import pytest

from llamacffi import Sampler
from tests.support import letters, paused


def test_totals_are_complete_when_a_result_is(tiny):
    with tiny.context(n_seq_max=1, n_threads=1, cache_bytes=1 << 20) as context:
        for prompt in (letters(50), letters(30, 1), letters(40) + letters(5, 2)):
            context.generate(prompt, max_tokens=4).result()
        stats = context.stats()
    assert dataclasses.asdict(stats) | {"cache_bytes": 0} == {
        "running": 0,
        "waiting": 0,
        "tokens_evaluated": 50 + 30 + 5 + 3 * 3,
        "tokens_generated": 12,
        "tokens_reused": 40,
        "tokens_cached": 48,
        "tokens_parked": 53 + 33,
        "cache_bytes": 0,
        "cache_bytes_limit": 1 << 20,
    }
    assert stats.cache_bytes / stats.tokens_parked == pytest.approx(512, rel=0.1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        stats.running = 1
    with pytest.raises(ValueError, match="closed"):
        context.stats()


def test_jobs_are_counted_while_the_worker_is_busy(context):
    seen = []
    with paused(context):
        sampler = Sampler(processors=[lambda *_: seen.append(context.stats())])
        jobs = [context.generate(letters(3, n), max_tokens=2, sampler=sampler) for n in range(21)]
        jobs.pop().cancel()
        assert (context.stats().running, context.stats().waiting) == (1, 20)
    for job in jobs:
        job.result()
    assert (seen[0].running, seen[0].waiting) == (16, 4)


def test_closing_frees_the_host_cache(tiny):
    with tiny.context(n_seq_max=1) as context:
        for seed in range(2):
            context.generate(letters(50, seed), max_tokens=1).result()
        assert list(host := context._inner._cache.host)
    assert not list(host)
