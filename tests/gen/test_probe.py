import pytest

from llamacffi import raw
from llamacffi_gen import probe
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.model import Pointer
from llamacffi_gen.spell import spell
from tests.gen.support import api_of, disagreements, headers_of


def test_the_committed_declarations_agree_with_the_compiler(pinned):
    headers, api = pinned
    assert {"struct llama_context_params", "struct ggml_tensor"} <= api.records.keys()
    assert probe.disagreements(api, raw.ffi, headers) == []


def test_the_loaded_library_has_the_probed_values_and_signatures(pinned):
    _, api = pinned
    assert {name: getattr(raw.lib, name) for name in api.enumerators} == api.enumerators
    assert {name: getattr(raw.constants, name) for name in api.constants} == api.constants
    exported = {name: f for name, f in api.functions.items() if hasattr(raw.lib, name)}
    assert api.functions.keys() - exported.keys() <= {"ggml_threadpool_get_n_threads"}
    for name, function in exported.items():
        expected = raw.ffi.typeof(spell(Pointer(function.type)))
        assert raw.ffi.typeof(getattr(raw.lib, name)) is expected, name


@pytest.mark.parametrize(
    ("bound", "real", "complaint"),
    [
        ("struct s { int a; };", "struct s { int a, b; };", "size of struct s: C says 8"),
        ("struct s { char a[8]; };", "struct s { int64_t a; };", "alignment of struct s"),
        ("struct s { bool a, b; };", "struct s { bool b, a; };", "offset of s.a: C says 1"),
        ("struct s { int a; };", "struct s { float a; };", "type of s.a"),
        ("struct s { bool f16_kv; };", "struct s { bool offload_kqv; };", "f16_kv"),
        ("enum e { A, B };", "enum e { B, A };", "value of A: C says 1, the binding 0"),
        ("#define N -1", "#define N 0xFFFFFFFFFFFFFFFF", "value of N"),
        ('#define S "a"', '#define S "b"', "value of S"),
        ("void f(int *, char *);", "void f(char *, int *);", "signature of f"),
        ("typedef int id;", "typedef long id;", "typedef id"),
    ],
)
def test_the_probe_names_each_kind_of_disagreement(bound, real, complaint, tmp_path):
    found = disagreements(api_of(bound, tmp_path / "old"), headers_of(real, tmp_path / "new"))
    assert any(complaint in line for line in found), found


def test_an_attribute_that_only_the_compiler_sees_is_caught(tmp_path):
    text = """
        #ifdef __GNUC__
        #define PACKED __attribute__((packed))
        #else
        #define PACKED
        #endif
        struct s { char c; int i; } PACKED;
    """
    found = disagreements(api_of(text, tmp_path), headers_of(text, tmp_path))
    assert "offset of s.i: C says 1, the binding 4" in found


def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "no-such-cc")
    with pytest.raises(GeneratorError, match="no C compiler: install no-such-cc"):
        disagreements(api_of("", tmp_path), headers_of("", tmp_path))
