"""The prefix cache's tier on disk: which files are worth reading, and which prefixes writing."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from llamacffi._engine.disk_cache import folder as folders
from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache import state_file
from llamacffi._engine.kv_cache.entries import (
    Prefix,
    Scope,
    Snapshot,
    Tokens,
    common_prefix,
    packed,
    snapshot_size,
)
from llamacffi._engine.kv_cache.matching import Entry
from llamacffi._engine.kv_cache.prefix_cache import PrefixCache
from llamacffi._loader import log
from llamacffi._native.kv_cache import Data
from llamacffi._utils.errors import StateError

_LEAST_GAIN = 32  # tokens
_SHARE_GAINED = 8  # a prefix is written again once an eighth of it is new


class File(NamedTuple):
    path: Path
    tokens: Tokens
    checkpoints: list[int]  # their positions


class Copy(NamedTuple):
    """A prefix's state in host memory, on its way to or from a file."""

    prefix: Prefix
    checkpoints: list[int]
    blocks: list[Data]  # the prefix's, and then each checkpoint's


class DiskCache:
    """`read` and `write` are for any thread, and the rest for the one that has the context."""

    def __init__(self, folder: folders.Folder, cache: PrefixCache, n_ctx: int) -> None:
        self._folder = folder
        self._cache = cache
        self._n_ctx = n_ctx
        self._keys: dict[Scope, str] = {}  # of the scopes that jobs have had
        self._headers: dict[Path, File] = {}
        # Without this, two prefixes that do not both fit would evict each other for ever.
        self._tried: set[int] = set()
        self._has_warned = False

    def find(self, job: Job) -> File | None:
        """The file that has more of the job's prompt than memory has."""
        if job.private:
            return None
        if job.scope not in self._keys:
            self._forget_unused_scopes()
            scales = job.adapters.scales.items()
            adapters = [[*map(folders.described, own.stamps), scale] for own, scale in scales]
            self._keys[job.scope] = self._folder.key(job.salt, sorted(adapters))
        if job.pinned_slot or job.first_output < _LEAST_GAIN:
            return None
        prefix = Prefix(job.scope, packed(job.tokens[: job.first_output]))
        length, file = self._best(prefix)
        cached = self._cache.lookup(prefix, job.checkpoints_at).length
        return file if job.checkpoints_at.round_down(length) >= cached + _LEAST_GAIN else None

    def read(self, file: File, scope: Scope) -> Copy | None:
        try:
            with state_file.read(file.path) as state:
                prefix = Prefix(scope, packed(state.prefixes[0]))
                copy = Copy(prefix, list(map(len, state.checkpoints)), list(state.blocks))
        except StateError:
            _remove(file.path)
            return None
        except (OSError, MemoryError):
            return None
        with contextlib.suppress(OSError):
            os.utime(file.path)
        return copy

    def adopt(self, copy: Copy) -> None:
        self._cache.adopt(copy.prefix, copy.blocks[0])
        for position, block in zip(copy.checkpoints, copy.blocks[1:], strict=True):
            self._cache.adopt_checkpoint(copy.prefix.cut(position), block)

    def unwritten(self) -> Iterator[Copy]:
        """Copies of the prefixes that the folder lacks, the longest first. Write each in turn."""
        cache = self._cache
        entries: list[Entry] = [*cache.slots, *cache.host.swapped.items]
        marks = {entry: hash((entry.prefix.scope, entry.tokens.tobytes())) for entry in entries}
        self._tried.intersection_update(marks.values())
        for entry in sorted(entries, key=lambda entry: -len(entry.tokens)):
            length = len(entry.tokens)
            is_new = marks[entry] not in self._tried
            self._tried.add(marks[entry])
            if is_new and length >= _LEAST_GAIN and entry.prefix.scope in self._keys:
                gain = length - self._best(entry.prefix)[0]
                if gain >= max(_LEAST_GAIN, length // _SHARE_GAINED) and self._fits(entry):
                    yield self._copy(entry)

    def write(self, copy: Copy) -> None:
        scope, tokens = copy.prefix
        key = self._keys.get(scope)
        salts = [scope.salt] * len(copy.blocks)
        if not (key and all(map(len, copy.blocks))):
            return
        checkpoints = [tokens[:position].tolist() for position in copy.checkpoints]
        state = state_file.State({}, {}, [tokens.tolist()], checkpoints, salts, copy.blocks)
        try:
            replaced = [file for file in self._files(key) if self._is_within(file, copy)]
            self._folder.write(key, state, snapshot_size(tokens, sum(map(len, copy.blocks))))
        except (OSError, StateError, ValueError) as error:
            if not self._has_warned:
                log.logger.warning("a prefix was not kept in %s: %s", self._folder.path, error)
            self._has_warned = True
            return
        for file in replaced:
            _remove(file.path)

    def store_all(self) -> None:
        self._tried.clear()  # closing may have stopped a copy on its way
        with contextlib.suppress(MemoryError):
            for copy in self.unwritten():
                self.write(copy)

    def _fits(self, entry: Entry) -> bool:
        kv_cache = self._cache.kv_cache
        size = len(entry.data) if isinstance(entry, Snapshot) else kv_cache.size(entry.id)
        return self._folder.may_hold(snapshot_size(entry.tokens, size))

    def _copy(self, entry: Entry) -> Copy:
        cache = self._cache
        prefix = entry.prefix.cut(len(entry.tokens))
        data = entry.data if isinstance(entry, Snapshot) else cache.kv_cache.save(entry.id)
        checkpoints = [
            own for own in cache.host.checkpoints.items if prefix.starts_with(own.prefix)
        ]
        positions = [len(own.tokens) for own in checkpoints]
        return Copy(prefix, positions, [data, *(own.data for own in checkpoints)])

    def _best(self, prefix: Prefix) -> tuple[int, File | None]:
        """The most of `prefix` that can be resumed from one file, and the shortest such file."""
        best = 0
        found = None
        for file in sorted(self._files(self._keys[prefix.scope]), key=lambda own: len(own.tokens)):
            length = common_prefix(file.tokens, prefix.tokens)
            if length < self._cache.kv_cache.earliest_saved(len(file.tokens)):
                length = max((at for at in file.checkpoints if at <= length), default=0)
            if length > best and len(file.tokens) <= self._n_ctx:
                best = length
                found = file
        return best, found

    def _is_within(self, file: File, copy: Copy) -> bool:
        """Whether `copy` serves all the prompts that `file` does."""
        tokens = copy.prefix.tokens
        is_start = len(file.tokens) < len(tokens) and file.tokens == tokens[: len(file.tokens)]
        return is_start and set(file.checkpoints) <= set(copy.checkpoints)

    def _files(self, key: str) -> list[File]:
        """The scope's files.

        They are listed each time, since other processes add and remove them.
        """
        known = self._headers
        files = []
        for path in self._folder.files(key):
            try:
                files.append(known.get(path) or _header(path))
            except (StateError, IndexError):
                _remove(path)
            except OSError:
                continue
        others = {path: file for path, file in known.items() if not path.name.startswith(key)}
        self._headers = others | {file.path: file for file in files}
        return files

    def _forget_unused_scopes(self) -> None:
        """Bounds the memory that clients take by sending new salts."""
        cache = self._cache
        entries: list[Entry] = [*cache.slots, *cache.host]
        if len(self._keys) > 2 * len(entries) + 1024:
            used = {entry.prefix.scope for entry in entries}
            self._keys = {scope: key for scope, key in self._keys.items() if scope in used}
            self._headers = {}


def _header(path: Path) -> File:
    with state_file.read(path, with_blocks=False) as state:
        return File(path, packed(state.prefixes[0]), list(map(len, state.checkpoints)))


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
