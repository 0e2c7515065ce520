"""Notices that a file is no longer the one that was loaded."""

import hashlib
import os
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from llamacffi._utils.errors import ModelError, StateError


class Stamp(NamedTuple):
    """A file as it was at one time."""

    path: Path
    status: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> Self:
        return cls(path, _status(path))

    def is_current(self) -> bool:
        try:
            return _status(self.path) == self.status
        except OSError:
            return False


def _status(file: Path | int) -> tuple[int, ...]:
    status = os.stat(file)  # noqa: PTH116
    return status.st_ino, status.st_size, status.st_mtime_ns


def check_current(stamps: Iterable[Stamp]) -> None:
    """For work that opens the paths again."""
    for stamp in stamps:
        if not stamp.is_current():
            raise ModelError(f"{stamp.path} changed after it was loaded: load it again")


def fingerprint(stamps: Iterable[Stamp]) -> str:
    digest = hashlib.sha256()
    for stamp in stamps:
        if not stamp.is_current():
            raise StateError(
                f"{stamp.path} changed after it was loaded, so it cannot be identified"
            )
        with stamp.path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


class MappedFiles:
    """Files whose bytes are in use. Deleting one does no harm, but writing to it does."""

    def __init__(self, stamps: Iterable[Stamp]) -> None:
        self._stamps: dict[int, Stamp] = {}  # by descriptor
        self.close = weakref.finalize(self, _close, self._stamps)
        for stamp in stamps:
            self._stamps[os.open(stamp.path, os.O_RDONLY)] = stamp

    def check(self) -> None:
        for descriptor, stamp in self._stamps.copy().items():
            if _status(descriptor) != stamp.status:
                raise ModelError(f"{stamp.path} was written to while it was loaded: load it again")


def _close(descriptors: dict[int, Stamp]) -> None:
    while descriptors:
        os.close(descriptors.popitem()[0])
