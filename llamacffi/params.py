"""Fills llama.cpp's option structs from keywords, and reads them back."""

import enum
import math
import os
import weakref
from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from llamacffi import _loader, raw
from llamacffi._loader import compat
from llamacffi._utils import checks

if TYPE_CHECKING:
    from llamacffi._generated.stubs import ToC

__all__ = ["from_c", "to_c"]

# A context goes on calling a callback after the struct that brought it is gone.
_callbacks: dict[tuple[str, object], tuple[object, Any]] = {}


def _typed(function: Callable[..., Any]) -> "ToC":
    """Gives type checkers each struct's own keywords and result."""
    return cast("ToC", function)


@_typed
def to_c(struct_name: str, /, **fields: Any) -> Any:
    """Make a struct, such as `"llama_context_params"`, that can be passed by value.

    It starts from the library's defaults, or zeros where there are none. Names, types and ranges
    are checked. An enum takes a member or a short name such as `"q8_0"`. A pointer takes `None`,
    a cffi pointer, a string or a list, and the struct keeps that memory alive. A list also sets the
    field that counts it. A callback is kept until the process ends.
    """
    tables = _tables()
    name = _bare(checks.text("struct_name", struct_name))
    if name not in tables.STRUCTS:
        similar = [struct for struct in tables.STRUCTS if struct.endswith("_params")]
        raise ValueError(f"there is no struct {name!r}: {checks.suggestion(name, similar)}")
    pointer = raw.ffi.new(f"{tables.STRUCTS[name]} *")
    if name in tables.DEFAULTS:
        pointer[0] = getattr(raw.lib, tables.DEFAULTS[name])()
    struct = pointer[0]
    alive = list[object]()
    _fill(struct, fields, alive)
    if alive:
        weakref.finalize(struct, alive.clear).atexit = False
    return struct


def from_c(struct: Any) -> dict[str, Any]:
    """The fields of a struct, or of a pointer to one, in the forms that `to_c` takes.

    Pointers other than strings stay cffi pointers, valid while the struct lives.
    """
    ctype = raw.ffi.typeof(struct) if isinstance(struct, raw.ffi.CData) else None
    if ctype and ctype.kind == "pointer" and struct:
        ctype = ctype.item
    if not (ctype and ctype.kind in ("struct", "union")) or _is_opaque(ctype):
        raise TypeError(f"from_c() needs a C struct, not {struct!r}")
    return {name: _read(field.type, getattr(struct, name)) for name, field in ctype.fields}


def _tables() -> Any:
    return _loader.library().declarations.tables


def _bare(c_name: str) -> str:
    return c_name.rpartition(" ")[2]


def _is_text(ctype: Any) -> bool:
    return ctype.item is raw.ffi.typeof("char")


def _is_opaque(ctype: Any) -> bool:
    """Asking cffi for the fields of such a struct can abort the process."""
    try:
        raw.ffi.sizeof(ctype)
    except raw.ffi.error:
        return True
    return False


def _read(ctype: Any, value: Any) -> Any:
    match ctype.kind:
        case "enum" if value in ctype.elements and hasattr(raw.enums, _bare(ctype.cname)):
            return getattr(raw.enums, _bare(ctype.cname))(value)
        case "pointer" | "function" if not value:
            return None
        case "pointer" | "array" if _is_text(ctype):
            return os.fsdecode(raw.ffi.string(value))
        case "array":
            return [_read(ctype.item, item) for item in value]
        case "struct" | "union":
            return from_c(value)
    return value


def _fill(struct: Any, fields: Mapping[str, Any], alive: list[object]) -> None:
    ctype = raw.ffi.typeof(struct)
    types = {name: field.type for name, field in ctype.fields}
    checks.options(_bare(ctype.cname), fields, types, compat.RETIRED)
    for name, value in fields.items():
        with checks.argument(name):
            if types[name].kind in ("struct", "union") and isinstance(value, Mapping):
                _fill(getattr(struct, name), value, alive)  # in place, to keep its other defaults
            else:
                _set(struct, name, types, fields, alive)


def _set(
    struct: Any, name: str, types: Mapping[str, Any], fields: Mapping[str, Any], alive: list[object]
) -> None:
    value = fields[name]
    ctype = types[name]
    counter = compat.counter_of(_bare(raw.ffi.typeof(struct).cname), name, types)
    if counter and not (value is None or isinstance(value, raw.ffi.CData)):
        if _is_text(ctype):
            value = _c_string(name, value)
        else:
            value = [value] if isinstance(value, Mapping) else checks.items(name, value)
        if counter not in fields:
            setattr(struct, counter, len(value))
        elif checks.integer(counter, fields[counter]) > len(value):
            raise ValueError(f"{counter} is {fields[counter]}, but {name} has {len(value)} items")
    setattr(struct, name, _convert(name, ctype, value, alive))


