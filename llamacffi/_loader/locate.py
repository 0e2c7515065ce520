"""Chooses an installation of llama.cpp, and finds its files."""

import dataclasses
import fnmatch
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from llamacffi._utils.errors import LibraryError
from llamacffi._utils.files import to_path
from llamacffi._utils.locks import cached_property

BUNDLED = Path(__file__).parent.parent / "_bundled"

# Upstream's release archives are flat, or else have `build/bin`.
if sys.platform == "win32":
    _FOLDERS = ["bin", "lib", "."]
    _FILES = ["{}.dll", "lib{}.dll"]
elif sys.platform == "darwin":
    _FOLDERS = ["lib", ".", "build/bin"]
    _FILES = ["lib{}.dylib", "lib{}.*.dylib", "lib{}.so"]  # CMake names plug-ins .so here too
else:
    _MULTIARCH = f"lib/{os.uname().machine}-linux-gnu"
    _FOLDERS = ["lib", "lib64", _MULTIARCH, f"{_MULTIARCH}/llama", ".", "build/bin"]
    _FILES = ["lib{}.so", "lib{}.so.*"]


@dataclass(frozen=True)
class Installation:
    prefix: Path
    origin: str  # how it came to be chosen
    llama: Path
    headers: Path | None = None  # a folder for `Headers.find`
    headers_origin: str = ""  # how they came to be chosen, unless they were installed with it

    @property
    def is_bundled(self) -> bool:
        return self.prefix == BUNDLED and not self.headers_origin

    @property
    def include(self) -> Path | None:
        """The folder of llama.h."""
        return self.headers and _include(self.headers)

    def find(self, stem: str) -> Path | None:
        """The library `stem`, such as `ggml-base`."""
        folders = [self.llama.parent, *(self.prefix / folder for folder in _FOLDERS)]
        return next((file for folder in folders for file in _files(folder, stem)), None)

    @cached_property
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


def choose(prefix: Path | None, headers: Path | None = None) -> Installation:
    """An explicit choice wins or fails."""
    installation = _choose(prefix)
    origin = "load()"
    if not headers and (value := os.environ.get("LLAMACFFI_HEADERS")):
        headers = to_path(value)
        origin = "LLAMACFFI_HEADERS"
    if not headers:
        return installation
    if not _include(headers):
        raise LibraryError(
            f"no llama.h in {headers} (from {origin}) or its include folder. Name llama.cpp's "
            "source tree, an install prefix or a folder of its headers."
        )
    return dataclasses.replace(installation, headers=headers, headers_origin=origin)


def _choose(prefix: Path | None) -> Installation:
    if prefix:
        return inspect(prefix, "load()")
    value = os.environ.get("LLAMACFFI_PREFIX")
    if value:
        return inspect(to_path(value), "LLAMACFFI_PREFIX")
    if BUNDLED.is_dir():
        return inspect(BUNDLED, "the bundled build")
    try:
        root = Path(sys.prefix, "Library" if sys.platform == "win32" else "")  # conda's layout
        return inspect(root, "sys.prefix")
    except LibraryError as error:
        raise LibraryError(
            f"{error}\nThis llamacffi bundles no llama.cpp. Set LLAMACFFI_PREFIX to an "
            "installation of it, or run `make build` in a checkout."
        ) from None


def inspect(prefix: Path, origin: str) -> Installation:
    if (prefix / "CMakeCache.txt").exists():
        raise LibraryError(
            f"{prefix} (from {origin}) is a CMake build folder, whose headers may have changed "
            f"since it was built. Run `cmake --install {prefix} --prefix DIR` and use DIR."
        )
    folders = [prefix / folder for folder in _FOLDERS]
    llama = next((file for folder in folders for file in _files(folder, "llama")), None)
    if llama is None:
        tried = "".join(f"\n  {folder / _FILES[0].format('llama')}: absent" for folder in folders)
        raise LibraryError(
            f"no llama.cpp library in {prefix} (from {origin}). Tried:{tried}\nName an install "
            "prefix, or the folder that holds llama.cpp's shared libraries."
        )
    return Installation(prefix, origin, llama, prefix if _include(prefix) else None)


def _include(root: Path) -> Path | None:
    folders = (root / "include", root / "include" / "llama", root)
    return next((folder for folder in folders if (folder / "llama.h").is_file()), None)


def _files(folder: Path, stem: str) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (`glob` is slow enough to show at start-up)
    except OSError:
        return []
    return [folder / name for form in _FILES for name in fnmatch.filter(names, form.format(stem))]
