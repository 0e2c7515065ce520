"""Looks for evidence that a library was not built from its headers.

Probing can refute a pair but never prove one. No struct is passed by value here, and every
buffer is far larger than any struct, so a wrong pair cannot corrupt memory.
"""

import platform
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from llamacffi._loader import cache
from llamacffi._loader.declarations import Declarations
from llamacffi._loader.locate import Installation

_ROOM = 4096
_CANARY = 0xA5

# Defaults that have never changed, and that would be absurd otherwise. They expose fields that
# shifted inside a struct of unchanged size.
_STABLE_DEFAULTS: dict[str, dict[str, object]] = {
    "llama_context_params": {
        "n_seq_max": 1,
        "rope_freq_base": 0,
        "rope_freq_scale": 0,
        "yarn_orig_ctx": 0,
        "embeddings": False,
        "offload_kqv": True,
        "no_perf": True,
        "op_offload": True,
    },
    "llama_model_params": {
        "main_gpu": 0,
        "vocab_only": False,
        "use_mlock": False,
        "check_tensors": False,
        "use_extra_bufts": True,
        "no_alloc": False,
    },
    "llama_model_quantize_params": {
        "allow_requantize": False,
        "quantize_output_tensor": True,
        "only_copy": False,
        "pure": False,
        "keep_split": False,
    },
}


def check(installation: Installation, declarations: Declarations, lib: Any) -> dict[str, list[str]]:
    """The faults that each check found."""
    ffi, tables = declarations.ffi, declarations.tables
    if installation.is_bundled:  # its manifest vouches for all but the compiler's flags
        return {"tensor layout": list(_tensor_faults(ffi, lib))}

    def probe() -> dict[str, list[str]]:
        return {
            "symbols": list(_symbol_faults(installation.llama, tables, lib)),
            "defaults": [
                fault
                for struct in _STABLE_DEFAULTS
                if hasattr(lib, function := tables.DEFAULTS.get(struct, ""))
                for fault in _default_faults(ffi, struct, getattr(lib, function))
            ],
            "tensor layout": list(_tensor_faults(ffi, lib)),
        }

    files = cache.identity([*installation.load_order, Path(__file__)])
    return cache.remember("verdicts", (tables.HEADERS_DIGEST, files), probe)


def _symbol_faults(llama: Path, tables: Any, lib: Any) -> Iterator[str]:
    import ctypes

    if absent := [name for name in tables.LLAMA_FUNCTIONS if not hasattr(lib, name)]:
        yield f"declared in llama.h but not exported: {_some(absent)}"
    # Whatever the file format, exported names lie in it as text, and the system confirms each.
    names = {name.decode() for name in re.findall(rb"llama_\w+(?=\0)", llama.read_bytes())}
    handle = ctypes.CDLL(str(llama))
    if extra := [name for name in names - tables.PARAMETERS.keys() if hasattr(handle, name)]:
        yield f"exported but not declared: {_some(extra)}"


def _some(names: list[str]) -> str:
    return ", ".join(sorted(names)[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")


def _default_faults(ffi: Any, struct: str, function: Any) -> Iterator[str]:
    ctype = ffi.typeof(function).result
    size = ffi.sizeof(ctype)
    written = _returned_bytes(ffi, function, size)
    if (end := len(written.rstrip(bytes([_CANARY])))) > size:
        yield f"{struct} is declared as {size} bytes, but the library writes {end}"
    value = ffi.from_buffer(ffi.getctype(ctype, "*"), written)
    for name, field in ctype.fields:
        data = written[field.offset : field.offset + ffi.sizeof(field.type)]
        expected = _STABLE_DEFAULTS[struct].get(name)
        if set(data) == {_CANARY}:
            yield f"the library does not write {struct}.{name}"
        elif field.type is ffi.typeof("bool") and data[0] > 1:
            yield f"{struct}.{name} defaults to {data[0]}, which is no bool"
        elif field.type.kind == "enum" and getattr(value, name) not in field.type.elements:
            yield f"{struct}.{name} defaults to {getattr(value, name)}, which is not in its enum"
        elif field.type.kind in ("pointer", "function") and any(data):
            yield f"{struct}.{name} does not default to NULL"
        elif expected is not None and getattr(value, name) != expected:
            yield f"{struct}.{name} defaults to {getattr(value, name)}, not {expected}"


def _returned_bytes(ffi: Any, function: Any, size: int) -> bytes:
    """What a function that returns a large struct writes, followed by untouched canaries."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        # Here the place for the result is passed as a hidden first argument.
        room = ffi.new("unsigned char[]", [_CANARY] * _ROOM)
        ffi.cast("void (*)(void *)", function)(room)
        return bytes(room)
    return _returned_bytes_portably(ffi, function, size)


def _returned_bytes_portably(ffi: Any, function: Any, size: int) -> bytes:
    """Receive an oversized struct. That shows the values, but not how much was written."""
    import ctypes

    class Room(ctypes.Structure):
        _fields_ = (("data", ctypes.c_ubyte * _ROOM),)

    return bytes(ctypes.CFUNCTYPE(Room)(int(ffi.cast("uintptr_t", function)))())[:size]


def _tensor_faults(ffi: Any, lib: Any) -> Iterator[str]:
    """`-DGGML_MAX_NAME` changes `ggml_tensor` and leaves no trace in the headers."""
    room = ffi.new("char[]", _ROOM)
    tensor = ffi.cast("struct ggml_tensor *", room)
    lib.ggml_set_name(tensor, b"x" * (_ROOM // 2))
    actual = bytes(ffi.buffer(room))
    found = (actual.index(b"x"), actual.count(b"x") + 1)
    declared = (ffi.offsetof("struct ggml_tensor", "name"), ffi.sizeof(tensor.name))
    if found != declared:
        yield f"ggml_tensor.name has (offset, size) {found} in the library, not {declared}"
