"""Opens an installation's shared libraries, and explains why one will not open."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from llamacffi._base.errors import LibraryError
from llamacffi._loader.locate import Installation

_CORE_LIBRARY = re.compile(r"lib(ggml|ggml-base|llama)\.so[.\d]*")


class Symbols:
    """The functions and enumerators of all the libraries, each resolved at first use.

    On Windows one handle does not reach the symbols of its dependencies, so all are kept.
    """

    def __init__(self, ffi: Any, installation: Installation) -> None:
        self._ffi = ffi
        self._installation = installation
        self._handles: list[Any] = []
        if sys.platform == "win32":
            self._search_path = os.add_dll_directory(str(installation.llama.parent))
        # Never unloaded, since finalizers call into them until the process ends.
        flags = ffi.RTLD_NOW | ffi.RTLD_LOCAL | getattr(ffi, "RTLD_NODELETE", 0)
        files = installation.load_order
        for file in files:
            try:
                self._handles.append(ffi.dlopen(str(file), flags))
            except OSError as error:
                raise LibraryError(_explain(files[: len(self._handles)], file, error)) from None

    def __getattr__(self, name: str) -> Any:
        for handle in self._handles:
            try:
                value = getattr(handle, name)
            except AttributeError:
                raise AttributeError(f"this llama.cpp does not declare {name}") from None
            except self._ffi.error:
                continue
            setattr(self, name, value)
            return value
        raise AttributeError(f"{name} is declared, but this build of llama.cpp does not export it")

    def __dir__(self) -> list[str]:
        return dir(self._handles[0])

    def load_backends(self) -> None:
        """Register the plug-in backends, if the build has no CPU backend linked in.

        ggml's own search would also load libraries from the working directory.
        """
        cpu = self.GGML_BACKEND_DEVICE_TYPE_CPU
        if self.ggml_backend_dev_by_type(cpu):
            return
        plug_ins = self._installation.plug_ins()
        if plug_ins:
            self.ggml_backend_load_all_from_path(os.fsencode(plug_ins[0].parent))
        if not self.ggml_backend_dev_by_type(cpu):
            found = ", ".join(file.name for file in plug_ins) or "none"
            raise LibraryError(
                f"{self._installation.llama} has no CPU backend that loads (plug-ins: {found})"
            )
        # Reach the functions of those that ggml chose.
        self._handles += [self._ffi.dlopen(str(file)) for file in plug_ins if _is_loaded(file)]


def _is_loaded(file: Path) -> bool:
    """Through ctypes, because cffi crashes when `dlopen` fails and gives no reason."""
    import ctypes

    try:
        return hasattr(os, "RTLD_NOLOAD") and bool(ctypes.CDLL(str(file), os.RTLD_NOLOAD))
    except OSError:
        return False


def refuse_another_ggml(installation: Installation) -> None:
    """The system would hand our libllama the ggml that is already there, by its soname."""
    try:
        maps = os.fsdecode(Path("/proc/self/maps").read_bytes())
    except OSError:
        return
    ours = {file.resolve() for file in installation.load_order}
    for line in maps.splitlines():
        if _CORE_LIBRARY.fullmatch(line.rpartition("/")[2]):
            file = Path(line[line.index("/") :])
            if file not in ours:
                raise LibraryError(
                    f"{installation.llama} is present but cannot be loaded: this process already "
                    f"holds another ggml, {file}. Use one binding per process, or set "
                    "LLAMACFFI_PREFIX to that library's installation."
                )


def _explain(loaded: list[Path], file: Path, error: OSError) -> str:
    lines = [f"{path}: loaded" for path in loaded] + [f"{file}: present but unloadable: {error}"]
    if version := re.search(r"(GLIBCXX|CXXABI|GLIBC|GOMP)_[\d.]+", str(error)):
        runtime = {"GLIBC": "C library", "GOMP": "libgomp"}.get(version[1], "libstdc++")
        cure = (
            f"It needs {version[0]}, which this process's {runtime} is too old to have. Update "
            "that, or build llama.cpp on this machine."
        )
    else:
        cure = "Check that it is for this platform and that the libraries it needs are installed."
    return "cannot load llama.cpp:\n  " + "\n  ".join(lines) + f"\n{cure}"
