"""Cheap crossings between Python and C."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from llamacffi import raw
from llamacffi._loader import array_view

Floats = NDArray[np.float32]


def address(pointer: Any) -> int:
    return int(raw.ffi.cast("uintptr_t", pointer))


def text(pointer: Any) -> str:
    return raw.ffi.string(pointer).decode(errors="replace")


def floats(pointer: Any, rows: int, columns: int) -> Floats:
    """A view of native memory, which must not reach users."""
    size = rows * columns * raw.ffi.sizeof("float")
    return np.frombuffer(raw.ffi.buffer(pointer, size), np.float32).reshape(rows, columns)


def dtype(c_name: str) -> np.dtype[Any]:
    """numpy's equivalent of a C scalar or flat struct, as the declarations lay it out."""
    ctype = raw.ffi.typeof(c_name)
    if ctype.kind != "struct":
        scalar: np.dtype[Any] = np.dtype(_scalar(ctype))
        return scalar
    return np.dtype(
        {
            "names": [name for name, _ in ctype.fields],
            "formats": [_scalar(field.type) for _, field in ctype.fields],
            "offsets": [field.offset for _, field in ctype.fields],
            "itemsize": raw.ffi.sizeof(ctype),
        }
    )


@functools.cache
def keeping_gil(name: str) -> Callable[..., Any]:
    """A function of `raw.lib` that keeps the GIL, and takes pointers as addresses.

    cffi gives up the GIL on every call, and a busy thread then keeps it for 5 ms. That is ruinous
    for calls that take nanoseconds and come in thousands. The signature is cffi's.
    """
    function = getattr(raw.lib, name)
    signature = raw.ffi.typeof(function)
    prototype = ctypes.PYFUNCTYPE(*map(_scalar, (signature.result, *signature.args)))
    return prototype(address(function))


def _scalar(ctype: Any) -> Any:
    return array_view.scalar(raw.ffi, ctype)
