import pytest

from llamacffi_gen import emit
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.headers import Headers
from llamacffi_gen.parse import parse
from llamacffi_gen.spell import declare
from tests.gen.support import api_of, disagreements
from tests.support import ROOT

FOLDER = ROOT / "tests" / "headers"


def single(path):
    return Headers({path.name: path}, (path.name,))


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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("struct s {\n int flag : 1; };", r"llama.h:4: s.flag: bit-fields"),
        ("struct s {\n _Alignas(16) int x; };", r"llama.h:4: s.x: .*_Alignas"),
        ("struct s { int n;\n int rest[]; };", r"llama.h:4: s.rest: .*flexible"),
        ("struct s {\n _Atomic int x; };", r"llama.h:4: s.x: .*_Atomic"),
        ("enum e { A,\n B = MISSING };", r"llama.h:4: B: MISSING is not a known constant"),
        ("enum e {\n A = 1 / 0 };", r"llama.h:4: A: division by zero"),
        ("\n#pragma pack(1)", r"llama.h:4: cannot handle #pragma pack"),
        ('\n#include "absent.h"', r"llama.h:4: cannot find absent.h"),
        ("\n#error not for C", r"llama.h:4: .*not for C"),
        ("\nint f(unknown_t x);", r"llama.h:4:"),
        ("\nstruct s { char c; } __attribute__((packed));", r"llama.h:4:"),
    ],
)
def test_what_cannot_be_bound_stops_with_its_place(text, message, tmp_path):
    with pytest.raises(GeneratorError, match=message):
        api_of(text, tmp_path)
