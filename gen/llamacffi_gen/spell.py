"""Writes the model's types and declarations back as C."""

import textwrap

from llamacffi_gen import model as m


def spell(type_: m.Type, name: str = "") -> str:
    """The C declaration of `name` as a `type_`, or the bare type if there is no name."""
    match type_:
        case m.Named():
            return " ".join(filter(None, (*type_.qualifiers, type_.name, name)))
        case m.Pointer():
            inner = " ".join(filter(None, ("*", *type_.qualifiers, name)))
            binds_tighter = isinstance(type_.target, m.Array | m.Signature)
            return spell(type_.target, f"({inner})" if binds_tighter else inner)
        case m.Array():
            return spell(type_.item, f"{name}[{'' if type_.length is None else type_.length}]")
        case m.Signature():
            parameters = [spell(p.type, p.name) for p in type_.parameters]
            parameters += ["..."] * type_.variadic
            return spell(type_.result, f"{name}({', '.join(parameters) or 'void'})")
        case m.Record():
            return f"{type_.keyword} {_body(type_)} {name}".rstrip()


def declare(declaration: m.Declaration) -> str:
    """One top-level declaration, without its semicolon."""
    match declaration:
        case m.Opaque():
            return declaration.name
        case m.Typedef():
            return f"typedef {spell(declaration.type, declaration.name)}"
        case m.Variable():
            return f"extern {spell(declaration.type, declaration.name)}"
        case m.Function():
            return spell(declaration.type, declaration.name)
        case m.Record():
            return _definition(declaration.keyword, declaration.name, _body(declaration))
        case m.Enum():
            lines = [f"{name} = {value}," for name, value in declaration.values]
            return _definition("enum", declaration.name, _braces(lines))


def _definition(keyword: str, name: str, body: str) -> str:
    if not name or name.startswith(f"{keyword} "):
        return f"{name or keyword} {body}"
    return f"typedef {keyword} {body} {name}"


def _body(record: m.Record) -> str:
    return _braces([f"{spell(field.type, field.name)};" for field in record.fields])


def _braces(lines: list[str]) -> str:
    return "{\n" + textwrap.indent("\n".join(lines), "    ") + "\n}"
