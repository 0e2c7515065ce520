import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from llamacffi import Model
from llamacffi._native.decoder import Decoder
from tests.support import tiny as tiny_models
from tools import models

settings.register_profile(
    "llamacffi",
    deadline=None,
    derandomize=bool(os.environ.get("CI")),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("llamacffi")

# A background job starts with Ctrl-C ignored, and the tests' child processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

_REAL_FIXTURES = {"smollm", "smollm_q8", "minilm", "roberta", "t5", "hf_tokenizer", "hf_smollm"}
_BEYOND_QUICK = {"real", "slow", "soak", "compat", "install"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _REAL_FIXTURES.intersection(item.fixturenames):
            item.add_marker("real")
        if not _BEYOND_QUICK.intersection(mark.name for mark in item.iter_markers()):
            item.add_marker("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A quick test fails if it reaches for a real model or PyTorch, even where they are at hand."""
    with pytest.MonkeyPatch.context() as patch:
        if item.get_closest_marker("quick"):
            patch.setattr(models, "converted", lambda *_, **__: pytest.fail("mark this test real"))
            for name in ("torch", "transformers"):
                patch.setitem(sys.modules, name, None)
        return (yield)


@pytest.fixture(scope="session")
def tiny_path(tmp_path_factory):
    return tiny_models.write(tmp_path_factory.mktemp("tiny") / "tiny.gguf")


@pytest.fixture(scope="session")
def lora_path(tmp_path_factory):
    return tiny_models.write_lora(tmp_path_factory.mktemp("lora") / "lora.gguf")


def _model_fixture(repository, kind):
    @pytest.fixture(scope="session")
    def fixture():
        with Model(models.converted(repository, kind)) as model:
            yield model

    return fixture


smollm = _model_fixture(models.SMOLLM, "f32")
smollm_q8 = _model_fixture(models.SMOLLM, "q8_0")
minilm = _model_fixture(models.MINILM, "f16")
roberta = _model_fixture(models.ROBERTA, "f32")
t5 = _model_fixture(models.T5, "f32")


@pytest.fixture(scope="session")
def tiny(tiny_path):
    with Model(tiny_path) as model:
        yield model


@pytest.fixture
def context(tiny):
    with tiny.context(n_threads=1) as context:
        yield context


@pytest.fixture(scope="session")
def hf_tokenizer():
    import transformers

    return transformers.AutoTokenizer.from_pretrained(models.SMOLLM)


@pytest.fixture(scope="session")
def hf_smollm():
    import torch
    import transformers

    torch.set_grad_enabled(False)
    return transformers.AutoModelForCausalLM.from_pretrained(models.SMOLLM, dtype=torch.float32)


@pytest.fixture
def steps(monkeypatch):
    """The runs of each batch that is decoded during the test."""
    batches, decode = [], Decoder.decode

    def record(self, runs):
        batches.append(list(runs))
        return decode(self, batches[-1])

    monkeypatch.setattr(Decoder, "decode", record)
    return batches
