"""Loads one llama.cpp per process, after checking it against its declarations."""

import atexit
import dataclasses
import os
import shlex
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from llamacffi._loader import locate, log, opening
from llamacffi._loader.abi import manifest, subprocess_probe, verify
from llamacffi._loader.declarations import GENERATED, Declarations
from llamacffi._utils import locks
from llamacffi._utils.errors import LibraryError
from llamacffi._utils.files import StrPath, to_path


@dataclass(frozen=True)
class LibraryInfo:
    """The llama.cpp in use."""

    path: Path  # the libllama file
    headers: Path  # the folder of its llama.h, or of the committed declarations
    version: str | None  # None where the library does not report one
    devices: tuple[str, ...]
    checks: dict[str, str]  # each check's result; "provenance" is "proven" or "probed only"


@dataclass(frozen=True)
class Library:
    installation: locate.Installation
    declarations: Declarations
    lib: Any
    info: LibraryInfo
    backend_errors: list[str]  # what the backends logged as they started


_UNPROVEN = {"provenance": "probed only"}
_lock = locks.Lock(threading.RLock())
_loaded: Library | None = None


def load(prefix: StrPath | None = None, *, headers: StrPath | None = None) -> LibraryInfo:
    """Load llama.cpp now instead of at first use, and describe it.

    The library comes from `prefix`, else `LLAMACFFI_PREFIX`, else the bundled build, else
    `sys.prefix`. Its headers come from `headers`, else `LLAMACFFI_HEADERS`, else from beside it,
    else from its commit. Asking for a second library raises `LibraryError`.
    """
    return library(*(None if path is None else to_path(path) for path in (prefix, headers))).info


def library(prefix: Path | None = None, headers: Path | None = None) -> Library:
    global _loaded
    if _loaded and prefix is headers is None:
        return _loaded
    with _lock:
        if _loaded is None:
            _loaded = _open(locate.choose(prefix, headers))
        elif prefix or headers:
            asked = locate.choose(prefix or _loaded.installation.prefix, headers)
            if not asked.llama.samefile(_loaded.info.path):
                raise LibraryError(
                    f"{_loaded.info.path} is already loaded, and a process can hold one llama.cpp. "
                    f"Call load({str(prefix)!r}) before any other use of llamacffi."
                )
            if headers and not _loaded.info.headers.resolve().is_relative_to(headers.resolve()):
                raise LibraryError(
                    f"{_loaded.info.path} is already loaded, through {_loaded.info.headers}. "
                    "Call load() with its headers before any other use of llamacffi."
                )
        return _loaded


def _open(installation: locate.Installation) -> Library:
    opening.refuse_another_ggml(installation)
    if installation.is_bundled:
        declarations = Declarations.committed()
        seal = manifest.read(installation.prefix)
        checks = verify.judge(installation, manifest.check(seal, installation, declarations))
        if not set(seal["cpu_flags"]) <= subprocess_probe.cpu_flags():
            subprocess_probe.run(installation)
        lib = opening.Symbols(declarations, installation)
        findings = verify.of_bundle(declarations, lib)
        proof = "the bundled build's checksums"
    else:
        commit = subprocess_probe.run(installation)
        if installation.headers is None:
            installation = _with_headers_of(commit, installation)
        folder = installation.headers
        checks = {}
        declarations = Declarations.of(folder) if folder else Declarations.committed()
        lib = opening.Symbols(declarations, installation)
        findings, proof = verify.of_other(installation, declarations, lib, commit or "")
        refused = declarations.tables.REFUSED
        if refused:
            checks["declarations"] = f"skipped: {'; '.join(dict.fromkeys(refused.values()))}"
    checks |= verify.judge(installation, findings)
    if checks["provenance"] == "passed":
        is_proven = proof and not any(map(_is_overridden, checks.values()))
        checks |= {"provenance": "proven", "proof": proof} if is_proven else _UNPROVEN
    try:
        return _start(installation, declarations, lib, checks)
    except (AttributeError, declarations.ffi.error) as error:
        raise LibraryError(
            f"the headers in {installation.headers} lack what loading needs: {error}"
        ) from None


def _is_overridden(result: str) -> bool:
    return result.startswith("overridden")


def _with_headers_of(
    commit_id: str | None, installation: locate.Installation
) -> locate.Installation:
    """For a library that came without headers. They stay `None` if it is of the pinned commit."""
    from llamacffi._loader.abi import commits

    commit = commits.recorded(installation, commit_id)
    if commit and commit.is_pin:
        return installation
    if commit and (folder := commit.fetched_headers()):
        return dataclasses.replace(installation, headers=folder, headers_origin="its commit")
    advice = "set LLAMACFFI_HEADERS to a folder with the headers that it was built from"
    if commit:
        command = shlex.join(["llamacffi", "headers", str(installation.prefix)])
        advice = (
            f"those of its commit, {commit.id}, have not been fetched: run `{command}`, or {advice}"
        )
    else:
        advice = f"it does not record its commit: {advice}"
    raise LibraryError(
        f"{installation.llama} (from {installation.origin}) has no headers to bind it through. "
        f"There is no llama.h in {installation.prefix} or its include folder, and {advice}."
    )


def _start(
    installation: locate.Installation, declarations: Declarations, lib: Any, checks: dict[str, str]
) -> Library:
    ffi = declarations.ffi
    log.install(ffi, lib)
    atexit.register(log.uninstall, ffi, lib)
    with log.errors() as errors:
        lib.load_backends()
        lib.llama_backend_init()

    version = ffi.string(lib.llama_version()).decode() if lib.has("llama_version") else None
    devices = map(lib.ggml_backend_dev_get, range(lib.ggml_backend_dev_count()))
    names = tuple(ffi.string(lib.ggml_backend_dev_name(device)).decode() for device in devices)
    if any(name.startswith("Vulkan") for name in names) and not lib.has("llama_process"):
        # Builds this old may move the reading of a recurrent state ahead of its clearing, so that
        # one conversation starts from another's. ggml reads this when it first uses the device.
        os.environ.setdefault("GGML_VK_DISABLE_GRAPH_OPTIMIZE", "1")
    info = LibraryInfo(
        installation.llama, installation.include or GENERATED, version, names, checks
    )
    return Library(installation, declarations, lib, info, errors)


def _reset_lock() -> None:
    global _lock
    _lock = locks.Lock(threading.RLock())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_lock)
