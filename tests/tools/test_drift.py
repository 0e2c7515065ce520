from llamacffi_gen import targets
from llamacffi_gen.diff import compare
from tests.gen.support import api_of
from tests.tools.conftest import NEW
from tools import affected


def test_a_stale_bool_fails_by_name_and_regenerating_cures_it(checkout, upstream):
    checkout.make("regen")
    assert "No drift" in checkout.make("check-drift")
    (checkout.root / "llamacffi" / "user.py").write_text("x = 1\nparams.f16_kv = True\n")

    checkout.write_pin(upstream.path.as_uri(), upstream.commit({"include/llama.h": NEW}, "v2"))
    checkout.make("build")
    report = checkout.make("check-drift", status=1)
    assert "field removed: llama_context_params.f16_kv" in report
    assert "still 8 bytes" in report
    assert "llamacffi/user.py:2: params.f16_kv = True" in report

    assert "field added: llama_context_params.offload_kqv" in checkout.make("regen")
    assert "No drift" in checkout.make("check-drift")


def test_the_check_says_which_targets_it_covered(checkout):
    checkout.make("regen")
    assert "No other target" in checkout.make("check-drift", CLANG="no-such-clang")
    if targets.find_clang():
        assert "macOS arm64, Windows x86-64" in checkout.make("check-drift")


OUR_CODE = '''
"""About llama_gone and seed."""
_STRUCT = "llama_options"
class Ours:
    def __init__(self, seed):
        self.seed = seed  # llama_gone
        other(seed=seed, text="a seed")
    def options(self):
        return to_c(_STRUCT, seed=1)  # affected
def calls():
    lib.llama_gone()  # affected
    lib.llama_kept(new("struct llama_options *"))
    return lib.LLAMA_RENUMBERED
def ready():
    return lib.llama_gone() if hasattr(lib, "llama_gone") else None
def defaults():
    options = lib.llama_defaults()
    options.n_kept = 1
    return options.seed  # affected
'''


def test_only_affected_lines_are_listed(tmp_path):
    header = """
        struct llama_options {{ {} int n_kept; }};
        struct llama_options llama_defaults(void);
        void llama_kept(struct llama_options *);
        enum {{ LLAMA_RENUMBERED = {} }};
    """
    old = api_of(header.format("int seed;", 1) + "void llama_gone(void);", tmp_path / "old")
    new = api_of(header.format("", 2), tmp_path / "new")
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples" / "a.py").write_text(OUR_CODE)
    (tmp_path / "examples" / "b.c").write_text(
        "// llama_gone\nint seed;\nllama_defaults().seed;  // affected\n"
    )
    lines = affected.lines(tmp_path, old, new, compare(old, new))
    assert [line.endswith("affected") for line in lines] == [True] * 4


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
