"""Moves prefixes to and from disk on threads of their own, so that no step waits for a file."""

import contextlib
import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from llamacffi._engine.disk_cache.policy import Copy, DiskCache, File
from llamacffi._engine.jobs.job import Job
from llamacffi._native.resource import Resource
from llamacffi._native.worker import Worker
from llamacffi._utils import os_threads

_QUIET = 1.0  # seconds without work before a state is copied out, which would hold up a new job
_POLL = 0.05


class Transfers:
    """The disk cache's reads and writes. Its methods are called on `worker`."""

    def __init__(self, disk: DiskCache, resource: Resource[Any], worker: Worker) -> None:
        self._disk = disk
        self._resource = resource
        self._worker = worker
        self._waiting: dict[Path, list[Job]] = {}  # for a file that is being read
        self._idle_since: float | None = None
        self._is_storing = False
        self._may_have_new = False

    @property
    def is_fetching(self) -> bool:
        return any(job.is_active for jobs in self._waiting.values() for job in jobs)

    def fetch(self, job: Job, enqueue: Callable[[Job], None]) -> bool:
        """If a file has more of the job's prompt, read it and then `enqueue` the job."""
        self._idle_since = None
        self._may_have_new = True
        try:
            with self._resource:
                file = self._disk.find(job)
        except (OSError, ValueError):  # the folder is gone, or the context is closed
            return False
        if file:
            if file.path not in self._waiting:
                self._waiting[file.path] = []
                os_threads.start(functools.partial(self._read, file, job, enqueue))
            self._waiting[file.path].append(job)
        return bool(file)

    def store_later(self) -> None:
        """Write new prefixes to disk once the context has been idle for a while."""
        if self._may_have_new and not self._waiting:
            self._idle_since = self._idle_since or time.monotonic()
            if not self._is_storing:
                self._is_storing = True
                os_threads.start(self._await_quiet)

    def _read(self, file: File, job: Job, enqueue: Callable[[Job], None]) -> None:
        copy = None
        try:
            copy = self._disk.read(file, job.scope)
        finally:
            if not self._post(functools.partial(self._adopt, file, copy, enqueue)):
                for waiting in self._waiting[file.path]:
                    waiting.future.cancel()

    def _adopt(self, file: File, copy: Copy | None, enqueue: Callable[[Job], None]) -> None:
        with contextlib.suppress(ValueError, MemoryError), self._resource:
            if copy:
                self._disk.adopt(copy)
        for job in self._waiting.pop(file.path):
            enqueue(job)

    def _await_quiet(self) -> None:
        while (since := self._idle_since) and time.monotonic() < since + _QUIET:
            if self._resource.closed:
                return
            os_threads.sleep(_POLL)
        self._post(self._copy_next)

    def _copy_next(self) -> None:
        copy = None
        if self._idle_since and time.monotonic() >= self._idle_since + _QUIET:
            self._may_have_new = False
            with contextlib.suppress(OSError, ValueError, MemoryError), self._resource:
                copy = next(self._disk.unwritten(), None)
        if copy:
            os_threads.start(functools.partial(self._write, copy))
        else:
            self._is_storing = False

    def _write(self, copy: Copy) -> None:
        """Closing waits for this, and then writes the rest itself."""
        with contextlib.suppress(ValueError), self._resource:
            self._disk.write(copy)
        self._post(self._written)

    def _written(self) -> None:
        self._is_storing = False
        self._may_have_new = True

    def _post(self, task: Callable[[], None]) -> bool:
        """Run a task on the worker, and say whether the context was still open."""
        try:
            self._worker.post(task)
        except ValueError:
            return False
        return True
