import pytest

from llamacffi import Model
from llamacffi._engine.engine import Engine
from llamacffi.server import create_app
from tests.chat.support import QWEN3, model_for
from tests.server.support import running
from tests.support import tiny as tiny_models


@pytest.fixture(scope="session")
def thinker():
    """A tiny model with Qwen3's template, which reasons and calls tools."""
    return model_for(QWEN3)


@pytest.fixture(scope="session")
def encoder_paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoders")
    head = {"cls.output.weight": (2, tiny_models.WIDTH)}
    labels = {"qwen3.classifier.output_labels": ["yes", "no"]}
    ranking = {"pooling": "RANK", "metadata": labels, "tensors": head}
    return (
        tiny_models.write(folder / "embedder.gguf", pooling="MEAN", n_ctx=128),
        tiny_models.write(folder / "reranker.gguf", "qwen3", **ranking),
    )


@pytest.fixture(scope="session")
def embedder(encoder_paths):
    with Model(encoder_paths[0]) as model:
        yield model


@pytest.fixture(scope="session")
def reranker(encoder_paths):
    with Model(encoder_paths[1]) as model:
        yield model


@pytest.fixture(scope="session")
def server(thinker, embedder, reranker):
    models = {"thinker": thinker, "embedder": embedder, "reranker": reranker}
    options = {name: {"n_threads": 1} for name in models}
    options["thinker"]["context"] = {"n_ctx": 4096}
    options["embedder"]["matryoshka"] = True
    with running(create_app(models, options=options)) as server:
        yield server


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


@pytest.fixture
def prompts(thinker, monkeypatch):
    """The text of each prompt that the server starts."""
    seen, generate = [], Engine.generate

    def record(self, prompt, *rest):
        seen.append(thinker.vocab.detokenize(prompt.tokens, special=True))
        return generate(self, prompt, *rest)

    monkeypatch.setattr(Engine, "generate", record)
    return seen
