"""Importance matrices from upstream's `llama-imatrix`, against its own `llama-quantize`."""

import numpy as np
import pytest

from llamacffi import quantize
from tests.compat.conftest import installed
from tests.support import ROOT, cli, succeed
from tests.support import tiny as tiny_models

pytestmark = pytest.mark.compat


def weights(path):
    tensors, gguf = tiny_models.gguf.GGUFReader(path).tensors, tiny_models.gguf
    rows = (gguf.dequantize(t.data, t.tensor_type) for t in tensors if "ffn_up" in t.name)
    return np.concatenate([row.ravel() for row in rows])


@pytest.mark.parametrize("architecture", ["llama", "qwen3moe"])
@pytest.mark.parametrize("form", ["gguf", "dat"])
def test_the_weights_are_those_that_upstream_makes(architecture, form, tmp_path):
    source, programs = tiny_models.write(tmp_path / "m.gguf", architecture), installed(9222) / "bin"
    matrix, theirs, ours, plain = (tmp_path / name for name in (f"i.{form}", "a", "b", "c"))
    text = ("-f", ROOT / "README.md", "-c", 128, "--chunks", 4, "-t", 1)
    succeed(programs / "llama-imatrix", "-m", source, *text, "-o", matrix, "--output-format", form)
    succeed(programs / "llama-quantize", "--imatrix", matrix, source, theirs, "q4_0", 1)
    quantize(source, ours, "q4_0", imatrix=matrix)
    quantize(source, plain, "q4_0")
    assert np.mean(weights(ours) == weights(theirs)) > 0.99  # the builds round differently
    assert np.mean(weights(plain) == weights(theirs)) < 0.5


def test_an_old_build_says_that_it_takes_none(tiny_path, tmp_path):
    env = {"LLAMACFFI_PREFIX": installed(7880)}
    result = cli("quantize", tiny_path, tmp_path / "q.gguf", "--imatrix", tiny_path, env=env)
    assert (result.returncode, "too old to take an importance" in result.stderr) == (1, True)
