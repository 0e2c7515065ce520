"""Reads rows of a model's embedding tables from its file. llama.cpp has no call for that."""

import numpy as np
from numpy.typing import ArrayLike

from llamacffi import raw
from llamacffi._gguf.reader import Extent
from llamacffi._interop import Floats


class Table:
    def __init__(self, extent: Extent, width: int, *, is_mapped: bool) -> None:
        row_size = raw.lib.ggml_row_size(extent.type, width)
        shape = (extent.size // row_size, row_size)
        self._rows = np.memmap(extent.file, np.uint8, "r", extent.offset, shape)
        if not is_mapped:  # the caller has asked not to depend on the file
            self._rows = self._rows.copy()
        self._type = extent.type
        self._width = width

    def __getitem__(self, indices: ArrayLike) -> Floats:
        ffi = raw.ffi
        lib = raw.lib
        packed = np.ascontiguousarray(self._rows[np.asarray(indices, np.intp)])
        if self._type == lib.GGML_TYPE_F32:
            return packed.view(np.float32)
        rows = np.empty((len(packed), self._width), np.float32)
        to_float = lib.ggml_get_type_traits(self._type).to_float
        ffi.cast("ggml_to_float_t", to_float)(
            ffi.from_buffer(packed), ffi.from_buffer("float[]", rows), rows.size
        )
        return rows
