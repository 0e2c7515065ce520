"""Paths as users type them, and files that appear whole or not at all."""

import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


def to_path(path: StrPath) -> Path:
    """An absolute path, with `~` expanded."""
    text = os.fsdecode(path)
    if not text or "\0" in text:
        raise ValueError(f"{text!r} is not a usable path")
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (pathlib raises on `~name`)


def existing_file(path: StrPath) -> Path:
    file = to_path(path)
    with file.open("rb"):  # raises the OSError that fits
        return file


@contextlib.contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write, which replaces `target` only if the block succeeds."""
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(target))
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        partial.touch()
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(target)) from None
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def cache_folder() -> Path:
    if folder := os.environ.get("LLAMACFFI_CACHE"):
        return to_path(folder)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    return to_path(base) / "llamacffi"
