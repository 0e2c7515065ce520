"""Estimates against what llama.cpp then allocates, and fitting, with an RPC worker as the GPU."""

import contextlib
import json
import logging
import re

import pytest

from llamacffi import LibraryError, Model, ModelError, estimate_memory
from llamacffi._loader import compat, log
from llamacffi._native import devices
from tests.model.test_rpc import worker
from tests.support import GREEDY, cli, has_gpu, letters, paused
from tests.support import tiny as tiny_models

ARCHITECTURES = "llama gemma2 gemma3 qwen3 qwen3moe qwen35 deepseek2 lfm2 mamba gpt2".split()  # noqa: SIM905
ROUNDING = 0.02 * 2**20  # of the sizes in the log


def allocated(path, caplog, model_options, **context_options):
    """The bytes of each buffer in the log by its place and use, the window, and some tokens."""
    caplog.clear()
    with caplog.at_level(logging.INFO, "llamacffi"), Model(path, **model_options) as model:
        context = model.context(n_threads=1, **context_options)
        lines = re.findall(r"(\S+) +(\w+) buffer size = +([\d.]+) MiB", caplog.text)
        tokens = context.generate("ab", max_tokens=8, sampler=GREEDY).result().tokens
        buffers = [(place, use, float(size) * 2**20) for place, use, size in lines]
        return buffers, context.n_ctx, tokens


def total(buffers, *uses, place=""):
    found = sum(size for at, use, size in buffers if use in (uses or [use]) and place in at)
    return pytest.approx(found, rel=0.1, abs=ROUNDING)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_an_estimate_is_what_is_then_allocated(architecture, tmp_path, caplog):
    path = tiny_models.write(tmp_path / "m.gguf", architecture, n_ctx=8192)
    # A mapping spans all the CPU's weights, and so also a GPU's that lie between them.
    loading = compat.no_mmap() if has_gpu() else {}
    for options in (
        {},
        {"n_ctx": 2048, "n_ubatch": 64, "n_seq_max": 2, "type_k": "f32", "type_v": "f32"},
    ):
        estimate = estimate_memory(path, **options)
        buffers, n_ctx, _ = allocated(path, caplog, loading, **options)
        assert estimate.weights == total(buffers, "model")
        assert estimate.cache == total(buffers, "KV", "RS")
        assert estimate.compute == total(buffers, "compute", "output")
        assert (estimate.total, estimate.n_ctx) == (total(buffers), n_ctx)


def test_an_estimate_may_exceed_the_memory(tiny_path):
    per_token = tiny_models.LAYERS * tiny_models.WIDTH * 2 * 2
    assert estimate_memory(tiny_path, n_ctx=2**29).cache == per_token * 2**29


@pytest.mark.parametrize("lost", ["compute buffer size", "size = "])
def test_a_log_without_the_sizes_is_an_error(lost, tiny_path, monkeypatch):
    muted = log.muted

    class Lines(list):
        def append(self, line):
            super().append(
                "" if lost in line and (lost != "size = " or "buffer" not in line) else line
            )

    @contextlib.contextmanager
    def lacking():
        with muted():
            log._state.muted = Lines()
            yield log._state.muted

    monkeypatch.setattr(log, "muted", lacking)
    with pytest.raises(LibraryError, match="did not log"):
        estimate_memory(tiny_path)
    with pytest.raises(MemoryError, match="n_ctx"):
        Model(tiny_path, n_gpu_layers=0).context(n_ctx=2**30)


def test_bad_options(tiny_path, tmp_path):
    with pytest.raises(TypeError, match="n_gpu_layers"):
        estimate_memory(tiny_path, n_gpu_layer=1)
    with pytest.raises(ValueError, match="needs experts"):
        Model(tiny_path, n_cpu_moe=1)
    with pytest.raises(ModelError, match="cannot generate"):
        estimate_memory(tiny_models.write(tmp_path / "m.gguf", "bert"))


@pytest.mark.slow
def test_info_shows_the_estimate(tiny_path):
    shown = json.loads(cli("info", tiny_path, "--n-ctx", 512, "--json").stdout)["memory"]
    assert shown["total"] == estimate_memory(tiny_path, n_ctx=512).total
    assert re.search(r"memory\.cache +0\.2 MiB", cli("info", tiny_path, "--n-ctx", 512).stdout)


@pytest.fixture(scope="module")
def rpc():
    with worker() as endpoint:
        yield [endpoint]


