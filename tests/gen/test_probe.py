import pytest

from llamacffi import raw
from llamacffi_gen import probe, targets
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.model import Pointer
from llamacffi_gen.parse import parse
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
    bound = api_of("struct s { char c; int i; };", tmp_path / "old")
    real = headers_of("struct s { char c; int i; } __attribute__((packed));", tmp_path / "new")
    assert "offset of s.i: C says 1, the binding 4" in disagreements(bound, real)


def test_a_layout_that_only_cxx_has_is_caught(tmp_path):
    api = parse(headers := headers_of("struct s { char c[sizeof('a')]; };", tmp_path / "new"))
    assert "s" in api.refused  # so the declarations come from a header that says it outright
    api = api_of("struct s { char c[4]; };", tmp_path / "old")
    assert "size of struct s: C++ says 1, the binding 4" in disagreements(api, headers)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("0", set()),
        ("defined(_MSC_VER)", {"Windows x86-64", "Windows arm64"}),
        ("defined(__APPLE__) && defined(__aarch64__)", {"macOS arm64"}),
        ("defined(__linux__) && !defined(__x86_64__)", {"Linux arm64"}),
    ],
)
def test_each_target_is_really_compiled_for(condition, expected, tmp_path):
    if not (clang := targets.find_clang()):
        pytest.skip("clang is not installed")
    api = api_of("struct s { long varies; int a; };", tmp_path / "old")
    text = f"struct s {{ long varies;\n#if {condition}\nchar extra;\n#endif\nint a; }};"
    found = targets.disagreements(api, make_ffi(api), headers_of(text, tmp_path / "new"), clang)
    lines = [line for line in found if line.startswith("offset of s.a: ")]
    assert {line.split(": ")[1].partition(" says")[0] for line in lines} == expected
    assert bool(found) == bool(expected)


def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "no-such-cc")
    with pytest.raises(GeneratorError, match="no C compiler: install no-such-cc"):
        disagreements(api_of("", tmp_path), headers_of("", tmp_path))
