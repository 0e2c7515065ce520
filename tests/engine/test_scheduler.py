"""Who is in each step, against a fake memory."""

import itertools
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llamacffi._engine.pooling import pooling_engine as pooling
from llamacffi._engine.scheduler import chunked_prefill
from llamacffi._engine.spec_decode.planner import Draft
from llamacffi._engine.spec_decode.proposer import Proposer
from tests.engine.fakes import KINDS, Bench, text

LONG_REPLY = text("R", 200)


class AlwaysRight(Proposer):
    def __init__(self, length=32, fails_for=None):
        self.length, self.fails_for, self.calls = length, fails_for, []

    def propose(self, jobs, prices):
        self.calls.append(len(jobs))
        if any(job.name == self.fails_for for job in jobs):
            raise KeyError("the proposer's own")
        return [Draft(job.reply[: self.length]) for job in jobs]


def streaming(bench, names, **options):
    """Jobs that are past their prompts."""
    jobs = [bench.start(name, text(name, 2), LONG_REPLY, **options) for name in names]
    while not all(job.is_decoding for job in jobs):
        bench.step()
    bench.steps.clear()
    return jobs


@pytest.mark.parametrize(
    ("plain", "drafting", "prompts", "first_step"),
    [
        ("", "", {"a": 4000}, {"a": 512}),
        ("", "", {"a": 4000, "b": 5}, {"a": 507, "b": 5}),
        ("", "", {"a": 4000, "b": 4000, "c": 100}, {"a": 412, "c": 100}),
        ("s", "", {"a": 4000}, {"s": 1, "a": 128}),
        ("st", "", {"a": 4000, "b": 5}, {"s": 1, "t": 1, "a": 123, "b": 5}),
        ("", "d", {}, {"d": 33}),
        ("s", "defghijk", {}, {"s": 1} | dict.fromkeys("defghijk", 17)),
        ("", "de", {"a": 100}, {"d": 15, "e": 15, "a": 100}),
        ("", "de", {"a": 4000}, {"d": 1, "e": 1, "a": 128}),
    ],
)
def test_decode_then_prefill_then_drafts(plain, drafting, prompts, first_step):
    bench = Bench(n_slots=16)
    proposer = AlwaysRight(0)
    streaming(bench, drafting, proposer=proposer)
    streaming(bench, plain)
    proposer.length = 32
    bench.speculator._rest = 0
    for name, length in prompts.items():
        bench.start(name, text(name, length))
    bench.step()
    assert bench.steps == [first_step]


def test_long_prompts_end_one_by_one():
    bench = Bench(n_slots=8)
    for name in "abcdefgh":
        bench.start(name, text(name, 1024))
    bench.finish()
    ends = {name: number for number, step in enumerate(bench.steps, 1) for name in step}
    assert ends == dict(zip("abcdefgh", range(2, 17, 2), strict=True))


def test_a_proposer_sees_a_job_begin_each_step_and_what_was_accepted():
    seen = []

    class Recorder(Proposer):
        def begin(self, job):
            seen.append("begin")

        def observe(self, jobs, step, output):
            seen.append(step.n_tokens)

        def propose(self, jobs, prices):
            return [Draft([*job.reply[:2], 5, 5]) for job in jobs]

        def accept(self, job, n_drafted, n_accepted):
            seen.append((n_drafted, n_accepted))

    Bench().ask(text("a", 600), text("R", 7), proposer=Recorder())
    assert seen == ["begin", 512, 88, 5, (4, 2), 3, (2, 2)]


def test_every_stream_gets_a_token_in_a_batch_that_has_no_more_room():
    bench = Bench(n_slots=8, capacity=8)
    streaming(bench, "abcdefg", proposer=AlwaysRight())
    bench.start("p", text("p", 50))
    bench.step()
    assert bench.steps == [dict.fromkeys("abcdefgp", 1)]


@given(st.dictionaries(st.integers(), st.integers(1, 100), max_size=9), st.integers(0, 300))
def test_shares_are_max_min_fair(wants, budget):
    shares = chunked_prefill.share(wants, budget)
    assert sum(shares.values()) == min(budget, sum(wants.values()))
    for key, want in wants.items():
        own = shares.get(key, 0)
        assert own == want or max(shares.values(), default=0) - 1 <= own < want


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("budget", [0, 10**9])
@pytest.mark.parametrize(("shared", "own"), [(200, 0), (200, 30), (5, 0)])
def test_jobs_that_start_together_evaluate_a_shared_prefix_once(kind, budget, shared, own):
    bench = Bench(kind, budget=budget)
    for name in "abcd":
        bench.start(name, text("S", shared) + text(name, own))
    bench.finish()
    assert bench.evaluated == shared + (4 * own or 3)


def test_a_short_prompt_passes_one_that_follows_a_long_one():
    bench = Bench()
    for name, prompt in {"a": text("L", 4000), "b": text("L", 4001), "c": text("c", 5)}.items():
        bench.start(name, prompt)
    bench.step()
    assert bench.steps == [{"a": 507, "c": 5}]


def test_a_follower_takes_over_from_a_leader_that_is_cancelled():
    bench = Bench()
    leader, follower = (bench.start(name, text("L", 2000)) for name in "ab")
    bench.step()
    leader.future.cancel()
    bench.finish()
    assert (follower.future.wait(), bench.evaluated) == (512, 2000)


