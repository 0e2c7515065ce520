"""What cannot be bound is named with its place, and takes only its dependants with it."""

import re

import pytest

from llamacffi_gen import emit, system
from llamacffi_gen.diff import Change, compare
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.parse import parse
from tests.gen.support import api_of, disagreements, headers_of

# `headers_of` adds two lines, so each text's second line is line 4.
UNBOUND = [
    ("struct s {\n int flag : 1; };", "llama.h:4: s.flag: bit-fields"),
    ("#include <stdalign.h>\nstruct s { alignas(16) int x; };", "llama.h:4: s: .*alignas"),
    ("\nstruct s { char c; int i; } __attribute__((packed));", "llama.h:4: s: .*packed"),
    ("\nstruct __attribute__((aligned(32))) s { char c; };", "llama.h:4: s: .*aligned"),
    ("#pragma pack(push, 1)\nstruct s { char c; int i; };\n#pragma pack(pop)", ":4: s: .*pack"),
    ('_Pragma("pack(2)")\nstruct s { char c; int i; };\n#pragma pack()', ":4: s: .*pack"),
    ("#include <stdarg.h>\nstruct s { va_list rest; };", "llama.h:4: s: .*no type va_list"),
    ("\nstruct s { __int128 wide; };", "llama.h:4: s: .*__int128"),
    ("\nstruct s { __typeof__(1) x; };", "llama.h:4: s: "),
    ("\nstruct s {};", "llama.h:4: s: an empty struct"),
    ("enum e { A = 1LL << 40 };\nstruct s { enum e e; };", "llama.h:4: s: .*needs enum e"),
    ("typedef int v __attribute__((vector_size(16)));\nstruct s { v x; };", ":4: s: .*needs v"),
    ("struct b { int f : 1; };\nstruct s { char c[sizeof(struct b)]; };", ":4: s.c: .*struct b"),
    *(
        (f"struct s {{ int a;\n{condition}\n int b;\n#endif\n}};", f"llama.h:4: s: .*on {macro}")
        for macro in ("__cplusplus", "_WIN32", "GGML_USE_CUDA")
        for condition in (f"#ifdef {macro}", f"#ifndef {macro}", f"#if defined({macro}) || 0")
    ),
    ("struct s { int a;\n#if LEVEL > 1\n int b;\n#endif\n};", "llama.h:4: s: .*on LEVEL"),
    ("#ifdef X\n#define N 8\n#else\n#define N 4\n#endif\nstruct s { int a[N]; };", ":8: s: .*on X"),
    ("#ifndef X\n#define N 8\n#else\n#define N 4\n#endif\nstruct s { int a[N]; };", ":8: .*on X"),
    (
        "#ifdef X\n#define N 8\n#endif\n#ifndef N\n#define N 4\n#endif\nstruct s { int a[N]; };",
        ":9: s: .*on X",
    ),
    (
        "#ifndef X\n#define SMALL\n#endif\nstruct s { int a;\n#ifdef SMALL\nint b;\n#endif\n};",
        ":7: s: .*on X",
    ),
    ("#ifdef X\nstruct s { long a; };\n#else\nstruct s { int a; };\n#endif", ":6: s: .*on X"),
    (
        "#ifdef X\ntypedef long t;\n#endif\n#ifndef X\ntypedef int t;\n#endif\nstruct s { t a; };",
        ":9: s: .*needs t",
    ),
    ("enum e { A,\n#ifdef X\nB,\n#endif\nCOUNT };\nstruct s { int a[COUNT]; };", ":8: s.a: COUNT"),
    ("#ifdef X\n#pragma pack(1)\n#endif\nstruct s { char c; };\n#pragma pack()", ":6: s: .*pack"),
    (
        "#ifdef __GNUC__\n#define TIGHT __attribute__((packed))\n#else\n#define TIGHT\n#endif\n"
        "struct s { char c; int i; } TIGHT;",
        ":8: s: .*on __GNUC__",
    ),
    ("#ifdef X\n__declspec(align(32))\n#endif\nstruct s { char c; };", ":5: s: .*on X"),
]
AFTER = """
struct s make(void);
struct holder { struct s inner; };
typedef void (*callback)(struct holder);
void listen(callback);
void inspect(const struct s *);
struct fine { char c; double d; };
"""


