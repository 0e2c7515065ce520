import shutil

import pytest

from llamacffi._generated import pin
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


def set_commit(prefix, commit):
    """Make the library record another commit, of at most the same length."""
    (file,) = prefix.rglob("libggml-base.*")
    old = pin.COMMIT[:7].encode() + b"\0"
    assert file.read_bytes().count(old) == 1
    file.write_bytes(file.read_bytes().replace(old, commit.encode().ljust(len(old), b"\0")))


@pytest.fixture(scope="session")
def warm_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    load(BUNDLED, LLAMACFFI_HEADERS=BUNDLED, LLAMACFFI_CACHE=folder)
    return folder


@pytest.fixture(autouse=True)
def cache(warm_cache, tmp_path, monkeypatch):
    """The test's own, with the declarations of the unedited headers, which are slow to make."""
    monkeypatch.setenv("LLAMACFFI_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(warm_cache, tmp_path / "cache")


@pytest.fixture
def prefix(tmp_path):
    """The real library, installed as somebody else's."""
    for part in ("lib", "include"):
        shutil.copytree(BUNDLED / part, tmp_path / "my llama" / part)
    return tmp_path / "my llama"
