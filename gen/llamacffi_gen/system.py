"""What stands in for the system's headers, which are not read. cffi supplies the facts."""

import functools

import cffi

TYPES = (
    *("bool", "FILE", "size_t", "ssize_t", "ptrdiff_t", "wchar_t", "char16_t", "char32_t"),
    *(f"{sign}int{kind}_t" for sign in ("", "u") for kind in ("ptr", "max")),
    *(
        f"{sign}int{kind}{bits}_t"
        for sign in ("", "u")
        for kind in ("", "_least", "_fast")
        for bits in (8, 16, 32, 64)
    ),
)
_LIMITED = {
    **{f"INT{bits}": f"int{bits}_t" for bits in (8, 16, 32, 64)},
    "SHRT": "short",
    "INT": "int",
    "LONG": "long",
    "LLONG": "long long",
    "INTPTR": "intptr_t",
}


@functools.cache
def bits(name: str) -> int:
    return 8 * cffi.FFI().sizeof(name)


@functools.cache
def is_builtin(name: str) -> bool:
    """Whether cffi knows a type that is spelt with keywords, such as `unsigned long`."""
    try:
        cffi.FFI().typeof(f"{name} *")
    except (cffi.CDefError, cffi.FFIError):
        return False
    return True


def macros() -> dict[str, str]:
    """Those of limits.h, stdbool.h and stdint.h, for this process."""
    found = {"true": "1", "false": "0", "CHAR_BIT": str(bits("char"))}
    for stem, name in (_LIMITED | {"SIZE": "size_t"}).items():
        width = bits(name)
        suffix = "LL" if width > bits("int") else ""
        unsigned = f"{2**width - 1}{'U' if width >= bits('int') else ''}{suffix}"
        if stem == "SIZE":
            found["SIZE_MAX"] = unsigned
        else:
            found[f"U{stem}_MAX"] = unsigned
            found[f"{stem}_MAX"] = f"{2 ** (width - 1) - 1}{suffix}"
            found[f"{stem}_MIN"] = f"(-{stem}_MAX - 1)"
    for width, suffix in ((32, ""), (64, "LL")):
        found[f"INT{width}_C(x)"] = f"x ## {suffix}" if suffix else "x"
        found[f"UINT{width}_C(x)"] = f"x ## U{suffix}"
    return found
