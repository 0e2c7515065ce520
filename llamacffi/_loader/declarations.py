"""The generated modules that describe one llama.cpp: committed, or made from its headers."""

import functools
import importlib
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from llamacffi._generated import retired
from llamacffi._loader import cache, locate
from llamacffi._utils import checks
from llamacffi._utils.errors import LibraryError
from llamacffi._utils.locks import cached_property

if TYPE_CHECKING:
    from llamacffi_gen.model import Api

GENERATED = Path(__file__).parent.parent / "_generated"


class Declarations:
    """Each module is imported when it is first needed."""

    def __init__(self, import_module: Callable[[str], Any]) -> None:
        self._module = functools.cache(import_module)

    @classmethod
    def committed(cls) -> "Declarations":
        if sys.maxsize < 2**32:
            raise LibraryError(
                "llamacffi's own declarations are for 64-bit processes, and this one is 32-bit. "
                "Set LLAMACFFI_PREFIX to a llama.cpp that was installed with its headers."
            )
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

    @cached_property
    def constants(self) -> Any:
        return self._public("constants")

    @cached_property
    def enums(self) -> Any:
        return self._public("enums")

    @property
    def tables(self) -> Any:
        return self._module("tables")

    def absence(self, name: str, known: Collection[str]) -> AttributeError:
        """The error for a name that is not among the `known` ones."""
        reason = self.tables.REFUSED.get(name)
        if reason:
            return AttributeError(f"{name} could not be bound: {reason}")
        return AttributeError(f"this llama.cpp does not declare {name}{_advice(name, known)}")

    def _public(self, name: str) -> ModuleType:
        module: ModuleType = self._module(name)
        names = sorted(n for n in vars(module) if n[0] != "_" and n not in ("Final", "IntEnum"))

        def missing(name: str) -> NoReturn:
            raise self.absence(name, names)

        vars(module).update(__getattr__=missing, __dir__=names.copy)
        return module


def pinned_api() -> "Api":
    """With its comments and headers' names, where this install bundles the headers."""
    return api_of(locate.BUNDLED if locate.BUNDLED.is_dir() else None)


def api_of(prefix: Path | None) -> "Api":
    """What the headers under `prefix` declare, or else the committed declarations."""
    from llamacffi_gen.headers import Headers
    from llamacffi_gen.parse import parse

    if prefix:
        return parse(Headers.find(prefix))
    return parse(Headers({"cdef.h": GENERATED / "cdef.h"}, ("cdef.h",)))


def _advice(name: str, known: Collection[str]) -> str:
    if name.startswith("_"):
        return ""
    if name in retired.SUCCESSORS:
        from llamacffi_gen import successors

        heirs = successors.find(name, retired.SUCCESSORS, known)
        return f": use {' and '.join(heirs)}" if heirs else ", which other versions had"
    nearest = checks.nearest(name, known)
    return f": did you mean {nearest!r}?" if nearest else ""


def _sources(prefix: Path) -> dict[str, str]:
    import _cffi_backend

    import llamacffi_gen
    from llamacffi_gen.errors import GeneratorError
    from llamacffi_gen.headers import Headers

    def generate() -> dict[str, str]:
        from llamacffi_gen import emit, parse

        api = parse.parse(headers)
        if not any(function.header == "llama.h" for function in api.functions.values()):
            raise GeneratorError("llama.h declares no function")
        return emit.runtime_modules(api, digest)

    try:
        headers = Headers.find(prefix)
        digest = headers.digest()
        generator = cache.identity(sorted(Path(llamacffi_gen.__file__).parent.rglob("*.py")))
        key = (digest, generator, _cffi_backend.__version__, sys.platform, sys.maxsize)
        return cache.remember("declarations", key, generate)
    except GeneratorError as error:
        raise LibraryError(
            f"cannot bind the headers in {prefix}: {error}. They seem damaged: put fresh copies "
            "there, or set LLAMACFFI_HEADERS to a folder with some."
        ) from None
