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


def test_the_changelog_gets_what_went_and_what_replaces_it(built, upstream):
    changelog = built.root / "CHANGELOG.md"
    changelog.write_text("# Changelog\n\n## 2\n\n- New.\n\n## 1\n\n- Old.\n")
    later = NEW + "void llama_new(void);"
    note = '#define DEPRECATED(f, hint) f\nDEPRECATED(void llama_old(void), "use llama_new");'
    for tag, text in (("v2", f"{later}\n{note}"), ("v3", later)):
        upstream.commit({"include/llama.h": text}, tag)
        built.make("upgrade", tag)
    newest, _ = changelog.read_text().split("## 1")
    assert "| `llama_context_params.f16_kv` |  |" in newest
    assert "| `llama_old` | `llama_new` |" in newest
    assert "'llama_old': 'llama_new'" in (built.generated / "retired.py").read_text()


def test_a_cold_cache_that_asks_for_the_dropped_mirror_gets_the_pin(built, upstream, tmp_path):
    upstream.commit({"include/llama.h": NEW}, "v2")
    built.make("upgrade", "v2")
    shutil.rmtree(built.source)
    built.make("check-drift", LLAMACFFI_SOURCE="mirror", LLAMACFFI_CACHE=tmp_path / "cold")


def test_an_upgrade_does_not_discard_edits(built):
    (built.source / "llama.c").write_text("mine")
    assert "has edits" in built.make("upgrade", "v1", status=1)
    assert (built.source / "llama.c").read_text() == "mine"