@pytest.fixture
def give_room(monkeypatch):
    def give(n_bytes):
        monkeypatch.setattr(devices, "room", lambda chosen: n_bytes * len(chosen))
        monkeypatch.setattr(devices, "free_memory", lambda chosen: n_bytes * len(chosen))

    return give


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["gemma3", "qwen3moe"])
def test_as_much_is_offloaded_as_fits(architecture, rpc, give_room, tmp_path, caplog):
    path = tiny_models.write(tmp_path / "m.gguf", architecture, n_ctx=1024)
    *_, expected = allocated(path, caplog, {})
    roomy = estimate_memory(path, rpc=rpc)
    give_room(roomy.on_gpu - 1000)  # which first costs the larger batches and the extra slots
    whole = estimate_memory(path, rpc=rpc)
    assert whole.n_gpu_layers == roomy.n_gpu_layers
    give_room(room := whole.on_gpu - 1000)
    fitted = estimate_memory(path, rpc=rpc)
    buffers, n_ctx, tokens = allocated(path, caplog, {"rpc": rpc})
    assert (tokens, n_ctx) == (expected, 1024)
    assert room >= fitted.on_gpu == total(buffers, place="RPC")
    step = (whole.n_gpu_layers - fitted.n_gpu_layers, fitted.n_cpu_moe)
    assert step == ((0, 1) if architecture == "qwen3moe" else (1, 0))


@pytest.mark.slow
def test_a_window_that_fits_only_with_fewer_slots_gets_fewer(rpc, give_room, tiny_path):
    with Model(tiny_path, rpc=rpc) as model:
        assert model.context(n_ctx=8192).n_seq_max == 64
        estimate = estimate_memory(tiny_path, rpc=rpc, n_ctx=8192)
        give_room(estimate.on_gpu - estimate.weights - 1000)
        assert model.context(n_ctx=8192).n_seq_max == 16


@pytest.mark.slow
def test_experts_can_be_kept_on_the_cpu(rpc, tmp_path, caplog):
    path = tiny_models.write(tmp_path / "m.gguf", "qwen3moe")
    experts = tiny_models.LAYERS * 4 * 3 * tiny_models.WIDTH * tiny_models.HIDDEN * 4
    every, some = (allocated(path, caplog, {"rpc": rpc, "n_cpu_moe": n})[0] for n in (0, 99))
    on_device = total(some, "model", place="RPC").expected + experts
    assert on_device == total(every, "model", place="RPC")


@pytest.mark.slow
def test_the_default_window_fits_the_device(rpc, give_room, tmp_path):
    path = tiny_models.write(tmp_path / "m.gguf", n_ctx=32768)
    with Model(path, rpc=rpc) as model:
        weights = estimate_memory(path, rpc=rpc, n_ctx=8192).weights
        give_room(2 * (estimate_memory(path, rpc=rpc, n_ctx=8192).on_gpu - weights // 2))
        assert model.context().n_ctx == 8192


@pytest.mark.slow
def test_an_explicit_request_that_does_not_fit_raises_with_the_sizes(rpc, give_room, tiny_path):
    with Model(tiny_path, rpc=rpc) as model:
        give_room(10_000)
        with pytest.raises(MemoryError, match=r"n_ctx=512 needs about .* of GPU memory"):
            model.context(n_ctx=512)
    with pytest.raises(MemoryError, match=r"3 layers need 0\.000\d+ GiB of GPU memory, but"):
        Model(tiny_path, rpc=rpc, n_gpu_layers=99)
    for options in ({}, {"n_gpu_layers": -1}):
        with pytest.raises(MemoryError, match="no layer fits"):
            Model(tiny_path, rpc=rpc, **options)


@pytest.mark.slow
def test_rows_of_logits_give_way_before_layers_do(rpc, give_room, tmp_path, steps):
    path = tiny_models.write(tmp_path / "m.gguf", n_vocab=20_000)
    texts = [letters(100, seed) for seed in range(4)]
    whole = estimate_memory(path, rpc=rpc)
    give_room(whole.on_gpu - 1000)
    tight = estimate_memory(path, rpc=rpc)
    assert (tight.n_gpu_layers, tight.compute < whole.compute / 3) == (whole.n_gpu_layers, True)
    with Model(path, rpc=rpc) as model:
        with paused(context := model.context()):
            jobs = [context.generate(text, prompt_logprobs=0, regex="a{90}") for text in texts]
        results = [job.result() for job in jobs]
    assert 64 < max(sum(run.n_outputs for run in batch) for batch in steps) <= 64 + len(texts)
    for text, result in zip(texts, results, strict=True):
        scores = [entry.logprob for entry in result.prompt_logprobs]
        assert scores == pytest.approx(Model(path).context().score(text), abs=0.02)
        assert result.text == "a" * 90
