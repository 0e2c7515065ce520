"""Keeps the names that releases have offered working after llama.cpp has dropped them.

A bridge is used only where the loaded library lacks the old name. Keys are a C name,
`struct.field`, `enum.MEMBER` or `enum.short_name`.
"""

import functools
import warnings
from collections.abc import Callable, Collection, Mapping
from types import ModuleType
from typing import Any

# The new name, without its struct or enum.
RENAMED: dict[str, str] = {}

# What has no successor, with the value that it reads as. Setting such an option only warns.
DROPPED: dict[str, object] = {}


def _through_process(kind: str, lib: Any, ffi: Any) -> Callable[[Any, Any], int]:
    process, code = lib.llama_process, getattr(lib, kind)

    def evaluate(context: Any, batch: Any) -> int:
        target = lib.llama_batch_ext_init(context)
        try:
            is_valid = _copy_batch(lib, ffi, context, batch, target)
            return int(process(context, code, target)) if is_valid else -1
        finally:
            lib.llama_batch_ext_free(target)

    return evaluate


def _copy_batch(lib: Any, ffi: Any, context: Any, batch: Any, target: Any) -> bool:
    """Fill in what a `llama_batch` leaves out, as `llama_decode` did."""
    if batch.embd:
        raise NotImplementedError("pass embeddings with llama_batch_ext_add_embd and llama_process")
    memory, ends = lib.llama_get_memory(context), dict[int, int]()
    for index in range(batch.n_tokens):
        count = batch.n_seq_id[index] if batch.n_seq_id else 1
        first, *others = batch.seq_id[index][0:count] if batch.seq_id else [0]
        if lib.llama_batch_ext_add_token(target, first, batch.token[index]) < 0:
            return False
        if not all(lib.llama_batch_ext_add_seq(target, index, other) for other in others):
            return False
        ends[first] = ends.get(first, lib.llama_memory_seq_pos_max(memory, first)) + 1
        position = batch.pos + index if batch.pos else ffi.new("llama_pos *", ends[first])
        is_output = batch.logits[index] if batch.logits else index == batch.n_tokens - 1
        lib.llama_batch_ext_set_pos(target, index, position)
        lib.llama_batch_ext_set_output_logits(target, index, bool(is_output))
    return True


def _batch_get_one(lib: Any, ffi: Any) -> Callable[[Any, int], Any]:
    return lambda tokens, count: ffi.new("llama_batch *", {"token": tokens, "n_tokens": count})[0]


# Each makes a function from `raw.lib` and `raw.ffi`, or raises `AttributeError` if it cannot.
SUCCESSORS: dict[str, Callable[[Any, Any], Callable[..., Any]]] = {
    "llama_decode": functools.partial(_through_process, "LLAMA_PROCESS_TYPE_DECODE"),
    "llama_encode": functools.partial(_through_process, "LLAMA_PROCESS_TYPE_ENCODE"),
    "llama_batch_get_one": _batch_get_one,
}


def symbol(name: str, lib: Any, ffi: Any) -> Any:
    """What stands in for a function or enumerator. Raises `KeyError` if nothing does."""
    if name in SUCCESSORS:
        return SUCCESSORS[name](lib, ffi)
    if renamed := _unqualified(RENAMED).get(name):
        return getattr(lib, renamed)
    return _unqualified(DROPPED)[name]


def options(struct: str, given: Mapping[str, Any], fields: Collection[str]) -> dict[str, Any]:
    """`given`, in terms of the `fields` that the loaded `struct` has."""
    current = {name: value for name, value in given.items() if name in fields}
    for name, value in given.items():
        if name in fields:
            continue
        if (new := RENAMED.get(f"{struct}.{name}", name)) in current:
            raise TypeError(f"{name} and {new} are one option, so give only {new}")
        if f"{struct}.{name}" in DROPPED:
            message = f"{name} has no effect, because llama.cpp has dropped it"
            warnings.warn(message, FutureWarning, stacklevel=3)
        else:
            current[new if new in fields else name] = value
    return current


def former_fields(struct: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """What the fields that `struct` has lost would read as, beside its `values`."""
    found = _members(DROPPED, struct)
    found |= {old: values[new] for old, new in _members(RENAMED, struct).items() if new in values}
    return {name: value for name, value in found.items() if name not in values}


def add_to_module(module: ModuleType) -> None:
    """Give `raw.constants` or `raw.enums` the names that it has lost."""
    for key in (*RENAMED, *DROPPED):
        path, _, name = key.rpartition(".")
        owner = getattr(module, path, None) if path else module
        if owner and not hasattr(owner, name):
            value = getattr(owner, RENAMED[key], None) if key in RENAMED else DROPPED[key]
            if value is not None:
                setattr(owner, name, value)


def _unqualified(table: Mapping[str, Any]) -> dict[str, Any]:
    """Functions and enumerators, which C keeps in one scope."""
    pairs = ((key.rpartition("."), value) for key, value in table.items())
    return {name: value for (path, _, name), value in pairs if not path or name.isupper()}


def _members(table: Mapping[str, Any], owner: str) -> dict[str, Any]:
    pairs = ((key.rpartition("."), value) for key, value in table.items())
    return {name: value for (path, _, name), value in pairs if path == owner}
