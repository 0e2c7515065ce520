"""Whatever stops `convert`, `quantize` or `save`, the target is kept and nothing is left."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from llamacffi._base.files import replacing
from tests.support import needs_fork, python
from tools import models

pytestmark = needs_fork

WRITE = """
import os, resource, sys, time, llamacffi
from llamacffi._engine import state_file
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
        while len(list(folder.iterdir())) < 2 or not (how == "save" or children()):
            assert parent.poll() is None
            time.sleep(0.002)
        orphans = children()
        parent.send_signal(getattr(signal, ending))
    deadline = time.monotonic() + 60
    while any(map(is_alive, orphans)):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    (partial,) = set(folder.iterdir()) - {target}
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
