"""What proves a pair, what refutes it, and libraries that come without headers."""

import hashlib
import json
import os
import shutil

import pytest

from llamacffi._generated import pin
from llamacffi._loader.abi.commits import Commit
from tests.loader.conftest import edit, load, set_commit
from tests.support import BUNDLED, cli, output_of
from tests.tools.conftest import Upstream

PROVEN, PROBED = "'provenance': 'proven'", "'provenance': 'probed only'"


def swap_fields(prefix):
    """Their types and their defaults are equal, so no probe can tell."""
    header = prefix / "include" / "llama.h"
    edit(header, "float    rope_freq_base;", "float rope_freq_scale_;")
    edit(header, "float    rope_freq_scale;", "float rope_freq_base;")
    edit(header, "rope_freq_scale_;", "rope_freq_scale;")


def record_as_conda(prefix):
    files = [file for file in prefix.rglob("*") if file.is_file()]
    paths = [
        {"_path": str(f.relative_to(prefix)), "sha256": hashlib.sha256(f.read_bytes()).hexdigest()}
        for f in files
    ]
    (prefix / "conda-meta").mkdir()
    record = prefix / "conda-meta" / "llama.cpp-1-0.json"
    record.write_text(json.dumps({"paths_data": {"paths": paths}}))
    return record


def record_as_cmake(prefix, commit):
    for name in ("ggml", "llama"):
        (prefix / "lib" / "cmake" / name).mkdir(parents=True, exist_ok=True)
        file = prefix / "lib" / "cmake" / name / f"{name}-config.cmake"
        file.write_text(f'set({name.upper()}_BUILD_COMMIT "{commit}")\n')


def test_a_known_commit_proves_or_refutes(prefix):
    assert PROVEN in load(prefix)
    edit(prefix / "include" / "llama.h", "#define LLAMA_H", "#define LLAMA_H // a remark")
    assert PROBED in load(prefix)
    swap_fields(prefix)
    said = load(prefix)
    assert said.startswith("AbiMismatchError")
    assert "field moved: llama_context_params.rope_freq_base" in said
    assert "'provenance': 'overridden" in load(prefix, LLAMACFFI_ALLOW_MISMATCH="1")
    record_as_cmake(prefix, pin.COMMIT[:7])  # now it may be the pin with a patch
    assert PROBED in load(prefix)


def test_condas_record_proves_or_refutes(prefix):
    set_commit(prefix, "unknown")
    assert PROBED in load(prefix)
    record = record_as_conda(prefix)
    assert PROVEN in load(prefix)
    swap_fields(prefix)
    assert "conda installed it with another llama.h" in load(prefix)
    record.write_text("{")
    assert PROBED in load(prefix)


@pytest.mark.soak
def test_a_build_that_replaced_condas_is_not_held_to_its_record(prefix):
    record_as_conda(prefix)
    set_commit(prefix, "abc1234")
    swap_fields(prefix)
    assert PROBED in load(prefix)


def test_the_cmake_configuration_proves_or_refutes(prefix):
    set_commit(prefix, "abc1234")
    record_as_cmake(prefix, "abc1234f0-dirty")
    assert PROVEN in load(prefix)
    assert PROBED in load(prefix, LLAMACFFI_HEADERS=BUNDLED)
    os.utime(prefix / "include" / "llama.h", (2**32, 2**32))  # replaced since
    assert PROBED in load(prefix)
    record_as_cmake(prefix, "def5678")
    said = load(prefix)
    assert all(part in said for part in ("AbiMismatchError", "abc1234", "def5678"))


@pytest.fixture
def flat(prefix):
    shutil.rmtree(prefix / "include")
    return prefix / "lib"


def test_a_flat_folder_of_the_pin_needs_no_headers(flat, tiny_path):
    assert PROVEN in load(flat)
    assert PROVEN in load(flat.parent)
    assert cli("run", tiny_path, "a", "-n", "2", env={"LLAMACFFI_PREFIX": flat}).returncode == 0
    assert cli("headers", flat, env={"LLAMACFFI_SOURCE": flat / "absent"}).returncode == 0


