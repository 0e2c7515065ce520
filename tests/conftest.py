import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from llamacffi import Model, raw
from llamacffi._engine.spec_decode.mtp import MtpProposer
from llamacffi._engine.spec_decode.timed_costs import DraftLengthPolicy, StepCostModel
from llamacffi._native import pooler, step_costs
from llamacffi._native.context import NativeContext, Status
from tests.support import tiny as tiny_models
from tools import models

settings.register_profile(
    "llamacffi",
    deadline=None,
    derandomize=bool(os.environ.get("CI")),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("llamacffi")

# Tests run side by side, where OpenMP threads that spin would starve one another.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each child process compiles the package

# A background job starts with Ctrl-C ignored, and the tests' child processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

_REAL_FIXTURES = {"smollm", "smollm_q8", "minilm", "roberta", "t5", "hf_tokenizer", "hf_smollm"}
_SLOW_FOLDERS = {"loader", "server", "tools"}  # these compile C, parse the headers or start servers
_BEYOND_QUICK = {"real", "slow", "soak", "compat", "install", "platform"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _REAL_FIXTURES.intersection(item.fixturenames):
            item.add_marker("real")
        if item.path.parent.name in _SLOW_FOLDERS or item.get_closest_marker("everywhere"):
            item.add_marker("slow")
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


@pytest.fixture(scope="session", params=["llama", "gemma3", "qwen35", "lfm2", "mamba"])
def each_memory(request, tmp_path_factory):
    """A tiny model with plain attention, a sliding window, two hybrids, and a recurrent one."""
    if request.param == "qwen35" and not hasattr(raw.lib, "llama_set_adapters_lora"):
        pytest.skip("this llama.cpp is older than Qwen3.5")
    path = tmp_path_factory.mktemp(request.param) / "model.gguf"
    with Model(tiny_models.write(path, request.param, n_ctx=8192)) as model:
        yield model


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
    batches, decode = [], NativeContext.decode

    def record(self, runs):
        batches.append(batch := list(runs))
        if (status := decode(self, batch)) is Status.FULL:  # refused, so nothing was evaluated
            batches.remove(batch)
        return status

    monkeypatch.setattr(NativeContext, "decode", record)
    return batches


@pytest.fixture
def small_batches(monkeypatch):
    """Makes embedding on a GPU batch as it does on the CPU."""
    monkeypatch.setattr(pooler, "_BATCH_TOKENS_ON_GPU", pooler._BATCH_TOKENS)


@pytest.fixture
def no_drafts(monkeypatch):
    """For tests that count the tokens evaluated, to which a wrong draft token adds."""
    monkeypatch.setattr(step_costs, "estimate", lambda _: step_costs.StepCosts(1000, 1000))


@pytest.fixture
def eager(monkeypatch):
    """Makes draft tokens look free, so that there are many, whatever the clock says."""
    monkeypatch.setattr(step_costs, "estimate", lambda _: step_costs.StepCosts(0, 1e-3))
    monkeypatch.setattr(MtpProposer, "_best_length", lambda self, *_: self._longest)
    monkeypatch.setattr(StepCostModel, "record", lambda *_: None)
    monkeypatch.setattr(StepCostModel, "largest", 100)
    monkeypatch.setattr(StepCostModel, "__call__", lambda _, n_tokens: 1 + n_tokens / 1000)
    monkeypatch.setattr(DraftLengthPolicy, "speedup", lambda *_: 2)
    monkeypatch.setattr(DraftLengthPolicy, "worth", lambda _, seconds, speedup: seconds / 100)
