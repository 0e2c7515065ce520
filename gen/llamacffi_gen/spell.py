"""Writes the model's types and declarations back as C."""

import json
import textwrap

from llamacffi_gen import model as m


def spell(type_: m.Type, name: str = "", *, marked: bool = False) -> str:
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
            if type_.variadic:
                parameters.append("...")
            return spell(type_.result, f"{name}({', '.join(parameters) or 'void'})")
        case m.Record():
            return f"{type_.keyword} {_body(type_, marked)} {name}".rstrip()


def declare(declaration: m.Declaration, *, marked: bool = False) -> str:
    """One top-level declaration, without its semicolon. `marked` adds `DEPRECATED(...)`."""
    match declaration:
        case m.Opaque():
            return declaration.name
        case m.Typedef():
            return f"typedef {spell(declaration.type, declaration.name)}"
        case m.Variable():
            return f"extern {spell(declaration.type, declaration.name)}"
        case m.Function():
            text = spell(declaration.type, declaration.name)
            return _mark(text, declaration.deprecation, marked)
        case m.Record():
            return _definition(declaration.keyword, declaration.name, _body(declaration, marked))
        case m.Enum():
            hints = dict(declaration.deprecations)
            lines = [f"{_mark(k, hints.get(k), marked)} = {v}," for k, v in declaration.values]
            return _definition("enum", declaration.name, _braces(lines))


def _definition(keyword: str, name: str, body: str) -> str:
    if not name or name.startswith(f"{keyword} "):
        return f"{name or keyword} {body}"
    return f"typedef {keyword} {body} {name}"


def _body(record: m.Record, marked: bool) -> str:
    fields = ((spell(f.type, f.name, marked=marked), f.deprecation) for f in record.fields)
    return _braces([f"{_mark(text, hint, marked)};" for text, hint in fields])


def _mark(text: str, hint: str | None, marked: bool) -> str:
    if hint is None or not marked:
        return text
    return f"DEPRECATED({text}, {json.dumps(hint, ensure_ascii=False)})"


def _braces(lines: list[str]) -> str:
    return "{\n" + textwrap.indent("\n".join(lines), "    ") + "\n}"
