"""Drafts from earlier text, and how much of them a step checks."""

import itertools
import random
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llamacffi import ContextFullError, Model, Sampler
from llamacffi._engine.spec_decode.suffix import SuffixProposer
from llamacffi._engine.spec_decode.suffix_match import LONGEST_MATCH, Corpus
from llamacffi._native import step_costs
from tests.engine.fakes import Bench, text
from tests.support import GREEDY, letters, tiny

CPU = step_costs.StepCosts(0.9, 0.31, 4)


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=60), min_size=1, max_size=5))
def test_the_match_is_the_longest_that_a_plain_search_finds(pieces):
    corpus, tokens = Corpus(), []
    for piece in pieces:
        corpus.extend(piece)
        tokens += piece
    ends = {
        length: [
            end
            for end in range(length, len(tokens))
            if tokens[end - length : end] == tokens[-length:]
        ]
        for length in range(1, LONGEST_MATCH + 1)
    }
    longest = max((length for length in ends if ends[length]), default=0)
    match = corpus.match(corpus.tail(), 3)
    assert match.length == longest
    assert list(match.sequels) == [tokens[end : end + 3] for end in ends.get(longest, [])[:-13:-1]]


def test_a_corpus_keeps_the_latest_tokens_within_its_limit():
    corpus = Corpus(1000)
    for start in range(0, 9000, 90):
        corpus.extend(range(start, start + 90))
        assert min(start, 600) <= len(corpus) <= 1000
    corpus.extend([8900])
    assert corpus.match(corpus.tail(), 2).sequels == [[8901, 8902]]


def noise(length, seed):
    return random.Random(seed).choices(range(1, 300), k=length)


def run(costs, pairs, kind="attention"):
    bench, proposer = Bench(kind, n_slots=16, costs=costs), SuffixProposer()
    for name, (prompt, reply) in enumerate(pairs):
        bench.start(name, prompt, reply, proposer=proposer)
    bench.finish()
    return [list(step.values()) for step in bench.steps]


@pytest.mark.parametrize("costs", [step_costs.GPU, CPU], ids=["gpu", "cpu"])
@pytest.mark.parametrize("n_jobs", [1, 8])
def test_text_that_does_not_repeat_gets_hardly_a_draft(costs, n_jobs):
    steps = run(costs, [(noise(50, n), noise(300, -n - 1)) for n in range(n_jobs)])
    assert sum(map(sum, steps)) < 1.03 * 350 * n_jobs


def test_on_a_cpu_a_copy_goes_in_whole_blocks():
    steps = run(CPU, [(text("A", 400), text("A", 400))])[1:-1]
    assert len(steps) < 30
    assert all(count == 1 or count % 4 == 0 for (count,) in steps)


def test_on_a_gpu_all_streams_have_as_many_rows_and_that_seldom_changes():
    def edited(name):
        return [5 if random.Random(token).random() < 0.1 else token for token in text(name, 400)]

    steps = run(step_costs.GPU, [(text(name, 100), edited(name)[:100] * 4) for name in "ABCD"])
    full = [counts for counts in steps[1:] if len(counts) == 4][:-2]
    assert len(full) < 100
    assert all(len(set(counts)) == 1 for counts in full)
    assert len(list(itertools.groupby(full))) < len(full) / 4


def test_drafts_take_no_room_that_a_job_needs(tiny, eager):
    context, cycle = tiny.context(n_ctx=256, n_threads=1), letters(5)

    def repeat_then_end(tokens, logits):
        logits[cycle[len(tokens) % 5] if len(tokens) < 54 else tiny.vocab.eos] = 99

    with context.sequence() as sequence:
        sequence.append(letters(200, 1))
        sampler = Sampler(temperature=0, processors=[repeat_then_end])
        assert context.generate(cycle * 8, sampler=sampler).result().finish_reason == "end"
        with pytest.raises(ContextFullError):
            context.generate(cycle * 12, sampler=sampler).result()


def n_steps(context, steps, prompt, reply, **options):
    def dictate(tokens, logits):
        logits[reply[len(tokens) - len(prompt)]] = 99

    steps.clear()
    sampler = Sampler(temperature=0, processors=[dictate])
    result = context.generate(prompt, max_tokens=len(reply), sampler=sampler, **options).result()
    assert result.tokens == reply
    return len(steps)


BLOCKS = {"cache_prompt": "blocks"}


@pytest.mark.parametrize(
    ("first", "second", "is_shared"),
    [
        ({}, {}, True),
        ({"cache_salt": "a"}, {"cache_salt": "a"}, True),
        (BLOCKS | {"cache_salt": "a"}, BLOCKS | {"cache_salt": "a"}, True),
        ({"cache_salt": "a"}, {"cache_salt": "b"}, False),
        ({"cache_salt": "a"}, {}, False),
        (BLOCKS, BLOCKS, False),
        ({"cache_prompt": False}, {}, False),
        ({}, {"cache_prompt": False}, False),
        ({}, {"draft": None}, False),
    ],
)
def test_an_earlier_reply_is_drafted_only_within_its_salt(first, second, is_shared, context, steps):
    assert n_steps(context, steps, [7], letters(100), **first) > 90
    count = n_steps(context, steps, [8], letters(100), **second)
    assert count < 30 if is_shared else count > 90


@pytest.mark.parametrize("as_text", [True, False])
def test_a_prediction_is_drafted_from_its_first_token_and_past_a_change(as_text, context, steps):
    expected = letters(200)
    prediction = context.model.vocab.detokenize(expected) if as_text else expected
    reply = expected[:90] + letters(5, 1) + expected[110:]
    assert n_steps(context, steps, letters(9, 2), reply, prediction=prediction) < 45
    with pytest.raises(ValueError, match="draft=None") as error:
        context.generate("a", prediction=prediction, draft=None)
    assert error.value.param == "prediction"


def test_the_same_calls_make_the_same_steps_whatever_the_clock_says(tmp_path, steps, monkeypatch):
    model = Model(tiny.write(tmp_path / "m.gguf"))

    def batches():
        steps.clear()
        context = model.context(n_threads=1)
        for sampler in (GREEDY, Sampler(seed=1), GREEDY):
            context.generate("ab", max_tokens=100, sampler=sampler).result()
        return steps.copy()

    expected, clock = batches(), itertools.accumulate(iter(random.Random(0).random, None))
    assert any(run.n_outputs > 1 for (run,) in expected)
    monkeypatch.setattr(time, "perf_counter", lambda: next(clock) / 1000)
    assert batches() == expected
