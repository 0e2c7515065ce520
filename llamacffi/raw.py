"""llama.cpp's C API as it is, under its C names. Nothing here guards against misuse.

- `lib`: the functions and enumerators
- `ffi`: cffi's toolbox, which knows every struct and typedef
- `enums`: each C enum as an `IntEnum`
- `constants`: the macros' values

All four follow the loaded library, and the first use of any of them loads it.
"""

from typing import TYPE_CHECKING

from llamacffi import _loader
from llamacffi._base import checks as _checks

__all__ = ["constants", "enums", "ffi", "lib"]

if TYPE_CHECKING:
    from llamacffi._cffi import FFI
    from llamacffi._generated import constants, enums
    from llamacffi._generated.stubs import Lib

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
