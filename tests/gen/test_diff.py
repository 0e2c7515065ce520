import json

import pytest

from llamacffi_gen import diff_report
from llamacffi_gen.changes import Change
from llamacffi_gen.diff import compare
from llamacffi_gen.headers import Headers
from llamacffi_gen.parse import parse
from tests.gen.support import api_of, headers_of
from tests.support import BUNDLED, SOURCE, cli

BEFORE = "struct llama_context_params { int n; bool f16_kv, logits_all, embedding; };"
AFTER = "struct llama_context_params { int n; bool logits_all, embedding, offload_kqv; };"


def changes(old, new, folder):
    return compare(api_of(old, folder / "old"), api_of(new, folder / "new"))


def test_a_shift_that_keeps_the_size_is_called_out(tmp_path):
    struct = "llama_context_params"
    assert [(c.kind, c.name, c.detail) for c in changes(BEFORE, AFTER, tmp_path)] == [
        (
            "layout changed at the same size",
            struct,
            "still 8 bytes, so a size check would not notice",
        ),
        ("field removed", f"{struct}.f16_kv", "was bool at offset 4"),
        ("field moved", f"{struct}.logits_all", "offset 5 -> 4"),
        ("field moved", f"{struct}.embedding", "offset 6 -> 5"),
        ("field added", f"{struct}.offload_kqv", "bool at offset 6"),
    ]


DEPRECATED = '#define DEPRECATED(f, hint) f\nDEPRECATED(void f(void), "use g");'


@pytest.mark.parametrize(
    ("old", "new", "breaking", "kind", "name"),
    [
        ("struct s { int a; };", "struct s { float a; };", True, "field retyped", "s.a"),
        ("struct s { int a; };", "struct s { int a, b; };", True, "struct resized", "s"),
        ("void f(int a);", "void f(long a);", True, "signature changed", "f"),
        ("void f(int a, int b);", "void f(int b, int a);", True, "signature changed", "f"),
        ("void f(int a);", "void f(const int32_t count);", False, "signature respelt", "f"),
        ("void f(void);", "", True, "function removed", "f"),
        ("", "void f(void);", False, "function added", "f"),
        ("void f(void);", DEPRECATED, False, "function deprecated", "f"),
        ("enum e { A, B };", "enum e { A, C, B };", True, "enumerator renumbered", "B"),
        ("enum e { A };", "enum e { A, B };", False, "enumerator added", "B"),
        ("typedef int id;", "typedef int64_t id;", True, "typedef changed", "id"),
        ("#define N 1", "#define N 2", True, "constant changed", "N"),
    ],
)
def test_each_kind_of_change(old, new, breaking, kind, name, tmp_path):
    found = changes(old, new, tmp_path)
    assert (breaking, kind, name) in [(c.breaking, c.kind, c.name) for c in found]
    assert any(change.breaking for change in found) == breaking


def test_changes_with_one_cause_take_one_line(tmp_path):
    rest = "void f(pos *); void g(pos *); struct s { pos * a; }; enum e { %s A, B, C, D };"
    headers_of(f"typedef int pos; {rest % ''}", tmp_path / "old")
    (tmp_path / "old" / "mtmd.h").write_text("void m(void); void n(void);\n#define M 1\n")
    new = headers_of(f"typedef long pos; {rest % 'Z,'}", tmp_path / "new")
    report = diff_report.as_text(compare(parse(Headers.find(tmp_path / "old")), parse(new)))
    assert report.splitlines()[:6] == [
        "Breaking changes (5):",
        "  layout changed at the same size: s (still 8 bytes, so a size check would not notice)",
        "  changed with pos: 3 names (s.a, f, g)",
        "  header removed, mtmd.h: 3 names (m, n, M)",
        "  typedef changed: pos (int -> long)",
        "  renumbered in enum e: 4 names (A, B, C and 1 more)",
    ]


def test_what_is_included_is_part_of_the_digest(tmp_path):
    headers_of('#include "sub/new.h"', tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "new.h").write_text('#include "deeper.h"')
    digests = set()
    for text in ("void f(int);", "void f(long);"):
        (tmp_path / "sub" / "deeper.h").write_text(text)
        digests.add(Headers.find(tmp_path).digest())
    assert list(Headers.find(tmp_path).files) == ["llama.h", "sub/new.h", "sub/deeper.h"]
    assert len(digests) == 2


def test_a_forks_mtmd_is_found_in_another_folder(tmp_path):
    headers_of("", tmp_path / "include")
    (tmp_path / "CMakeLists.txt").touch()
    (tmp_path / "examples" / "mtmd").mkdir(parents=True)
    (tmp_path / "examples" / "mtmd" / "mtmd.h").write_text("void mtmd_f(void);")
    assert "mtmd_f" in parse(Headers.find(tmp_path)).functions


@pytest.mark.slow
def test_another_library_is_read_with_its_own_folders(tmp_path):
    for side, kind in (("old", "int"), ("new", "long")):
        (tmp_path / side / "deps" / "base").mkdir(parents=True)
        (tmp_path / side / "deps" / "base" / "types.h").write_text(f"typedef {kind} id;")
        (tmp_path / side / "whisper.h").write_text('#include "base/types.h"\nvoid f(id);')
    arguments = ("diff", tmp_path / "old", tmp_path / "new", "--header", "whisper.h")
    assert "cannot find base/types.h" in cli(*arguments).stderr
    assert "typedef changed: id (int -> long)" in cli(*arguments, "-I", "deps").stdout


def test_breaking_changes_come_first(tmp_path):
    assert changes("#define N 1", "void f(void);", tmp_path) == [
        Change(True, "constant removed", "N"),
        Change(False, "function added", "f"),
    ]


@pytest.mark.slow
def test_the_command_has_three_formats_and_three_statuses(tmp_path):
    old, new, more = tmp_path / "old", tmp_path / "new", tmp_path / "more"
    for text, folder in ((BEFORE, old), (AFTER, new), (BEFORE + "void f(void);", more)):
        headers_of(text, folder)

    text = cli("diff", old, new)
    assert (text.returncode, text.stdout.splitlines()[0]) == (1, "Breaking changes (5):")
    assert (
        "| field removed | `llama_context_params.f16_kv` |"
        in cli("diff", old, new, "--markdown").stdout
    )
    report = json.loads(cli("diff", old, new, "--json").stdout)
    assert (report["breaking"], report["changes"][1]["kind"]) == (True, "field removed")
    assert cli("diff", old, more).returncode == 0
    failure = cli("diff", old, tmp_path)
    assert (failure.returncode, failure.stderr.count("\n")) == (2, 1)
    assert "no llama.h" in failure.stderr


@pytest.mark.slow
def test_a_source_tree_equals_its_install():
    result = cli("diff", SOURCE, BUNDLED)
    assert (result.returncode, result.stdout) == (0, "No changes.\n")
