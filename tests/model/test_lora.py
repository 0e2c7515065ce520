import gc
import time

import numpy as np
import pytest

from llamacffi import Model, ModelError, Sampler, StateError
from tests.support import GREEDY, letters, paused
from tests.support import tiny as tiny_models
from tests.support.greedy import assert_same_greedy
from tests.support.tiny import gguf

TEXT = "some text to score"


def merged(tiny_path, lora_path, scale, target):
    """The tiny model with the adapter added into its weights, as an independent reference."""
    a, b = (tensor.data for tensor in gguf.GGUFReader(lora_path).tensors)
    target.write_bytes(tiny_path.read_bytes())
    (tensor,) = (
        t for t in gguf.GGUFReader(target, "r+").tensors if t.name == "blk.0.attn_v.weight"
    )
    tensor.data[:] += scale * b @ a
    return Model(target)


def test_adapters_apply_scale_swap_and_come_off(tiny, context, tiny_path, lora_path, tmp_path):
    plain, lora = context.score(TEXT), tiny.lora(lora_path)
    for scale in (1.0, 0.5):
        context.set_loras({lora: scale})
        expected = (
            merged(tiny_path, lora_path, scale, tmp_path / f"{scale}.gguf").context().score(TEXT)
        )
        np.testing.assert_allclose(context.score(TEXT), expected, atol=0.02)
        assert np.abs(expected - plain).max() > 0.2
    context.set_loras({})
    np.testing.assert_allclose(context.score(TEXT), plain, atol=1e-3)


def test_a_change_invalidates_cached_tokens(tiny, context, lora_path):
    lora, tokens = tiny.lora(lora_path), tiny.vocab.tokenize(TEXT)
    context.generate(TEXT, max_tokens=1).result()
    sequence = context.sequence()
    sequence.append(tokens[:-1])
    context.set_loras({lora: 1})
    assert context.generate(TEXT, max_tokens=1).result().n_cached == 0
    fresh = tiny.context()
    fresh.set_loras({lora: 1})
    np.testing.assert_allclose(
        sequence.append(tokens[-1:]), fresh.sequence().append(tokens), atol=0.02
    )


def test_a_context_keeps_its_adapter_through_close_and_collection(tiny, context, lora_path):
    lora = tiny.lora(lora_path)
    context.set_loras({lora: 1})
    before = context.score(TEXT)
    lora.close()
    with pytest.raises(ValueError, match="adapter is closed"):
        context.set_loras({lora: 1})
    del lora
    gc.collect()
    np.testing.assert_allclose(context.score(TEXT), before, atol=1e-3)


def test_adapters_cannot_change_under_a_generation(context):
    slowly = Sampler(processors=[lambda *_: time.sleep(0.05)])
    with context.generate("a", sampler=slowly), pytest.raises(StateError, match="idle"):
        context.set_loras({})
    context.set_loras({})


@pytest.mark.parametrize("options", [{"width": 32}, {"architecture": "gemma2"}])
def test_an_adapter_for_another_model_is_refused(options, tiny, tmp_path):
    with pytest.raises(ModelError, match="does not fit"):
        tiny.lora(tiny_models.write_lora(tmp_path / "lora.gguf", **options))


def test_generations_with_their_own_adapters_run_side_by_side(
    tiny, context, tiny_path, lora_path, tmp_path
):
    lora, options = tiny.lora(lora_path), {"max_tokens": 50, "sampler": GREEDY, "logprobs": 2}
    context.set_loras({lora: 0.5})
    asked = {0.5: None, 0: {}, 1: {lora: 1}, -1: {lora: -1}}
    with paused(context):
        jobs = {s: context.generate(TEXT, loras=loras, **options) for s, loras in asked.items()}
        lora.close()  # each keeps what it was started with
    for scale, job in jobs.items():
        reference = merged(tiny_path, lora_path, scale, tmp_path / f"{scale}.gguf")
        expected = reference.context().generate(TEXT, **options).result()
        assert_same_greedy(reference, job.result(), expected)
    assert len({job.result().text for job in jobs.values()}) == 4
    assert context.generate(TEXT, **options).result().tokens == jobs[0.5].result().tokens


def test_adapters_are_part_of_the_caches_key(tiny, context, lora_path):
    one, two = tiny.lora(lora_path), tiny.lora(lora_path)
    order = [None, {one: 1}, {one: 0.5}, {two: 1}, {one: 1, two: 0}, {one: 0}]
    results = [context.generate(letters(30), loras=loras, max_tokens=1).result() for loras in order]
    assert [result.n_cached for result in results] == [0, 0, 0, 0, 29, 29]


def test_a_saved_state_leaves_out_what_other_adapters_made(tiny, context, lora_path, tmp_path):
    context.generate(letters(30), max_tokens=1).result()
    context.generate(letters(30, 1), loras={tiny.lora(lora_path): 1}, max_tokens=1).result()
    context.save(tmp_path / "state")
    context.restore(tmp_path / "state")
    results = [context.generate(letters(30, seed), max_tokens=1).result() for seed in (0, 1)]
    assert [result.n_cached for result in results] == [29, 0]


def test_a_finished_generation_lets_its_adapter_go(tiny, context, lora_path):
    with tiny.lora(lora_path) as lora:
        kept = context.generate("a", loras={lora: 1}, max_tokens=1)
        kept.result()
    for _ in range(2):
        context.generate("a", max_tokens=1).result()
    assert not lora._inner.resource._free


def test_bad_adapters_for_one_generation(tiny, context, tiny_path, lora_path):
    (closed := tiny.lora(lora_path)).close()
    for loras, error, cause in [
        ([closed], TypeError, "loras= needs a dict"),
        ({closed: 1}, ValueError, "adapter is closed"),
        ({tiny.lora(lora_path): float("nan")}, ValueError, "scale"),
        ({Model(tiny_path).lora(lora_path): 1}, ValueError, "own model"),
    ]:
        with pytest.raises(error, match=cause):
            context.generate("a", loras=loras)


def test_an_activated_adapter_is_refused(tiny, tmp_path):
    with pytest.raises(ModelError, match="invocation tokens"):
        tiny.lora(tiny_models.write_lora(tmp_path / "a.gguf", invocation=[9, 10]))
