import logging
import multiprocessing
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

from llamacffi import Error, LibraryError, Model, ModelError, Vocab, raw
from tests.support import GREEDY, SOURCE, python
from tests.support import tiny as tiny_models
from tools import models


def speak(model):
    return model.context(n_threads=1).generate("abc", max_tokens=8, sampler=GREEDY).result().tokens


def test_paths_as_users_type_them(tiny, tiny_path, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    name = "mein modèle 模型.gguf"
    shutil.copy(tiny_path, name)
    for source in (name, f"~/{name}", Path(name), Path("~") / name, tmp_path / name):
        assert speak(Model(source)) == speak(tiny)


def test_metadata_is_typed_and_read_only(tiny):
    assert tiny.metadata["general.architecture"] == "llama"
    assert (
        tiny.metadata["llama.context_length"] == raw.lib.llama_model_n_ctx_train(tiny.ptr) == 1024
    )
    assert tiny.metadata["llama.attention.layer_norm_rms_epsilon"] == pytest.approx(1e-5)
    assert "tokenizer.ggml.tokens" not in tiny.metadata
    with pytest.raises(TypeError):
        tiny.metadata["general.architecture"] = "other"


@pytest.fixture
def shards(tmp_path):
    tiny_models.write(tmp_path / "split.gguf", split_max_tensors=8)
    return sorted(tmp_path.glob("split-*"))


def test_a_split_model_loads_from_any_shard(shards, tiny):
    assert len(shards) == 3
    for shard in shards:
        assert speak(Model(shard)) == speak(tiny)
        assert len(Vocab(shard)) == len(tiny.vocab)


def test_a_missing_or_renamed_shard_is_named(shards):
    renamed = shards[1].rename(shards[1].with_name("renamed.gguf"))
    with pytest.raises(ModelError, match=r"missing shard: split-00002-of-00003.gguf"):
        Model(shards[2])
    with pytest.raises(ModelError, match="one of 3 shards"):
        Model(renamed)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is empty"),
        (
            lambda data: b"version https://git-lfs.github.com/spec/v1\noid sha256:0",
            "Git LFS pointer",
        ),
        (lambda data: b"\n<!DOCTYPE html><html>", "HTML page"),
        (lambda data: b"tjgg" + data[4:], "old GGML format"),
        (lambda data: b'\x08\0\0\0\0\0\0\0{"a": 1}', "safetensors"),
        (lambda data: b"PK\x03\x04", "ZIP"),
        (lambda data: b"hello", "starts with b'hello'"),
        (lambda data: data[:4] + b"\1" + data[5:], "GGUFv1"),
        (lambda data: data[:10], "cut off"),
        (lambda data: data[:1000], "cut off"),
        (lambda data: data[: len(data) // 2], "cut off: .* of .* bytes"),
        (lambda data: data[:-100], "cut off: .* of .* bytes"),
    ],
)
def test_a_file_that_will_not_load_says_what_it_is(damage, message, tiny_path, tmp_path):
    (tmp_path / "m.gguf").write_bytes(damage(tiny_path.read_bytes()))
    with pytest.raises(ModelError, match=message):
        Model(tmp_path / "m.gguf")


@pytest.mark.real
def test_other_kinds_of_gguf_say_what_they_are_for(lora_path, tmp_path):
    for path, message in [
        (lora_path, "LoRA adapter"),
        (models.converted(models.SMOLVLM, "f16", mmproj=True), "multimodal projector"),
        (SOURCE / "models" / "ggml-vocab-llama-spm.gguf", r"Vocab\(path\)"),
    ]:
        with pytest.raises(ModelError, match=message):
            Model(path)


def test_an_unknown_architecture_carries_the_native_log(tmp_path):
    with pytest.raises(ModelError, match=r"'llama9'.*newer than the library") as caught:
        Model(tiny_models.write(tmp_path / "m.gguf", "llama9"))
    assert any("unknown model architecture" in line for line in caught.value.log)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.log) == (str(caught.value), caught.value.log)
    assert isinstance(copy, Error)


def test_progress_rises_to_one_and_cancels_by_raising(tiny_path):
    seen = []
    Model(tiny_path, progress=seen.append)
    assert seen == sorted(seen)
    assert (len(seen) > 5, seen[-1]) == (True, 1)
    for stop_at in (0.3, 1):
        with pytest.raises(ZeroDivisionError):
            Model(tiny_path, progress=lambda fraction, stop_at=stop_at: 1 / (fraction < stop_at))


@pytest.mark.parametrize("options", [{"n_gpu_layers": 99}, {"tensor_split": [1, 1]}])
def test_a_gpu_request_is_not_served_by_the_cpu(options, tiny_path):
    with pytest.raises(LibraryError, match="asks for a GPU"):
        Model(tiny_path, devices=[], **options)


def test_boundary_flags_can_be_overridden(tiny_path):
    overrides = {"tokenizer.ggml.add_bos_token": False, "tokenizer.ggml.add_eos_token": True}
    tokens = Model(tiny_path, kv_overrides=overrides).vocab.tokenize("a")
    assert (tokens[0] != tiny_models.BOS, tokens[-1]) == (True, tiny_models.EOS)


def test_the_native_log_goes_to_the_logger_and_nothing_is_printed(tiny_path, caplog):
    with caplog.at_level(logging.INFO, "llamacffi"):
        Model(tiny_path)
    assert any("llama_model_loader" in record.message for record in caplog.records)
    code = """
        import llamacffi, sys
        llamacffi.Model(sys.argv[1]).context().generate("a", max_tokens=9).result()
    """
    result = python(code, tiny_path)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_model_pickles_as_its_recipe(tiny, tiny_path, monkeypatch):
    monkeypatch.chdir(tiny_path.parent)
    model = Model(tiny_path.name, n_gpu_layers=0, progress=lambda _: None)
    data = pickle.dumps(model)
    assert len(data) < 1000
    assert b"llamacffi._" not in data
    monkeypatch.chdir("/")
    assert speak(pickle.loads(data)) == speak(tiny)
    for handle in (model.vocab, model.context()):
        with pytest.raises(TypeError, match="pickle the Model"):
            pickle.dumps(handle)


def test_a_model_works_in_a_spawned_process(minilm):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        np.testing.assert_allclose(
            pool.apply(Model.embed, (minilm, "hi")), minilm.embed("hi"), atol=1e-6
        )
