import random
import threading
import time

import pytest

from llamacffi import ContextFullError, Model, Sampler
from llamacffi._engine.spec_decode.suffix import SuffixProposer
from llamacffi._native.context import NativeContext, Status
from tests.support import GREEDY, evaluated, letters, paused
from tests.support import tiny as tiny_models
from tests.support.greedy import assert_greedy, assert_same_greedy

OPTIONS = {"sampler": GREEDY, "logprobs": 2}


def alone(model, prompt, max_tokens):
    with model.context(n_seq_max=1, n_threads=1) as context:
        return context.generate(prompt, max_tokens=max_tokens, **OPTIONS).result()


@pytest.fixture(scope="module", params=["llama", "gemma2", "mamba", "lfm2", "gpt2"])
def any_kind(request, tmp_path_factory):
    """Plain, sliding-window, recurrent, hybrid, and with learned positions."""
    path = tiny_models.write(tmp_path_factory.mktemp("kind") / "model.gguf", request.param)
    with Model(path) as model:
        yield model


@pytest.mark.parametrize(
    "settings",
    [{}, {"kv_unified": False, "n_seq_max": 3}, {"swa_full": False, "n_ubatch": 16, "n_ctx": 512}],
    ids=["default", "split", "small"],
)
def test_related_prompts_give_what_they_give_alone(any_kind, settings):
    stem = letters(200)
    with any_kind.context(n_threads=1, **settings) as context:
        first = context.generate(stem, max_tokens=12, **OPTIONS).result()
        prompts = [stem + first.tokens + letters(5, 1), stem, stem[:100] + letters(9, 2), stem[:7]]
        prompts += [stem[:190] + letters(10 + seed, seed) for seed in range(6)]
        with paused(context):
            jobs = [context.generate(prompt, max_tokens=12, **OPTIONS) for prompt in prompts]
        for prompt, job in zip(prompts, jobs, strict=True):
            assert_same_greedy(any_kind, job.result(), alone(any_kind, prompt, 12))


def test_a_text_that_goes_on_is_reused_by_every_kind(any_kind, steps):
    with any_kind.context(n_threads=1) as context:
        first = context.generate(letters(50), max_tokens=10, sampler=GREEDY).result()
        steps.clear()
        second = context.generate(letters(50) + first.tokens + letters(5, 1), max_tokens=1).result()
    assert (first.n_cached, second.n_cached, evaluated(steps)) == (0, 59, 6)


def test_a_recurrent_model_evaluates_again_where_it_cannot_roll_back(tmp_path):
    with Model(tiny_models.write(tmp_path / "mamba.gguf", "mamba")) as model:
        context = model.context(n_threads=1)
        context.generate(letters(50), max_tokens=4).result()
        assert context.generate(letters(50)[:40], max_tokens=4).result().n_cached == 0


def test_a_lone_generation_fills_the_whole_window(any_kind):
    with any_kind.context(n_ctx=256, n_threads=1) as context:
        context.generate(letters(100, 1), max_tokens=1).result()  # has to be evicted
        result = context.generate(letters(200), sampler=Sampler(logit_bias={2: -1e9})).result()
    assert (result.finish_reason, len(result.tokens)) == ("context", 56)


def test_learned_positions_bound_the_window(tmp_path):
    with Model(tiny_models.write(tmp_path / "gpt2.gguf", "gpt2", n_ctx=64)) as model:
        context = model.context(n_ctx=512)
        assert len(context.generate(letters(60)).result().tokens) == 4
        with pytest.raises(ContextFullError, match=r"65 tokens.*64"):
            context.generate(letters(65))


def test_a_shared_prefix_is_evaluated_once(context, steps):
    with paused(context):
        steps.clear()
        jobs = [context.generate(letters(500) + [30 + i] * 4, max_tokens=1) for i in range(40)]
    assert [job.result().n_cached for job in jobs] == [0] + [500] * 39
    assert evaluated(steps) == 500 + 40 * 4


@pytest.mark.everywhere
def test_thousands_queue_and_share_steps(context, steps):
    prompts = [letters(3, seed) for seed in range(20)]
    expected = [alone(context.model, prompt, 3) for prompt in prompts]
    with paused(context):
        jobs = [context.generate(prompts[i % 20], max_tokens=3, **OPTIONS) for i in range(3000)]
    for i, job in enumerate(jobs):
        assert_same_greedy(context.model, job.result(), expected[i % 20])
    assert max(map(len, steps)) == context.n_seq_max == 16


def test_a_reader_is_woken_after_the_whole_step_and_before_the_next(context):
    order = []
    sampler = Sampler(temperature=0, processors=[lambda *_: order.append("sample")])
    with paused(context):
        jobs = [context.generate(letters(3, n), max_tokens=2, sampler=sampler) for n in range(3)]
        jobs[0]._log._on_item.append(lambda: order.append("wake"))
    assert [len(job.result().tokens) for job in jobs] == [2] * 3
    assert order == ["sample"] * 3 + ["wake"] + ["sample"] * 3


def test_a_long_prompt_does_not_stall_a_running_stream(no_drafts, tiny, steps):
    late = []

    def start_late(tokens, logits):
        if len(tokens) == 5:
            late.append(context.generate(letters(600, 1), max_tokens=1))

    with tiny.context(n_threads=1) as context:
        sampler = Sampler(processors=[start_late])
        context.generate(letters(3), max_tokens=50, sampler=sampler).result()
        late[0].result()
    chunks = [[len(run.tokens) for run in batch] for batch in steps if len(batch) == 2]
    assert chunks == [[1, 128]] * 4 + [[1, 88]]


