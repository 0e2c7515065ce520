"""The comparison that many tests lean on accepts a near-tie, and nothing else."""

from dataclasses import replace

import pytest

from tests.support import GREEDY, letters
from tests.support.greedy import assert_same_greedy

OPTIONS = {"sampler": GREEDY, "logprobs": 2}


@pytest.fixture(scope="module")
def fork(tiny):
    """A result whose first token is a near-tie, and one that takes the runner-up there."""
    with tiny.context(n_threads=1) as context:
        for seed in range(1000):
            expected = context.generate(letters(4, seed), max_tokens=8, **OPTIONS).result()
            (_, best), (runner_up, second) = expected.logprobs[0].top.items()
            if best - second < 0.02:
                rest = context.generate([*letters(4, seed), runner_up], max_tokens=7, **OPTIONS)
                return expected, replace(expected, tokens=[runner_up, *rest.result().tokens])
    pytest.fail("no near-tie was found")


def test_the_runner_up_at_a_near_tie_passes(tiny, fork):
    expected, actual = fork
    assert_same_greedy(tiny, actual, expected)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda r: {"tokens": [7]},
        lambda r: {"tokens": [7, *r.tokens[1:]]},
        lambda r: {"tokens": r.tokens[:1]},
        lambda r: {"tokens": r.tokens[:1], "finish_reason": "end"},
        lambda r: {"tokens": [], "finish_reason": "end"},
        lambda r: {"tokens": [*r.tokens[:-1], 7]},
        lambda r: {"finish_reason": "cancelled"},
    ],
    ids=["wrong, then nothing", "wrong", "cut", "ends", "empty", "wrong later", "cancelled"],
)
def test_anything_else_fails(spoil, tiny, fork):
    expected, actual = fork
    with pytest.raises(AssertionError):
        assert_same_greedy(tiny, replace(actual, **spoil(actual)), expected)
