"""The prefix cache's policy, against a fake memory."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llamacffi._engine.kv_cache import checkpoints
from llamacffi._engine.kv_cache.entries import Prefix, Rank, Snapshot, common_prefix, packed
from llamacffi._engine.kv_cache.host import HostCache
from llamacffi._engine.spec_decode.planner import Draft
from llamacffi._engine.spec_decode.proposer import Proposer
from tests.engine.fakes import CELL_BYTES, END, KINDS, Bench, text

A, B, C, S, REPLY = (text(name, 50) for name in "ABCSR")
MORE, THINK = text("m", 10), text("t", 3)
TURN = [*S, END, *A, END]
ONE_SWAPPED = 65 * CELL_BYTES + 2000  # room for one prefix of 50 tokens, and not for two
LORA = {"adapters": ((0, 1.0),)}

# The settings, the jobs that ran before, the last job, and its cached tokens in each of KINDS.
CASES = {
    "a text that goes on": ({}, [(A, REPLY)], (A + REPLY + MORE,), [99] * 5),
    "the same prompt": ({}, [(A, REPLY)], (A,), [49] * 5),
    "the same prompt, with no host cache": ({"budget": 0}, [(A, REPLY)], (A,), [49, 49, 0, 0, 0]),
    "part of a prompt": ({}, [(A, REPLY)], (A[:40],), [39, 39, 0, 0, 0]),
    "a fork, the second time": ({}, [(S + A,), (S + B,)], (S + C,), [50] * 5),
    "another chat on one system message": ({}, [(TURN,)], ([*S, END, *B],), [51] * 5),
    "a reply whose opening is rewritten": ({}, [(TURN + THINK, REPLY)], (TURN + MORE,), [102] * 5),
    "another question on a long text": (
        {},
        [(text("D", 600) + A,)],
        (text("D", 600) + B,),
        [600, 600, 585, 585, 585],
    ),
    "a branch leaves the trunk": (
        {"budget": 0},
        [(S + A, REPLY), (S + B,)],
        (S + A + REPLY,),
        [149] * 5,
    ),
    "a prefix that lost its slot": ({"n_slots": 1}, [(A, REPLY), (B,)], (A + REPLY,), [99] * 5),
    "the same, with no host cache": (
        {"n_slots": 1, "budget": 0},
        [(A,), (B,)],
        (A + MORE,),
        [0] * 5,
    ),
    "a prefix that lost its cells": (
        {"n_cells": 128},
        [(A, REPLY), (B + C,)],
        (A + REPLY,),
        [99] * 5,
    ),
    "a rewritten reply that was swapped out": (
        {"n_slots": 1},
        [(TURN + THINK, REPLY), (B,)],
        (TURN + MORE,),
        [102] * 5,
    ),
    "a rewritten reply that fills most of the window": (
        {"n_cells": 170},
        [(TURN + THINK, REPLY)],
        (TURN + MORE,),
        [102] * 5,
    ),
    "other adapters": ({}, [(A,)], (A + MORE, [1], LORA), [0] * 5),
    "the first adapters again": ({"n_slots": 1}, [(A,), (A, [1], LORA)], (A + MORE,), [50] * 5),
    "a replaced reply is evicted before an older chat": (
        {"n_slots": 3, "budget": 0},
        [(C,), (TURN + THINK,), (TURN + MORE,), (B,)],
        (C + MORE,),
        [50] * 5,
    ),
}


def ask(bench, prompt, reply=(1,), options=None):
    return bench.ask(prompt, reply, **options or {})


@pytest.mark.parametrize("case", CASES)
def test_how_much_is_resumed(case):
    options, earlier, last, expected = CASES[case]
    found = []
    for kind in KINDS:
        bench = Bench(kind, **options)
        for job in earlier:
            ask(bench, *job)
        found.append(ask(bench, *last))
    assert found == expected


@pytest.mark.parametrize(
    ("order", "cached"),
    [("ABAB", [0, 0, 50, 50]), ("ABCB", [0, 0, 0, 50]), ("ABCA", [0, 0, 0, 0])],
    ids=["two change places", "the newer stays", "the older goes"],
)
def test_a_budget_that_holds_one_prefix(order, cached):
    bench, found = Bench(n_slots=1, budget=ONE_SWAPPED), []
    for index, name in enumerate(order):
        found.append(bench.ask(text(name, 51 if name in order[:index] else 50)))
    assert found == cached


def test_what_another_entry_gives_is_not_swapped_out():
    bench = Bench(n_slots=2)
    for name in "abcdef":
        bench.ask(text("D", 600) + text(name, 2))
    assert bench.cache.host.n_bytes == 0


def test_a_long_prefix_is_not_restored_for_a_few_tokens():
    bench = Bench(n_slots=1)
    bench.ask(text("D", 1000))
    bench.ask(A)
    assert (bench.ask(text("D", 3) + B), bench.ask(text("D", 100) + B)) == (0, 100)


@pytest.mark.parametrize(("kind", "kept"), [*zip(KINDS, [104, 104, 104, 102, 102], strict=True)])
def test_an_abort_loses_at_most_what_came_after_the_last_checkpoint(kind, kept):
    bench = Bench(kind, capacity=2)
    job = bench.start("aborted", TURN + MORE)
    while bench.evaluated < 104:
        bench.step()
    bench.step(abort=True)
    job.future.cancel()
    assert bench.ask(TURN + MORE) == kept


@pytest.mark.parametrize(
    ("length", "turn_ends", "positions", "reply_start"),
    [
        (5, [], [], 8),
        (100, [], [99], 99),
        (1200, [], [175, 943, 1135, 1199], 1199),
        (110, [30, 60, 104], [30, 104, 109], 104),
        (300, [30], [30, 235, 299], 299),
        (30, [30], [29], 29),
    ],
)
def test_checkpoint_positions_of_a_prompt_given_as_tokens(
    length, turn_ends, positions, reply_start
):
    assert checkpoints.of_prompt(length, turn_ends)[:2] == (positions, reply_start)


TOKENS = st.lists(st.integers(-1, 1), max_size=6)


@given(st.lists(st.tuples(st.booleans(), TOKENS)), TOKENS)
def test_the_index_finds_what_a_search_of_everything_finds(entries, tokens):
    host, wanted = HostCache(10**9), Prefix((), packed(tokens))
    for is_adapted, own in entries:
        host.add(
            Snapshot(Prefix(LORA["adapters"] * is_adapted, packed([*own, 1])), b"", Rank(1, 1))
        )

    def most(snapshots):
        return max((wanted.common(s.prefix) for s in snapshots if s), default=0)

    assert most(host.swapped.neighbours(wanted)) == most(host)
    within = [snapshot for snapshot in host if wanted.starts_with(snapshot.prefix)]
    assert most([host.swapped.longest_within(wanted)]) == most(within)


@given(st.integers(0, 400), TOKENS, TOKENS)
def test_common_prefix(shared, one, other):
    a, b = [7] * shared + one, [7] * shared + other
    assert common_prefix(a, b) == max(n for n in range(min(len(a), len(b)) + 1) if a[:n] == b[:n])


class PartlyRight(Proposer):
    def propose(self, jobs, prices):
        return [Draft([*job.reply[:2], 5]) for job in jobs]


PIECES = st.sampled_from([[END], MORE, THINK, A[:20], B[:30], REPLY[:3], REPLY[:20]])
JOBS = st.tuples(st.lists(PIECES, min_size=1, max_size=4), st.integers(1, 20), st.booleans())


@settings(max_examples=300)
@given(
    st.builds(
        Bench,
        st.sampled_from(KINDS),
        st.integers(1, 4),
        st.sampled_from([160, 256]),
        st.sampled_from([0, 4000, 20_000, 10**6]),
        st.sampled_from([8, 64]),
        st.booleans(),
    ),
    st.lists(st.one_of(JOBS, JOBS, st.integers(1, 30), st.sampled_from(["abort", "cancel"]))),
)
def test_any_load_ends_and_gives_each_token_its_true_history(bench, actions):
    jobs, proposer = [], PartlyRight()
    for action in actions:
        match action:
            case (pieces, length, is_adapted):
                prompt = [token for piece in pieces for token in piece]
                options = {"proposer": proposer} | (LORA if is_adapted else {})
                jobs.append(bench.start(len(jobs), prompt, REPLY[:length], **options))
            case "abort":
                bench.step(abort=True)
            case "cancel" if jobs:
                jobs.pop().future.cancel()
            case int(count):
                for _ in range(count):
                    bench.step()
    bench.finish()
    for job in jobs:
        assert job.future.done
        assert job.future.wait() >= 0


@pytest.mark.parametrize(("is_on_gpu", "is_swapped"), [(False, True), (True, False)])
def test_a_gpu_swaps_nothing_out_while_others_decode(is_on_gpu, is_swapped):
    bench = Bench(n_slots=2, is_on_gpu=is_on_gpu)
    bench.ask(text("A", 300))
    bench.start("stream", text("s", 2), text("R", 200))
    bench.step()
    bench.ask(text("B", 300))
    assert (bench.cache.host.n_swapped_tokens >= 300) is is_swapped


@pytest.mark.parametrize(("copy_seconds", "n_cached"), [(0.1, 299), (1, 0)])
def test_an_idle_gpu_swaps_out_only_if_that_is_cheaper_than_a_prefill(copy_seconds, n_cached):
    bench = Bench(n_slots=1, is_on_gpu=True)
    bench.cache.swap_policy.record_prefill(10**6, 1)
    bench.cache.swap_policy.record_copy(10**6, copy_seconds)
    bench.ask(text("A", 300))
    bench.ask(text("B", 300))
    assert bench.ask(text("A", 300)) == n_cached
