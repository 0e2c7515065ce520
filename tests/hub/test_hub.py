"""Choosing and fetching GGUF files, against a hub on loopback."""

import hashlib
import json
import re
import shutil

import numpy as np
import pytest

from llamacffi import Model
from llamacffi._hub.resolve import Name, is_name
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


def last_layer(path):
    """As upstream's converter writes a multi-token prediction head by itself."""
    writer = tiny_models.gguf.GGUFWriter(path, "llama")
    for name in ("token_embd", "blk.2.nextn.eh_proj"):
        writer.add_tensor(f"{name}.weight", np.zeros((4000, 64), np.float32))
    return tiny_models.finish(writer, path)


@pytest.fixture(scope="module")
def repositories(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")

    def model(name, metadata=None, **options):
        return tiny_models.write(
            folder / f"{name}.gguf", metadata={"general.name": name} | (metadata or {}), **options
        )

    model("split", split_max_tensors=8)
    quants = {
        f"m-{name}.gguf": model(name) for name in ("Q8_0", "Q4_K_M", "Q4_0", "Q4_0_4_4", "BF16")
    }
    shards = {
        f"Q6_K/{file.name.replace('split', 'm-Q6_K')}": file for file in folder.glob("split-*")
    }
    projector = tiny_models.write_projector(folder / "projector.gguf", "idefics3")
    return {
        "many": quants | shards | {"p-Q4_K_M.gguf": projector},
        "one": {"weights.gguf": model("only")},
        "odd": {"a-IQ1_S.gguf": model("a"), "a-IQ2_S.gguf": model("b")},
        "drafts": {
            "MTP/m-Q8_0-MTP.gguf": last_layer(folder / "head.gguf"),
            "e-Q4_K_M.gguf": model("eagle", metadata={"llama.target_layers": [0, 1]}),
            "small/m-Q4_K_M.gguf": model("small"),
            "m-BF16.gguf": model("large BF16", n_vocab=5000),
            "m-UD-Q4_K_XL.gguf": model("large Q4", n_vocab=5000),
        },
        "misnamed": {
            "mtp-imatrix-mmproj-Q4_K_M.gguf": model("misnamed"),
            "m-Q8_0.gguf": quants["m-Q8_0.gguf"],
        },
        "sizes": {
            "a/m-Q4_K_M.gguf": model("in a", markers=tiny_models.IMAGE_MARKERS),
            "a/mmproj-f16.gguf": projector,
            "b/m-Q4_0.gguf": model("in b", markers=tiny_models.IMAGE_MARKERS),
            "b/vision-f32.gguf": projector,
            "one-Q5_K_M.gguf": model("one", markers=tiny_models.IMAGE_MARKERS),
            "mmproj-one-f32.gguf": projector,
            "mmproj-two-f16.gguf": projector,
        },
        "plain": {"model.safetensors": model("unconverted")},
    }


@pytest.fixture
def lookup(repositories):
    def lookup(path):
        if (tree := re.match(r"/api/models/test/(\w+)/tree/", path)) and tree[1] in repositories:
            entries = [
                {"type": "file", "path": name, "size": file.stat().st_size, "oid": "0"}
                for name, file in repositories[tree[1]].items()
            ]
            return json.dumps(entries).encode(), {}
        if file := re.fullmatch(r"/test/(\w+)/resolve/\w+/(.+)", path):
            tag = hashlib.sha256(path.encode()).hexdigest()
            return repositories[file[1]][file[2]].read_bytes(), {
                "ETag": f'"{tag}"',
                "X-Repo-Commit": lookup.commit,
            }
        return None

    lookup.commit = COMMIT
    return lookup


@pytest.fixture
def hub(lookup):
    return lambda: serving(lookup)


@pytest.fixture
def load(tmp_path):
    def load(url, *arguments, code=LOAD, **env):
        env |= {"HF_ENDPOINT": url, "HF_HUB_CACHE": tmp_path, "HF_HUB_DISABLE_TELEMETRY": 1}
        env["HF_HUB_ETAG_TIMEOUT"] = None  # Windows overflows on a huge one
        return output_of(code, *arguments, env=env | {"HF_HUB_DISABLE_IMPLICIT_TOKEN": 1})

    return load


@pytest.mark.everywhere
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("many", "^Q4_K_M False"),
        ("many:q8_0", "^Q8_0"),
        ("many:Q4_0", "^Q4_0 "),
        ("many:q6_k", "^split"),
        ("many:m-BF16.gguf", "^BF16"),
        ("one", "^only"),
        ("drafts", "^large Q4"),
        ("drafts:small/m-Q4_K_M.gguf", "^small"),
        ("drafts:m-Q8_0-MTP.gguf", "it is a draft head"),
        ("misnamed", "^misnamed"),
        ("drafts:q8_0", "no model in"),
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


def test_shards_come_from_one_commit(lookup, load):
    asked = []
    with serving(lambda path: (asked.append(path), lookup(path))[1]) as url:
        assert load(url, "hf.co/test/many@v2:q6_k") == "split False"
    assert "/tree/v2" in "".join(asked)
    later = [path for path in asked if "/resolve/" in path and "00001-of" not in path]
    assert {path.split("/")[4] for path in later} == {COMMIT}


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        ("hf.co/a/b:Q4_K_M", "hf:a/b:Q4_K_M"),
        ("hf.co/a/b:latest", "hf:a/b"),
        ("huggingface.co/a/b", "hf:a/b"),
        ("https://huggingface.co/a/b/", "hf:a/b"),
        ("https://huggingface.co/a/b/tree/main", "hf:a/b@main"),
        ("https://huggingface.co/a/b/blob/v1/Q4/m%20x.gguf", "hf:a/b@v1:Q4/m x.gguf"),
        ("https://huggingface.co/a/b/resolve/main/m.gguf?download=true", "hf:a/b@main:m.gguf"),
        ("hf://a/b@v1/m.gguf", "hf:a/b@v1:m.gguf"),
        ("hf:a/b@refs/pr/1:q8_0", "hf:a/b@refs/pr/1:q8_0"),
        ("hf:a/b:q8_0@v1", "hf:a/b@v1:q8_0"),
    ],
)
def test_names_as_people_paste_them(pasted, meant):
    assert (is_name(pasted), str(Name.parse(pasted))) == (True, meant)


