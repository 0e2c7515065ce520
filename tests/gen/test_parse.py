import pytest

from llamacffi_gen import emit
from llamacffi_gen.diff import compare
from llamacffi_gen.headers import Headers
from llamacffi_gen.parse import parse
from llamacffi_gen.spell import declare
from tests.gen.support import api_of, disagreements
from tests.support import ROOT

FOLDER = ROOT / "tests" / "headers"


def single(path):
    return Headers({path.name: path}, (path.name,))


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.h")), ids=lambda path: path.stem)
def test_each_construct_agrees_with_the_compiler_and_survives_emitting(path, tmp_path):
    api = parse(single(path))
    assert disagreements(api, single(path)) == []

    files = emit.package(api, "digest")
    (tmp_path / "cdef.h").write_text(files["cdef.h"])
    again = parse(single(tmp_path / "cdef.h"))
    assert (set(again.declarations), again.constants) == (set(api.declarations), api.constants)
    for name, text in files.items():
        if name.endswith((".py", ".pyi")):
            compile(text, name, "exec")


def test_enumerators_are_evaluated():
    assert parse(single(FOLDER / "enums.h")).enumerators == {
        "FLAG_NONE": 0,
        "FLAG_A": 8,
        "FLAG_B": 9,
        "FLAG_BOTH": 9,
        "FLAG_BASE": 16,
        "SIGN_LOW": -3,
        "SIGN_REST": -1,
        "SIGN_NOT": -1,
        "SIGN_PICK": 97,
        "MODE_OFF": 0,
        "MODE_ON": 1,
        "LOOSE": 44,
    }


def test_macros_are_evaluated_or_skipped_with_a_reason():
    api = parse(single(FOLDER / "macros.h"))
    assert api.constants == {
        "SEED": 2**32 - 1,
        "WRAPPED": 2**32 - 1,
        "WIDE": 2**63,
        "NEGATIVE": -1,
        "ALIAS": -1,
        "NAME": "gguf",
        "RATIO": pytest.approx(0.1),
    }
    assert api.skipped == {
        "EMPTY": "macro with no value",
        "STORAGE": "macro that is not a constant",
        "TWICE": "function-like macro",
    }


def test_functions():
    api = parse(single(FOLDER / "functions.h"))
    assert [declare(function) for function in api.functions.values()] == [
        "enum kind kind(void)",
        "void print(FILE * stream, const char * format, ...)",
        "size_t (* find(const char * const * names, visitor visit))(int)",
        "int old(int lambda)",
    ]
    assert [f.deprecation for f in api.functions.values()] == [None, None, None, "use print"]
    assert {"hidden", "twice"} <= api.skipped.keys()


def test_what_is_deprecated_is_bound_and_marked(tmp_path):
    api = parse(single(FOLDER / "extensions.h"))
    assert api.refused == {}
    assert api.deprecations == {
        "options.count": "use size",
        "options.flag": "unused",
        "FORMER": "use HIGHEST",
    }
    assert list(api.functions) == ["handle", "measure"]
    assert (api.enumerators["HIGHEST"], api.constants["LARGEST"]) == (2**31 - 1, 2**64 - 2)
    assert (api.constants["EPSILON"], api.constants["HALF"]) == (0.0015, 0.5)
    stubs = emit.package(api, "")["stubs.pyi"]
    assert "@deprecated('use size')\n    def count(self) -> int" in stubs
    assert "@deprecated('use HIGHEST')\n    def FORMER(self) -> int" in stubs
    assert '"""extensions.h: int measure(const wchar_t * text);"""' in stubs

    plain = api_of("struct s { int a; }; enum e { A };", tmp_path / "old")
    marked = "struct s { [[deprecated]] int a; }; enum e { A __attribute__((deprecated)) };"
    changes = compare(plain, api_of(marked, tmp_path / "new"))
    assert {(c.kind, c.name, c.breaking) for c in changes} == {
        ("field deprecated", "s.a", False),
        ("enumerator deprecated", "A", False),
    }
