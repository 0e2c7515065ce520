"""Chooses an installation of llama.cpp, and finds its files."""

import fnmatch
import functools
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from llamacffi._base.errors import LibraryError
from llamacffi._base.files import to_path

BUNDLED = Path(__file__).parent.parent / "_bundled"

if sys.platform == "win32":
    _FOLDERS = ["bin", "lib"]
    _FILES = ["{}.dll", "lib{}.dll"]
elif sys.platform == "darwin":
    _FOLDERS = ["lib"]
    _FILES = ["lib{}.dylib", "lib{}.*.dylib", "lib{}.so"]  # CMake names plug-ins .so here too
else:
    _MULTIARCH = f"lib/{os.uname().machine}-linux-gnu"
    _FOLDERS = ["lib", "lib64", _MULTIARCH, f"{_MULTIARCH}/llama"]
    _FILES = ["lib{}.so", "lib{}.so.*"]


@dataclass(frozen=True)
class Installation:
    prefix: Path
    origin: str  # how it came to be chosen
    headers: Path
    llama: Path

    @property
    def is_bundled(self) -> bool:
        return self.prefix == BUNDLED

    def find(self, stem: str) -> Path | None:
        """The library `stem`, such as `ggml-base`."""
        folders = [self.llama.parent, *(self.prefix / folder for folder in _FOLDERS)]
        return next((file for folder in folders for file in _files(folder, stem)), None)

    @functools.cached_property
    def load_order(self) -> list[Path]:
        """The libraries, each after those that it needs.

        `cmake --install` leaves no search path in them, so the system could not find these
        itself, or would find another build's.
        """
        base, ggml, mtmd = map(self.find, ("ggml-base", "ggml", "mtmd"))
        linked: list[Path] = []
        if ggml:
            image = ggml.read_bytes()  # names the backends that it links, unlike plug-ins
            linked = [f for f in _files(ggml.parent, "ggml-*") if f.name.encode() + b"\0" in image]
        ordered = filter(None, (base, *linked, ggml, self.llama, mtmd))
        return list({file.resolve(): file for file in ordered}.values())

    def plug_ins(self) -> list[Path]:
        """The backends that a `GGML_BACKEND_DL` build could load at run time."""
        folders = [self.llama.parent, self.prefix / "bin", self.prefix / "libexec"]
        folders += sorted(self.prefix.glob("lib/*/ggml/backends*"))
        return next((_files(f, "ggml-*") for f in folders if _files(f, "ggml-cpu*")), [])


def choose(prefix: Path | None) -> Installation:
    """An explicit choice wins or fails."""
    if prefix:
        return _inspect(prefix, "load()")
    if value := os.environ.get("LLAMACFFI_PREFIX"):
        return _inspect(to_path(value), "LLAMACFFI_PREFIX")
    if BUNDLED.is_dir():
        return _inspect(BUNDLED, "the bundled build")
    try:
        root = Path(sys.prefix, "Library" if sys.platform == "win32" else "")  # conda's layout
        return _inspect(root, "sys.prefix")
    except LibraryError as error:
        raise LibraryError(
            f"{error}\nThis llamacffi bundles no llama.cpp. Set LLAMACFFI_PREFIX to an "
            "installation of it, or run `make build` in a checkout."
        ) from None


def _inspect(prefix: Path, origin: str) -> Installation:
    if (prefix / "CMakeCache.txt").exists():
        raise LibraryError(
            f"{prefix} (from {origin}) is a CMake build folder, whose headers may have changed "
            f"since it was built. Run `cmake --install {prefix} --prefix DIR` and use DIR."
        )
    folders = [prefix / folder for folder in _FOLDERS]
    llama = next((file for folder in folders for file in _files(folder, "llama")), None)
    if llama is None:
        tried = "".join(f"\n  {folder / _FILES[0].format('llama')}: absent" for folder in folders)
        raise LibraryError(f"no llama.cpp library in {prefix} (from {origin}). Tried:{tried}")
    includes = [prefix / "include", prefix / "include" / "llama"]
    headers = next((folder for folder in includes if (folder / "llama.h").is_file()), None)
    if headers is None:
        raise LibraryError(
            f"{llama} (from {origin}) has no headers to bind it through: {includes[0] / 'llama.h'} "
            "is absent. Install the development package of the same build."
        )
    return Installation(prefix, origin, headers, llama)


def _files(folder: Path, stem: str) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (`glob` is slow enough to show at start-up)
    except OSError:
        return []
    return [folder / name for form in _FILES for name in fnmatch.filter(names, form.format(stem))]
