"""Who can tell what from the prefix cache."""

import pytest

from llamacffi._engine.scheduler.queue import Queue
from tests.support import GREEDY, evaluated, letters, paused
from tests.support.greedy import assert_greedy


def n_cached(context, prompt, **options):
    return context.generate(prompt, max_tokens=2, sampler=GREEDY, **options).result().n_cached


@pytest.mark.parametrize("n_seq_max", [1, 4])
def test_prefixes_are_shared_only_under_equal_salts(n_seq_max, each_memory, tmp_path):
    context, prompt = each_memory.context(n_ctx=1024, n_seq_max=n_seq_max), letters(100)
    salts = ["one", "two", None]
    assert [n_cached(context, prompt, cache_salt=salt) for salt in salts] == [0, 0, 0]
    assert [n_cached(context, prompt, cache_salt=salt) for salt in salts] == [99, 99, 99]


@pytest.mark.parametrize("layout", [{}, {"type_k": "f32"}])
def test_a_saved_state_keeps_its_salts_apart_and_does_not_show_them(layout, tiny, tmp_path):
    context, later = tiny.context(), tiny.context(**layout)
    n_cached(context, letters(100), cache_salt="sesame")
    n_cached(context, letters(100, 1), cache_prompt=False)
    context.save(path := tmp_path / "state")
    later.restore(path)
    assert b"sesame" not in path.read_bytes()
    assert (n_cached(later, letters(100)), n_cached(later, letters(100, 1))) == (0, 0)
    assert n_cached(later, letters(100), cache_salt="sesame") == 99


def test_jobs_that_run_together_share_nothing_across_salts(context, steps):
    with paused(context):
        steps.clear()
        jobs = [context.generate(letters(100), max_tokens=1, cache_salt=salt) for salt in "aab"]
    assert [job.result().n_cached for job in jobs] == [0, 99, 0]
    assert evaluated(steps) == 201


def test_without_cache_prompt_nothing_is_reused_or_left(each_memory):
    context = each_memory.context(n_ctx=1024)
    assert [n_cached(context, letters(100), cache_prompt=False) for _ in range(2)] == [0, 0]
    context.sequence().close()  # after which the worker has let go of the last job
    assert (context.stats().tokens_cached, context.stats().cache_bytes) == (0, 0)
    assert n_cached(context, letters(100)) == 0
    assert n_cached(context, letters(100), cache_prompt=False) == 0


@pytest.mark.parametrize("victim", ["idle", "swapped", "running"])
def test_in_blocks_a_right_guess_takes_the_same_work_as_a_wrong_one(victim, each_memory, steps):
    known, secret, rest = letters(140), [300, 301, 302], letters(30, 1)

    def attack(guess):
        """The attacker also asks again, and goes on from its own guess."""
        context = each_memory.context(n_ctx=2048, n_seq_max=1 if victim == "swapped" else 4)
        options = {"max_tokens": 1, "cache_prompt": "blocks"}
        with paused(context):
            first = context.generate(known + secret + rest, **options)
            if victim == "running":
                second = context.generate([*known, guess, 5], **options)
        first.result()
        seen = [second.result().n_cached] if victim == "running" else []
        context.generate(letters(20, 2), **options).result()
        steps.clear()
        for prompt in ([guess, 5], [guess], [guess], [guess, 6, 7], [guess, 4, 7]):
            seen.append(context.generate(known + prompt, **options).result().n_cached)
            context.generate(letters(20, len(seen)), **options).result()
        return seen, evaluated(steps)

    assert attack(secret[0]) == attack(299) == attack(310)
    assert attack(299)[0][-1] >= 64


def test_in_blocks_a_conversation_is_still_reused(each_memory):
    context = each_memory.context(n_ctx=2048)
    options = {"max_tokens": 5, "sampler": GREEDY, "cache_prompt": "blocks"}
    system = {"role": "system", "content": "x" * 30}
    messages = [system, {"role": "user", "content": "y" * 50}]
    first = context.chat(messages, **options).result()
    assert context.chat(messages, **options).result().n_cached == len(first.prompt_tokens) - 1
    later = context.chat([*messages, first.message, messages[-1]], **options).result()
    assert later.n_cached >= len(first.prompt_tokens) - 15
    other = context.chat([system, {"role": "user", "content": "yz"}], **options).result()
    assert other.n_cached == other.prompt_tokens.index(4) + 1
    assert_greedy(each_memory, later)
    assert_greedy(each_memory, other)


def test_followers_of_a_prefix_that_cannot_be_kept_take_linear_work(each_memory, monkeypatch):
    calls, place = [], Queue._place
    monkeypatch.setattr(Queue, "_place", lambda *arguments: calls.append(1) or place(*arguments))
    context = each_memory.context(n_ctx=2048, n_seq_max=4, cache_bytes=0, n_threads=1)
    with paused(context):
        jobs = [context.generate(letters(40) + letters(3, n), max_tokens=1) for n in range(400)]
    assert all(job.result().tokens for job in jobs)
    assert len(calls) < 10 * len(jobs)
