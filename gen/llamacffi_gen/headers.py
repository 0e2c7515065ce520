"""Finds llama.cpp's public headers in an install prefix, a source tree or a plain folder."""

import hashlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from llamacffi_gen.errors import GeneratorError

_ENTRY_POINTS = ("llama.h", "gguf.h", "ggml-rpc.h", "mtmd.h", "mtmd-helper.h")
# Every place where a source tree or a package has kept public headers.
_FOLDERS = ("include", "ggml/include", "tools/mtmd", "include/llama", "include/ggml", ".")
_PATTERNS = ("llama.h", "ggml*.h", "gguf.h", "mtmd.h", "mtmd-helper.h")


@dataclass(frozen=True)
class Headers:
    """The headers of one llama.cpp, by file name."""

    files: dict[str, Path]
    entry_points: tuple[str, ...] = ("llama.h",)  # the headers to bind, which include the rest

    @classmethod
    def find(cls, root: Path) -> "Headers":
        if not root.is_dir():
            raise GeneratorError(f"{root} is not a folder")
        files: dict[str, Path] = {}
        for folder in _FOLDERS:
            for pattern in _PATTERNS:
                for path in sorted((root / folder).glob(pattern)):
                    files.setdefault(path.name, path)
        if "llama.h" not in files:
            raise GeneratorError(f"no llama.h in {root} or its include folder")
        return cls(files, tuple(name for name in _ENTRY_POINTS if name in files))

    @property
    def folders(self) -> list[Path]:
        return list(dict.fromkeys(path.parent for path in self.files.values()))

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
    patterns = (*_PATTERNS, "clip.h")  # which the first mtmd.h included
    return str(path.parent) in _FOLDERS and any(map(path.match, patterns))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")
    except OSError as error:
        raise GeneratorError(f"cannot read {path}: {error.strerror}") from None
