"""Settings that abort llama.cpp run in a child process, where a crash fails only this test."""

import json
import logging
import os
import re

import pytest

from llamacffi import Model, ModelError, raw
from llamacffi._utils import system
from tests.support import has_gpu, needs, output_of
from tests.support import tiny as tiny_models
from tools import models

TRY_EACH = """
    import json, sys, llamacffi
    model = llamacffi.Model(sys.argv[1])
    for settings in json.loads(sys.argv[2]):
        try:
            with model.context(**settings) as context:
                jobs = [context.generate([5], max_tokens=2) for _ in range(3)]
                print({job.result().finish_reason for job in jobs} and "works", flush=True)
        except (llamacffi.Error, ValueError, TypeError, MemoryError) as error:
            print(type(error).__name__, repr(str(error)), flush=True)
"""
WORKING_TYPES = ["f32", "f16", "bf16", "q8_0", "q4_0", "q4_1", "q5_0", "q5_1", "iq4_nl", "mxfp4"]
WORKING_TYPES += ["f8_e4m3"] * hasattr(raw.lib, "GGML_TYPE_F8_E4M3")
COMMON_TYPES = ("f32", "f16", "q8_0", "q4_0")
DECODER = [
    ({"n_batch": 0}, "ValueError", "n_batch"),
    ({"n_batch": 4, "n_seq_max": 8}, "ValueError", "n_seq_max=8"),
    ({"n_seq_max": 0}, "ValueError", "n_seq_max"),
    ({"n_seq_max": 257}, "ValueError", "n_seq_max"),
    ({"n_outputs_max": 1}, "TypeError", "n_outputs_max"),
    ({"n_ctx": 2**32 - 1}, "MemoryError", "GiB"),
    ({"n_ctx": -1}, "ValueError", "n_ctx"),
    ({"type_k": 4}, "ValueError", "type_k"),
    ({"type_k": "q4_k", "flash_attn_type": "disabled"}, "ValueError", "type_k"),
    *(({"type_v": kind}, "ValueError", "type_v") for kind in ("i32", "q8_1", "f64", 9999)),
    ({"type_v": "q8_0", "flash_attn_type": "disabled"}, "ModelError", "flash"),
    ({"flash_attn_type": 77}, "ValueError", "flash_attn_type"),
    ({"pooling_type": 77}, "TypeError", "pooling_type"),
    ({"embeddings": True}, "TypeError", "embed"),
    ({"attention_type": "non_causal"}, "TypeError", "attention_type"),
    ({"rope_freq_base": float("nan")}, "ValueError", "rope_freq_base"),
    ({"rope_freq_base": -1}, "ValueError", "rope_freq_base"),
    ({"f16_kv": True}, "TypeError", "type_k"),
    ({"cache_bytes": -1}, "ValueError", "cache_bytes"),
    ({"cache_bytes": "1G"}, "TypeError", "cache_bytes"),
    ({"cache_byte": 1}, "TypeError", "did you mean 'cache_bytes'"),
    ({"cache_bytes": 1}, "works", ""),
    ({"n_threads": 100_000}, "works", ""),
    ({"n_threads": 0}, "works", ""),
    ({"n_threads": -1}, "works", ""),
    ({"n_ctx": 1}, "works", ""),
    ({"n_batch": 1}, "works", ""),
    ({"n_ubatch": 0}, "works", ""),
    ({"n_ctx": 256, "n_seq_max": 3, "kv_unified": False}, "works", ""),
    ({"rope_scaling_type": "yarn", "rope_freq_scale": 0.25}, "works", ""),
    *(  # a GPU may refuse the rare ones, but must not abort
        ({"type_k": kind, "type_v": kind}, "works" * (kind in COMMON_TYPES or not has_gpu()), "")
        for kind in WORKING_TYPES
    ),
]
ENCODER_DECODER = [
    ({"n_seq_max": 2}, "ValueError", "n_seq_max=1"),
    ({"kv_unified": True}, "ValueError", "kv_unified=False"),
    ({"n_ubatch": 8}, "works", ""),
]


