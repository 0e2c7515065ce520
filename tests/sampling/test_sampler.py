import dataclasses
import math
import pickle
import tracemalloc

import numpy as np
import pytest

from llamacffi import Model, ModelError, Sampler, raw
from llamacffi._loader import compat
from tests.support import tiny as tiny_models

OPEN = {"temperature": 1, "top_k": 0, "top_p": 1, "min_p": 0, "seed": 0}
PROBABILITIES = np.array([0.4, 0.3, 0.15, 0.1, 0.05])
TOKENS = [1999, 300, 1024, 700, 5]  # across the shortlist's table and its remainder


@pytest.fixture(scope="module")
def vocab(tmp_path_factory):
    return Model(tiny_models.write(tmp_path_factory.mktemp("v") / "m.gguf", n_vocab=2000)).vocab


@pytest.fixture
def logits():
    row = np.full(2000, -40, np.float32)
    row[TOKENS] = np.log(PROBABILITIES)
    return row


def frequencies(sampler, vocab, logits, draws=3000):
    sample = sampler.start(vocab)
    return np.bincount([sample(logits) for _ in range(draws)], minlength=len(vocab))[TOKENS] / draws


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        ({}, PROBABILITIES),
        ({"top_k": 40}, PROBABILITIES),
        ({"temperature": 0.5}, PROBABILITIES**2),
        ({"temperature": 0}, [1, 0, 0, 0, 0]),
        ({"temperature": 1e-40}, [1, 0, 0, 0, 0]),
        ({"top_k": 2}, [0.4, 0.3, 0, 0, 0]),
        ({"top_p": 0.8}, [0.4, 0.3, 0.15, 0, 0]),
        ({"top_p": 0}, [1, 0, 0, 0, 0]),
        ({"min_p": 0.2}, [0.4, 0.3, 0.15, 0.1, 0]),
        ({"typical_p": 0.2}, [0, 1, 0, 0, 0]),  # the entropy is 1.39, and -ln 0.3 is nearest
        ({"top_n_sigma": 0.3}, [0.4, 0.3, 0, 0, 0]),  # sigma is 1.9
        ({"xtc_probability": 1, "xtc_threshold": 0.2}, [0, 0.3, 0.15, 0.1, 0.05]),
        ({"logit_bias": {1999: -math.inf, 5: math.log(6)}}, [0, 0.3, 0.15, 0.1, 0.3]),
        ({"top_k": 1, "logit_bias": {5: 9}}, [0, 0, 0, 0, 1]),
        ({"mirostat": 2, "mirostat_tau": 1, "mirostat_eta": 0}, [0.4, 0.3, 0, 0, 0]),  # 2 bits
        ({"mirostat": 1, "mirostat_tau": 0, "mirostat_eta": 0}, [1, 0, 0, 0, 0]),
    ],
)
def test_each_sampler_draws_from_the_distribution_that_it_defines(options, weights, vocab, logits):
    expected = np.array(weights) / np.sum(weights)
    found = frequencies(Sampler(**OPEN | options), vocab, logits)
    np.testing.assert_allclose(found, expected, atol=0.03)
    assert not found[expected == 0].any()


@pytest.mark.parametrize(
    ("options", "history", "picks"),
    [
        ({"repeat_penalty": 10}, [], [1999, 300, 1024]),
        ({"repeat_penalty": 10}, [1999], [300, 1024, 700]),
        ({"repeat_penalty": 10, "repeat_last_n": 1}, [], [1999, 300, 1999]),
        ({"repeat_penalty": 10, "repeat_last_n": 0}, [], [1999, 1999]),
        ({"repeat_penalty": 10}, [1999] + [9] * 500, [1999]),
        ({"repeat_penalty": 10, "repeat_last_n": -1}, [1999] + [9] * 500, [300]),
        ({"repeat_penalty": 10, "repeat_last_n": 2**31 - 1}, [1999] + [9] * 500, [300]),
        ({"presence_penalty": 5}, [1999], [1999, 300, 1024]),
        ({"presence_penalty": 5, "repeat_last_n": 1}, [], [1999, 300, 1024]),
        ({"frequency_penalty": 0.2}, [], [1999, 1999, 300]),
        ({"dry_multiplier": 5}, [400, 401, 1999, 402, 400, 401], [300]),
        (
            {"dry_multiplier": 5, "dry_penalty_last_n": -1},
            [400, 401, 1999, *[402] * 99, 400, 401],
            [300],
        ),
    ],
)
def test_each_penalty_sees_its_own_part_of_the_text(options, history, picks, vocab, logits):
    sample = Sampler(temperature=0, **options).start(vocab, history)
    assert [sample(logits) for _ in picks] == picks


