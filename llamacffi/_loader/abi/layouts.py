"""Reads structs as the library writes them, and compares them with their declarations.

No struct is passed by value here, and every buffer is far larger than any struct, so a wrong pair
cannot corrupt memory.
"""

import platform
import sys
from collections.abc import Iterator
from typing import Any

_ROOM = 4096
_CANARY = 0xA5
_ADDRESSES = range(1 << 16, 1 << 56)  # where a pointer that is not NULL can point

# Defaults that would be absurd otherwise: with them a plain call would not do its job. They
# expose fields that shifted inside a struct of unchanged size. Matters of taste are not here.
_SANE_DEFAULTS: dict[str, dict[str, object]] = {
    "llama_context_params": {
        "rope_freq_base": 0,  # each of these means "the model's own"
        "rope_freq_scale": 0,
        "yarn_orig_ctx": 0,
        "embeddings": False,
        "offload_kqv": True,
    },
    "llama_model_params": {"vocab_only": False, "no_alloc": False},
    "llama_model_quantize_params": {"only_copy": False, "dry_run": False},
}


def default_faults(ffi: Any, tables: Any, lib: Any) -> Iterator[str]:
    """For each struct that has a function which returns its defaults."""
    for struct, name in tables.DEFAULTS.items():
        if lib.has(name):
            yield from _struct_faults(ffi, struct, getattr(lib, name))


def _struct_faults(ffi: Any, struct: str, function: Any) -> Iterator[str]:
    ctype = ffi.typeof(function).result
    size = ffi.sizeof(ctype)
    written = _returned_bytes(ffi, function, size)
    if written is None:
        return
    end = len(written.rstrip(bytes([_CANARY])))
    (last, field) = ctype.fields[-1]
    if end > size:
        yield f"{struct} is declared as {size} bytes, but the library writes {end}"
    elif end <= field.offset:
        yield f"the library does not write {struct}.{last}"
    yield from _value_faults(ffi, struct, ctype, written, _SANE_DEFAULTS.get(struct, {}))


def _value_faults(
    ffi: Any, path: str, ctype: Any, data: bytes, sane: dict[str, object]
) -> Iterator[str]:
    for name, field in ctype.fields if ctype.kind == "struct" else ():
        kind = field.type.kind
        label = f"{path}.{name}"
        part = b"" if kind == "array" else data[field.offset :][: ffi.sizeof(field.type)]
        number = int.from_bytes(part, sys.byteorder, signed=True)
        if set(part) <= {_CANARY}:
            continue
        if kind == "struct":
            yield from _value_faults(ffi, label, field.type, part, {})
        elif field.type is ffi.typeof("bool") and part[0] > 1:
            yield f"{label} defaults to {part[0]}, which is no bool"
        elif kind == "enum" and not _could_be(number, field.type.elements):
            yield f"{label} defaults to {number}, which is far outside its enum"
        elif kind in ("pointer", "function") and number not in (0, -1) and number not in _ADDRESSES:
            yield f"{label} defaults to {number:#x}, which is no address"
        elif name in sane:
            value = ffi.from_buffer(ffi.getctype(field.type, "*"), part)[0]
            if value != sane[name]:
                yield f"{label} defaults to {value}, not {sane[name]}"


def _could_be(number: int, members: dict[int, str]) -> bool:
    """A member, a combination of flags, or -1 for "unset"."""
    is_member = number in members or number % 2**32 in members
    return is_member or -1 <= number < 1 << max(members).bit_length()


def _returned_bytes(ffi: Any, function: Any, size: int) -> bytes | None:
    """What a function that returns a struct writes, followed by any untouched canaries."""
    if platform.machine().lower() not in ("x86_64", "amd64") or sys.maxsize < 2**32:
        # Up to four floating-point members may come back in registers.
        return _returned_bytes_portably(ffi, function, size) if size > 32 else None
    # The place for a large result is passed as a hidden first argument.
    room = ffi.new("unsigned char[]", [_CANARY] * (size + _ROOM))
    ffi.cast("void (*)(void *)", function)(room)
    if set(room) == {_CANARY} and size <= 16:  # it came back in registers, so a real call is safe
        return bytes(
            ffi.buffer(ffi.new(ffi.getctype(ffi.typeof(function).result, "*"), function()))
        )
    return bytes(room)


def _returned_bytes_portably(ffi: Any, function: Any, size: int) -> bytes:
    """Receive an oversized struct. That shows the values, but not how much was written."""
    import ctypes

    class Room(ctypes.Structure):
        _fields_ = (("data", ctypes.c_ubyte * (size + _ROOM)),)

    return bytes(ctypes.CFUNCTYPE(Room)(int(ffi.cast("uintptr_t", function)))())[:size]


def tensor_faults(ffi: Any, lib: Any) -> Iterator[str]:
    """`-DGGML_MAX_NAME` changes `ggml_tensor` and leaves no trace in the headers."""
    room = ffi.new("char[]", _ROOM)
    tensor = ffi.cast("struct ggml_tensor *", room)
    lib.ggml_set_name(tensor, b"x" * (_ROOM // 2))
    actual = bytes(ffi.buffer(room))
    found = (actual.index(b"x"), actual.count(b"x") + 1)
    declared = (ffi.offsetof("struct ggml_tensor", "name"), ffi.sizeof(tensor.name))
    if found != declared:
        yield f"ggml_tensor.name has (offset, size) {found} in the library, not {declared}"