def _callback(ctype: Any, function: Any) -> Any:
    key = ctype.cname, function if isinstance(function, Hashable) else id(function)
    if key not in _callbacks:
        is_c = isinstance(function, raw.ffi.CData)
        _callbacks.setdefault(
            key, (function, function if is_c else raw.ffi.callback(ctype, function))
        )
    return _callbacks[key][1]


def _convert(name: str, ctype: Any, value: Any, alive: list[object]) -> Any:
    if ctype.kind == "function" and callable(value):
        return _callback(ctype, value)
    if isinstance(value, raw.ffi.CData):
        alive.append(value)
        return value  # cffi checks its type when it is stored
    match ctype.kind:
        case "primitive":
            return _scalar(name, ctype, value)
        case "enum":
            return _enumerator(name, ctype, value)
        case "array":
            return _array(name, ctype, value, alive)
        case "struct" | "union" if isinstance(value, Mapping):
            struct = raw.ffi.new(raw.ffi.getctype(ctype, "*"))[0]
            _fill(struct, value, alive)
            return struct
        case "pointer" | "function" if value is None:
            return raw.ffi.NULL
        case "pointer" if ctype.item.kind != "void":
            target = _target(name, ctype, value, alive)
            alive.append(target)
            return target
    raise TypeError(f"{name} must be a C {ctype.cname}, not {type(value).__name__}")


def _scalar(name: str, ctype: Any, value: Any) -> bool | int | float:
    ffi = raw.ffi
    if ctype is ffi.typeof("bool"):
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
        return bool(value)
    if ctype.cname in ("float", "double"):
        if isinstance(value, float) and not math.isfinite(value):
            return value
        limit = float(np.finfo(f"f{ffi.sizeof(ctype)}").max)
        return checks.real(name, value, -limit, limit)
    span = 1 << 8 * ffi.sizeof(ctype)
    low = -span // 2 if int(ffi.cast(ctype, -1)) < 0 else 0
    return checks.integer(name, value, low, low + span - 1)


def _enumerator(name: str, ctype: Any, value: Any) -> int:
    short: dict[str, int] = _tables().SHORT_NAMES.get(_bare(ctype.cname), {})
    if isinstance(value, str):
        found = ctype.relements.get(value, short.get(value.lower()))
        if found is not None:
            return int(found)
        raise ValueError(f"{name} cannot be {value!r}: {checks.suggestion(value.lower(), short)}")
    if isinstance(value, enum.Enum) and value.name not in ctype.relements:
        raise TypeError(f"{name} must be an {ctype.cname}, not {value!r}")
    number = checks.integer(name, value, -(2**63), 2**64)
    if number not in ctype.elements:
        raise ValueError(f"{name} cannot be {number}: choose from {', '.join(short)}")
    return number


def _c_string(name: str, value: Any) -> bytes:
    if not isinstance(value, str | bytes | os.PathLike):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    data = os.fsencode(value)
    if b"\0" in data:
        raise ValueError(f"{name} holds a NUL, where C would cut it short")
    return data


def _array(name: str, ctype: Any, value: Any, alive: list[object]) -> Any:
    if _is_text(ctype):
        data = _c_string(name, value)
        if len(data) >= ctype.length:
            raise ValueError(f"{name} holds at most {ctype.length - 1} bytes, not {len(data)}")
        return data
    items = [_convert(name, ctype.item, item, alive) for item in checks.items(name, value)]
    if len(items) > (ctype.length or 0):
        raise ValueError(f"{name} holds at most {ctype.length or 0} items, not {len(items)}")
    return raw.ffi.new(ctype, items)


def _target(name: str, ctype: Any, value: Any, alive: list[object]) -> Any:
    """Memory for a pointer field. C finds the end of a list by its terminator."""
    if _is_text(ctype):
        return raw.ffi.new("char[]", _c_string(name, value))
    if _is_opaque(ctype.item):
        raise TypeError(f"{name} must be a C {ctype.cname}, not {type(value).__name__}")
    values = [value] if isinstance(value, Mapping) else checks.items(name, value)
    items = [_convert(name, ctype.item, item, alive) for item in values]
    if name in compat.TERMINATORS:
        items.append(compat.TERMINATORS[name])
    # tensor_split has no terminator: llama.cpp reads one value for every possible device.
    length = max(len(items) + 1, raw.lib.llama_max_devices())
    return raw.ffi.new(raw.ffi.getctype(ctype.item, f"[{length}]"), items)
