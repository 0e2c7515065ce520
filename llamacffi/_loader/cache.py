"""A disk cache of JSON values, for work that need be done once per installation.

Entries are checksummed and renamed into place, so concurrent writers, a damaged entry and a
read-only home all cost time only.
"""

import contextlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from llamacffi._utils.files import cache_folder, replacing

T = TypeVar("T")


def remember(kind: str, key: object, compute: Callable[[], T]) -> T:
    entry = cache_folder() / kind / _digest(repr(key).encode()).decode()
    with contextlib.suppress(OSError):
        checksum, _, body = entry.read_bytes().partition(b"\n")
        if checksum == _digest(body):
            stored: T = json.loads(body)
            return stored
    value = compute()
    body = json.dumps(value).encode()
    with contextlib.suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with replacing(entry) as partial:
            partial.write_bytes(_digest(body) + b"\n" + body)
    return value


def identity(files: Iterable[Path]) -> list[tuple[str, int, int, int]]:
    """A key that changes when any of `files` is rewritten or replaced."""
    stats = ((str(file), file.stat()) for file in files)
    return [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]


def _digest(data: bytes) -> bytes:
    import hashlib  # loads OpenSSL, which the bundled build can start without

    return hashlib.sha256(data).hexdigest().encode()
