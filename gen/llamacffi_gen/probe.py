"""Asks a C compiler whether cffi's view of the headers is right.

The probe includes the real headers and links nothing, so llama.cpp need not be built.
"""

import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from llamacffi_gen import model as m
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.headers import Headers
from llamacffi_gen.layout import extent
from llamacffi_gen.spell import spell


@dataclass(frozen=True)
class Fact:
    """An integer C expression, and the value that the binding takes it to have."""

    label: str
    expression: str
    expected: int  # `True` where the expression is itself the comparison

    def complaint(self, found: int) -> str:
        if self.expected is True:
            return f"{self.label}: C disagrees with the binding"
        return f"{self.label}: C says {found}, the binding {self.expected}"


def facts(api: m.Api, ffi: Any) -> Iterator[Fact]:
    for name, record in api.records.items():
        yield Fact(f"size of {name}", f"sizeof({name})", ffi.sizeof(name))
        yield Fact(f"alignment of {name}", f"_Alignof({name})", ffi.alignof(name))
        for field in record.members():
            label, member = f"{m.bare(name)}.{field.name}", f"(({name} *) 0)->{field.name}"
            offset, size = extent(ffi, name, field.name)
            yield Fact(f"offset of {label}", f"offsetof({name}, {field.name})", offset)
            yield Fact(f"size of {label}", f"sizeof({member})", size)
            if not isinstance(field.type, m.Record):
                yield _has_type(f"type of {label}", f"&{member}", field.type)
    for name in api.enums:
        yield Fact(f"size of {name}", f"sizeof({name})", ffi.sizeof(name))
    for name, type_ in api.typedefs.items():
        yield _has_type(f"typedef {name}", f"({name} *) 0", type_)
    for name, type_ in api.variables.items():
        yield _has_type(f"type of {name}", f"&{name}", type_)
    for name, function in api.functions.items():
        yield _has_type(f"signature of {name}", f"&{name}", function.type)
    for name, value in (api.enumerators | api.constants).items():
        if isinstance(value, int):
            yield Fact(f"value of {name}", name, value)
        elif isinstance(value, float):
            yield Fact(f"value of {name}", f"{name} == {value.hex()}", True)
        else:
            literal = json.dumps(value, ensure_ascii=False)
            yield Fact(f"value of {name}", f"!strcmp({name}, {literal})", True)


def _has_type(label: str, address: str, type_: m.Type) -> Fact:
    return Fact(label, f"_Generic({address}, {spell(m.Pointer(type_))}: 1, default: 0)", True)


def disagreements(api: m.Api, ffi: Any, headers: Headers) -> list[str]:
    """One line for each fact on which the compiler and the binding differ."""
    checked = list(facts(api, ffi))
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "probe.c"), Path(folder, "probe.exe")
        source.write_text(_program(checked, headers), "utf-8")
        compiler = shlex.split(os.environ.get("CC", "cc"))
        includes = [f"-I{path}" for path in headers.folders]
        command = [*compiler, "-std=c11", "-w", *includes, str(source), "-o", str(program)]
        try:
            result = subprocess.run(command, capture_output=True, text=True, check=False)
        except FileNotFoundError:
            raise GeneratorError(f"no C compiler: install {compiler[0]} or set CC") from None
        if result.returncode:
            errors = [line for line in result.stderr.splitlines() if "error" in line]
            return [f"the probe does not compile: {line}" for line in errors or [result.stderr]]
        values = map(int, subprocess.check_output([program]).split())
    pairs = zip(checked, values, strict=True)
    return [fact.complaint(value) for fact, value in pairs if value != fact.expected]


def _program(checked: list[Fact], headers: Headers) -> str:
    return "\n".join(
        [
            *(f"#include <{name}.h>" for name in ("stddef", "stdio", "string")),
            *(f'#include "{name}"' for name in headers.entry_points),
            "static void show(int negative, unsigned long long bits) {",
            '    printf(negative ? "-%llu\\n" : "%llu\\n", negative ? -bits : bits);',
            "}",
            "int main(void) {",
            *(f"    show(({f.expression}) < 0, {f.expression});" for f in checked),
            "}\n",
        ]
    )
