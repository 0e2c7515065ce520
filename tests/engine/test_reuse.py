"""Real memories of each kind evaluate each token about once."""

import random

import pytest

from llamacffi import Model, Sampler, estimate_memory
from llamacffi._engine.kv_cache.entries import common_prefix
from tests.support import GREEDY, SOURCE, evaluated, letters, output_of, paused, saying, tiny
from tests.support.greedy import assert_greedy

pytestmark = pytest.mark.usefixtures("no_drafts")

OPTIONS = {"max_tokens": 12, "sampler": GREEDY}


def words(count, seed):
    return "".join(random.Random(seed).choices("efghijklmnopqrstuvwxyz", k=count))


def necessary(results):
    """The distinct prefixes among all that had to be evaluated. A reply's last token does not."""
    texts = sorted(result.prompt_tokens + result.tokens[:-1] for result in results)
    return sum(len(b) - common_prefix(a, b) for a, b in zip([[], *texts], texts, strict=False))


def token_chats(context, n_chats, shared, own, together=False):
    prompts = [letters(shared) + letters(own, chat + 1) for chat in range(n_chats)]
    results = []
    for turn in range(3):
        jobs = (context.generate(prompt, **OPTIONS) for prompt in prompts)
        results += [job.result() for job in (list(jobs) if together else jobs)]
        prompts = [r.prompt_tokens + r.tokens + letters(20, turn) for r in results[-n_chats:]]
    return results


def message_chats(context, n_chats, shared, own, template=None):
    chats = [[{"role": "system", "content": words(shared, -1)}] for _ in range(n_chats)]
    results = []
    for turn in range(3):
        for number, messages in enumerate(chats):
            messages.append(
                {"role": "user", "content": words(20 if turn else own, number + 99 * turn)}
            )
            thought = "hmm</think>\n\n" if template else ""
            sampler = saying(context.model.vocab, context.model.vocab.tokenize(thought + "yes")[2:])
            results.append(context.chat(messages, template=template, sampler=sampler).result())
            messages.append({"role": "assistant", "content": results[-1].text})
    return results


EVERYWHERE, SLOW = pytest.mark.everywhere, pytest.mark.slow
SMALL, SPLIT = {"n_ctx": 1024}, {"n_ctx": 2048, "kv_unified": False, "n_seq_max": 4}
LOADS = [
    pytest.param({}, (5, 300, 200), id="5 chats on one system prompt"),
    pytest.param({"n_seq_max": 16}, (24, 0, 60), id="24 chats on 16 slots", marks=EVERYWHERE),
    pytest.param(SMALL, (40, 40, 60), id="40 chats in a window that holds 4", marks=EVERYWHERE),
    pytest.param(SPLIT, (9, 40, 60), id="split caches", marks=SLOW),
    pytest.param(SMALL | {"swa_full": False}, (40, 40, 60), id="a sliding window", marks=SLOW),
]


@pytest.mark.parametrize(("settings", "shape"), LOADS)
@pytest.mark.parametrize("chats", [token_chats, message_chats])
def test_chats_in_turn(each_memory, settings, shape, chats, steps):
    with each_memory.context(n_threads=1, **settings) as context:
        results = chats(context, *shape)
        assert context.stats().tokens_evaluated == evaluated(steps)
    assert evaluated(steps) <= 1.05 * necessary(results)
    if chats is token_chats:
        assert_greedy(each_memory, results[-1])


def test_chats_all_at_once(each_memory, steps):
    with each_memory.context(n_ctx=1024, n_threads=1) as context:
        results = token_chats(context, 40, 40, 100, together=True)
    assert evaluated(steps) <= 1.05 * necessary(results)
    assert_greedy(each_memory, results[-1])


@pytest.mark.parametrize(
    ("n_chats", "n_ctx"), [(1, 8192), pytest.param(40, 1024, marks=EVERYWHERE)]
)
def test_a_template_that_drops_the_thought(each_memory, n_chats, n_ctx, steps):
    template = (SOURCE / "models" / "templates" / "Qwen3.5-4B.jinja").read_text("utf-8")
    with each_memory.context(n_ctx=n_ctx, n_threads=1) as context:
        results = message_chats(context, n_chats, 40, 60, template)
    for earlier, later in zip(results, results[n_chats:], strict=False):
        shared = common_prefix(earlier.prompt_tokens, later.prompt_tokens)
        assert shared < len(earlier.prompt_tokens)  # the history really is rewritten
        assert later.n_cached == shared
    assert evaluated(steps) <= 1.05 * necessary(results)


