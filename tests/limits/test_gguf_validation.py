"""A file with one bit of its header changed works or raises, and never ends the process."""

import json
import random
import sys
from pathlib import Path

import pytest

from llamacffi import raw
from tests.support import needs_fork, run
from tests.support import tiny as tiny_models

pytestmark = needs_fork

DECODERS = ["llama", "gemma3", "qwen3", "qwen35", "lfm2", "mamba", "gpt2", "deepseek2"]
ENCODERS = ["bert", "gemma-embedding"]
# `ValueError` is for a text that the vocabulary can no longer spell.
OUTCOMES = ("works", "ModelError", "ValueError", "ContextFullError")


def write_all(folder):
    files = {
        tiny_models.write(folder / f"{name}.gguf", name): kind
        for kind, names in (("decoder", DECODERS), ("encoder", ENCODERS))
        for name in names
    }
    files[tiny_models.write_lora(folder / "lora.gguf")] = "adapter"
    tiny_models.write(folder / "base.gguf", markers=tiny_models.IMAGE_MARKERS)
    for kind in ("gemma4uv", "idefics3", "qwen3vl_merger"):
        files[tiny_models.write_projector(folder / f"{kind}.gguf", kind)] = "projector"
    return files


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    if not hasattr(raw.lib, "llama_process"):
        pytest.skip("the checks follow the assertions of the pinned llama.cpp")
    return write_all(tmp_path_factory.mktemp("damage"))


def bits(path):
    """The header's bits, and those of them that are in a setting's value or a tensor's shape."""
    reader, numeric = tiny_models.gguf.GGUFReader(path), []
    for field in reader.fields.values():
        if not field.name.startswith("GGUF.") and len(field.data) <= 4:
            size = sum(part.nbytes for part in field.parts)
            value = sum(field.parts[index].nbytes for index in field.data)
            if value <= 16:
                numeric += range(8 * (field.offset + size - value), 8 * (field.offset + size))
    return range(8 * reader.data_offset), numeric


def faults(cases, outcomes=OUTCOMES):
    """Each case is `(kind, file, bit)`."""
    lines = [
        json.dumps([kind, str(path), bit, str(path.with_name("base.gguf"))])
        for kind, path, bit in cases
    ]
    program = Path(__file__).with_name("flipper.py")
    result = run(sys.executable, program, input="\n".join(lines), timeout=3000)
    endings = map(json.loads, result.stdout.splitlines())
    return [
        (path.name, bit, status, said)
        for (_, path, bit), (status, said) in zip(cases, endings, strict=True)
        if status or not said.startswith(tuple(outcomes))
    ]


@pytest.mark.slow
def test_the_files_work_as_they_are(files):
    cases = [(kind, path, 8 * path.stat().st_size - 32) for path, kind in files.items()]
    assert faults(cases, ["works"]) == []


@pytest.mark.parametrize(
    "count", [pytest.param(60, marks=pytest.mark.slow), pytest.param(1000, marks=pytest.mark.soak)]
)
@pytest.mark.parametrize("where", ["anywhere", "in a value"])
def test_one_changed_bit(where, count, files):
    choices = random.Random(count)
    candidates = {path: bits(path)[where == "in a value"] for path in files}
    paths = choices.choices(list(files), k=count)
    assert faults([(files[path], path, choices.choice(candidates[path])) for path in paths]) == []
