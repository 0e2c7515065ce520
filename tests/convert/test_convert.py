import json
import shutil
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest

from llamacffi import Model, ModelError, convert, raw
from llamacffi._convert import convert as module
from tests.support import cli, output_of
from tools import models

pytestmark = pytest.mark.real


@pytest.fixture
def folder(tmp_path):
    patterns = ["*.json", "*.txt", "model.safetensors"]
    snapshot = huggingface_hub.snapshot_download(models.MINILM, allow_patterns=patterns)
    return Path(shutil.copytree(snapshot, tmp_path / "my model"))


def test_converting_from_the_hub(minilm, tmp_path):
    result = cli("convert", f"hf:{models.MINILM}", tmp_path / "out.gguf", "--type", "q8_0")
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert Model(tmp_path / "out.gguf").embed("A sentence.") @ minilm.embed("A sentence.") > 0.999


@pytest.mark.parametrize(("is_faster", "kind"), [(True, "BF16"), (False, "F16")])
def test_an_embedder_gets_bf16_where_that_is_faster(
    is_faster, kind, folder, minilm, tmp_path, monkeypatch
):
    monkeypatch.setattr(module.devices, "prefers_bf16", lambda: is_faster)
    convert(folder, tmp_path / "out.gguf")
    model = Model(tmp_path / "out.gguf")
    assert model.metadata["general.file_type"] == getattr(raw.lib, f"LLAMA_FTYPE_MOSTLY_{kind}")
    assert model.embed("A sentence.") @ minilm.embed("A sentence.") > 0.9999


def test_converting_a_folder_runs_none_of_its_code(folder, minilm, tmp_path, monkeypatch):
    for name in ("torch.py", "gguf.py", "sitecustomize.py", "tokenization_bert.py"):
        (folder / name).write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (folder / "pytorch_model.bin").write_text("a pickle")
    staged, run = [], module._run
    monkeypatch.setattr(
        module, "_run", lambda a, *rest: (staged.extend(Path(a[0]).rglob("*")), run(a, *rest))
    )
    monkeypatch.chdir(folder)
    convert(".", tmp_path / "{odd} name.gguf", type="f16")
    assert {file.suffix for file in staged} == {"", ".json", ".md", ".txt", ".safetensors"}
    assert not (tmp_path / "ran").exists()
    np.testing.assert_array_equal(
        Model(tmp_path / "{odd} name.gguf").embed("Hi"), minilm.embed("Hi")
    )


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("config.json", {"auto_map": {"AutoConfig": "evil.Config"}}),
        ("config.json", {"text_config": {"auto_map": {"AutoConfig": "other/repo--evil.Config"}}}),
        ("tokenizer_config.json", {"auto_map": ["evil.Tokenizer", None]}),
    ],
)
def test_auto_map_is_refused(name, entry, folder, tmp_path):
    (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | entry))
    with pytest.raises(ModelError, match=f"{name} has an auto_map"):
        convert(folder, tmp_path / "out.gguf")


def test_a_failure_leaves_the_target(folder, tmp_path):
    target = tmp_path / "out.gguf"
    target.write_text("precious")
    (folder / "config.json").write_text('{"architectures": ["Unheard"]}')
    with pytest.raises(ModelError, match="Unheard is not supported"):
        convert(folder, target)
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelError, match="no safetensors"):
        convert(folder, target)
    assert (target.read_text(), sorted(tmp_path.iterdir())) == ("precious", [folder, target])


def test_without_the_extra_the_error_gives_the_install_command(tmp_path):
    code = """
        import sys, llamacffi
        sys.modules["torch"] = None
        try:
            llamacffi.convert(".", "out.gguf")
        except llamacffi.LibraryError as error:
            print(error)
    """
    assert "pip install '.[convert]'" in output_of(code, cwd=tmp_path)


def test_the_target_cannot_be_a_file_of_the_source(folder):
    with pytest.raises(ValueError, match="would be lost"):
        convert(folder, folder / "model.safetensors")
