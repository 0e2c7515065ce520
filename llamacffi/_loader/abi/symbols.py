"""Compares the functions that headers declare with those that the libraries export."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from llamacffi._generated import tables as pinned
from llamacffi._loader.locate import Installation

_NEVER_DEFINED = {"ggml_threadpool_get_n_threads"}  # although ggml-cpu.h declares it


def faults(installation: Installation, tables: Any, lib: Any, *, is_pin: bool) -> dict[str, str]:
    """By header. `is_pin` says that the library is of the pinned commit."""
    # Plug-ins are not loaded yet. Whatever the file format, exported names lie in it as text.
    plug_ins = (f for f in installation.plug_ins() if re.search("ggml-(cpu|rpc)", f.name))
    plugged = {name for file in plug_ins for name in _names_in(file, "ggml")}

    def is_exported(name: str) -> bool:
        return name in plugged or lib.has(name)

    declared = defaultdict[str, list[str]](list)
    for name, header in tables.HEADERS.items():
        declared[header] += [] if name in _NEVER_DEFINED else [name]
    found = {}
    for header, names in declared.items():
        absent = [name for name in names if not is_exported(name)]
        if absent and (header == "llama.h" or absent != names):  # the rest may be left unbuilt
            found[header] = f"declared in {header} but not exported: {_some(absent)}"

    known = tables.PARAMETERS.keys() | tables.REFUSED.keys()
    undeclared = defaultdict(list)
    for header, name in _exports(installation, is_pin=is_pin):
        if name not in known and (header in declared or header == "llama.h"):
            undeclared[header].append(name)
    for header, names in undeclared.items():
        fault = f"exported but not declared: {_some(names)}"
        found[header] = "; ".join(filter(None, (found.get(header), fault)))
    return found


def _exports(installation: Installation, *, is_pin: bool) -> Iterator[tuple[str, str]]:
    """The exported functions that must be public, each after the header that it belongs in.

    libllama exports nothing else under its prefix. The others have private functions too, and
    ggml moves functions between the two kinds, so the pin vouches only for its own commit.
    """
    for file in installation.load_order:
        if file == installation.llama:
            candidates = dict.fromkeys(_names_in(file, "llama"), "llama.h")
        else:
            prefixes = ("mtmd", "gg") if is_pin else ("mtmd",)
            candidates = {k: v for k, v in pinned.HEADERS.items() if v.startswith(prefixes)}
        handle = ctypes.CDLL(str(file))
        yield from ((header, name) for name, header in candidates.items() if hasattr(handle, name))


def _names_in(file: Path, prefix: str) -> set[str]:
    pattern = prefix.encode() + rb"_\w+(?=\0)"
    return {name.decode() for name in re.findall(pattern, file.read_bytes())}


def _some(names: list[str]) -> str:
    names = sorted(set(names))
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")
