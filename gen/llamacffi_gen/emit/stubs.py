"""Emits types for `raw.lib`, its structs, and the keywords that fill the params structs."""

import textwrap
from collections.abc import Mapping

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


def library(api: m.Api, comments: Mapping[str, str] = {}) -> str:
    """Structs are `struct_x` and pointers to them `struct_x_p`, so no function's name clashes."""
    types = _Types(api)
    lines = [
        "from collections.abc import Sequence",
        "from typing import Any, Literal, Unpack, overload",
        "",
        "from typing_extensions import deprecated",
        "",
        "from llamacffi._cffi import Array, CData, Pointer",
        "from llamacffi._generated import options",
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
        parameters += ["/", "*args: CData"] if function.type.variadic else ["/"]
        if function.deprecation is not None:
            lines.append(f"    @deprecated({function.deprecation!r})")
        result = types.value(function.type.result)
        lines.append(f"    def {name}({', '.join(parameters)}) -> {result}:")
        text = describe(function, comments.get(name, ""))
        escaped = text.replace("\\", "\\\\").replace('"', '\\"')
        lines.append(textwrap.indent(f'"""{escaped}"""', " " * 8))
    if lines[-1] == "class Lib:":
        lines.append("    ...")

    lines += ["", "class ToC:", *_overloads(api)]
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


def _overloads(api: m.Api) -> list[str]:
    """Of `params.to_c`: one for each params struct, and one that takes any fields for the rest."""
    forms = [
        ([name, record.name], f"Unpack[options.{name}]", _class(name))
        for name, record in api.params.items()
    ]
    others = [name for name in api.records if m.bare(name) not in api.params]
    forms += [([*map(m.bare, others), *others], "Any", "Any")] if others else []
    lines = []
    for names, fields, result in forms:
        parameters = (
            f"self, struct_name: Literal{list(dict.fromkeys(names))}, /, **fields: {fields}"
        )
        lines += ["    @overload"] if len(forms) > 1 else []
        lines.append(f"    def __call__({parameters}) -> {result}: ...")
    return lines or ["    ..."]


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
    return getter + setter if is_settable else getter


def describe(function: m.Function, comment: str) -> str:
    return f"{function.header}: {declare(function)};\n\n{comment}".strip()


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
                kind = "Array" if isinstance(self._api.resolve(type_), m.Array) else "Pointer"
                return f"{kind}[{self.value(target)}]"
        return "Any"

    def argument(self, type_: m.Type) -> str:
        """The type of what cffi accepts, which includes bytes for text and lists for arrays."""
        match self._api.resolve(type_):
            case m.Pointer(m.Named("char" | "void", qualifiers)) if "const" in qualifiers:
                return f"{self.value(type_)} | bytes"
            case m.Array(target):  # which is a pointer, as a parameter
                return self.argument(m.Pointer(target))
            case m.Pointer(target) if self.value(type_).startswith("Pointer"):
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
