"""Folders and TOML files of models, which are loaded on demand."""

import concurrent.futures
import random
import re
import threading

import pytest

from llamacffi import Model, Sampler
from llamacffi._config import footprint
from llamacffi.server import create_app, http_client
from tests.server.support import HI, command, running, until
from tests.support import tiny as tiny_models

SMALL = {"n_ctx": 256, "n_threads": 1, "cache_bytes": 0}
GREEDY = Sampler(temperature=0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for seed, name in enumerate("abcd"):
        tiny_models.write(folder / f"{name}.gguf", seed=seed)
    tiny_models.write(folder / "vectors.gguf", pooling="MEAN")
    tiny_models.write_lora(folder / "adapter.gguf")
    (folder / "cut.gguf").write_bytes((folder / "a.gguf").read_bytes()[:-100])
    (folder / "._a.gguf").write_bytes(b"\0\5\26\7")
    (folder / "notes.txt").write_text("no model")
    return folder


def room_for(count, folder):
    return int(footprint.measure(folder / "a.gguf", SMALL, {}, 1).host_bytes * (count + 0.05))


def loaded(http):
    return set(re.findall(r'model_loaded{model="(.*)"} 1', http.get("/metrics").text))


def complete(http, name, **body):
    body = {"model": name, "prompt": "ab", "max_tokens": 8, "temperature": 0} | body
    response = http.post("/v1/completions", json=body)
    assert response.status_code == 200, response.text
    return response.json()["choices"][0]["text"]


def alone(path, **options):
    with Model(path) as model:
        return model.context(n_ctx=256).generate("ab", max_tokens=8, sampler=GREEDY).result().text


def test_models_load_when_asked_for_and_the_least_recent_goes(folder):
    with http_client(folder, options={"*": SMALL}, max_memory_bytes=room_for(2, folder)) as http:
        listed = {
            entry["id"]: entry["max_model_len"] for entry in http.get("/models").json()["data"]
        }
        assert listed == {**dict.fromkeys("abcd", 256), "cut": None, "vectors": 1024}
        assert not loaded(http)
        for name, expected in zip("abac", ["a", "ab", "ab", "ac"], strict=True):
            assert complete(http, name) == alone(folder / f"{name}.gguf")
            assert loaded(http) == set(expected)


def test_more_models_than_fit_serve_mixed_requests(folder):
    expected = {name: alone(folder / f"{name}.gguf") for name in "abcd"}
    assert len(set(expected.values())) == 4
    app = create_app(folder, options={"*": SMALL}, max_memory_bytes=room_for(2, folder))

    def ask(number):
        name = random.Random(number).choice([*"abcd", "vectors", "cut", "leaves"])
        if name == "vectors":
            assert server.post("/v1/embeddings", input="ab")["model"] == "vectors"
        elif name == "cut":
            response = server.http.post("/v1/completions", json={"model": name, "prompt": "a"})
            assert (response.status_code, "is cut off" in response.text) == (500, True)
        elif name == "leaves":
            body = {"model": "a", "messages": HI, "stream": True}
            with server.http.stream("POST", "/v1/chat/completions", json=body):
                pass
        else:
            assert complete(server.http, name) == expected[name]
        assert len(loaded(server.http) - {"vectors"}) <= 2

    with running(app) as server, concurrent.futures.ThreadPoolExecutor(12) as pool:
        list(pool.map(ask, range(200)))
        entries = app.state.llamacffi_registry.entries.values()
        until(lambda: not any(entry.n_requests for entry in entries))
    assert not any(entry.served for entry in entries)


def test_a_running_request_is_not_cut_off(folder):
    began, may_go_on = threading.Event(), threading.Event()

    def hold(tokens, logits):
        began.set()
        may_go_on.wait(20)

    options = {"*": SMALL, "a": {"processors": [hold]}}
    limits = {"max_memory_bytes": room_for(1, folder), "unload_after": 0.01}
    with (
        http_client(folder, options=options, **limits) as http,
        concurrent.futures.ThreadPoolExecutor() as pool,
    ):
        first = pool.submit(complete, http, "a")
        began.wait(20)
        second = pool.submit(complete, http, "b")
        assert not concurrent.futures.wait([first, second], 0.3).done
        assert loaded(http) == {"a"}
        may_go_on.set()
        assert [first.result(), second.result()] == [alone(folder / f"{n}.gguf") for n in "ab"]
        until(lambda: not loaded(http))


def test_a_file_that_is_mended_is_tried_again(folder, tmp_path):
    late = tmp_path / "late.gguf"
    with http_client({"a": folder / "a.gguf", "late": late}, options={"*": SMALL}) as http:
        assert "No such file" in http.post("/tokenize", json={"model": "late", "prompt": ""}).text
        late.symlink_to(folder / "b.gguf")
        assert complete(http, "late") == alone(late)


def test_subfolders_shards_and_projectors(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
    tiny_models.write(tmp_path / "one" / "model.gguf", markers=tiny_models.IMAGE_MARKERS)
    tiny_models.write_projector(tmp_path / "one" / "eyes.gguf")
    tiny_models.write(tmp_path / "one" / "vectors.gguf", pooling="MEAN")
    tiny_models.write(tmp_path / "two" / "model.gguf", split_max_tensors=8)
    (tmp_path / "two" / "loop").symlink_to(tmp_path)
    with http_client(tmp_path) as http:
        entries = http._transport._app.state.llamacffi_registry.entries
        assert list(entries) == ["one/model", "vectors", "two/model"]
        assert complete(http, "one/model")
        assert complete(http, "two/model")
        assert http.post("/embeddings", json={"input": "a"}).status_code == 200
        assert entries["one/model"].served.model._projector


TOML = """
[defaults]
n_ctx = 256
temperature = 0
truncate = true

[models.plain]
source = "{folder}/a.gguf"

[models."tuned-1.5"]
source = "{folder}/a.gguf"
loras = {{ "adapter.gguf" = 8.0 }}
template_file = "own.jinja"
max_tokens = 8
type_k = "q8_0"
n_ctx = 512

[models.vectors]
source = "{folder}/vectors.gguf"
"""


def test_a_toml_file_gives_each_model_its_options(folder, tmp_path):
    (tmp_path / "adapter.gguf").symlink_to(folder / "adapter.gguf")
    (tmp_path / "own.jinja").write_text("{{ messages[0].content }}")
    text = TOML.format(folder=folder.as_posix()).replace("\n", "\r\n")
    (tmp_path / "models.toml").write_bytes(text.encode("utf-8-sig"))
    with Model(folder / "a.gguf") as model:
        context = model.context(n_ctx=512, type_k="q8_0")
        tuned, plain = (
            context.generate("ab", max_tokens=8, sampler=GREEDY, loras=loras).result().text
            for loras in ({model.lora(folder / "adapter.gguf"): 8.0}, {})
        )
    assert tuned != plain
    with command(tmp_path / "models.toml", "-o", "plain:regex=x+") as server:
        lengths = [entry.max_model_len for entry in server.openai.models.list()]
        assert lengths == [256, 512, 1024]
        assert (
            server.post("/completions", model="tuned-1.5", prompt="ab")["choices"][0]["text"]
            == tuned
        )
        assert complete(server.http, "tuned-1.5", lora=[{"id": 0, "scale": 0}]) == plain
        counted = server.post("/chat/completions/input_tokens", model="tuned-1.5", messages=HI)
        assert counted["input_tokens"] <= 4
        assert set(complete(server.http, "plain")) == {"x"}
        assert complete(server.http, "plain", grammar='root ::= "y"') == "y"
        assert server.post("/embeddings", input="a " * 2000)["usage"]["total_tokens"] == 1024


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[models.a", "is not TOML"),
        ("[models.a]".encode("utf-16"), "save it as UTF-8"),
        (b"", "holds no model"),
        (b"[a]\nsource = 'a.gguf'", r"\[models.NAME\] tables, but not a"),
        (b"[models.qwen3.5]\nsource = 'a.gguf'", "needs quotes"),
        (b"[models.a]\nsource = 'a.gguf'\ntemprature = 1", r"\[models.a\].*mean 'temperature'"),
    ],
)
def test_a_bad_toml_file(content, cause, tmp_path):
    (tmp_path / "models.toml").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        create_app(tmp_path / "models.toml")


def test_a_gpu_makes_room_only_from_the_models_on_it(folder, monkeypatch):
    measure = footprint.measure

    def on_a_gpu(path, *rest):
        taken = 0 if path.stem == "c" else 6
        return measure(path, *rest)._replace(gpu_bytes=taken, gpu_room=10)

    monkeypatch.setattr(footprint, "measure", on_a_gpu)
    with http_client(folder, options={"*": SMALL}) as http:
        for name in "cab":
            complete(http, name)
        assert loaded(http) == {"b", "c"}
