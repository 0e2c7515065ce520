"""Weights repacked for this CPU's own instructions, against the same weights left as they are."""

from unittest import mock

import numpy as np
import pytest

from llamacffi import Model, params, quantize
from llamacffi._loader.locate import Installation
from llamacffi._native import repacking
from tests.support import letters, paused
from tests.support import tiny as tiny_models

WIDE = 256  # a K-quant's block


def outputs(path, **options):
    """From batches of one row, of part of a tile, and of several sequences."""
    lengths = (3, 40, 41)
    with Model(path, n_gpu_layers=0, **options) as model:
        if model.metadata["general.architecture"] in ("bert", "gemma-embedding"):
            return model.embed(["a " * n for n in lengths], pooling="mean", normalize=False)
        with model.context(n_ctx=512, n_seq_max=4, kv_unified=False, n_threads=2) as context:
            with paused(context):
                prompts = [letters(n, n) for n in lengths]
                jobs = [context.generate(p, max_tokens=0, prompt_logprobs=0) for p in prompts]
            return np.array([e.logprob for job in jobs for e in job.result().prompt_logprobs if e])


def assert_unchanged_by_repacking(source, ftype):
    quantize(source, path := source.with_name(f"{ftype}.gguf"), ftype)
    assert np.abs(outputs(path) - outputs(path, use_extra_bufts=False)).mean() < 0.05


@pytest.mark.parametrize("ftype", ["f16", "q8_0", "q4_0", "q4_k_s", "q5_k_s", "q6_k", "iq4_xs"])
def test_each_type(ftype, tmp_path):
    up, down = (WIDE, tiny_models.WIDTH), (tiny_models.WIDTH, WIDE)
    tensors = {
        f"blk.{layer}.ffn_{name}.weight": shape
        for layer in range(tiny_models.LAYERS)
        for name, shape in {"gate": up, "up": up, "down": down}.items()
    }
    with mock.patch.object(tiny_models, "HIDDEN", WIDE):
        source = tiny_models.write(tmp_path / "model.gguf", n_vocab=384, tensors=tensors)
    assert_unchanged_by_repacking(source, ftype)


@pytest.mark.parametrize(
    ("architecture", "is_bundled", "is_safe"),
    [("llama", True, True), ("mamba", True, False), ("llama", False, False)],
)
def test_amx_gets_only_tested_architectures_and_only_in_the_bundled_build(
    architecture, is_bundled, is_safe, tmp_path, monkeypatch
):
    path = tiny_models.write(tmp_path / "model.gguf", architecture)
    monkeypatch.setattr(repacking, "has_amx", lambda: True)
    monkeypatch.setattr(Installation, "is_bundled", is_bundled)
    with mock.patch.object(params, "to_c", wraps=params.to_c) as to_c:
        Model(path, n_gpu_layers=0).close()
    loading = [call for call in to_c.mock_calls if call.args == ("llama_model_params",)][-1]
    assert loading.kwargs.get("use_extra_bufts", True) == is_safe


@pytest.mark.everywhere
@pytest.mark.parametrize(
    "architecture", [*sorted(repacking.SAFE_WITH_AMX), "deepseek2", "lfm2", "mamba", "qwen35"]
)
def test_each_architecture(architecture, tmp_path):
    if not (repacking.has_amx() and repacking.is_safe("llama")):
        pytest.skip("AMX is not in use, so this would compare a computation with itself")
    source = tiny_models.write(tmp_path / "model.gguf", architecture, n_vocab=384)
    is_narrow = architecture in ("deepseek2", "mamba")  # older builds cannot quantize some rows
    assert_unchanged_by_repacking(source, "f16" if is_narrow else "q8_0")
