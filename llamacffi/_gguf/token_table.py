"""Finds the faults in a file's token table that llama.cpp would abort on."""

import collections
import mmap
import re
from pathlib import Path
from typing import Any

import numpy as np

from llamacffi import _interop as interop
from llamacffi import raw

_TOKENS = b"tokenizer.ggml.tokens"
_TYPES = b"tokenizer.ggml.token_type"
_PREFIX = 8  # bytes of a GGUF string's length
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def count(gguf: Any) -> int:
    key = _array(gguf, _TOKENS, raw.lib.GGUF_TYPE_STRING)
    return 0 if key is None else int(raw.lib.gguf_get_arr_n(gguf, key))


def fault(gguf: Any, path: Path) -> str | None:
    lib = raw.lib
    key = _array(gguf, _TOKENS, lib.GGUF_TYPE_STRING)
    if key is None:
        return None
    twice = _repeated(_stored(gguf, key, path))
    if twice:
        return f"it has the token {twice.decode(errors='replace')!r} twice"
    types_key = _array(gguf, _TYPES, lib.GGUF_TYPE_INT32)
    if types_key is None:
        return None
    count = min(lib.gguf_get_arr_n(gguf, key), lib.gguf_get_arr_n(gguf, types_key))
    data = raw.ffi.buffer(lib.gguf_get_arr_data(gguf, types_key), count * raw.ffi.sizeof("int32_t"))
    get = interop.keeping_gil("gguf_get_arr_str")
    at = interop.address(gguf)
    for token in np.flatnonzero(np.frombuffer(data, np.int32) == lib.LLAMA_TOKEN_TYPE_BYTE):
        text = interop.text(raw.ffi.cast("char *", get(at, key, int(token))))
        if not re.fullmatch(r"<0x[0-9A-F]{2}>", text):
            return f"its byte token {token} is {text!r}"
    return None


def _array(gguf: Any, name: bytes, item_type: int) -> int | None:
    lib = raw.lib
    key = lib.gguf_find_key(gguf, name)
    is_array = key >= 0 and lib.gguf_get_kv_type(gguf, key) == lib.GGUF_TYPE_ARRAY
    return key if is_array and lib.gguf_get_arr_type(gguf, key) == item_type else None


def _stored(gguf: Any, key: int, path: Path) -> bytes:
    """The table as the file has it. A call for each token would add a third to a load's time."""
    lib = raw.lib
    text = raw.ffi.string
    count = lib.gguf_get_arr_n(gguf, key)
    if not count:
        return b""
    first, last = (_counted(text(lib.gguf_get_arr_str(gguf, key, i))) for i in (0, count - 1))
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        limit = lib.gguf_get_data_offset(gguf)
        start = data.find(first, data.find(_counted(_TOKENS), 0, limit), limit)
        # Each token takes at least its prefix, so a copy of the last one early on is passed over.
        end = data.find(last, start + (count - 1) * _PREFIX, limit)
        if key + 1 < lib.gguf_get_n_kv(gguf):
            following = _counted(text(lib.gguf_get_key(gguf, key + 1)))
            end = data.find(last + following, start, limit)
        return data[start : end + len(last)] if 0 <= start <= end else b""


def _repeated(table: bytes) -> bytes | None:
    """Tokens that agree in their length and at both ends are few, and only those are compared."""
    words = np.ndarray(max(len(table) - _PREFIX + 1, 0), "<u8", table, strides=1)  # at each byte
    starts = np.flatnonzero((words > 0) & (words < 256)) + _PREFIX
    lengths = words[starts - _PREFIX].astype(np.intp)
    lasts = np.minimum(starts + lengths - _PREFIX, len(words) - 1)  # may begin in the prefix
    keys = words[np.minimum(starts, lasts)] * _MIXER + words[lasts] + lengths.astype(np.uint64)
    ordered = np.sort(keys)
    suspects = np.isin(keys, ordered[1:][ordered[1:] == ordered[:-1]])
    spans = zip(starts[suspects].tolist(), lengths[suspects].tolist(), strict=True)
    counts = collections.Counter(table[start : start + length] for start, length in spans)
    return next((text for text, count in counts.items() if count > 1 and 0 not in text), None)


def _counted(text: bytes) -> bytes:
    return len(text).to_bytes(_PREFIX, "little") + text
