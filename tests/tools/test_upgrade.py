import shutil

import pytest

from tests.tools.conftest import NEW
from tools.project import Pin


def snapshot(checkout):
    files = (
        file for file in checkout.root.rglob("*") if file.is_file() and ".git" not in file.parts
    )
    return {file: file.read_bytes() for file in files}


@pytest.fixture
def built(checkout, upstream):
    mirror = '\n# about the mirror\n[mirror]\nrequirement = "x"\nsha256 = "y"\ngit_dir = "z"\n'
    checkout.write_pin(upstream.path.as_uri(), upstream.first, mirror)
    checkout.make("regen")
    checkout.make("build")
    return checkout


@pytest.mark.parametrize("by_tag", [True, False])
def test_an_upgrade_moves_rebuilds_regenerates_and_reports(by_tag, built, upstream):
    commit = upstream.commit({"include/llama.h": NEW}, "v2")
    report = built.make("upgrade", "v2" if by_tag else commit)
    assert "field removed: llama_context_params.f16_kv" in report
    assert "field added: llama_context_params.offload_kqv" in report
    assert built.pin() == Pin(upstream.path.as_uri(), commit, mirror=None)
    assert (built.bundled / "include" / "llama.h").read_text() == NEW
    built.make("check-drift")
    assert built.make("build") == ""


@pytest.mark.parametrize(
    ("files", "ref", "message"),
    [
        ({"include/llama.h": NEW, "llama.c": "not C"}, "v2", "cmake failed"),
        ({"include/llama.h": "struct s { int a : 1; };"}, "v2", "bit-fields"),
        ({"include/llama.h": NEW}, "no-such-tag", "no-such-tag"),
    ],
)
def test_a_failed_upgrade_changes_nothing(files, ref, message, built, upstream):
    before = snapshot(built)
    upstream.commit(files, "v2")
    assert message in built.make("upgrade", ref, status=1)
    assert snapshot(built) == before
    built.make("check-drift")


def test_an_upgrade_names_what_was_offered_and_is_gone(built, upstream):
    before = built.offered.read_text()
    upstream.commit({"include/llama.h": NEW}, "v2")
    report = built.make("upgrade", "v2").partition("need a bridge:")[2]
    assert report.split()[:2] == ["field", "llama_context_params.f16_kv"]
    assert built.offered.read_text() == before + "field llama_context_params.offload_kqv\n"


def test_a_dropped_type_can_be_kept(built):
    built.kept.write_text("struct llama_old { int n; };\n#define LLAMA_OLD 3\n")
    built.make("regen")
    built.make("check-drift")
    assert "LLAMA_OLD" in (built.generated / "constants.py").read_text()
    assert "type struct llama_old" in built.offered.read_text()


def test_a_cold_cache_that_asks_for_the_dropped_mirror_gets_the_pin(built, upstream, tmp_path):
    upstream.commit({"include/llama.h": NEW}, "v2")
    built.make("upgrade", "v2")
    shutil.rmtree(built.source)
    built.make("check-drift", LLAMACFFI_SOURCE="mirror", LLAMACFFI_CACHE=tmp_path / "cold")


def test_an_upgrade_does_not_discard_edits(built):
    (built.source / "llama.c").write_text("mine")
    assert "has edits" in built.make("upgrade", "v1", status=1)
    assert (built.source / "llama.c").read_text() == "mine"