@pytest.mark.parametrize(
    ("prompt", "span", "repeat", "frequency", "presence"),
    [(range(0, 2000, 7), 64, 1.3, 0, 0), (range(9), 5, 0.7, 0, 0), ((), 999, 1.2, 0.3, -0.2)],
)
def test_penalties_agree_with_llama_cpps_where_both_see_the_same(
    prompt, span, repeat, frequency, presence, vocab
):
    ffi, lib = raw.ffi, raw.lib
    native = compat.call(
        "llama_sampler_init_penalties",
        n_vocab=2000,
        penalty_last_n=span,
        penalty_repeat=repeat,
        penalty_freq=frequency,
        penalty_present=presence,
    )
    for token in prompt:
        lib.llama_sampler_accept(native, token)
    penalties = {"frequency_penalty": frequency, "presence_penalty": presence}
    sampler = Sampler(temperature=0, repeat_penalty=repeat, repeat_last_n=span, **penalties)
    sample, random = sampler.start(vocab, prompt), np.random.default_rng(0)
    usual = random.normal(-3, 1, 2000)
    for _ in range(300):
        row = (usual + random.normal(0, 0.1, 2000)).astype(np.float32)
        data = ffi.new("llama_token_data[]", [(n, logit, 0) for n, logit in enumerate(row)])
        lib.llama_sampler_apply(
            native, ffi.new("llama_token_data_array *", (data, 2000, -1, False))
        )
        token = sample(row)
        assert token == np.argmax([entry.logit for entry in data])
        lib.llama_sampler_accept(native, token)
    lib.llama_sampler_free(native)


def test_frequency_and_presence_follow_openais_formula_over_a_whole_reply(tiny, context):
    sampler = Sampler(temperature=0, frequency_penalty=0.1, presence_penalty=0.5)
    result = context.generate("abc" * 9, max_tokens=200, sampler=sampler, logprobs=len(tiny.vocab))
    counts = np.zeros(len(tiny.vocab))
    for entry in result.result().logprobs:
        scores = np.array([entry.top[token] for token in range(len(counts))])
        scores -= 0.1 * counts + 0.5 * (counts > 0)
        assert scores[entry.token] == pytest.approx(scores.max(), abs=1e-4)
        counts[entry.token] += 1


def test_a_number_in_the_prompt_can_be_repeated_under_a_penalty(smollm):
    context, sampler = smollm.context(n_ctx=1024), Sampler(temperature=0, frequency_penalty=1)
    numbers = ["578533", "904417", "662081", "317759"]
    prompts = [f"The code is {number}. I repeat: the code is" for number in numbers]
    jobs = [context.generate(prompt, max_tokens=7, sampler=sampler) for prompt in prompts]
    assert [job.result().text.strip() for job in jobs] == numbers


def test_the_files_own_sampling_is_the_default(tmp_path, caplog):
    recommended = {"general.sampling.temp": 0.0, "general.sampling.top_p": 7.0}
    context = Model(tiny_models.write(tmp_path / "m.gguf", metadata=recommended)).context()
    assert "general.sampling.top_p is not used" in caplog.text
    messages, greedy = [{"role": "user", "content": "a"}], Sampler(temperature=0)
    for start in (context.generate, lambda _, **options: context.chat(messages, **options)):
        expected = start("a", max_tokens=30, sampler=greedy).result().tokens
        assert start("a", max_tokens=30).result().tokens == expected


def test_an_integer_seed_repeats_and_none_does_not(vocab, logits):
    def draws(seed):
        sample = Sampler(seed=seed).start(vocab)
        return [sample(logits) for _ in range(64)]

    assert draws(7) == draws(7) != draws(8)
    assert draws(None) != draws(None)


def test_processors_run_in_order_on_copies(vocab, logits):
    seen = []

    def in_place(tokens, row):
        seen.append((tokens, row))
        row[1999] = -np.inf

    original = logits.copy()
    sample = Sampler(temperature=0, processors=[in_place, lambda _, row: np.roll(row, 1)]).start(
        vocab, [8]
    )
    assert [sample(logits), sample(logits)] == [301, 301]
    assert [tokens for tokens, _ in seen] == [[8], [8, 301]]
    assert seen[0][1] is not seen[1][1]
    np.testing.assert_array_equal(logits, original)


@pytest.mark.parametrize(
    "options", [{}, {"top_k": 0}, {"temperature": 0}, {"mirostat": 2}, {"repeat_penalty": 2}]
)
@pytest.mark.parametrize("where", [3, 1999])
def test_unusable_logits_raise_instead_of_giving_an_arbitrary_token(options, where, vocab, logits):
    sample = Sampler(**options).start(vocab)
    for value in (np.nan, np.inf):
        logits[where] = value
        with pytest.raises(ModelError, match=f"logits hold {value}"):
            sample(logits)
    with pytest.raises(ValueError, match="every logit is -inf"):
        sample(np.full(2000, -np.inf))
    with pytest.raises(ValueError, match=r"shape \(2000,\)"):
        sample(logits[:-1])


@pytest.mark.parametrize(
    "options", [{}, {"top_k": 0}, {"temperature": 0}, {"repeat_penalty": 1.1, "logit_bias": {1: 1}}]
)
def test_a_token_allocates_little_more_than_a_copy_of_its_row(options, smollm):
    logits = np.random.default_rng(0).normal(size=len(smollm.vocab)).astype(np.float32)
    sample = Sampler(**options).start(smollm.vocab)
    sample(logits)
    tracemalloc.start()
    try:
        for _ in range(20):
            sample(logits)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3 * logits.nbytes


def test_a_sampler_is_an_immutable_value():
    biases = {1: 2.0}
    sampler = Sampler(logit_bias=biases, seed=3)
    biases[1] = 9
    assert pickle.loads(pickle.dumps(sampler)) == sampler == Sampler(logit_bias={1: 2}, seed=3)
    assert dataclasses.replace(sampler, seed=4).logit_bias == {1: 2}
    assert hash(Sampler()) == hash(Sampler())
    with pytest.raises(dataclasses.FrozenInstanceError):
        sampler.top_k = 1
