"""numpy's view of C's memory."""

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TENSOR_TYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "i8": "i1", "i16": "i2", "i32": "i4"}
_TENSOR_TYPES["i64"] = "i8"


def scalar(ffi: Any, ctype: Any) -> Any:
    """The ctypes equivalent of a C scalar, which numpy takes as a dtype too."""
    if ctype.kind == "void":
        return None
    if ctype.kind == "pointer":
        return ctypes.c_void_p
    if ctype.cname in ("float", "double", "_Bool"):
        return getattr(ctypes, f"c_{ctype.cname.strip('_').lower()}")
    sign = "" if int(ffi.cast(ctype, -1)) < 0 else "u"
    return getattr(ctypes, f"c_{sign}int{8 * ffi.sizeof(ctype)}")


def of_pointer(ffi: Any, pointer: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    item = ffi.typeof(pointer).item
    if item.kind not in ("primitive", "enum"):
        raise TypeError(f"view() needs a pointer to numbers or a tensor, not to {item.cname}")
    if not shape or min(shape) < 0:
        raise ValueError("view() needs the shape of what a pointer points to")
    data = ffi.buffer(pointer, math.prod(shape) * ffi.sizeof(item))
    array: NDArray[Any] = np.frombuffer(data, scalar(ffi, item)).reshape(shape)
    return array


def of_tensor(ffi: Any, lib: Any, tensor: Any) -> NDArray[Any]:
    kind = ffi.string(lib.ggml_type_name(tensor.type)).decode()
    if kind not in _TENSOR_TYPES:
        raise TypeError(f"numpy has no type for a tensor of {kind}")
    if not tensor.data:
        raise ValueError("the tensor has no data")
    size = lib.ggml_nbytes(tensor)
    count = lib.ggml_n_dims(tensor)
    data = ffi.buffer(tensor.data, size)
    if tensor.buffer and not lib.ggml_backend_buffer_is_host(tensor.buffer):
        data = bytearray(size)
        lib.ggml_backend_tensor_get(tensor, ffi.from_buffer(data), 0, size)
        data = bytes(data)  # so that a write, which would be lost, raises
    shape = list(tensor.ne)[:count][::-1]
    strides = list(tensor.nb)[:count][::-1]
    return np.ndarray(shape, _TENSOR_TYPES[kind], data, strides=strides if size else None)
