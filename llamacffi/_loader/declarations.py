"""The generated modules that describe one llama.cpp: committed, or made from its headers."""

import functools
import importlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from llamacffi._base.errors import LibraryError
from llamacffi._loader import cache


class Declarations:
    """Each module is imported when it is first needed."""

    def __init__(self, import_module: Callable[[str], Any]) -> None:
        self._module = functools.cache(import_module)

    @classmethod
    def bundled(cls) -> "Declarations":
        return cls(lambda name: importlib.import_module(f"llamacffi._generated.{name}"))

    @classmethod
    def of(cls, prefix: Path) -> "Declarations":
        """Generate from the headers under `prefix`. No compiler is needed."""
        sources = _sources(prefix)

        def import_module(name: str) -> ModuleType:
            module = ModuleType(f"llamacffi.raw.{name}")
            exec(compile(sources[name], f"<{name} of {prefix}>", "exec"), vars(module))
            return module

        return cls(import_module)

    @property
    def ffi(self) -> Any:
        return self._module("abi").ffi

    @property
    def constants(self) -> Any:
        return self._module("constants")

    @property
    def enums(self) -> Any:
        return self._module("enums")

    @property
    def tables(self) -> Any:
        return self._module("tables")


def _sources(prefix: Path) -> dict[str, str]:
    import _cffi_backend

    import llamacffi_gen
    from llamacffi_gen.errors import GeneratorError
    from llamacffi_gen.headers import Headers

    def generate() -> dict[str, str]:
        from llamacffi_gen import emit, parse

        return emit.runtime_modules(parse.parse(headers), digest)

    try:
        headers = Headers.find(prefix)
        digest = headers.digest()
        generator = cache.identity(sorted(Path(llamacffi_gen.__file__).parent.rglob("*.py")))
        key = (digest, generator, _cffi_backend.__version__)
        return cache.remember("declarations", key, generate)
    except GeneratorError as error:
        raise LibraryError(f"cannot bind the headers in {prefix}: {error}") from None
