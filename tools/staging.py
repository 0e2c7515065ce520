"""Makes a folder appear whole, so that interrupted work is safe to run again."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Give an empty folder, which replaces `target` if the block succeeds."""
    partial, old = (target.with_name(f"{target.name}.{suffix}") for suffix in ("partial", "old"))
    try:
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        yield partial
        if target.exists():
            shutil.rmtree(old, ignore_errors=True)
            target.rename(old)
        partial.rename(target)
    finally:
        for leftover in (partial, old):
            shutil.rmtree(leftover, ignore_errors=True)


def lock(entry: Path) -> FileLock:
    """Keep other clones out of a cache entry while it is made."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(entry.with_name(f"{entry.name}.lock"))
