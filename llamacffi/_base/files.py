"""Paths as users type them, and files that appear whole or not at all."""

import contextlib
import errno
import functools
import glob
import os
import stat
import sys
from collections.abc import Iterator, Mapping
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
    _refuse_folder(file := to_path(path))  # Windows would deny permission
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
    with claimed(real.parent, f".{real.name}.", ".partial", blame=target, mode=mode) as partial:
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
    folder: Path, prefix: str, suffix: str, *, blame: Path | None = None, mode: int = 0o600
) -> Iterator[Path]:
    """A new empty file that is removed afterwards, or by the next claim if this process is killed.

    A folder of the same name but for the suffix goes with it.
    """
    pattern = f"{glob.escape(prefix)}{'[0-9a-f]' * 8}{glob.escape(suffix)}"
    for other in folder.glob(pattern):
        with contextlib.suppress(OSError), _locked(other, "rb+"):
            _remove(other)
    path = folder / f"{prefix}{os.urandom(4).hex()}{suffix}"
    with contextlib.ExitStack() as stack:
        stack.callback(_remove, path)
        try:
            stack.enter_context(_locked(path, "xb", mode))
        except OSError as error:
            raise type(error)(error.errno, error.strerror, str(blame or path)) from None
        yield path


@contextlib.contextmanager
def _locked(path: Path, mode: str, permissions: int = 0o600) -> Iterator[None]:
    """The system lets go of the lock when a process dies. Raises if another has it."""
    if sys.platform == "win32":  # where an open file cannot be renamed, so a second one is locked
        path.open(mode).close()
        flag = path.with_name(f"{path.name}.lock")
        flag.unlink(missing_ok=True)  # fails while another has it open
        with os.fdopen(os.open(flag, os.O_CREAT | os.O_RDWR | os.O_TEMPORARY), "rb"):
            yield
    else:
        import fcntl

        with open(path, mode, opener=functools.partial(os.open, mode=permissions)) as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                if mode != "xb":  # a new file can do without, where a file system has no locks
                    raise
            yield


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        if (folder := path.with_suffix("")).is_dir():
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
        path.unlink()


def cache_folder() -> Path:
    if folder := os.environ.get("LLAMACFFI_CACHE"):
        return to_path(folder)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    return to_path(base) / "llamacffi"
