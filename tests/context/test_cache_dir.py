"""Prefixes that outlast a process, and state files that hold a shared prefix once."""

import errno
import logging
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from llamacffi import Model
from llamacffi._engine.disk_cache import transfers
from llamacffi._engine.disk_cache.policy import DiskCache
from llamacffi._engine.kv_cache import state_file
from tests.support import GREEDY, cli, letters
from tests.support import tiny as tiny_models
from tests.support.greedy import assert_greedy

DOCUMENT = letters(600)


def ask(model, folder, question=1, document=DOCUMENT, context=None, **options):
    """On a new context, which is then closed."""
    with model.context(cache_dir=folder, n_threads=1, **context or {}) as made:
        prompt = document + letters(5, question)
        return made.generate(prompt, max_tokens=5, sampler=GREEDY, **options).result()


def size_of(folder):
    return sum(file.stat().st_size for file in folder.iterdir())


def test_a_new_context_resumes_from_the_folder(each_memory, tmp_path):
    folder = tmp_path / "new" / "cache"
    assert ask(each_memory, folder).n_cached == 0
    assert ask(each_memory, folder).n_cached == 604
    other = ask(each_memory, folder, question=2)
    assert other.n_cached >= 540
    assert_greedy(each_memory, other)
    (file,) = folder.iterdir()
    if sys.platform != "win32":
        assert (folder.stat().st_mode & 0o777, file.stat().st_mode & 0o777) == (0o700, 0o600)


def test_a_prefix_serves_only_its_model_settings_adapters_and_salt(tiny, lora_path, tmp_path):
    folder = tmp_path / "cache"
    ways = [{}, {"cache_salt": "a"}, {"cache_salt": "b"}, {"context": {"rope_freq_base": 500}}]
    ways += [{"context": {"type_k": "f32"}}]
    ways += [{"loras": {tiny.lora(lora_path): scale}} for scale in (1, 0.5)]
    assert [ask(tiny, folder, **way).n_cached for way in ways] == [0] * len(ways)
    ways[-1] = {"loras": {tiny.lora(lora_path): 0.5}}
    assert [ask(tiny, folder, **way).n_cached for way in ways] == [604] * len(ways)
    for seed in (1, 2):
        with Model(tiny_models.write(tmp_path / "same name.gguf", seed=seed)) as other:
            assert ask(other, folder).n_cached == 0


def test_what_is_not_to_be_kept_is_neither_written_nor_read(tiny, tmp_path):
    ask(tiny, tmp_path, cache_prompt=False)
    assert not list(tmp_path.iterdir())
    ask(tiny, tmp_path)
    assert ask(tiny, tmp_path, cache_prompt=False).n_cached == 0
    assert ask(tiny, tmp_path, question=2, cache_prompt="blocks").n_cached == 576


@pytest.mark.parametrize("place", [0, 30, 5000, -40, "cut", "empty"])
def test_a_damaged_file_is_a_miss_and_is_written_again(place, tiny, tmp_path):
    expected = ask(tiny, tmp_path)
    (file,) = tmp_path.iterdir()
    data = bytearray(file.read_bytes())
    if isinstance(place, int):
        data[place] ^= 1
    file.write_bytes({"cut": data[:-99], "empty": b""}.get(place, data))
    result = ask(tiny, tmp_path)
    assert (result.n_cached, result.tokens) == (0, expected.tokens)
    assert ask(tiny, tmp_path).n_cached == 604


def test_the_bound_removes_the_least_recently_used_and_no_other_file(tiny, tmp_path):
    (tmp_path / "notes.prefix").write_text("mine")
    ask(tiny, tmp_path, document=letters(600, 1))
    bound = {"cache_dir_bytes": int(2.5 * size_of(tmp_path))}
    order = (2, 1, 3, 1, 2)
    hits = [ask(tiny, tmp_path, 1, letters(600, n), bound).n_cached > 0 for n in order]
    assert hits == [False, True, False, True, False]
    assert size_of(tmp_path) <= bound["cache_dir_bytes"]
    assert (tmp_path / "notes.prefix").read_text() == "mine"


def test_a_longer_conversation_replaces_its_start(tiny, tmp_path):
    first = ask(tiny, tmp_path)
    assert ask(tiny, tmp_path, document=first.prompt_tokens + first.tokens + letters(200)).n_cached
    assert len(list(tmp_path.iterdir())) == 1


def test_a_longer_prefix_replaces_no_other_conversation(tiny, tmp_path):
    ask(tiny, tmp_path)
    ask(tiny, tmp_path, document=letters(800, 1))
    assert ask(tiny, tmp_path).n_cached == 604


