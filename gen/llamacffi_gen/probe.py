"""Asks this machine's C and C++ compilers whether cffi's view of the headers is right.

The probe includes the real headers and links nothing, so llama.cpp need not be built.
"""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from llamacffi_gen import commands
from llamacffi_gen import model as m
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.facts import PRELUDE, Fact, facts, in_cxx
from llamacffi_gen.headers import Headers

_FLAGS = {
    "C": ("-xc", "-std=gnu11"),
    "C++": ("-xc++", "-std=gnu++17", "-includestring"),  # mtmd.h has relied on it
}


class CompileError(Exception):
    """Its arguments are the compiler's error lines."""


def disagreements(api: m.Api, ffi: Any, headers: Headers) -> list[str]:
    """One line for each fact on which a compiler and the binding differ.

    The library is compiled as C++, which may lay out the same text in another way.
    """
    in_c = _ask("C", list(facts(api, ffi)), headers)
    return in_c or _ask("C++", [in_cxx(api, f) for f in facts(api, ffi, everywhere=True)], headers)


def compile_text(command: Iterable[str], text: str) -> str:
    """Give `text` to a compiler, and return what that prints."""
    result = subprocess.run(
        [*command, "-w", "-"], input=text, capture_output=True, encoding="utf-8", check=False
    )
    if result.returncode:
        errors = [line for line in result.stderr.splitlines() if "error" in line]
        raise CompileError(*errors or [result.stderr])
    return result.stdout


def includes(headers: Headers) -> tuple[list[str], str]:
    """The flags and the lines with which a program includes `headers`."""
    lines = "".join(f'#include "{name}"\n' for name in headers.entry_points)
    return [f"-I{folder}" for folder in headers.folders], lines


def _ask(language: str, checked: list[Fact], headers: Headers) -> list[str]:
    compiler = commands.compiler(language)
    flags = _FLAGS[language]
    folders, lines = includes(headers)
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "probe.exe"))
        try:
            compile_text([*compiler, *flags, *folders, "-o", program], lines + _program(checked))
        except FileNotFoundError:
            advice = f"install {compiler[0]} or set {commands.COMPILERS[language][0]}"
            raise GeneratorError(f"no {language} compiler: {advice}") from None
        except CompileError as error:
            return [f"the probe does not compile as {language}: {line}" for line in error.args]
        values = map(int, subprocess.check_output([program]).split())
    pairs = zip(checked, values, strict=True)
    return [fact.complaint(language, value) for fact, value in pairs if value != fact.expected]


def _program(checked: list[Fact]) -> str:
    return "\n".join(
        [
            PRELUDE,
            "#include <stdio.h>",
            "static void show(int negative, unsigned long long bits) {",
            '    printf(negative ? "-%llu\\n" : "%llu\\n", negative ? -bits : bits);',
            "}",
            "int main(void) {",
            *(f"    show({_is_negative(fact)}, {fact.expression});" for fact in checked),
            "}\n",
        ]
    )


def _is_negative(fact: Fact) -> str:
    return "0" if fact.expected is True else f"({fact.expression}) < 0"
