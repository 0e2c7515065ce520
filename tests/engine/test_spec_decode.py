"""Draft lengths against invented costs, and real draft models against plain generation."""

import functools
import gc
import random
import types
import weakref

import numpy as np
import pytest

from llamacffi import Model, ModelError, Sampler
from llamacffi._engine.spec_decode.acceptance import AcceptanceRate
from llamacffi._engine.spec_decode.draft_model import DraftModelProposer
from llamacffi._engine.spec_decode.timed_costs import DraftLengthPolicy, StepCostModel
from tests.engine.fakes import Say
from tests.support import GPU_ROUNDING, GREEDY, cli, has_gpu, letters, paused, tiny
from tests.support.greedy import assert_same_greedy

# Milliseconds for a step of so many tokens.
CPU = functools.partial(
    np.interp, xp=[1, 2, 3, 4, 6, 8, 999], fp=[76, 98, 149, 144, 198, 253, 28e3]
)


def gpu(n_tokens):
    return 76 + n_tokens / 2


def no_gain(n_tokens):
    return 76 * n_tokens


class FakeDraftRunner:
    def __init__(self, accuracy, n_cold, seed):
        self._n_cold = n_cold
        self.costs, self.spent = StepCostModel(), 0
        self._accuracy, self._random = accuracy, random.Random(seed)

    def n_behind(self, job):
        return 1

    def step(self, drafts):
        self._n_cold -= 1
        cost = 6 + 3 * len(drafts)
        self.costs.record(len(drafts), cost * (100 if self._n_cold >= 0 else 1))
        self.spent += cost
        is_right = {job: self._random.random() < self._accuracy for job in drafts}
        return {job: (job.reply[len(own)] * is_right[job], 0.7) for job, own in drafts.items()}


def speedup(step_cost, accuracy, n_jobs=1, n_cold=0, n_cold_drafts=0):
    """The mean over several runs. So many of the first steps look far slower than the rest."""
    speedups = []
    for seed in range(1 + 5 // n_jobs):
        runner = FakeDraftRunner(accuracy, n_cold_drafts, seed)
        jobs = [Say(n, [1], range(1, 2000)) for n in range(n_jobs)]
        plain, spent = simulate(DraftModelProposer(runner, can_undo=True), jobs, step_cost, n_cold)
        speedups.append(plain / (spent + runner.spent))
    return np.mean(speedups)


def simulate(proposer, jobs, step_cost, n_cold=0):
    """The time of the steps for 600 tokens a job, without drafts and with them."""
    costs, spent, noise, n_jobs = StepCostModel(), 0, random.Random(1), len(jobs)
    for job in jobs:
        proposer.begin(job)
    n_given = sum(len(job.tokens) for job in jobs)
    while (n_made := sum(len(job.tokens) for job in jobs) - n_given) < 600 * n_jobs:
        policy = DraftLengthPolicy(costs, n_jobs, n_jobs, can_undo=True) if costs.largest else None
        drafts = proposer.draft(jobs, policy)
        n_tokens = n_jobs + sum(map(len, drafts))
        n_cold -= 1
        error = noise.uniform(0.95, 1.1) * (20 if n_cold >= 0 else 1)
        costs.record(n_tokens, step_cost(n_tokens) * error)
        spent += step_cost(n_tokens)
        for job, draft in zip(jobs, drafts, strict=True):
            job.sample(draft)
    return step_cost(n_jobs) * n_made / n_jobs, spent


def best_fixed(step_cost, accuracy):
    made = np.cumsum(accuracy ** np.arange(17))
    return max(made[k] * step_cost(1) / (step_cost(1 + k) + 9 * k) for k in range(17))


@pytest.mark.slow
@pytest.mark.parametrize("step_cost", [CPU, gpu], ids=["cpu", "gpu"])
@pytest.mark.parametrize("accuracy", [0.98, 0.81, 0.6])
def test_lengths_do_about_as_well_as_the_best_fixed_one(step_cost, accuracy):
    assert speedup(step_cost, accuracy) > 0.93 * best_fixed(step_cost, accuracy)


@pytest.mark.parametrize(
    ("step_cost", "accuracy", "n_jobs"), [(no_gain, 0.9, 1), (CPU, 0.1, 1), (CPU, 0.8, 16)]
)
def test_drafting_stops_where_it_cannot_pay(step_cost, accuracy, n_jobs):
    assert speedup(step_cost, accuracy, n_jobs) > 0.97


@pytest.mark.parametrize("cold", [{"n_cold": 4}, {"n_cold_drafts": 2}])
@pytest.mark.parametrize("accuracy", [0.98, 0.7])
def test_a_slow_start_is_not_believed_for_ever(cold, accuracy):
    assert speedup(CPU, accuracy, **cold) > 0.9 * best_fixed(CPU, accuracy)


def test_an_old_timing_expires_whenever_it_was_taken():
    for gap in range(20):
        costs = StepCostModel()
        for size in [4, 4, *[1] * gap, 4, *[1] * 200]:
            costs.record(size, size)
        assert costs(1) < costs(4) < 4, gap  # so that a step of 4 is tried again


def test_costs_follow_the_machines_speed_and_pass_over_an_outlier():
    costs = StepCostModel()
    for size, seconds in [(1, 1), (4, 2)] * 5 + [(4, 50)] + [(1, 3)] * 60:
        costs.record(size, seconds)
    assert costs(1) == pytest.approx(3, rel=0.05)
    assert costs(4) > 1.3 * costs(1)


def test_an_acceptance_rate_that_is_not_renewed_goes_back_to_its_prior():
    rate = AcceptanceRate(weight=2, memory=50)
    for _ in range(100):
        rate.record(False)
    assert rate(0.5) < 0.05
    rate.age(1000)
    assert rate(0.5) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e3])