@pytest.mark.slow
@pytest.mark.parametrize(("text", "reason"), UNBOUND)
def test_a_struct_that_cannot_be_bound_goes_with_its_dependants(text, reason, tmp_path):
    headers = headers_of(f"{text}\n{AFTER}", tmp_path)
    api = parse(headers)
    assert re.search(reason, api.refused["s"])
    assert {"make", "holder", "callback", "listen"} <= api.refused.keys()
    assert (list(api.functions), list(api.records)) == (["inspect"], ["struct fine"])
    assert api.refused["s"] in emit.package(api, "")["report.md"]
    assert disagreements(api, headers) == []


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("\nvoid log(const char * format, va_list rest);", "log", ":4: log: .*no type va_list"),
        ("\nvoid log(va_list);", "log", ":4: log: .*no type va_list"),
        ("\ntypedef void (*logger)(int level, va_list rest);", "logger", ":4: .*va_list"),
        ("\ntypedef va_list rest;", "rest", ":4: rest: .*va_list"),
        ("struct s {\n _Atomic int x; };", "s", "llama.h:4: s.x: .*_Atomic"),
        ("struct s {\n _Alignas(16) int x; };", "s", "llama.h:4: s: .*_Alignas"),
        ("\nenum { AT = __builtin_offsetof(struct t, a) };", "AT", ":4: AT: cannot parse"),
        ("struct s {\n char c[sizeof(int[])]; };", "s", ":4: s.c: .*has no size"),
        ("\nextern struct { int a; } lone;", "lone", ":4: lone: "),
        ("\ntime_t now(void);", "now", ":4: now: .*no type time_t"),
        ('\nint f(void) __asm__("g");', "f", ":4: f: .*__asm__"),
        ("\n__attribute__((ms_abi)) int f(void);", "f", ":4: f: .*ms_abi"),
        ("\nvoid f(int n, int a[n]);", "f", ":4: f: n is not a known constant"),
        ("enum e { A,\n B = MISSING };", "A", ":4: B: MISSING is not a known constant"),
        ("enum e {\n A = 1 / 0 };", "e", ":4: A: division by zero"),
        ("#ifdef X\nint f(long);\n#else\nint f(int);\n#endif", "f", ":6: f: .*on X"),
        ("\n#define", "#define at llama.h:4", "llama.h:4: it has no name"),
    ],
)
def test_one_declaration_is_skipped_alone(text, name, reason, tmp_path):
    api = api_of(f"{text}\nint after(void);", tmp_path)
    assert re.search(reason, api.refused[name])
    assert (list(api.functions), api.enumerators) == (["after"], {})


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        '#ifdef __cplusplus\nextern "C" {\n#endif\nstruct s { int a; };\n'
        "#ifdef __cplusplus\n}\n#endif",
        "#ifndef N\n#define N 4\n#endif\nstruct s { int a[N]; };",
        "#define BIG 0\nstruct s { int a;\n#if BIG\nint b;\n#endif\n};",
        "struct s { int a;\n#if 0\n#ifdef X\nint b;\n#endif\n#endif\n};",
        "#if UINTPTR_MAX == UINT32_MAX\n#define N 4\n#else\n#define N 8\n#endif\n"
        "struct s { int a[N]; };",
        "#pragma pack(push, 1)\n#pragma pack(pop)\nstruct s { char c; int i; };",
        "#ifndef __GNUC__\n#error unknown compiler\n#endif\nstruct s { int a; };",
        "#if __has_attribute(cold)\n#endif\nstruct s { int a; };",
        "struct s { int a; };\n#ifdef __cplusplus\nvoid g(s);\n#else\ntypedef struct s s;\n#endif",
        "#ifndef X\nstruct s { int a; };\n#endif",
    ],
)
def test_a_condition_that_changes_no_layout_refuses_nothing(text, tmp_path):
    api = parse(headers := headers_of(text, tmp_path))
    assert (list(api.records), api.refused, disagreements(api, headers)) == (["struct s"], {}, [])


def test_a_constant_that_depends_on_the_build_is_not_guessed(tmp_path):
    api = api_of("#ifdef CUDA\n#define DEVICES 16\n#else\n#define DEVICES 1\n#endif", tmp_path)
    assert (api.constants, "depends on CUDA" in api.skipped["DEVICES"]) == ({}, True)


@pytest.mark.slow
def test_constants_follow_the_size_of_a_pointer(pinned, monkeypatch):
    headers, api = pinned
    bits = system.bits
    monkeypatch.setattr(system, "bits", lambda name: 32 if name == "intptr_t" else bits(name))
    assert [a.constants["GGML_MEM_ALIGN"] for a in (api, parse(headers))] == [16, 4]


def test_a_diff_does_not_call_it_removed(tmp_path):
    old = api_of("struct s { int a; };", tmp_path / "old")
    new = api_of("struct s { int a : 1; };", tmp_path / "new")
    assert compare(old, new) == [Change(True, "cannot be bound", "s", new.refused["s"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n#include "absent.h"', "llama.h:4: cannot find absent.h"),
        ("\n#error not for C", "llama.h:4: .*not for C"),
        ("\nstruct s { int a;", "llama.h:4: .*never ends"),
        ("\nint f(void)", "llama.h:4: .*never ends"),
        ("\n<html>Not found</html>", "llama.h:4: .*never ends"),
        ("\nint f(void));", r"llama.h:4: this \) closes nothing"),
        ("\n#ifdef X\nint f(void);", "llama.h:4: this #if has no #endif"),
        ("\n#endif", "llama.h:4: #endif has no #if"),
        ("\n#ifdef\n#endif", "llama.h:4: #ifdef lacks its operand"),
        ("\n#if 1 +\n#endif", "llama.h:4: "),
    ],
)
def test_a_damaged_header_stops_with_its_place(text, message, tmp_path):
    with pytest.raises(GeneratorError, match=message):
        api_of(text, tmp_path)
