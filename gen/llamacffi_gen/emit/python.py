"""Emits the Python modules that hold what cffi does not keep."""

import itertools
import keyword
from collections.abc import Mapping

from llamacffi_gen import model as m


def constants(api: m.Api) -> str:
    lines = ['"""The values of the headers\' macros."""', "", "from typing import Final", ""]
    lines += [
        f"{name}: Final = {value!r}" for name, value in api.constants.items() if is_name(name)
    ]
    return "\n".join(lines) + "\n"


def enums(api: m.Api) -> str:
    lines = ['"""The headers\' enumerations."""', "", "from enum import IntEnum"]
    for name, enum in api.enums.items():
        if is_name(m.bare(name)):
            # `enum` keeps these for itself. `raw.lib` has every enumerator.
            usable = [(k, v) for k, v in enum.values if is_name(k) and k[0] != "_" and k != "mro"]
            lines += ["", "", f"class {m.bare(name)}(IntEnum):"]
            lines += [f"    {member} = {value}" for member, value in usable] or ["    pass"]
    return "\n".join(lines) + "\n"


def tables(api: m.Api, headers_digest: str) -> str:
    headers = {name: f.header for name, f in api.functions.items() if name not in api.optional}
    return "\n".join(
        [
            '"""Facts about the declarations that cffi does not keep."""\n',
            f"HEADERS_DIGEST = {headers_digest!r}\n",
            _table(
                "PARAMETERS: dict[str, str]",
                {
                    name: " ".join(p.name or "_" for p in function.type.parameters)
                    for name, function in api.functions.items()
                },
            ),
            _table("HEADERS: dict[str, str]", headers),
            _table("REFUSED: dict[str, str]", api.refused),
            _table("STRUCTS: dict[str, str]", {m.bare(name): name for name in api.records}),
            _table("DEFAULTS: dict[str, str]", defaults_functions(api)),
            _table(
                "SHORT_NAMES: dict[str, dict[str, int]]",
                {m.bare(name): short_names(enum) for name, enum in api.enums.items()},
            ),
        ]
    )


def pin(repository: str, commit: str, digests: dict[str, str]) -> str:
    return "\n".join(
        [
            '"""The llama.cpp that these declarations were made from."""\n',
            f"REPOSITORY = {repository!r}\nCOMMIT = {commit!r}\n",
            _table("HEADERS: dict[str, str]", digests),
        ]
    )


def retired(successors: Mapping[str, str]) -> str:
    title = '"""Names that llama.cpp has deprecated or dropped, with those that replaced them."""'
    return f"{title}\n\n{_table('SUCCESSORS: dict[str, str]', dict(sorted(successors.items())))}"


def is_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def short_names(enum: m.Enum) -> dict[str, int]:
    """`q8_0` for `GGML_TYPE_Q8_0`: the members without what their names share."""
    words = zip(*(name.split("_")[:-1] for name, _ in enum.values), strict=False)
    shared = itertools.takewhile(lambda column: len(set(column)) == 1, words)
    start = sum(len(column[0]) + 1 for column in shared)
    return {
        # File types read LLAMA_FTYPE_MOSTLY_Q8_0 and LLAMA_FTYPE_ALL_F32.
        name[start:].lower().removeprefix("mostly_").removeprefix("all_"): value
        for name, value in enum.values
    }


def defaults_functions(api: m.Api) -> dict[str, str]:
    found = {}
    for name, function in api.functions.items():
        result = api.resolve(function.type.result)
        gives_defaults = "default" in name and not function.type.parameters
        if gives_defaults and isinstance(result, m.Named) and result.name in api.records:
            found[m.bare(result.name)] = name
    return found


def _table(declaration: str, items: Mapping[str, object]) -> str:
    """One entry a line, so that an upgrade reads well as a diff."""
    rows = "".join(f"    {key!r}: {value!r},\n" for key, value in items.items())
    return f"{declaration} = {{\n{rows}}}\n"