def test_jobs_that_outgrow_the_cache_together_are_requeued_not_cut(tiny):
    prompts = [letters(20, seed) for seed in range(6)]
    with tiny.context(n_ctx=256, n_threads=1) as context:
        with paused(context):
            jobs = [context.generate(prompt, max_tokens=150, **OPTIONS) for prompt in prompts]
        for prompt, job in zip(prompts, jobs, strict=True):
            assert job.result().finish_reason == "max_tokens"
            assert_same_greedy(tiny, job.result(), alone(tiny, prompt, 150))


def test_a_failure_a_cancellation_and_an_abandoned_stream_harm_no_other(tiny):
    def fail(tokens, logits):
        raise KeyError("mine")

    with tiny.context(n_seq_max=2, n_threads=1) as context:
        with paused(context):
            good = context.generate(letters(9), max_tokens=30, **OPTIONS)
            failing = context.generate(letters(9, 1), sampler=Sampler(processors=[fail]))
            context.generate(letters(9, 2))
            context.generate(letters(9, 3)).cancel()
        with pytest.raises(KeyError, match="mine"):
            list(failing)
        assert_same_greedy(tiny, good.result(), alone(tiny, letters(9), 30))
        with context.sequence(), context.sequence() as last:  # both slots are free again
            assert len(last) == 0


def test_a_processor_that_waits_on_its_own_context_raises(context):
    sampler = Sampler(processors=[lambda *_: context.generate("a", max_tokens=1).result()])
    with pytest.raises(RuntimeError, match="its own context"):
        context.generate("b", sampler=sampler).result()


@pytest.mark.parametrize("seconds", [3, pytest.param(60, marks=pytest.mark.soak)])
def test_32_threads(seconds, tiny):
    prompts = [letters(30) + letters(5 + 3 * seed, seed) for seed in range(24)]
    expected = [alone(tiny, prompt, 24) for prompt in prompts]
    failing = Sampler(processors=[lambda tokens, logits: 1 / 0])
    deadline, faults, rounds = time.monotonic() + seconds, [], [0] * 32

    def act(choose):
        index = choose(24)
        prompt, reference = prompts[index], expected[index]
        match choose(6):
            case 0:
                with context.generate(prompt, max_tokens=24, **OPTIONS) as job:
                    next(job)
                if job.result().tokens != reference.tokens[: len(job.result().tokens)]:
                    assert_greedy(tiny, job.result())
            case 1:
                with pytest.raises(ZeroDivisionError):
                    context.generate(prompt, sampler=failing).result()
            case 2:
                with pytest.raises(ContextFullError):
                    context.generate(letters(600))
                context.generate(prompt)
            case 3:
                scores = context.score(prompt + reference.tokens[:1])
                assert scores[-1] == pytest.approx(reference.logprobs[0].logprob, abs=0.05)
            case _:
                job = context.generate(prompt, max_tokens=24, **OPTIONS)
                assert "".join(job) == job.result().text
                assert_same_greedy(tiny, job.result(), reference)

    def work(number):
        choose = random.Random(number).randrange
        try:
            while time.monotonic() < deadline and not faults:
                act(choose)
                rounds[number] += 1
        except BaseException as error:
            faults.append(error)

    with tiny.context(n_ctx=512, n_threads=1) as context:
        threads = [threading.Thread(target=work, args=[number]) for number in range(32)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert faults == []
    assert min(rounds) > 0


def test_a_short_prompt_finishes_in_the_first_step_of_a_long_one(context, steps):
    with paused(context):
        steps.clear()
        jobs = [context.generate(letters(length, length), max_tokens=1) for length in (1000, 5)]
    jobs[0].result()
    assert sorted(len(run.tokens) for run in steps[0]) == [5, 507]


def test_an_exception_in_one_jobs_drafter_ends_that_job_alone(context, monkeypatch):
    propose = SuffixProposer.propose

    def faulty(self, jobs, payoff):
        if any(job.tokens[0] == 7 for job in jobs):
            raise KeyError("the drafter's own")
        return propose(self, jobs, payoff)

    monkeypatch.setattr(SuffixProposer, "propose", faulty)
    with paused(context):
        bad, good = (
            context.generate([n], max_tokens=30, draft="lookup", **OPTIONS) for n in (7, 8)
        )
    with pytest.raises(KeyError, match="drafter's own"):
        bad.result()
    assert_same_greedy(context.model, good.result(), alone(context.model, [8], 30))


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_aborted_batches_spoil_nothing(each_memory, n_jobs, monkeypatch):
    decode, statuses = NativeContext.decode, []

    def abort_some(self, runs):
        if len(statuses) in (2, 5, 9):
            self.abort()
        statuses.append(decode(self, runs))
        return statuses[-1]

    prompts = [letters(140) + letters(40, seed) for seed in range(n_jobs)]
    with each_memory.context(n_threads=1, n_ubatch=64) as context, monkeypatch.context() as patch:
        patch.setattr(NativeContext, "decode", abort_some)
        jobs = [context.generate(prompt, max_tokens=12, **OPTIONS) for prompt in prompts]
        results = [job.result() for job in jobs]
    assert statuses.count(Status.ABORTED) == 3
    for prompt, result in zip(prompts, results, strict=True):
        assert_same_greedy(each_memory, result, alone(each_memory, prompt, 12))
