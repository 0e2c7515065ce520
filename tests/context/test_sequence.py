import numpy as np
import pytest

from llamacffi import ContextFullError, Model
from tests.support import GREEDY, evaluated, letters, needs
from tests.support import tiny as tiny_models


def logits_after(model, tokens):
    with model.context(n_threads=1) as context:
        return context.sequence().append(tokens)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=0.05)


def test_a_hand_written_loop_equals_generate_and_evaluates_each_token_once(context, steps):
    sample, new = GREEDY.start(context.model.vocab), letters(600)
    with context.sequence() as sequence:
        for _ in range(10):
            new = [sample(sequence.append(new))]
        tokens = sequence.tokens[600:] + new
    assert evaluated(steps) == 609
    assert tokens == context.generate(letters(600), max_tokens=10, sampler=GREEDY).result().tokens


def test_logits_outlive_later_calls_and_the_context(tiny):
    with tiny.context() as context:
        first = context.sequence().append(letters(3))
        copy = first.copy()
        context.score(letters(100, 1))
    assert first.flags.owndata
    np.testing.assert_array_equal(first, copy)


@pytest.mark.parametrize("architecture", ["llama", "gemma2", "mamba", "lfm2"])
@pytest.mark.parametrize("unified", [True, False])
def test_truncate_and_fork(architecture, unified, tmp_path, steps):
    with Model(tiny_models.write(tmp_path / "model.gguf", architecture)) as model:
        context = model.context(n_seq_max=2, kv_unified=unified, n_threads=1)
        one = context.sequence()
        one.append(letters(40))
        two = one.fork()
        forked = two.append([300])
        assert evaluated(steps) == 41
        one.truncate(25)
        assert_close(one.append([301]), logits_after(model, [*letters(40)[:25], 301]))
        assert_close(forked, logits_after(model, [*letters(40), 300]))
        assert_close(two.append([302]), logits_after(model, [*letters(40), 300, 302]))


@pytest.mark.parametrize(
    ("tokens", "error"),
    [
        ([], ValueError),
        ([10**6], ValueError),
        (np.array([2**32 + 5]), ValueError),
        ("text", TypeError),
        ([1.5], TypeError),
        (letters(1024), ContextFullError),
    ],
)
def test_a_failed_append_changes_nothing(tokens, error, context):
    sequence = context.sequence()
    sequence.append(letters(5))
    with pytest.raises(error):
        sequence.append(tokens)
    assert sequence.tokens == letters(5)
    assert_close(sequence.append([300]), logits_after(context.model, [*letters(5), 300]))


def test_sequences_hold_their_slots_until_closed_or_collected(tiny):
    with tiny.context(n_seq_max=2) as context:
        one, two = context.sequence(), context.sequence()
        for more in (context.sequence, one.fork, lambda: context.generate("a")):
            with pytest.raises(ContextFullError, match="hold all 2"):
                more()
        del two
        assert len(context.generate("a", max_tokens=2).result().tokens) == 2
        one.close()
        with pytest.raises(ValueError, match="closed"):
            one.append([1])


def test_sequences_hold_their_tokens_when_the_cache_is_full(tiny):
    with tiny.context(n_ctx=256) as context, context.sequence() as sequence:
        sequence.append(letters(200))
        with pytest.raises(ContextFullError, match="Sequences hold 200"):
            context.generate(letters(100, 1)).result()
        assert_close(sequence.append([300]), logits_after(tiny, [*letters(200), 300]))


def test_score_with_a_bos_token_covers_the_whole_text(context):
    tokens = context.model.vocab.tokenize("hello")
    assert tokens[0] == tiny_models.BOS
    rows = np.array([logits_after(context.model, tokens[:end]) for end in range(1, len(tokens))])
    rows -= np.log(np.exp(rows).sum(axis=1, keepdims=True))
    assert_close(context.score("hello"), rows[np.arange(len(rows)), tokens[1:]])
    assert context.score(tokens[:1]).shape == (0,)


def test_score_asks_for_few_rows_at_a_time(context, steps):
    assert context.score(letters(1000)).shape == (999,)
    assert max(run.n_outputs for batch in steps for run in batch) == 64


@needs("llama_n_rs_seq")
@pytest.mark.parametrize("count", [40, pytest.param(400, marks=pytest.mark.soak)])
def test_rollback_states_give_right_logits_beside_other_jobs(count, tmp_path):
    with Model(tiny_models.write(tmp_path / "model.gguf", "lfm2")) as model:
        context = model.context(n_rs_seq=4, n_threads=1)
        for seed in range(count):
            others = [context.generate(letters(5, n), max_tokens=seed % 7 + n) for n in range(1, 4)]
            with context.sequence() as sequence:
                sequence.append(letters(10, seed))
                sequence.append(letters(4, seed))
                sequence.truncate(12)
                others.append(context.generate(letters(3), max_tokens=4))
                assert_close(sequence.append([300]), logits_after(model, sequence.tokens))
