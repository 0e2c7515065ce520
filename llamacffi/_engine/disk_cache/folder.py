"""The files of `cache_dir`: each is a state file with one prefix and its checkpoints.

A file appears whole or not at all, and may go at any time. So processes need no lock.
"""

import contextlib
import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from llamacffi._engine.kv_cache import state_file
from llamacffi._gguf.file_identity import Stamp
from llamacffi._native import state_layout
from llamacffi._utils import checks
from llamacffi._utils.files import StrPath, to_path

_USUAL_BOUND = 16 << 30
_LEFT_FREE = 256 << 20  # bytes of the disk, for others
_ABANDONED = 600  # seconds after which a file that is no longer being written is removed
_HEX = "[0-9a-f]"


class Folder:
    def __init__(self, path: Path, bound: int, identity: Mapping[str, Any]) -> None:
        self.path = path
        self._bound = bound
        self._identity = identity

    def key(self, *scope: object) -> str:
        """The start of the names of the files that this context may use in a scope."""
        return _digest([self._identity, scope])

    def files(self, key: str) -> list[Path]:
        return [path for path, _ in self._own(f"{key}-{_HEX * 32}.prefix")]

    def may_hold(self, size: int) -> bool:
        return size <= self._bound

    def write(self, key: str, state: state_file.State, size: int) -> None:
        """Removes the files that were used longest ago, to make room for about `size` bytes."""
        self._shrink(self._bound - size)
        if shutil.disk_usage(self.path).free < size + _LEFT_FREE:
            raise OSError("the disk is nearly full")
        state_file.write(self.path / f"{key}-{_digest(state.prefixes)}.prefix", state)
        self._shrink(self._bound)  # another process may have written too

    def _shrink(self, room: int) -> None:
        name = f"{_HEX * 32}-{_HEX * 32}.prefix"
        for path, status in self._own(f".{name}.*.partial"):
            room -= status.st_size
            if status.st_mtime < time.time() - _ABANDONED:
                path.unlink(missing_ok=True)
        for path, status in sorted(self._own(name), key=lambda own: -own[1].st_mtime_ns):
            room -= status.st_size
            if room < 0:
                path.unlink(missing_ok=True)

    def _own(self, pattern: str) -> list[tuple[Path, os.stat_result]]:
        """The matching files that this user owns. Another user's could hold a forged KV cache."""
        found = []
        for path in self.path.glob(pattern):
            with contextlib.suppress(OSError):
                status = path.lstat()
                if not hasattr(os, "geteuid") or status.st_uid == os.geteuid():
                    found.append((path, status))
        return found


def of(
    path: StrPath | None, bound: int | None, stamps: Iterable[Stamp], settings: Mapping[str, Any]
) -> Folder | None:
    """`stamps` are the model's files, which would take too long to hash at each start."""
    if path is None:
        if bound is not None:
            raise checks.at("cache_dir_bytes", ValueError("cache_dir_bytes needs cache_dir"))
        return None
    bound = checks.integer("cache_dir_bytes", _USUAL_BOUND if bound is None else bound, 0, 2**63)
    with checks.argument("cache_dir"):
        folder = to_path(path)
    if folder.is_file():
        raise NotADirectoryError(f"cache_dir must be a folder, and {folder} is a file")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"cache_dir {folder} cannot be written")
    identity = {
        "files": list(map(described, stamps)),
        "rope": state_layout.rope_settings(settings),
        "layout": state_layout.layout(settings),
    }
    return Folder(folder, bound, identity)


def described(stamp: Stamp) -> list[object]:
    return [str(stamp.path.resolve()), *stamp.status]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