def test_room_is_made_before_a_file_is_written(tiny, tmp_path, monkeypatch):
    ask(tiny, tmp_path)
    bound = int(1.5 * size_of(tmp_path))
    write, sizes = state_file.write, []

    def measured(*arguments):
        write(*arguments)
        sizes.append(size_of(tmp_path))

    monkeypatch.setattr(state_file, "write", measured)
    ask(tiny, tmp_path, document=letters(600, 1), context={"cache_dir_bytes": bound})
    assert 0 < max(sizes) <= bound


def test_a_file_that_memory_cannot_take_is_a_miss(tiny, tmp_path, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    expected = ask(tiny, tmp_path)
    monkeypatch.setattr(DiskCache, "adopt", exhausted)
    result = ask(tiny, tmp_path)
    assert (result.n_cached, result.tokens) == (0, expected.tokens)


@pytest.mark.parametrize("fault", ["full", "removed"])
def test_a_disk_that_fails_costs_only_the_cache(fault, tiny, tmp_path, monkeypatch, caplog):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with caplog.at_level(logging.WARNING), tiny.context(cache_dir=tmp_path / "c") as context:
        monkeypatch.setattr(os, "fsync", full) if fault == "full" else shutil.rmtree(tmp_path / "c")
        for document in (DOCUMENT, letters(600, 1)):
            assert len(context.generate(document, max_tokens=3).result().tokens) == 3
    assert caplog.text.count("a prefix was not kept") == 1
    assert not list(tmp_path.glob("c/*"))


def test_jobs_go_on_while_a_file_is_written(tiny, tmp_path, monkeypatch):
    write, during = state_file.write, []

    def slow(*arguments):
        if not during:
            during.append(context.generate("a", max_tokens=3).result(timeout=30))
        write(*arguments)

    monkeypatch.setattr(transfers, "_QUIET", 0.01)
    monkeypatch.setattr(state_file, "write", slow)
    with tiny.context(cache_dir=tmp_path, n_threads=1) as context:
        context.generate(DOCUMENT, max_tokens=1).result()
        while not list(tmp_path.glob("*.prefix")):
            time.sleep(0.01)
    assert len(during[0].tokens) == 3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_two_processes_that_are_killed_leave_only_sound_files(tiny_path, tiny, tmp_path):
    code = f"""if True:
        import llamacffi
        from tests.support import letters
        model, folder = llamacffi.Model({str(tiny_path)!r}), {str(tmp_path)!r}
        for n in range(10**6):
            with model.context(cache_dir=folder, cache_dir_bytes=10**6, n_threads=1) as c:
                c.generate(letters(600, n % 9), max_tokens=1).result()
            print(flush=True)
    """
    command = [sys.executable, "-c", code]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as one,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as two,
    ):
        try:
            assert {own.stdout.readline() for _ in range(30) for own in (one, two)} == {b"\n"}
        finally:
            one.kill()
            two.kill()
    assert (one.returncode, two.returncode) == (-signal.SIGKILL, -signal.SIGKILL)
    results = [ask(tiny, tmp_path, document=letters(600, n)) for n in range(9)]
    assert any(result.n_cached for result in results)
    for result in results:
        assert_greedy(tiny, result)


@pytest.mark.slow
def test_the_command_line_keeps_prefixes(tiny_path, tmp_path):
    arguments = ("run", tiny_path, "abc " * 99, "-n", 3, "--cache-dir", tmp_path, "--json")
    assert ['"n_cached": 0' in cli(*arguments).stdout for _ in range(2)] == [True, False]


def test_bad_options_are_named(tiny, tiny_path):
    with pytest.raises(NotADirectoryError, match="cache_dir must be a folder"):
        tiny.context(cache_dir=tiny_path)
    with pytest.raises(ValueError, match="cache_dir_bytes needs cache_dir"):
        tiny.context(cache_dir_bytes=5)


@pytest.mark.parametrize("n_seq_max", [16, 2], ids=["in slots", "swapped"])
def test_save_writes_a_shared_prefix_once(n_seq_max, tmp_path):
    model, sizes = Model(tiny_models.write(tmp_path / "m.gguf", n_ctx=65536)), []
    prompts = [letters(3000) + letters(60, n) for n in range(1, 15)]
    context = model.context(n_ctx=65536, n_seq_max=n_seq_max)
    for prompt in prompts:
        context.generate(prompt, max_tokens=1).result()
        context.save(tmp_path / "state")
        sizes.append((tmp_path / "state").stat().st_size)
    assert sizes[-1] < 2.5 * sizes[0]  # on so small a model, the token ids count too
    context = model.context(n_ctx=65536, n_seq_max=n_seq_max)
    context.restore(tmp_path / "state")
    results = [context.generate(own, max_tokens=3, sampler=GREEDY).result() for own in prompts]
    assert [result.n_cached for result in results] == [3059] * 14
    assert_greedy(model, results[5])