@pytest.mark.soak
def test_headers_can_be_named(flat, tiny_path, tmp_path):
    set_commit(flat, "unknown")
    said = load(flat)
    assert all(part in said for part in ("does not record its commit", "LLAMACFFI_HEADERS"))
    assert "does not record its commit" in cli("headers", flat).stderr
    assert PROBED in load(flat, LLAMACFFI_HEADERS=BUNDLED / "include")
    assert f"no llama.h in {tmp_path} (from LLAMACFFI_H" in load(flat, LLAMACFFI_HEADERS=tmp_path)
    code = """
        import llamacffi, sys
        flat, headers, other, source, target = sys.argv[1:]
        print(llamacffi.load(flat, headers=headers) is llamacffi.load(headers=headers))
        llamacffi.quantize(source, target, "q8_0")  # its child process needs the headers too
        try:
            llamacffi.load(headers=other)
        except llamacffi.LibraryError as error:
            print("already loaded" in str(error))
    """
    other = shutil.copytree(BUNDLED / "include", tmp_path / "other")
    assert output_of(code, flat, BUNDLED, other, tiny_path, tmp_path / "q.gguf") == "True\nTrue"


@pytest.fixture
def upstream(tmp_path):
    """A repository whose middle commit, which no tag names, has the headers and a marker."""
    upstream = Upstream(tmp_path / "upstream")
    upstream.git("config", "uploadpack.allowFilter", "true")
    upstream.bare = upstream.commit({"README": ""}, "v0")
    (upstream.path / "ggml").mkdir()
    files = {
        ("include/" if file.name == "llama.h" else "ggml/include/") + file.name: file.read_text()
        for file in (BUNDLED / "include").iterdir()
    }
    files["include/llama.h"] += "\n#define LLAMA_FETCHED 1\n"
    upstream.middle = upstream.commit(files, "v1")
    upstream.git("tag", "--delete", "v1")
    upstream.commit({"include/llama.h": "later"}, "v2")
    return upstream


def test_headers_are_fetched_by_the_librarys_commit_and_never_while_loading(flat, upstream, cache):
    set_commit(flat, upstream.middle[:7])
    env = {"LLAMACFFI_SOURCE": upstream.path}
    assert f"run `llamacffi headers '{flat}'`" in load(flat, **env)
    assert not (cache / "headers").exists()

    result = cli("headers", flat, env=env)
    assert result.stdout.strip() == str(cache / "headers" / upstream.middle), result.stderr
    assert {file.suffix for file in (cache / "headers").rglob("*") if file.is_file()} == {".h"}
    shutil.rmtree(upstream.path)
    assert PROVEN in load(flat)
    code = "from llamacffi import raw; print(raw.constants.LLAMA_FETCHED)"
    assert output_of(code, env={"LLAMACFFI_PREFIX": flat}) == "1"
    assert cli("headers", flat, env=env).stdout == result.stdout


@pytest.mark.parametrize(
    ("fault", "message"),
    [("commit", "has no commit 0000000"), ("origin", "cannot fetch"), ("tree", "has no llama.h")],
)
def test_a_failed_fetch_says_why_and_leaves_nothing(fault, message, flat, upstream, cache):
    set_commit(flat, upstream.bare[:7] if fault == "tree" else "0000000")
    origin = upstream.path / "absent" if fault == "origin" else upstream.path
    result = cli("headers", flat, env={"LLAMACFFI_SOURCE": origin})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert all(part in result.stderr for part in (message, "LLAMACFFI_HEADERS"))
    assert list((cache / "headers").iterdir()) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("abc1234", Commit("abc1234", False)),
        ("abc1234f0-dirty", Commit("abc1234f0", True)),
        *((text, None) for text in ("unknown", "unknown-dirty", "", "../x", "--help")),
    ],
)
def test_commit_ids(text, expected):
    assert Commit.parse(text) == expected


def test_a_dirty_build_loads_by_its_commit_but_is_not_proven(flat):
    code = f"""
        import llamacffi
        from llamacffi._loader.abi import subprocess_probe
        subprocess_probe.run = lambda installation: "{pin.COMMIT[:9]}-dirty"
        print(llamacffi.load())
    """
    assert PROBED in output_of(code, env={"LLAMACFFI_PREFIX": flat})
