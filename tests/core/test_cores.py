"""Contexts that compute at the same time divide the cores."""

import concurrent.futures
import time

import pytest

from llamacffi import Sampler, raw
from llamacffi._utils import cores, system


@pytest.mark.parametrize(
    ("other", "wanted", "granted"), [(8, 8, 4), (4, 4, 4), (1, 8, 7), (8, 1, 1), (8, 4, 2)]
)
def test_the_shares(other, wanted, granted, monkeypatch):
    monkeypatch.setattr(cores, "_demands", {})
    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        assert thread.submit(cores.claim, other, 8).result() == other
        assert cores.claim(wanted, 8) == granted
        thread.submit(cores.release, other).result()
        time.sleep(2 * cores._STILL_BUSY)
        assert cores.claim(wanted, 8) == wanted


def test_a_context_gives_up_threads_only_while_another_works(tiny, monkeypatch):
    monkeypatch.setattr(system, "default_threads", lambda: 2)
    monkeypatch.setattr(system, "usable_cpus", lambda: 2)
    monkeypatch.setattr(cores, "_demands", {})
    context, counts = tiny.context(n_ctx=256), []

    def record(tokens, logits):
        counts.append(raw.lib.llama_n_threads_batch(context.ptr))

    options = {"max_tokens": 1, "sampler": Sampler(processors=[record])}
    cores.claim(2, 2)
    context.generate("a", **options).result()
    cores.release(2)
    time.sleep(2 * cores._STILL_BUSY)
    context.generate("b", **options).result()
    assert counts == [1, 2]
