"""Emits the C declarations: compiled for cffi, and as text for review."""

import contextlib
import io
import json

from llamacffi_gen import model as m
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.spell import declare


def ffi_module(api: m.Api) -> str:
    """cffi's out-of-line ABI module, which imports without a parser."""
    ffi = make_ffi(api)
    ffi.set_source("abi", None)
    text = io.StringIO()
    with contextlib.redirect_stdout(io.StringIO()):  # cffi announces the file that it writes
        ffi.emit_python_code(text)  # type: ignore[arg-type]
    return text.getvalue()


def header(api: m.Api) -> str:
    """The cdef with constants and deprecations. It parses back into `api`, to explain drift."""
    lines = ["#define DEPRECATED(declaration, hint) declaration"]
    lines += [f"#define {name} {_literal(value)}" for name, value in api.constants.items()]
    lines += [f"{declare(declaration, marked=True)};" for declaration in api.declarations]
    return "\n".join(lines) + "\n"


def _literal(value: m.Constant) -> str:
    if isinstance(value, int) and value >> 63 > 0:
        return f"{value}u"
    return json.dumps(value, ensure_ascii=False)