def check(path, table):
    lines = output_of(TRY_EACH, path, json.dumps([row[0] for row in table])).splitlines()
    wrong = [
        (settings, line)
        for (settings, outcome, cause), line in zip(table, lines, strict=True)
        if not (line.startswith(outcome) and cause in line)
    ]
    assert wrong == []


def test_settings_work_or_raise(tiny_path):
    check(tiny_path, DECODER)


@pytest.mark.real
def test_settings_of_an_encoder_decoder():
    check(models.converted(models.T5, "f32"), ENCODER_DECODER)


def test_the_default_length_follows_the_model_and_the_memory(tiny, tmp_path, monkeypatch):
    assert tiny.context().n_ctx == 1024
    with Model(tiny_models.write(tmp_path / "long.gguf", n_ctx=1 << 20), n_gpu_layers=0) as model:
        assert model.context().n_ctx == 32768
        per_token = tiny_models.LAYERS * tiny_models.WIDTH * 2 * 2  # keys and values, in f16
        monkeypatch.setattr(system, "available_memory", lambda: 4 * 2048 * per_token)
        assert model.context().n_ctx == 2048


def allocated(model, caplog, **settings):
    """The bytes of the buffers that llama.cpp says it has made for a real context's memory."""
    caplog.clear()
    with caplog.at_level(logging.INFO, "llamacffi"), model.context(**settings) as context:
        sizes = re.findall(r"(?:KV|RS) buffer size = +([\d.]+) MiB", caplog.text)
        return context.n_ctx, sum(map(float, sizes)) * 2**20


@pytest.mark.parametrize(
    ("architecture", "settings"),
    [
        ("qwen35", {}),
        ("lfm2", {}),
        ("deepseek2", {}),
        ("gemma3", {}),
        ("gemma3", {"swa_full": False}),
        ("llama", {"type_k": "q8_0"}),
    ],
)
def test_each_kind_of_cache_is_sized_as_it_is_allocated(
    architecture, settings, tmp_path, caplog, monkeypatch
):
    if architecture == "qwen35" and not hasattr(raw.lib, "llama_set_adapters_lora"):
        pytest.skip("this llama.cpp is older than Qwen3.5")
    path = tiny_models.write(tmp_path / "m.gguf", architecture, n_ctx=1 << 20)
    with Model(path) as model, pytest.raises(MemoryError, match=f"n_ctx={2**30} needs"):
        model.context(n_ctx=2**30, **settings)  # on a GPU, if there is one
    with Model(path, n_gpu_layers=0) as model:
        with pytest.raises(MemoryError, match="n_ctx=268435456 needs"):
            model.context(n_ctx=2**28, **settings)
        _, size = allocated(model, caplog, n_ctx=16384, **settings)
        monkeypatch.setattr(system, "available_memory", lambda: int(size * 1.01))
        assert allocated(model, caplog, n_ctx=16384, **settings) == (16384, size)
        monkeypatch.setattr(system, "available_memory", lambda: int(size * 0.99))
        with pytest.raises(MemoryError):
            model.context(n_ctx=16384, **settings)
        monkeypatch.setattr(system, "available_memory", lambda: int(size * 4.02))
        assert allocated(model, caplog, **settings)[0] == 16384


def test_an_encoder_cannot_generate(minilm):
    with pytest.raises(ModelError, match=r"use embed\(\)"):
        minilm.context()


@needs("llama_n_rs_seq")
def test_rollback_states_need_a_batch_that_holds_them(tiny_path, tmp_path):
    table = [({"n_rs_seq": 8, "n_ubatch": size}, "ValueError", "n_rs_seq=8") for size in (4, 9)]
    table += [
        ({"n_rs_seq": 8, "n_ubatch": 10}, "works", ""),
        ({"n_rs_seq": 8, "n_ctx": 9}, *table[0][1:]),
    ]
    if not os.environ.get("LLAMACFFI_PREFIX"):  # in older builds LFM2 has no such states
        check(tiny_models.write(tmp_path / "lfm2.gguf", "lfm2"), table)
    check(tiny_path, [({"n_rs_seq": 8, "n_ubatch": 4}, "works", "")])