@pytest.mark.everywhere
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


@pytest.mark.everywhere
@pytest.mark.parametrize("is_recorded", [True, False])
def test_offline_a_name_means_the_same_file_as_before(is_recorded, lookup, hub, load, tmp_path):
    with hub() as url:
        assert load(url, "hf:test/many") == "Q4_K_M False"
        lookup.commit = "d" * 40
        assert load(url, "hf:test/many:q8_0") == "Q8_0 False"
    if not is_recorded:  # as in a cache that another program has filled
        shutil.rmtree(next(tmp_path.glob("*/llamacffi")))
    for name, said in (("", "Q4_K_M"), (":q4_k_m", "Q4_K_M"), (":q8_0", "Q8_0")):
        assert load(url, f"hf:test/many{name}", HF_HUB_OFFLINE=1) == f"{said} False"


@pytest.mark.everywhere
def test_offline_a_better_quant_that_came_later_is_not_the_default(repositories, lookup, hub, load):
    repositories["growing"] = {"m-Q8_0.gguf": repositories["many"]["m-Q8_0.gguf"]}
    with hub() as url:
        load(url, "hf:test/growing")
        repositories["growing"], lookup.commit = repositories["many"], "d" * 40
        load(url, "hf:test/growing:q4_k_m")
        assert load(url, "hf:test/growing", HF_HUB_OFFLINE=1) == "Q8_0 False"
        assert load(url, "hf:test/growing") == "Q4_K_M False"


PICKLE = """
    import pickle, sys, llamacffi
    if sys.argv[1].startswith("hf:"):
        print(pickle.dumps(llamacffi.Model(sys.argv[1], mmproj=True)).hex())
    else:
        model = pickle.loads(bytes.fromhex(sys.argv[1]))
        print(model._inner.header.files[0].as_posix(), model._projector._path.as_posix())
"""


@pytest.mark.everywhere
@pytest.mark.parametrize(
    ("quant", "projector"),
    [("q4_k_m", "a/mmproj-f16"), ("q4_0", "b/vision-f32"), ("q5_k_m", "mmproj-one-f32")],
)
def test_a_pickle_holds_the_commit_and_the_projector_beside_the_model(
    quant, projector, lookup, hub, load
):
    with hub() as url:
        pickled = load(url, f"hf:test/sizes:{quant}", code=PICKLE)
        lookup.commit = "d" * 40
        model_path, projector_path = load(url, pickled, code=PICKLE).split()
    assert COMMIT in model_path
    assert projector_path.endswith(f"{COMMIT}/{projector}.gguf")
