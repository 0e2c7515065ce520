import shutil

import pytest

from tests.support import BUNDLED, python

LOAD = """
    import llamacffi
    try:
        print(llamacffi.load())
    except llamacffi.Error as error:
        print(type(error).__name__, error)
"""


def load(prefix, **env):
    """What a new process says on loading `prefix`."""
    result = python(LOAD, env={"LLAMACFFI_PREFIX": prefix} | env)
    assert result.returncode == 0, result.stderr
    return result.stdout


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LLAMACFFI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def prefix(tmp_path):
    """The real library, installed as somebody else's."""
    for part in ("lib", "include"):
        shutil.copytree(BUNDLED / part, tmp_path / "my llama" / part)
    return tmp_path / "my llama"
