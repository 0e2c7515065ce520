"""Loads one llama.cpp per process, after checking it against its declarations."""

import atexit
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from llamacffi._base.errors import AbiMismatchError, LibraryError
from llamacffi._base.files import StrPath, to_path
from llamacffi._loader import cpu, dynamic, locate, log, manifest, verify
from llamacffi._loader.declarations import Declarations


@dataclass(frozen=True)
class LibraryInfo:
    """The llama.cpp in use."""

    path: Path  # the libllama file
    headers: Path  # the folder of its llama.h
    version: str | None  # None where the library does not report one
    devices: tuple[str, ...]
    checks: dict[str, str]  # each check that was made, and its result


@dataclass(frozen=True)
class Library:
    installation: locate.Installation
    declarations: Declarations
    lib: Any
    info: LibraryInfo


_lock = threading.RLock()
_loaded: Library | None = None


def load(prefix: StrPath | None = None) -> LibraryInfo:
    """Load llama.cpp now instead of at first use, and describe it.

    The library comes from `prefix`, else `LLAMACFFI_PREFIX`, else the bundled build, else
    `sys.prefix`. Asking for a second one raises `LibraryError`.
    """
    return library(None if prefix is None else to_path(prefix)).info


def library(prefix: Path | None = None) -> Library:
    global _loaded
    if _loaded and prefix is None:
        return _loaded
    with _lock:
        installation = locate.choose(prefix)
        if _loaded is None:
            _loaded = _open(installation)
        elif prefix and not installation.llama.samefile(_loaded.info.path):
            raise LibraryError(
                f"{_loaded.info.path} is already loaded, and a process can hold one llama.cpp. "
                f"Call load({str(prefix)!r}) before any other use of llamacffi."
            )
        return _loaded


def _open(installation: locate.Installation) -> Library:
    dynamic.refuse_another_ggml(installation)
    checks: dict[str, str] = {}
    if installation.is_bundled:
        declarations = Declarations.bundled()
        seal = manifest.read(installation.prefix)
        _judge(installation, manifest.check(seal, installation, declarations), checks)
        if not set(seal["cpu_flags"]) <= cpu.flags():
            cpu.try_in_child(installation)
    else:
        declarations = Declarations.of(installation.prefix)
        cpu.try_in_child(installation)

    ffi = declarations.ffi
    lib = dynamic.Symbols(ffi, installation)
    _judge(installation, verify.check(installation, declarations, lib), checks)

    log.install(ffi, lib)
    atexit.register(log.uninstall, ffi, lib)
    lib.load_backends()
    lib.llama_backend_init()

    version = ffi.string(lib.llama_version()).decode() if hasattr(lib, "llama_version") else None
    devices = map(lib.ggml_backend_dev_get, range(lib.ggml_backend_dev_count()))
    names = tuple(ffi.string(lib.ggml_backend_dev_name(device)).decode() for device in devices)
    info = LibraryInfo(installation.llama, installation.headers, version, names, checks)
    return Library(installation, declarations, lib, info)


def _judge(
    installation: locate.Installation, findings: dict[str, list[str]], checks: dict[str, str]
) -> None:
    """Record each check's result, and refuse the library if any found a fault."""
    for name, faults in findings.items():
        checks[name] = f"overridden: {'; '.join(faults)}" if faults else "passed"
    evidence = "".join(f"\n  - {fault}" for faults in findings.values() for fault in faults)
    if not evidence:
        return
    message = f"{installation.llama} does not match its declarations:{evidence}"
    if os.environ.get("LLAMACFFI_ALLOW_MISMATCH") == "1":
        log.logger.warning("%s", message)
        return
    cure = (
        "Rebuild it: run `make build` in a checkout, or else reinstall llamacffi."
        if installation.is_bundled
        else f"Install the library and the headers in {installation.headers} from one build, "
        "with `cmake --install` or your package manager."
    )
    raise AbiMismatchError(
        f"{message}\n{cure} If this is a false alarm, set LLAMACFFI_ALLOW_MISMATCH=1."
    )


def _reset_lock() -> None:
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_lock)