def test_drafts_are_shorter_where_a_miss_must_be_decoded_again(unit):
    costs = StepCostModel()
    for size in [1, 9] * 3:
        costs.record(size, unit * (1 + size / 5))
    undone, redone = (
        DraftLengthPolicy(costs, 1, 1, can_undo=can_undo).best([[0.75] * 8], 1)[1][0]
        for can_undo in (True, False)
    )
    assert 0 < redone < undone


@pytest.mark.parametrize("has_prefill", [False, True])
def test_only_a_step_that_decodes_is_timed(has_prefill, monkeypatch):
    timed = []
    monkeypatch.setattr(StepCostModel, "record", lambda _, n_tokens, __: timed.append(n_tokens))
    proposer = DraftModelProposer(FakeDraftRunner(1, 0, 0), can_undo=True)
    proposer.propose([], None)
    proposer.observe([], types.SimpleNamespace(n_tokens=77, has_prefill=has_prefill), None)
    assert (77 in timed) != has_prefill


def n_checks(steps):
    return sum(run.n_outputs > 1 for batch in steps for run in batch)


@pytest.mark.parametrize("kind", ["the same", "another"])
def test_a_draft_model_changes_no_greedy_token(
    kind, each_memory, tiny_path, eager, steps, tmp_path
):
    is_alike = kind == "the same"
    path = tiny_path if is_alike else tiny.write(tmp_path / "draft.gguf", "gemma3", n_ctx=128)
    prompts = [letters(40) + letters(length, length) for length in (1, 50, 200)]
    with Model(path) as draft, each_memory.context(n_ctx=1024, n_threads=1) as context:
        options = {"max_tokens": 40, "sampler": GREEDY}
        with paused(context):
            jobs = [context.generate(prompt, draft=draft, **options) for prompt in prompts]
        drafted = [job.result() for job in jobs]
        assert n_checks(steps) > 5 or not each_memory._inner.can_roll_back  # which drafts alone
        drafted.append(context.generate(prompts[0], draft=draft, **options).result())
        prompts.append(prompts[0])
        assert n_checks(steps) > 5
        options["draft"] = None
        for prompt, result in zip(prompts, drafted, strict=True):
            assert_same_greedy(each_memory, result, context.generate(prompt, **options).result())


