from llamacffi_gen import targets
from tests.tools.conftest import NEW


def test_a_stale_bool_fails_by_name_and_regenerating_cures_it(checkout, upstream):
    checkout.make("regen")
    assert "No drift" in checkout.make("check-drift")
    (checkout.root / "llamacffi" / "user.py").write_text("x = 1\nparams.f16_kv = True\n")

    checkout.write_pin(upstream.path.as_uri(), upstream.commit({"include/llama.h": NEW}, "v2"))
    checkout.make("build")
    report = checkout.make("check-drift", status=1)
    assert "field removed: llama_context_params.f16_kv" in report
    assert "still 8 bytes" in report
    assert "llamacffi/user.py:2: error: field removed" in report

    assert "field added: llama_context_params.offload_kqv" in checkout.make("regen")
    assert "No drift" in checkout.make("check-drift")


def test_the_check_says_which_targets_it_covered(checkout):
    checkout.make("regen")
    assert "No other target" in checkout.make("check-drift", CLANG="no-such-clang")
    if targets.find_clang():
        assert "macOS arm64, Windows x86-64" in checkout.make("check-drift")


def test_an_edited_or_stray_generated_file_is_drift(checkout):
    checkout.make("regen")
    (checkout.generated / "enums.py").write_text("# edited")
    (checkout.generated / "stray.py").write_text("")
    assert "enums.py, stray.py" in checkout.make("check-drift", status=1)
    checkout.make("regen")
    checkout.make("check-drift")


def test_edited_source_is_read_as_it_stands_and_is_not_the_pin(checkout, tmp_path):
    checkout.make("regen")
    header = checkout.source / "include" / "llama.h"
    header.write_text(NEW)
    checkout.make("regen")
    assert "offload_kqv" in (checkout.generated / "cdef.h").read_text()
    assert "include/llama.h is changed" in checkout.make("check-drift", status=1)
    assert header.read_text() == NEW
    assert not (tmp_path / "cache" / "builds").exists()
