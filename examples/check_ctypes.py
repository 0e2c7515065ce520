"""Compares the structs and functions of a hand-written ctypes binding with the headers.

Usage: python examples/check_ctypes.py MODULE HEADERS
It imports MODULE, such as llama_cpp.llama_cpp, and exits with 1 if the two disagree.
"""

import ctypes
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from llamacffi_gen.headers import Headers
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.model import Function, bare
from llamacffi_gen.parse import parse


def struct_faults(name: str, struct: Any, ctype: Any, size: int) -> Iterator[str]:
    if ctypes.sizeof(struct) != size:
        yield f"{name} has {ctypes.sizeof(struct)} bytes, where C has {size}"
    offsets = {field: getattr(struct, field).offset for field, *_ in struct._fields_}
    for field, place in ctype.fields:
        if field in offsets and offsets[field] != place.offset:
            yield f"{name}.{field} is at {offsets[field]}, where C has it at {place.offset}"
        elif field not in offsets and place.offset not in offsets.values():
            yield f"{name}.{field} is missing, at {place.offset}"


def function_faults(function: Function, binding: Any) -> Iterator[str]:
    given = getattr(binding, "argtypes", None)
    wanted = function.type.parameters
    if given is not None and len(given) != len(wanted):
        yield f"{function.name} takes {len(given)} arguments, where C takes {len(wanted)}"


def main(module: str, headers: str) -> int:
    api = parse(Headers.find(Path(headers)))
    binding = vars(importlib.import_module(module))
    ffi = make_ffi(api)
    faults = list[str]()
    for name in api.records:
        struct = binding.get(bare(name))
        if hasattr(struct, "_fields_"):
            faults += struct_faults(bare(name), struct, ffi.typeof(name), ffi.sizeof(name))
    for name, function in api.functions.items():
        faults += function_faults(function, binding.get(name))
    print("\n".join(faults) or "They agree.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
