"""Opens an installation's shared libraries, and explains why one will not open."""

import contextlib
import os
import re
import sys
from pathlib import Path
from typing import Any

from llamacffi._loader.declarations import Declarations
from llamacffi._loader.locate import Installation
from llamacffi._utils.errors import LibraryError

_CORE_LIBRARY = re.compile(r"lib(ggml|ggml-base|llama)\.so[.\d]*")


class Symbols:
    """The functions and enumerators of all the libraries, each resolved at first use.

    On Windows one handle does not reach the symbols of its dependencies, so all are kept.
    """

    def __init__(self, declarations: Declarations, installation: Installation) -> None:
        self._ffi = ffi = declarations.ffi
        # cffi aborts if it first meets a struct inside one of its own members' signatures.
        for struct in declarations.tables.STRUCTS.values():
            ffi.typeof(struct)
        self._declarations = declarations
        self._installation = installation
        self._handles: list[Any] = []
        if sys.platform == "win32":
            self._search_path = os.add_dll_directory(str(installation.llama.parent))
        # Never unloaded, since finalizers call into them until the process ends.
        flags = ffi.RTLD_NOW | ffi.RTLD_LOCAL | getattr(ffi, "RTLD_NODELETE", 0)
        files = installation.load_order
        for file in files:
            try:
                _pin(file)
                self._handles.append(ffi.dlopen(str(file), flags))
            except OSError as error:
                raise LibraryError(_explain(files[: len(self._handles)], file, error)) from None

    def __getattr__(self, name: str) -> Any:
        value = self._find(name)
        if value is None:
            if name not in self._declarations.tables.PARAMETERS:
                raise self._declarations.absence(name, dir(self._handles[0]))
            raise AttributeError(
                f"{name} is declared, but this build of llama.cpp does not export it"
            )
        setattr(self, name, value)
        return value

    def __dir__(self) -> list[str]:
        return list(filter(self.has, dir(self._handles[0])))

    def has(self, name: str) -> bool:
        """Whether the library itself has `name`. Unlike `hasattr`, this is quick to say no."""
        return self._find(name) is not None

    def _find(self, name: str) -> Any:
        for handle in self._handles:
            with contextlib.suppress(AttributeError, self._ffi.error):
                return getattr(handle, name)
        return None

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


def _pin(file: Path) -> None:
    """Windows has no `RTLD_NODELETE`, but ctypes never lets go of what it has loaded."""
    if sys.platform == "win32":
        import ctypes

        ctypes.CDLL(str(file))


def _is_loaded(file: Path) -> bool:
    """Through ctypes, because cffi crashes when `dlopen` fails and gives no reason."""
    import ctypes

    if sys.platform == "win32":
        return bool(ctypes.WinDLL("kernel32").GetModuleHandleW(str(file)))
    try:
        return bool(ctypes.CDLL(str(file), os.RTLD_NOLOAD))
    except OSError:
        return False


def unloadable_plug_ins(installation: Installation) -> dict[str, str]:
    """Why each plug-in for a GPU would not open, by its backend. ggml does not say."""
    import ctypes

    reasons = {}
    for file in installation.plug_ins():
        backend = re.search("ggml-(cuda|hip|musa|sycl|vulkan|opencl|metal|cann)", file.name)
        if backend:
            try:
                ctypes.CDLL(str(file))
            except OSError as error:
                reasons[backend[1].upper()] = str(error)
    return reasons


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
    version = re.search(r"(GLIBCXX|CXXABI|GLIBC|GOMP)_[\d.]+", str(error))
    if version:
        runtime = {"GLIBC": "C library", "GOMP": "libgomp"}.get(version[1], "libstdc++")
        cure = (
            f"It needs {version[0]}, which this process's {runtime} is too old to have. Update "
            "that, or build llama.cpp on this machine."
        )
    elif driver := re.search(r"libcuda\.so[.\d]*|nvcuda\.dll", str(error)):
        cure = f"{driver[0]} comes with NVIDIA's driver: install that, or use a build for the CPU."
    else:
        cure = "Check that it is for this platform and that the libraries it needs are installed."
    return "cannot load llama.cpp:\n  " + "\n  ".join(lines) + f"\n{cure}"
