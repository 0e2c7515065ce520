"""Finds llama.cpp's public headers in an install prefix, a source tree or a plain folder."""

import hashlib
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from llamacffi_gen.errors import GeneratorError

_ENTRY_POINTS = ("llama.h", "gguf.h", "ggml-rpc.h", "mtmd.h", "mtmd-helper.h")
# Every place where a source tree or a package has kept public headers.
_FOLDERS = ("include", "ggml/include", "tools/mtmd", "include/llama", "include/ggml", ".")
_PATTERNS = ("llama.h", "ggml*.h", "gguf.h", "mtmd.h", "mtmd-helper.h")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)


@dataclass(frozen=True)
class Headers:
    """The headers of one library, by the names that include them."""

    files: dict[str, Path]
    entry_points: tuple[str, ...] = ("llama.h",)  # the headers to bind, which include the rest
    search: tuple[Path, ...] = ()  # folders besides those of the files

    @classmethod
    def find(cls, root: Path, include: Sequence[Path] = (), also: Sequence[str] = ()) -> "Headers":
        """`include` has more folders to search, and `also` more headers to bind."""
        if not root.is_dir():
            raise GeneratorError(f"{root} is not a folder")
        # A relative folder is first taken as part of the tree, so that it serves two trees.
        extra = [root / folder if (root / folder).is_dir() else folder for folder in include]
        missing = [folder for folder in extra if not folder.is_dir()]
        if missing:
            raise GeneratorError(f"{missing[0]} is not a folder")
        folders = [root / folder for folder in _FOLDERS] + extra
        files: dict[str, Path] = {}
        for folder in folders:
            for pattern in _PATTERNS:
                for path in sorted(folder.glob(pattern)):
                    files.setdefault(path.name, path)
        if "llama.h" not in files and not also:
            raise GeneratorError(f"no llama.h in {root} or its include folder")
        if "llama.h" in files and (root / "CMakeLists.txt").exists():  # a fork may have moved some
            for name in (name for name in _ENTRY_POINTS if name not in files):
                moved = sorted(root.glob(f"*/*/{name}"))
                if moved:
                    files[name] = moved[0]
        entry_points = [name for name in _ENTRY_POINTS if name in files and "llama.h" in files]
        for name in also:
            named = _first(name, [*folders, Path()])
            if not named:
                raise GeneratorError(f"no {name} in {root} or its include folder")
            files[named.name] = named
            entry_points.append(named.name)
        headers = cls(files, tuple(dict.fromkeys(entry_points)), tuple(extra))
        return cls(_with_included(files, headers.folders), headers.entry_points, tuple(extra))

    @property
    def folders(self) -> list[Path]:
        own = (path.parent for name, path in self.files.items() if "/" not in name)
        return list(dict.fromkeys([*own, *self.search]))

    def text(self, name: str) -> str:
        return _read(self.files[name]).decode("utf-8-sig", errors="replace")

    def digests(self) -> dict[str, str]:
        """A hash of each file, whatever its line endings."""
        contents = ((name, _read(path)) for name, path in sorted(self.files.items()))
        return {name: hashlib.sha256(data).hexdigest() for name, data in contents}

    def digest(self) -> str:
        """A hash of the contents, whatever their location and line endings."""
        digest = hashlib.sha256()
        for name, path in sorted(self.files.items()):
            digest.update(name.encode() + b"\0" + _read(path))
        return digest.hexdigest()


def is_public(path: PurePosixPath) -> bool:
    """Whether binding may need the file at this place in a source tree."""
    if path.suffix != ".h":
        return False
    is_beside = str(path.parent) in _FOLDERS or path.parent.name == "mtmd"
    return is_beside or any(map(path.is_relative_to, ("include", "ggml/include")))


def _with_included(files: dict[str, Path], folders: list[Path]) -> dict[str, Path]:
    """Adds all that they include from those folders, under any condition."""
    found = dict(files)
    pending = list(files)
    while pending:
        including = pending.pop()
        for spelling in map(bytes.decode, _INCLUDE.findall(_read(found[including]))):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(including), spelling))
            path = _first(spelling, [found[including].parent])
            if not path:
                name = posixpath.normpath(spelling)
                path = _first(spelling, folders)
            if path and name not in found:
                found[name] = path
                pending.append(name)
    return found


def _first(name: str, folders: Sequence[Path]) -> Path | None:
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")
    except OSError as error:
        raise GeneratorError(f"cannot read {path}: {error.strerror}") from None
