"""Asks llama.cpp what a model's cache would take, by making it with `no_alloc`.

The C API has no call for the sizes, so they are read from the log.
"""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from llamacffi import params, raw
from llamacffi._base.errors import ModelError
from llamacffi._loader import compat, log
from llamacffi._native.gguf import Header

_CACHE_LINE = re.compile(r"\bsize = +([\d.]+) MiB(?: \(|$)")
_LONGEST = 1 << 18  # tokens; even a dry run keeps a record for each cell


@contextlib.contextmanager
def cache_sizes(
    header: Header, n_vocab: int, settings: Mapping[str, Any]
) -> Iterator[Callable[[int], int]]:
    """Gives a function from `n_ctx` to the bytes of the KV cache and recurrent state."""
    with _hollow_model(header, n_vocab) as model:

        @functools.cache
        def size(n_ctx: int) -> int:
            if n_ctx <= _LONGEST:
                return _cache_size(model, {**settings, "n_ctx": n_ctx})
            growth = size(_LONGEST) - size(_LONGEST // 2)
            return size(_LONGEST) + growth * (n_ctx - _LONGEST) // (_LONGEST // 2)

        yield size


@contextlib.contextmanager
def _hollow_model(header: Header, n_vocab: int) -> Iterator[Any]:
    """Without its tokenizer too, which takes most of the time to load."""
    overrides = [
        {"tag": "str", "key": "tokenizer.ggml.model", "val_str": "no_vocab"},
        {"tag": "int", "key": f"{header.architecture}.vocab_size", "val_i64": n_vocab},
    ]
    struct = params.to_c(
        "llama_model_params", no_alloc=True, devices=[], kv_overrides=overrides, **compat.no_mmap()
    )
    with log.muted(), log.errors() as errors:
        model = raw.lib.llama_model_load_from_file(os.fsencode(header.files[0]), struct)
    if not model:
        raise ModelError(f"cannot measure {header.files[0]}", errors)
    try:
        yield model
    finally:
        raw.lib.llama_model_free(model)


def _cache_size(model: Any, settings: Mapping[str, Any]) -> int:
    struct = params.to_c("llama_context_params", **settings)
    with log.muted() as lines, log.errors() as errors:
        if not (context := raw.lib.llama_init_from_model(model, struct)):
            raise ModelError("cannot create the context", errors)
        raw.lib.llama_free(context)
    sizes = (_CACHE_LINE.search(line) for line in lines if "buffer size" not in line)
    return round(sum(float(size[1]) for size in sizes if size) * 2**20)
