"""Paths as users type them, and files that appear whole or not at all."""

import contextlib
import errno
import glob
import importlib
import os
import stat
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

import platformdirs

StrPath: TypeAlias = str | os.PathLike[str]


def to_path(path: StrPath) -> Path:
    """An absolute path, with `~` expanded."""
    text = os.fsdecode(path)
    if not text or "\0" in text:
        raise ValueError(f"{text!r} is not a usable path")
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (pathlib raises on `~name`)


def existing_file(path: StrPath) -> Path:
    file = to_path(path)
    _refuse_folder(file)  # Windows would say that permission is denied
    with file.open("rb"):  # raises the OSError that fits
        return file


def _refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))


@contextlib.contextmanager
def replacing(target: Path, *, private: bool = False) -> Iterator[Path]:
    """Give a path to write, which replaces `target` only if the block succeeds.

    A link is followed, and a file keeps its permissions. A new one that is `private` is for its
    owner alone.
    """
    _refuse_folder(target)
    try:
        before = target.stat()
    except FileNotFoundError:
        before = None
    if before and not stat.S_ISREG(before.st_mode):
        raise ValueError(
            f"{target} is a pipe, a socket or a device, and only a file can be written"
        )
    real = target.resolve()
    mode = 0o600 if private or before else 0o666
    with claimed(
        real.parent, f".{real.name}.", ".partial", reported_as=target, mode=mode
    ) as partial:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        if before:
            _copy_access(before, partial)
        partial.replace(real)


def _copy_access(status: os.stat_result, path: Path) -> None:
    mode = stat.S_IMODE(status.st_mode)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # only root may give a file away
            os.chown(path, status.st_uid, -1)
        try:
            os.chown(path, -1, status.st_gid)
        except OSError:  # the rights of its group must not pass to another
            mode &= ~stat.S_IRWXG
    with contextlib.suppress(OSError):  # some file systems have no permissions
        path.chmod(mode)


def refuse_same(target: Path, inputs: Mapping[Path, str]) -> None:
    """`inputs` gives what each file is to the caller."""
    for file, role in inputs.items():
        if target.exists() and file.exists() and target.samefile(file):
            raise ValueError(f"the target {target} is {role}, which would be lost")


@contextlib.contextmanager
def claimed(
    folder: Path, prefix: str, suffix: str, *, reported_as: Path | None = None, mode: int = 0o600
) -> Iterator[Path]:
    """A new empty file that is removed afterwards, or by the next claim if this process is killed.

    A folder of the same name but for the suffix goes with it.
    """
    import filelock

    pattern = f"{glob.escape(prefix)}{'[0-9a-f]' * 8}{glob.escape(suffix)}"
    for other in folder.glob(pattern):
        with contextlib.suppress(OSError, NotImplementedError):  # such as a live process's
            with filelock.FileLock(_lock_of(other), blocking=False):
                _remove(other)
            _lock_of(other).unlink()
    path = folder / f"{prefix}{os.urandom(4).hex()}{suffix}"
    with contextlib.ExitStack() as stack:
        stack.callback(_remove, _lock_of(path))
        try:
            folder.stat()  # or filelock would create it
            with contextlib.suppress(NotImplementedError):  # a file system that has no locks
                stack.enter_context(filelock.FileLock(_lock_of(path), mode=0o600))
            stack.callback(_remove, path)
            path.touch(mode, exist_ok=False)
        except OSError as error:
            raise type(error)(error.errno, error.strerror, str(reported_as or path)) from None
        yield path


def import_for_writing() -> None:
    """For a caller whose worker will write a file. Under gevent a worker must import nothing."""
    importlib.import_module("filelock")


def _lock_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.lock")


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        folder = path.with_suffix("")
        if folder.is_dir():
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
        path.unlink()


def cache_folder() -> Path:
    folder = os.environ.get("LLAMACFFI_CACHE")
    if folder:
        return to_path(folder)
    return platformdirs.user_cache_path("llamacffi", appauthor=False, opinion=False)
