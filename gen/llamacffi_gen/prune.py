"""Leaves out the declarations that need a type which is not bound."""

from collections.abc import Iterable

from llamacffi_gen import model as m
from llamacffi_gen import system


def prune(declared: Iterable[m.Declaration]) -> tuple[tuple[m.Declaration, ...], dict[str, str]]:
    """What can be bound, and for each of the others the type that it lacks.

    A struct that is left out stays opaque, so pointers to it still work.
    """
    api = m.Api(tuple(declared))
    missing = dict[str, str]()
    while lacking := {d: needed for d in api.declarations if (needed := _lack(api, d))}:
        missing |= {m.bare(declaration.name): needed for declaration, needed in lacking.items()}
        api = m.Api(tuple(d for d in api.declarations if d not in lacking))
    return api.declarations, missing


def _lack(api: m.Api, declaration: m.Declaration) -> str | None:
    match declaration:
        case m.Record():
            return lack(api, declaration)
        case m.Typedef():
            return lack(api, declaration.type, by_value=False)
        case m.Variable() | m.Function():
            return lack(api, declaration.type)
    return None


def lack(api: m.Api, type_: m.Type, *, by_value: bool = True) -> str | None:
    """A type that `type_` needs and `api` does not have."""
    match type_:
        case m.Named(name) if name in api.typedefs:  # the typedef answers for its own name
            return lack(api, api.typedefs[name]) if by_value else None
        case m.Named(name) if name in api.records or name in api.enums:
            return None
        case m.Named(name) if name.startswith(("struct ", "union ")) or name == "FILE":
            return name if by_value else None
        case m.Named(name):
            return None if not name.startswith("enum ") and system.is_builtin(name) else name
        case m.Pointer(target):
            return lack(api, target, by_value=False)
        case m.Array(item):
            return lack(api, item)
        case m.Signature(result, parameters):
            parts = [result, *(parameter.type for parameter in parameters)]
        case m.Record():
            parts = [field.type for field in type_.fields]
    return next(filter(None, (lack(api, part) for part in parts)), None)
