import os
import struct

import numpy as np
import pytest

from llamacffi import Model, ModelError, quantize, raw
from tests.support import tiny as tiny_models


def test_a_quantized_copy_is_smaller_and_close(tiny_path, context, tmp_path):
    target = tmp_path / "q.gguf"
    target.write_text("replaced on success")
    quantize(tiny_path, target, "q8_0")
    model = Model(target)
    assert model.metadata["general.file_type"] == raw.lib.LLAMA_FTYPE_MOSTLY_Q8_0
    assert target.stat().st_size < tiny_path.stat().st_size / 3
    assert np.abs(model.context().score("some text") - context.score("some text")).mean() < 0.2
    assert list(tmp_path.iterdir()) == [target]


def test_a_split_source_becomes_one_file(tmp_path):
    tiny_models.write(tmp_path / "split.gguf", split_max_tensors=8)
    quantize(tmp_path / "split-00002-of-00003.gguf", tmp_path / "q.gguf", "q4_0")
    assert len(Model(tmp_path / "q.gguf").context().score("abc")) > 0


@pytest.mark.parametrize(
    ("ftype", "options", "error", "message"),
    [
        ("q4_0", {}, ModelError, "requantizing"),
        (
            "q4_0",
            {"allow_requantize": True, "token_embedding_type": "i32"},
            ModelError,
            "cannot quantize",
        ),
        (
            "q4_0",
            {"allow_requantize": True, "token_embedding_type": "q4_k"},
            ModelError,
            "cannot quantize",
        ),
        ("guessed", {}, ModelError, "cannot quantize"),
        ("q4_km", {}, ValueError, "did you mean 'q4_k_m'"),
        ("q4_0", {"keep_split": True}, TypeError, "keep_split"),
    ],
)
def test_a_failure_harms_neither_source_nor_target(
    ftype, options, error, message, tiny_path, tmp_path
):
    source, target = tmp_path / "q8.gguf", tmp_path / "precious.gguf"
    quantize(tiny_path, source, "q8_0")
    target.write_text("precious")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(error, match=message):
        quantize(source, target, ftype, **options)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_bad_paths(tiny_path, tmp_path):
    link = os.link if os.name == "nt" else os.symlink  # which there needs a privilege
    link(tiny_path, tmp_path / "link.gguf")
    for target in (tiny_path, tmp_path / "link.gguf"):
        with pytest.raises(ValueError, match="is the source"):
            quantize(tiny_path, target, "q8_0")
    with pytest.raises(FileNotFoundError, match=r"absent\W+q.gguf"):
        quantize(tiny_path, tmp_path / "absent" / "q.gguf", "q8_0")
    with pytest.raises(FileNotFoundError):
        quantize(tmp_path / "absent.gguf", tmp_path / "q.gguf", "q8_0")


def test_progress_rises_to_one_and_cancels_by_raising(tiny_path, tmp_path):
    seen = []
    quantize(tiny_path, tmp_path / "q.gguf", "q8_0", progress=seen.append)
    assert (seen, seen[-1]) == (sorted(set(seen)), 1)
    assert len(seen) > 10
    with pytest.raises(ZeroDivisionError):
        quantize(tiny_path, tmp_path / "r.gguf", "q8_0", progress=lambda _: 1 / 0)
    assert list(tmp_path.iterdir()) == [tmp_path / "q.gguf"]


def matrix_for(name, value=1.0, width=tiny_models.WIDTH):
    header = struct.pack(f"<ii{len(name)}sii", 1, len(name), name, 1, width)
    return header + np.full(width, value, np.float32).tobytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not an importance matrix"),
        (b"some text to calibrate on", "not an importance matrix"),
        (matrix_for(b"blk.0.attn_q.weight")[:-4], "is damaged"),
        (matrix_for(b"blk.0.attn_q.weight", np.nan), "is damaged"),
        (matrix_for(b"blk.9.attn_q.weight"), "is for another model"),
        (matrix_for(b"blk.0.attn_q.weight", width=3), "size 3 is different"),
        (None, "is no importance matrix: it is a model"),
    ],
    ids=["empty", "text", "cut off", "NaN", "other names", "other sizes", "a model"],
)
def test_a_bad_importance_matrix_is_named(content, cause, tiny_path, tmp_path):
    if "llama_model_imatrix_data" not in raw.ffi.list_types()[1]:
        pytest.skip("this llama.cpp takes no importance matrix through its C API")
    (matrix := tmp_path / "matrix").write_bytes(
        tiny_path.read_bytes() if content is None else content
    )
    with pytest.raises(ModelError, match=cause):
        quantize(tiny_path, tmp_path / "q.gguf", "q4_0", imatrix=matrix)
    assert list(tmp_path.iterdir()) == [matrix]
