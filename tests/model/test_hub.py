"""Choosing and fetching GGUF files, against a hub on loopback."""

import hashlib
import json
import re

import pytest

from llamacffi import Model
from tests.support import output_of
from tests.support import tiny as tiny_models
from tests.support.server import serving
from tools import models

COMMIT = "c" * 40
LOAD = """
    import sys, llamacffi
    try:
        model = llamacffi.Model(sys.argv[1], mmproj=len(sys.argv) > 2)
        print(model.metadata["general.name"], bool(model._projector))
    except llamacffi.Error as error:
        print(error)
"""


@pytest.fixture(scope="module")
def repositories(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")

    def model(name, **options):
        return tiny_models.write(
            folder / f"{name}.gguf", metadata={"general.name": name}, **options
        )

    model("split", split_max_tensors=8)
    quants = {
        f"m-{name}.gguf": model(name) for name in ("Q8_0", "Q4_K_M", "Q4_0", "Q4_0_4_4", "BF16")
    }
    shards = {
        f"Q6_K/{file.name.replace('split', 'm-Q6_K')}": file for file in folder.glob("split-*")
    }
    return {
        "many": quants | shards | {"mmproj-Q4_K_M.gguf": model("not a model")},
        "one": {"weights.gguf": model("only")},
        "odd": {"a-IQ1_S.gguf": model("a"), "a-IQ2_S.gguf": model("b")},
        "plain": {"model.safetensors": model("unconverted")},
    }


@pytest.fixture
def hub(repositories):
    def lookup(path):
        if (tree := re.match(r"/api/models/test/(\w+)/tree/", path)) and tree[1] in repositories:
            entries = [
                {"type": "file", "path": name, "size": 1, "oid": "0"}
                for name in repositories[tree[1]]
            ]
            return json.dumps(entries).encode(), {}
        if file := re.fullmatch(r"/test/(\w+)/resolve/\w+/(.+)", path):
            tag = hashlib.sha256(path.encode()).hexdigest()
            return repositories[file[1]][file[2]].read_bytes(), {
                "ETag": f'"{tag}"',
                "X-Repo-Commit": COMMIT,
            }
        return None

    return lambda: serving(lookup)


@pytest.fixture
def load(tmp_path):
    def load(url, *arguments, **env):
        env |= {"HF_ENDPOINT": url, "HF_HUB_CACHE": tmp_path, "HF_HUB_DISABLE_TELEMETRY": 1}
        return output_of(LOAD, *arguments, env=env | {"HF_HUB_DISABLE_IMPLICIT_TOKEN": 1})

    return load


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("many", "^Q4_K_M False"),
        ("many:q8_0", "^Q8_0"),
        ("many:Q4_0", "^Q4_0 "),
        ("many:q6_k", "^split"),
        ("many:m-BF16.gguf", "^BF16"),
        ("one", "^only"),
        ("many:f16", "matches 'f16'.*m-BF16.gguf, m-Q4_0.gguf"),
        ("odd", "obvious default.*a-IQ1_S.gguf, a-IQ2_S.gguf"),
        ("plain", "llamacffi convert hf:test/plain model.gguf"),
        ("absent", "cannot get hf:test/absent"),
    ],
)
def test_choosing_a_file(name, said, hub, load):
    with hub() as url:
        assert re.search(said, load(url, f"hf:test/{name}"))


@pytest.mark.real
def test_the_projector_comes_only_when_wanted(hub, repositories, load, tmp_path):
    repositories["vision"] = {
        "v-f16.gguf": models.converted(models.SMOLVLM, "f16"),
        "mmproj-v-f16.gguf": models.converted(models.SMOLVLM, "f16", mmproj=True),
    }
    with hub() as url:
        assert load(url, "hf:test/vision").endswith("False")
        assert not list(tmp_path.rglob("mmproj*"))
        assert load(url, "hf:test/vision:f16", "with images").endswith("True")
        assert "has no GGUF projector" in load(url, "hf:test/one", "with images")


def test_a_cached_model_works_offline(hub, load):
    with hub() as url:
        load(url, "hf:test/many:q6_k")
        assert load(url, "hf:test/many:q6_k", HF_HUB_OFFLINE=1) == "split False"
    assert load(url, "hf:test/many:q6_k") == "split False"
    assert "cannot get hf:test/one" in load(url, "hf:test/one", HF_HUB_OFFLINE=1)


@pytest.mark.parametrize("name", ["hf:", "hf:owner", "hf:a/b/c", "hf:a/b:"])
def test_a_malformed_name(name):
    with pytest.raises(ValueError, match="hf:owner/repo"):
        Model(name)