def test_a_perfect_draft_is_never_wrong_and_drafts_for_all_jobs_at_once(context, eager, steps):
    options = {"max_tokens": 50, "sampler": GREEDY, "draft": context.model}
    for seed in (0, 1):  # the second time, its sequences hold other jobs' tokens
        with paused(context):
            jobs = [
                context.generate(letters(10, seed) + letters(9, n), **options) for n in (2, 3, 4)
            ]
        assert [len(job.result().tokens) for job in jobs] == [50] * 3
    checked = sum(run.n_outputs for batch in steps for run in batch if run.n_outputs > 1)
    assert 250 < checked <= 300 + 16  # with one near-tie to spare
    assert max(len(batch) for batch in steps if len(batch[0].tokens) == 1) == 3


def test_a_draft_model_changes_no_sampled_token(context, eager, steps):
    seen = {}

    def as_first_seen(tokens, logits):
        first = seen.setdefault(tuple(tokens), logits.copy())
        np.testing.assert_allclose(logits, first, atol=GPU_ROUNDING)
        logits[:] = first

    # A GPU's rounding depends on the batch's size, by enough to change a draw.
    processors = [as_first_seen] * has_gpu()
    for seed in range(5):
        sampler = Sampler(seed=seed, temperature=0.3, processors=processors)
        options = {"max_tokens": 30, "sampler": sampler}
        drafted = context.generate("ab", draft=context.model, **options).result()
        assert drafted.tokens == context.generate("ab", draft=None, **options).result().tokens
    assert n_checks(steps) > 10


def test_lookup_leaves_no_rejected_draft_in_any_memory(each_memory, eager, steps):
    cycle = letters(7)

    def mostly_repeat(tokens, logits):
        logits[:] = 0
        logits[cycle[len(tokens) % 7] if len(tokens) % 23 else 300] = 9

    sampler = Sampler(temperature=0, processors=[mostly_repeat])
    with each_memory.context(n_ctx=512, n_threads=1, cache_bytes=0) as context:
        options = {"max_tokens": 100, "sampler": sampler, "logprobs": 0, "draft": "lookup"}
        result = context.generate(cycle * 3, **options).result()
        assert n_checks(steps) > 3
        assert all(batch[0].position >= 21 for batch in steps if batch[0].n_outputs > 1)
        assert sum(batch[0].position == 0 for batch in steps) == 1
        scores = context.score(cycle * 3 + result.tokens)[20:]
    assert [entry.logprob for entry in result.logprobs] == pytest.approx(scores, abs=0.03)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_vocab": 330}, "another vocabulary: it has 330 tokens, not 328"),
        ({"byte_tokens": False}, "another vocabulary: its token 5 is"),
        ({"architecture": "mamba"}, "a recurrent one"),
    ],
)
def test_a_draft_model_that_does_not_fit(options, cause, context, tmp_path):
    with (
        Model(tiny.write(tmp_path / "m", **options)) as draft,
        pytest.raises(ModelError, match=cause),
    ):
        context.generate("a", draft=draft)


def test_closing_a_draft_model_fails_only_its_jobs(context, tiny_path, eager):
    draft = Model(tiny_path)
    with paused(context):
        jobs = [context.generate("a", max_tokens=9, draft=own) for own in (draft, None)]
        draft.close()
    with pytest.raises(ValueError, match="draft model is closed"):
        jobs[0].result()
    assert len(jobs[1].result().tokens) == 9
    with pytest.raises(ValueError, match="closed"):
        context.generate("a", draft=draft)


def test_a_context_keeps_no_draft_model_alive(context, tiny_path, eager):
    draft = Model(tiny_path)
    weights = weakref.ref(draft._inner)
    context.generate("a", max_tokens=9, draft=draft).result()
    context.generate("a", max_tokens=1).result()
    del draft
    gc.collect()
    assert weights() is None


@pytest.mark.slow
def test_the_command_line_takes_a_draft_model(tiny_path, tmp_path):
    common = ("run", tiny_path, "ab", "-n", 20, "--temperature", 0)
    assert cli(*common, "--draft", tiny_path).stdout == cli(*common).stdout != ""
    other = tiny.write(tmp_path / "m", n_vocab=400)
    assert "another vocabulary" in cli("serve", tiny_path, "--port", 0, "--draft", other).stderr
