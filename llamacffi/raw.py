"""llama.cpp's C API as it is, under its C names. Nothing here guards against misuse.

- `lib`: the functions and enumerators
- `ffi`: cffi's toolbox, which knows every struct and typedef
- `enums`: each C enum as an `IntEnum`
- `constants`: the macros' values

All four follow the loaded library, and the first use of any of them loads it.
"""

import functools
from typing import TYPE_CHECKING, Any

from llamacffi import _loader
from llamacffi._utils import checks as _checks

__all__ = ["constants", "doc", "enums", "ffi", "lib", "view"]


def view(pointer: Any, *shape: int) -> "NDArray[Any]":
    """A numpy array on C's memory, which is valid for as long as that is.

    `pointer` points to numbers of that `shape`, or to a `ggml_tensor`, which has its own. A tensor
    on a device gives a read-only copy.
    """
    from llamacffi._loader import array_view

    library = _loader.library()
    ffi = library.declarations.ffi
    if not (isinstance(pointer, ffi.CData) and ffi.typeof(pointer).kind in ("pointer", "array")):
        raise TypeError(f"view() needs a C pointer, not {pointer!r}")
    if not pointer:
        raise ValueError("the pointer is NULL")
    if ffi.typeof(pointer) is not ffi.typeof("struct ggml_tensor *"):
        return array_view.of_pointer(ffi, pointer, shape)
    array = array_view.of_tensor(ffi, library.lib, pointer)
    return array.reshape(shape) if shape else array


def doc(function: str) -> str:
    """The C signature of a function of `lib`, and the comment on it in the library's headers."""
    from llamacffi_gen.emit.stubs import describe

    api = _api()
    if function not in api.functions:
        raise ValueError(_loader.library().declarations.absence(function, api.functions))
    return describe(api.functions[function], api.comments.get(function, ""))


@functools.cache
def _api() -> "Api":
    from llamacffi._loader import declarations

    return declarations.api_of(_loader.library().installation.headers)


if TYPE_CHECKING:
    from numpy.typing import NDArray

    from llamacffi._cffi import FFI
    from llamacffi._generated import constants, enums
    from llamacffi._generated.stubs import Lib
    from llamacffi_gen.model import Api

    ffi: FFI
    lib: Lib
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in __all__:
            # Loading is not worth a hint, so the name's shape says where it would be.
            home = "lib or raw.constants" if name.isupper() else "lib"
            is_c = name.lower().startswith(("llama_", "ggml_", "gguf_", "mtmd_"))
            advice = f"look in raw.{home}" if is_c else _checks.suggestion(name, __all__)
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}: {advice}")
        library = _loader.library()
        value = library.lib if name == "lib" else getattr(library.declarations, name)
        globals()[name] = value  # later look-ups skip this function
        return value

    def __dir__() -> list[str]:
        return [*__all__]
