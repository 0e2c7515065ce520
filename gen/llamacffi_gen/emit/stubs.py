"""Emits types for `raw.lib`, its structs, and the keywords that fill the params structs."""

import textwrap

from llamacffi_gen import model as m
from llamacffi_gen.emit.python import is_name, short_names
from llamacffi_gen.spell import declare

_SCALARS = {
    "void": "None",
    "bool": "bool",
    "_Bool": "bool",
    "char": "bytes",
    "float": "float",
    "double": "float",
    "long double": "Any",
    "wchar_t": "str",
    "FILE": "Any",
}


def library(api: m.Api) -> str:
    """Structs are `struct_x` and pointers to them `struct_x_p`, so no function's name clashes."""
    types = _Types(api)
    lines = [
        "from collections.abc import Sequence",
        "from typing import Any",
        "",
        "from typing_extensions import deprecated",
        "",
        "from llamacffi._cffi import CData, Pointer",
    ]
    for name in types.structs:
        members = api.records[name].members() if name in api.records else ()
        fields = [f for f in members if is_name(f.name)]
        lines += ["", f"class _{_class(name)}(CData):"]
        for f in fields:
            lines += _attribute(f.name, types.value(f.type), f.deprecation, is_settable=True)
        lines += [] if fields else ["    ..."]
        lines += [
            f"class {_class(name)}(_{_class(name)}): ...",
            f"class {_class(name)}_p(_{_class(name)}, Pointer[{_class(name)}]): ...",
        ]

    lines += ["", "class Lib:"]
    values = dict.fromkeys(api.enumerators, "int")
    values |= {name: types.value(type_) for name, type_ in api.variables.items()}
    for name in filter(is_name, values):
        lines += _attribute(name, values[name], api.deprecations.get(name), is_settable=False)
    for name in filter(is_name, api.functions):
        function = api.functions[name]
        parameters = ["self"]
        for index, p in enumerate(function.type.parameters):
            usable = is_name(p.name) and p.name != "self"
            parameters.append(f"{p.name if usable else f'arg{index}'}: {types.argument(p.type)}")
        parameters += ["/"] + ["*args: CData"] * function.type.variadic
        if function.deprecation is not None:
            lines.append(f"    @deprecated({function.deprecation!r})")
        result = types.value(function.type.result)
        lines += [f"    def {name}({', '.join(parameters)}) -> {result}:", _docstring(function)]
    if lines[-1] == "class Lib:":
        lines.append("    ...")
    return "\n".join(lines) + "\n"


def options(api: m.Api) -> str:
    types = _Types(api)
    lines = [
        '"""The keywords that each params struct takes, for type checkers."""',
        "",
        "from typing import Any, Literal, TypedDict",
    ]
    for name, record in api.params.items():
        fields = [f for f in record.members() if is_name(f.name)]
        lines += ["", "", f"class {name}(TypedDict, total=False):"]
        lines += [f"    {f.name}: {types.option(f.type)}" for f in fields] or ["    pass"]
    return "\n".join(lines) + "\n"


def _attribute(name: str, annotation: str, hint: str | None, *, is_settable: bool) -> list[str]:
    """Only a property can be marked as deprecated."""
    if hint is None:
        return [f"    {name}: {annotation}"]
    mark = f"    @deprecated({hint!r})"
    getter = ["    @property", mark, f"    def {name}(self) -> {annotation}: ..."]
    setter = [
        f"    @{name}.setter",
        mark,
        f"    def {name}(self, value: {annotation}) -> None: ...",
    ]
    return getter + setter * is_settable


def _docstring(function: m.Function) -> str:
    """Made from the model, so that none of the header's comments can be in it."""
    text = f"{function.header}: {declare(function)};"
    return textwrap.indent(f'"""{text}"""', " " * 8)


def _class(name: str) -> str:
    return f"struct_{m.bare(name)}"


class _Types:
    def __init__(self, api: m.Api) -> None:
        self._api = api
        self.structs = dict.fromkeys(
            d.name for d in api.declarations if isinstance(d, m.Opaque | m.Record)
        )

    def value(self, type_: m.Type) -> str:
        """The type of what cffi gives back."""
        match self._api.resolve(type_):
            case m.Named(name) if name in self.structs:
                return _class(name)
            case m.Named(name):
                return _SCALARS.get(name, "int")
            case m.Pointer(target) | m.Array(target):
                match self._api.resolve(target):
                    case m.Named(name) if name in self.structs:
                        return f"{_class(name)}_p"
                    case m.Named("void") | m.Signature():
                        return "CData"
                return f"Pointer[{self.value(target)}]"
        return "Any"

    def argument(self, type_: m.Type) -> str:
        """The type of what cffi accepts, which includes bytes for text and lists for arrays."""
        match self._api.resolve(type_):
            case m.Pointer(m.Named("char" | "void", qualifiers)) if "const" in qualifiers:
                return f"{self.value(type_)} | bytes"
            case m.Pointer(target) | m.Array(target) if self.value(type_).startswith("Pointer"):
                return f"{self.value(type_)} | Sequence[{self.value(target)}]"
        return self.value(type_)

    def option(self, type_: m.Type) -> str:
        """The type of what `params.to_c` accepts."""
        match self._api.resolve(type_):
            case m.Named(name) if name in self._api.enums:
                names = ", ".join(map(repr, short_names(self._api.enums[name])))
                return f"int | Literal[{names}]"
            case m.Named(name) if name not in self.structs:
                return self.value(type_)
        return "Any"