@pytest.mark.parametrize("kind", ["attention", "window", "hybrid"])
@pytest.mark.parametrize(("budget", "is_once"), [(10**9, True), (0, False)])
def test_a_preempted_job_comes_back_from_host_memory(kind, budget, is_once):
    bench = Bench(kind, n_cells=256, budget=budget)
    jobs = [bench.start(name, text(name, 20), LONG_REPLY) for name in "abcd"]
    bench.finish()
    assert [job.future.wait() for job in jobs] == [0] * 4
    assert (bench.evaluated == 4 * 219) is is_once


def test_adapters_are_batched_like_with_like_and_take_turns():
    bench = Bench(n_slots=8)
    for name, adapters in {
        "a": (),
        "b": ((0, 1),),
        "c": (),
        "d": ((0, 2),),
        "e": ((0, 1),),
    }.items():
        bench.start(name, text(name, 2), LONG_REPLY[:70], adapters=adapters)
    bench.finish()
    turns = [(names, len(list(steps))) for names, steps in itertools.groupby(bench.steps, "".join)]
    assert turns == [(names, n) for n in (32, 32, 6) for names in ("ac", "be", "d")]


def test_a_long_prompt_does_not_keep_other_adapters_waiting():
    bench = Bench()
    bench.start("a", text("a", 4000))
    bench.start("b", text("b", 5), adapters=((0, 1),))
    bench.finish()
    assert bench.steps[:3] == [{"a": 512}, {"b": 5}, {"a": 512}]


def test_a_drafter_is_called_once_a_step_for_all_jobs():
    bench, proposer = Bench(), AlwaysRight(2)
    streaming(bench, "abc", proposer=proposer)
    bench.step()
    bench.step()
    assert proposer.calls == [3, 3]


def test_a_drafters_failure_ends_that_job_alone():
    bench = Bench()
    jobs = streaming(bench, "abc", proposer=AlwaysRight(fails_for="b")) + streaming(bench, "d")
    bench.finish()
    with pytest.raises(KeyError, match="proposer's own"):
        jobs.pop(1).future.wait()
    assert [job.tokens[2:] for job in jobs] == [LONG_REPLY] * 3


def test_a_jobs_own_failure_ends_it_alone():
    bench = Bench()
    bad, good = (bench.start(name, text(name, 5), LONG_REPLY) for name in "ab")
    bad.begin = lambda: 1 / 0
    bench.finish()
    with pytest.raises(ZeroDivisionError):
        bad.future.wait()
    assert good.tokens[5:] == LONG_REPLY


@pytest.mark.parametrize(
    ("kind", "streams", "prompts", "owner"),
    [
        ("attention", "", {"a": 600}, "a"),
        ("attention", "s", {"a": 600}, "a"),
        ("attention", "s", {}, None),
        ("attention", "", {"a": 200, "b": 200}, None),
        ("hybrid", "", {"a": 600}, "a"),
        ("hybrid", "s", {"a": 600}, None),
    ],
)
def test_who_may_abort_a_batch(kind, streams, prompts, owner):
    bench = Bench(kind)
    streaming(bench, streams)
    for name, length in prompts.items():
        bench.start(name, text(name, length))
    assert getattr(bench.scheduler.schedule().owner, "name", None) == owner


class Texts(SimpleNamespace):
    __hash__ = object.__hash__


@pytest.mark.parametrize(
    ("lengths", "threads", "counts"),
    [
        ([[10] * 100], [1], [8]),
        ([[100] * 9], [1], [2]),
        ([[10] * 100, [10], [10, 10]], [1, 1, 1], [5, 1, 2]),
        ([[500], [10]], [1, 1], [1, 0]),
        ([[10], [500], [10]], [1, 1, 1], [1, 0, 1]),
        ([[10], [10], [10]], [1, 2, 1], [1, 0, 1]),
    ],
)
def test_embedding_callers_give_a_text_each_in_turn(lengths, threads, counts):
    jobs = [
        Texts(texts=[[0] * length for length in own], n_done=0, n_threads=n_threads)
        for own, n_threads in zip(lengths, threads, strict=True)
    ]
    allotted = pooling.allocate(jobs, n_tokens=256, n_texts=8)
    assert [allotted.get(job, 0) for job in jobs] == counts


@pytest.mark.parametrize("kind", ["attention", "window"])
@pytest.mark.parametrize("n_slots", [1, 16])
def test_questions_are_grouped_by_their_document(kind, n_slots):
    bench = Bench(kind, n_slots=n_slots, n_cells=1500, budget=0 if kind == "attention" else 10**5)
    for number in range(32):
        question = text(chr(ord("a") + number), 10)
        bench.start(number, text("ABCD"[number % 4], 1000) + question, text("R", 5))
    bench.finish()
    assert bench.evaluated <= (1.05 if kind == "attention" else 2.1) * (4 * 1000 + 32 * 15)


def test_a_job_is_passed_over_a_bounded_number_of_times():
    bench = Bench(n_slots=1, budget=0)
    bench.ask(text("A", 100))
    other = bench.start("other", text("B", 100))
    for number in range(100):
        bench.start(number, [*text("A", 100), number + 1])
    bench.finish()
    assert other.future.done
    assert [name for step in bench.steps[1:] for name in step].index("other") == 32


def test_jobs_with_as_much_in_the_cache_start_in_order():
    bench = Bench(n_slots=1)
    for name in "abcd":
        bench.start(name, text("S", 100) + text(name, 50))
    bench.finish()
    assert [name for step in bench.steps for name in step] == list("abcd")
