"""Whatever stops `convert`, `quantize` or `save`, the target is kept and nothing is left."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import llamacffi
from llamacffi._utils.files import replacing
from tests.support import needs_fork, python
from tools import models

pytestmark = needs_fork

WRITE = """
import os, resource, sys, time, llamacffi
from llamacffi._engine.kv_cache import state_file
how, source, target, room = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), int(room)))
if how == "save":
    context = llamacffi.Model(source).context(n_threads=1)
    context.generate("a" * 99, max_tokens=1).result()
    if "SLOWLY" in os.environ:
        state_file._is_intact = lambda file: time.sleep(60)
    context.save(target)
else:
    getattr(llamacffi, how)(source, target, *["q8_0"] * (how == "quantize"))
"""
PLENTY = 1 << 40
CONVERT = pytest.param("convert", marks=[pytest.mark.real, pytest.mark.soak])
WAYS = [pytest.param(how, marks=pytest.mark.slow) for how in ("save", "quantize")] + [CONVERT]


@pytest.fixture
def source(how, tiny_path):
    return f"hf:{models.MINILM}" if how == "convert" else tiny_path


@pytest.mark.parametrize("how", WAYS)
def test_no_room_for_the_last_100_bytes(how, source, tmp_path):
    target = tmp_path / "target"
    assert python(WRITE, how, source, target, PLENTY).returncode == 0
    good = target.read_bytes()
    result = python(WRITE, how, source, target, len(good) - 100)
    assert "File too large" in result.stderr.splitlines()[-1]
    assert (target.read_bytes() == good, list(tmp_path.iterdir())) == (True, [target])


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM"])
@pytest.mark.parametrize("how", WAYS)
def test_killed(how, ending, source, tmp_path, monkeypatch):
    (folder := tmp_path / "out").mkdir()
    (scratch := tmp_path / "scratch").mkdir()
    (target := folder / "target").write_text("kept")
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv("SLOWLY", "1")
    with subprocess.Popen(
        [sys.executable, "-c", WRITE, how, source, target, str(PLENTY)]
    ) as parent:
        children = psutil.Process(parent.pid).children
        while not any(folder.glob("*.partial")) or not (how == "save" or children()):
            assert parent.poll() is None
            time.sleep(0.002)
        orphans = children()
        parent.send_signal(getattr(signal, ending))
    deadline = time.monotonic() + 60
    while any(map(is_alive, orphans)):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    (partial,) = folder.glob("*.partial")
    assert how == "save" or partial.stat().st_size == 0  # the child did not go on to write it
    assert target.read_text() == "kept"

    monkeypatch.delenv("SLOWLY")
    assert python(WRITE, how, source, target, PLENTY).returncode == 0
    assert [*folder.iterdir(), *scratch.glob("llamacffi-*")] == [target]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_write_leaves_anothers_partial_file_alone(tmp_path):
    with replacing(target := tmp_path / "a[1]") as first:
        first.write_text("first")
        with replacing(target) as second:
            second.write_text("second")
    assert (target.read_text(), list(tmp_path.iterdir())) == ("first", [target])


@pytest.fixture(params=["save", "quantize"])
def write(request, context, tiny_path):
    if request.param == "save":
        return context.save
    return lambda target: llamacffi.quantize(tiny_path, target, "q8_0")


@pytest.mark.slow
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_link_is_followed_and_the_mode_is_kept(mode, write, tmp_path):
    (file := tmp_path / "file").touch()
    file.chmod(mode)
    (link := tmp_path / "link").symlink_to(file)
    write(link)
    assert (link.is_symlink(), stat.S_IMODE(file.stat().st_mode)) == (True, mode)
    assert file.stat().st_size > 0


def test_a_pipe_is_not_replaced(write, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(ValueError, match="is a pipe"):
        write(pipe)
    assert pipe.is_fifo()


def test_a_new_state_is_private_even_while_it_is_written(context, tmp_path):
    context.save(tmp_path / "state")
    with replacing(tmp_path / "state") as partial, replacing(tmp_path / "new") as usual:
        assert stat.S_IMODE(partial.stat().st_mode) == 0o600
        (tmp_path / "plain").touch()
        assert usual.stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert stat.S_IMODE((tmp_path / "state").stat().st_mode) == 0o600


def test_a_state_does_not_replace_a_model_or_an_adapter(tiny_path, lora_path, tmp_path):
    model, lora = (Path(shutil.copy(path, tmp_path)) for path in (tiny_path, lora_path))
    (link := tmp_path / "link").symlink_to(model)
    context = llamacffi.Model(model).context()
    for target in (model, lora, link):
        with pytest.raises(ValueError, match="would be lost"):
            context.save(target)
    assert model.read_bytes() == tiny_path.read_bytes()
