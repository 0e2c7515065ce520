import hashlib
import json
import shutil
import struct

import pytest

from llamacffi import ContextFullError, Model, StateError
from tests.support import GREEDY, evaluated, letters
from tests.support import tiny as tiny_models
from tests.support.greedy import assert_greedy, assert_same_greedy

PROMPT = letters(300)


def go_on(context):
    return context.generate([*PROMPT, 300], max_tokens=8, sampler=GREEDY, logprobs=2).result()


def save(model, path, **settings):
    with model.context(**settings) as context:
        context.generate(PROMPT, max_tokens=1).result()
        context.save(path)
        return go_on(context)


@pytest.fixture
def saved(tiny, tmp_path):
    save(tiny, tmp_path / "state")
    return tmp_path / "state"


@pytest.mark.parametrize("architecture", ["llama", "gemma2", "mamba", "lfm2"])
def test_a_restored_prefix_is_not_evaluated_again(architecture, tmp_path, steps):
    path = tiny_models.write(tmp_path / "model.gguf", architecture)
    with Model(path) as model:
        expected = save(model, tmp_path / "state")
    steps.clear()
    with Model(shutil.move(path, tmp_path / "moved.gguf")) as model, model.context() as context:
        context.restore(tmp_path / "state")
        result = go_on(context)
        assert (result.n_cached, evaluated(steps)) == (300, 8)
        assert_same_greedy(model, result, expected)


@pytest.mark.parametrize(
    "settings", [{"type_k": "f32"}, {"flash_attn_type": "disabled"}, {"kv_unified": False}]
)
def test_another_kind_of_cache_is_rebuilt_from_the_tokens(settings, saved, tiny, context):
    with tiny.context(**settings) as other:
        other.restore(saved)
        result = go_on(other)
    assert result.n_cached == 300
    assert_same_greedy(tiny, result, go_on(context))


def test_version_1_as_documented_opens(tiny_path, context, tmp_path):
    """Written here from docs/state-format.md alone, as if by another llama.cpp build."""
    identity = {
        "model": hashlib.sha256(hashlib.sha256(tiny_path.read_bytes()).digest()).hexdigest(),
        "projector": None,
        "set of adapters": [],
        "rope setting": {},
    }
    header = {"identity": identity, "layout": {"headers": "other"}, "prefixes": [PROMPT]}
    body = b"LLCFSTAT" + struct.pack("<I", 1)
    for block in (json.dumps(header).encode(), b"another build's cache"):
        body += struct.pack("<Q", len(block)) + block
    (tmp_path / "state").write_bytes(body + hashlib.sha256(body).digest())
    context.restore(tmp_path / "state")
    assert go_on(context).n_cached == 300


def test_every_prefix_is_kept(context, tmp_path):
    prompts = [letters(40, seed) for seed in range(5)]
    for prompt in prompts:
        context.generate(prompt, max_tokens=1).result()
    context.save(tmp_path / "state")
    with context.model.context() as other:
        other.restore(tmp_path / "state")
        assert {other.generate([*p, 9], max_tokens=1).result().n_cached for p in prompts} == {40}


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a state"),
        (lambda data: b"GGUF" + data, "not a state"),
        (lambda data: data[:12], "damaged"),
        (lambda data: data[:-1], "damaged"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: flip(data, 30), "damaged"),
        (lambda data: flip(data, len(data) // 2), "damaged"),
        (lambda data: flip(data, 9), "newer llamacffi"),
    ],
)
def test_a_damaged_file_raises_and_keeps_the_cache(damage, message, saved, context):
    saved.write_bytes(damage(saved.read_bytes()))
    expected = go_on(context)
    with pytest.raises(StateError, match=message):
        context.restore(saved)
    assert go_on(context).n_cached == 300
    assert_same_greedy(context.model, go_on(context), expected)


def test_another_model_adapter_or_rope_setting_is_refused(saved, tiny, lora_path, tmp_path):
    twin = Model(tiny_models.write(tmp_path / "twin.gguf", seed=1))
    adapted = tiny.context()
    adapted.set_loras({tiny.lora(lora_path): 1})
    for context, difference in [
        (twin.context(), "model"),
        (adapted, "set of adapters"),
        (tiny.context(rope_freq_base=500), "rope setting"),
    ]:
        with context, pytest.raises(StateError, match=f"different {difference}$"):
            context.restore(saved)


def test_a_smaller_window_is_refused(saved, tiny):
    with tiny.context(n_ctx=256) as context, pytest.raises(ContextFullError, match=r"300.*256"):
        context.restore(saved)


def test_live_work_refuses_and_the_old_file_stays(saved, context):
    before = saved.read_bytes()
    with context.sequence():
        for action in (context.save, context.restore):
            with pytest.raises(StateError, match="close its Sequences"):
                action(saved)
    assert saved.read_bytes() == before


def test_a_failed_write_keeps_the_old_file(saved, context, monkeypatch):
    def full(*_):
        raise OSError("no space left")

    before = saved.read_bytes()
    go_on(context)
    monkeypatch.setattr("llamacffi._native.kv_cache.KVCache.save", full)
    with pytest.raises(OSError, match="no space"):
        context.save(saved)
    assert [file.read_bytes() for file in saved.parent.iterdir()] == [before]


def test_swapped_prefixes_and_checkpoints_are_kept(each_memory, tmp_path):
    prompts = [[7 + seed, *letters(99, seed)] for seed in range(6)]
    for is_restored in (False, True):
        with each_memory.context(n_ctx=256, n_seq_max=2, n_threads=1) as context:
            if is_restored:
                context.restore(tmp_path / "state")
            results = [context.generate(p, max_tokens=8, sampler=GREEDY).result() for p in prompts]
            context.save(tmp_path / "state")
        assert {result.n_cached for result in results} == {99 * is_restored}
    assert_greedy(each_memory, results[0])


def test_with_no_host_cache_the_most_recent_are_kept(tiny, context, tmp_path):
    for seed in range(4):
        context.generate(letters(40, seed), max_tokens=1).result()
    context.save(tmp_path / "state")
    with tiny.context(n_seq_max=2, cache_bytes=0) as small:
        small.restore(tmp_path / "state")
        jobs = (small.generate([*letters(40, seed), 9], max_tokens=1) for seed in (3, 2, 1))
        assert [job.result().n_cached for job in jobs] == [40, 40, 0]
