"""The batched sampler, against llama.cpp's own chain on whole rows."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from llamacffi import Model, Sampler, params, raw
from llamacffi import _interop as interop
from llamacffi._api.handle import unwrap
from llamacffi._grammar.matcher import Constraint, compile_constraint
from llamacffi._native.worker import Helpers
from llamacffi._sampling.batch_sampler import BatchSampler, SamplingState
from llamacffi._sampling.chain import Chain
from llamacffi._sampling.top_k_prefilter import Prefilter
from tests.support import tiny as tiny_models

N_VOCAB = 5003
SETTINGS = [
    Sampler(),
    Sampler(top_k=300, top_p=1, min_p=0, temperature=1.5),
    Sampler(top_k=0, top_p=0.95, min_p=0, temperature=1),
    Sampler(top_k=0, top_p=0.9, min_p=0.02, temperature=0.7),
    Sampler(top_k=0, top_p=1, min_p=0.05, temperature=1.3),
    Sampler(top_k=0, top_p=1, min_p=0, temperature=0.8),
    Sampler(top_k=0, typical_p=0.8),
    Sampler(logit_bias={7: 30, 4000: 29.5}),
]


@pytest.fixture(scope="module")
def vocab(tmp_path_factory):
    model = Model(tiny_models.write(tmp_path_factory.mktemp("v") / "m.gguf", n_vocab=N_VOCAB))
    return unwrap(model.vocab)


def upstream(sampler, row):
    """Each token's probability after llama.cpp's stages, in the order of its own programs."""
    ffi, lib = raw.ffi, raw.lib
    chain = lib.llama_sampler_chain_init(params.to_c("llama_sampler_chain_params"))
    biases = list((sampler.logit_bias or {}).items())
    for stage in (
        lib.llama_sampler_init_logit_bias(len(row), len(biases), biases),
        lib.llama_sampler_init_top_k(sampler.top_k),
        lib.llama_sampler_init_typical(sampler.typical_p, 1),
        lib.llama_sampler_init_top_p(sampler.top_p, 1),
        lib.llama_sampler_init_min_p(sampler.min_p, 1),
        lib.llama_sampler_init_temp(sampler.temperature),
        lib.llama_sampler_init_dist(0),
    ):
        lib.llama_sampler_chain_add(chain, stage)
    entries = np.zeros(len(row), interop.dtype("llama_token_data"))
    entries["id"], entries["logit"] = np.arange(len(row)), row
    data = ffi.from_buffer("llama_token_data[]", entries)
    array = ffi.new("llama_token_data_array *", (data, len(row), -1, False))
    lib.llama_sampler_apply(chain, array)
    lib.llama_sampler_free(chain)
    kept = entries[: array.size]
    return np.bincount(kept["id"], kept["p"], len(row))


def assert_drawn_from(tokens, probabilities):
    """A Kolmogorov-Smirnov test, with the tokens in the order of their probability."""
    assert probabilities[tokens].all()
    order = np.argsort(-probabilities)
    found = np.bincount(tokens, minlength=len(probabilities)) / len(tokens)
    assert np.abs(np.cumsum((found - probabilities)[order])).max() < 2 / np.sqrt(len(tokens))


def draws(vocab, rows, states, count, n_helpers=0):
    sampler = BatchSampler(N_VOCAB, Helpers(vocab.resource, n_helpers))
    drawn = []
    for _ in range(count):
        sampler.sample(rows.copy(), range(len(rows)), states)
        assert [state.error for state in states] == [None] * len(states)
        drawn.append([state.token for state in states])
    return np.transpose(drawn)


def random_rows(count, spread=3):
    return np.random.default_rng(0).normal(0, spread, (count, N_VOCAB)).astype(np.float32)


@pytest.mark.parametrize("n_helpers", [0, 1])
def test_each_row_of_a_mixed_batch_has_llama_cpps_distribution(n_helpers, vocab):
    settings = SETTINGS + [Sampler()] * 14
    rows = random_rows(len(settings))
    states = [SamplingState(Chain(own, vocab, n, [], 0), list) for n, own in enumerate(settings)]
    drawn = draws(vocab, rows, states, 700, n_helpers)
    for sampler, row, tokens in zip(settings, rows, drawn, strict=True):
        assert_drawn_from(tokens, upstream(sampler, row))


@given(st.floats(0.05, 0.99), st.floats(0.3, 8), st.sampled_from([-90, 0, 90]))
@example(0.09800336601059464, 0.3, -90)  # a tie
def test_the_nucleus_is_llama_cpps(vocab, top_p, spread, offset):
    sampler = Sampler(top_k=0, top_p=top_p, min_p=0, temperature=1)
    row = random_rows(1, spread)[0] + offset
    # Logits are compared, since either of two tied tokens may be the last one in.
    ours = Counter(row[Chain(sampler, vocab, 0, [], 0).candidates(row)].tolist())
    theirs = Counter(row[np.flatnonzero(upstream(sampler, row))].tolist())
    assert ((ours - theirs) + (theirs - ours)).total() <= 1  # the sums round apart


class Unmoving(Constraint):
    def accept(self, token):
        return True

    def forced(self):
        return []


@pytest.mark.parametrize("regex", ["(?s:.)+", "[0-9a-f]+"], ids=["most tokens", "few tokens"])
@pytest.mark.parametrize("sampler", SETTINGS[:3])
def test_a_constraint_applies_before_top_k(regex, sampler, vocab):
    lazy_grammar = Unmoving(compile_constraint(vocab, None, regex, None))
    mask, rows = lazy_grammar.mask(), random_rows(1)
    assert list(map(bool, lazy_grammar.filter()(list(range(N_VOCAB))))) == (mask == 0).tolist()
    state = SamplingState(Chain(sampler, vocab, 0, [], 0), list, lazy_grammar)
    assert_drawn_from(draws(vocab, rows, [state], 700)[0], upstream(sampler, rows[0] + mask))


@pytest.mark.parametrize("sampler", SETTINGS)
@pytest.mark.parametrize("k", [0, 5, 300])
def test_log_probabilities_are_those_of_the_unchanged_row(sampler, k, vocab):
    rows = random_rows(1)
    state = SamplingState(Chain(sampler, vocab, 0, [], 0), list, n_logprobs=k)
    draws(vocab, rows, [state], 1)
    expected = rows[0] - np.logaddexp.reduce(rows[0].astype(np.float64))
    assert state.logprob.logprob == pytest.approx(expected[state.token], abs=1e-4)
    assert list(state.logprob.top) == np.argsort(-expected)[:k].tolist()


@given(st.integers(1024, 9000), st.integers(1, 256), st.integers(0, 2**32), st.floats(0, 0.999))
def test_the_prefilter_keeps_the_best_tokens_of_each_row(vocab, n_vocab, k, seed, banned):
    random = np.random.default_rng(seed)
    logits = random.normal(size=(4, n_vocab)).round(1).astype(np.float32)
    logits[:, 1:][random.random((4, n_vocab - 1)) < banned] = -np.inf
    found = Prefilter(n_vocab, Helpers(vocab.resource, 0))(logits, [0, 2, 3], k)
    for row, tokens in zip(logits[[0, 2, 3]], np.split(found.tokens, found.ends), strict=False):
        best = np.sort(row[np.isfinite(row)])[-k:]
        np.testing.assert_array_equal(np.sort(row[tokens])[-k:], best)
