"""Hands the model to cffi, and asks cffi where things lie."""

from typing import Any

import cffi

from llamacffi_gen import model as m
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.spell import declare


def make_ffi(api: m.Api) -> cffi.FFI:
    ffi = cffi.FFI()
    try:
        ffi.cdef("".join(f"{declare(declaration)};\n" for declaration in api.declarations))
    except (cffi.CDefError, cffi.FFIError) as error:
        raise GeneratorError(f"cffi refuses the declarations: {error}") from None
    return ffi


def extent(ffi: Any, record: str, path: str) -> tuple[int, int]:
    """The offset and size of the member at the dotted `path`. A flexible array's size is 0."""
    ctype = ffi.typeof(record)
    offset = 0
    for name in path.split("."):
        field = dict(ctype.fields)[name]
        ctype = field.type
        offset = offset + field.offset
    is_flexible = ctype.kind == "array" and ctype.length is None
    return offset, 0 if is_flexible else ffi.sizeof(ctype)