def test_a_slot_keeps_nothing_of_its_last_conversation(each_memory):
    def logits(context, seed):
        with context.sequence() as sequence:
            return sequence.append(letters(8, seed))

    used, fresh = (each_memory.context(n_ctx=256, n_seq_max=1, n_threads=1) for _ in range(2))
    with used, fresh:
        logits(used, 1)
        assert logits(used, 2) == pytest.approx(logits(fresh, 2), abs=0.05)


@pytest.mark.parametrize("together", [False, True])
def test_four_samples_of_one_prompt(each_memory, together, steps):
    with each_memory.context(n_threads=1) as context:
        jobs = (
            context.generate(letters(200), max_tokens=5, sampler=Sampler(seed=n)) for n in range(4)
        )
        if together:
            with paused(context):
                jobs = list(jobs)
                steps.clear()
        assert [job.result().n_cached for job in jobs] == [0, 199, 199, 199]
    assert evaluated(steps) == 200 + 3 + 4 * 4


def test_no_host_memory_is_taken_without_a_budget_or_a_need(each_memory, tiny):
    with each_memory.context(n_ctx=256, cache_bytes=0, n_threads=1) as context:
        token_chats(context, 5, 40, 60)
        assert (context.stats().cache_bytes, context.stats().cache_bytes_limit) == (0, 0)
    with tiny.context(n_threads=1) as context:
        token_chats(context, 5, 40, 60)
        assert context.stats().cache_bytes == 0 < context.stats().cache_bytes_limit <= 4 << 30


SOAK = """
    import os, random, sys
    from llamacffi import Model

    def resident():
        return int(os.popen(f"ps -o rss= -p {os.getpid()}").read()) * 1024

    budget, choose = 8 << 20, random.Random(0)
    context = Model(sys.argv[1]).context(n_ctx=512, cache_bytes=budget, n_threads=1)
    recent, peak = [[5]], 0
    for round in range(int(sys.argv[2]) // 10):
        starts = choose.choices(recent, k=10)
        prompts = [start[:80] + choose.choices(range(261, 324), k=20) for start in starts]
        jobs = [context.generate(prompt, max_tokens=2) for prompt in prompts]
        recent = [[5], *recent[-30:], *(job.result().prompt_tokens for job in jobs)]
        peak = max(peak, context.stats().cache_bytes)
        if round == 2:
            before = resident() - context.stats().cache_bytes
    print(peak / budget, (resident() - before) / budget)
"""


@pytest.mark.parametrize(
    "n_jobs",
    [pytest.param(600, marks=SLOW), pytest.param(10_000, marks=pytest.mark.soak)],
)
def test_memory_stays_within_its_budget(each_memory, n_jobs):
    path = each_memory._inner.header.files[0]
    counted, resident = map(float, output_of(SOAK, path, n_jobs).split())
    assert 0.9 < counted <= 1
    assert resident < 1.5  # the allocator keeps some of what is freed


def test_a_short_sliding_window_cache_reuses_as_much_as_a_full_one(tmp_path):
    """The document fills it, so cells that were shared behind the window would leave no room."""
    model = Model(tiny.write(tmp_path / "m.gguf", "gemma3", n_ctx=8192))
    counts, document = [], letters(2000)
    for options in ({}, {"swa_full": True}):
        context = model.context(n_threads=1, n_seq_max=8, n_ubatch=64, **options)
        context.generate(document, max_tokens=1).result()
        with paused(context):
            prompts = [document + letters(9, n) for n in range(1, 7)]
            jobs = [context.generate(own, max_tokens=60, sampler=GREEDY) for own in prompts]
        assert [job.result().n_cached for job in jobs] == [2000] * 6
        assert_greedy(model, jobs[-1].result())
        counts.append(context.stats().tokens_evaluated)
    assert counts[0] == counts[1]
    path = tmp_path / "m.gguf"
    assert estimate_memory(path).cache < 0.4 * estimate_memory(path, swa_full=True).cache
