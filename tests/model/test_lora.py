import gc
import time

import numpy as np
import pytest

from llamacffi import Model, ModelError, Sampler, StateError
from tests.support import tiny as tiny_models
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
