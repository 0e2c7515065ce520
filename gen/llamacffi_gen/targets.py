"""Asks clang whether the declarations match the headers on platforms that cannot be run here.

Each target compiles the same facts twice, after the real headers and after our declarations. So a
type whose size varies, such as `long`, is no disagreement.
"""

import dataclasses
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from llamacffi_gen import model as m
from llamacffi_gen.emit import declarations
from llamacffi_gen.facts import PRELUDE, Fact, facts
from llamacffi_gen.headers import Headers
from llamacffi_gen.probe import CompileError, compile_text, includes

TARGETS = {
    "Linux x86-64": "x86_64-linux-gnu",
    "Linux arm64": "aarch64-linux-gnu",
    "macOS x86-64": "x86_64-apple-macos",
    "macOS arm64": "arm64-apple-macos",
    "Windows x86-64": "x86_64-pc-windows-msvc",
    "Windows arm64": "aarch64-pc-windows-msvc",
    "Windows x86-64 (MinGW)": "x86_64-w64-windows-gnu",
}

# clang brings stdint.h and its kin for every target. This stands in for the rest of a C library.
_ABSENT = ("assert.h", "math.h", "stdio.h", "stdlib.h", "string.h", "sys/types.h", "wchar.h")
_STAND_IN = """\
#include <stddef.h>
#define static_assert _Static_assert
typedef struct FILE FILE;
typedef ptrdiff_t ssize_t;
"""


def find_clang() -> str | None:
    return shutil.which(os.environ.get("CLANG") or "clang")


def disagreements(api: m.Api, ffi: Any, headers: Headers, clang: str) -> list[str]:
    """One line for each target and fact on which the headers and the declarations differ."""
    checked = list(facts(api, ffi, everywhere=True))
    (folders, real) = includes(headers)
    system = "".join(f"#include <{name}.h>\n" for name in ("stdbool", "stdint", "stdio"))
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        for name in _ABSENT:
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(_STAND_IN)
        for target, triple in TARGETS.items():
            command = [clang, f"--target={triple}", f"-isystem{folder}", *folders]
            try:
                found = _values(command, real, checked)
                bound = _values(command, system + declarations.header(api), checked)
            except CompileError as error:
                faults += [f"the probe does not compile for {target}: {e}" for e in error.args]
                continue
            for fact, theirs, ours in zip(checked, found, bound, strict=True):
                if theirs != ours:
                    expected = fact.expected is True or ours
                    faults += [
                        dataclasses.replace(fact, expected=expected).complaint(target, theirs)
                    ]
    return faults


def _values(command: list[str], preamble: str, checked: list[Fact]) -> list[int]:
    """Read from LLVM's text, so that no assembler, linker or machine of the target is needed."""
    rows = "".join(f"    {fact.expression},\n" for fact in checked)
    # The last item keeps clang from abbreviating trailing zeros.
    text = f"{preamble}{PRELUDE}const long long llamacffi_facts[] = {{\n{rows}1}};\n"
    flags = ("-xc", "-std=c11", "-ffreestanding", "-nostdlibinc", "-S", "-emit-llvm", "-o-")
    lines = compile_text([*command, *flags], text).splitlines()
    table = next(line for line in lines if line.startswith("@llamacffi_facts"))
    return [int(value) for value in re.findall(r"i64 (-?\d+)", table)[:-1]]
