"""llama.cpp's C API as it is, under its C names. Nothing here guards against misuse.

- `lib`: the functions and enumerators
- `ffi`: cffi's toolbox, which knows every struct and typedef
- `enums`: each C enum as an `IntEnum`
- `constants`: the macros' values

All four follow the loaded library, and the first use of any of them loads it.
"""

from typing import TYPE_CHECKING

from llamacffi import _loader

__all__ = ["constants", "enums", "ffi", "lib"]

if TYPE_CHECKING:
    from llamacffi._cffi import FFI
    from llamacffi._generated import constants, enums
    from llamacffi._generated.stubs import Lib

    ffi: FFI
    lib: Lib
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        library = _loader.library()
        value = library.lib if name == "lib" else getattr(library.declarations, name)
        globals()[name] = value  # later look-ups skip this function
        return value
