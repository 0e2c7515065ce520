"""Loads models when they are asked for, and unloads idle ones to make room."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

from llamacffi import Error, Model
from llamacffi._config import footprint, model_options
from llamacffi._config.footprint import Footprint
from llamacffi._config.model_options import Task
from llamacffi._config.sources import Source
from llamacffi.server._errors import RequestError, logger
from llamacffi.server._served import ServedModel

LOAD_ERRORS = (Error, OSError, ValueError, TypeError, MemoryError)


class Entry:
    """One name in the registry. Only a model that has a `source` is ever loaded or unloaded."""

    def __init__(self, name: str, source: Source | None, served: ServedModel | None = None) -> None:
        self.name = name
        self.source = source
        self.served = served
        self.footprint: Footprint | None = None
        self.task: Task | None = served.task if served else None  # `None` if it cannot be read
        self.n_ctx = served.n_ctx if served else None
        self.n_requests = 0
        self.last_used = 0.0
        self.is_leaving = False  # it takes no more requests, and unloads when they have ended
        self.waiting: list[Future[ServedModel]] = []


class Loader:
    """One thread loads and unloads, in the order of the requests, so that none waits for ever."""

    def __init__(self, entries: list[Entry], budget: int | None, unload_after: float | None):
        self._entries = [entry for entry in entries if entry.source]
        self._budget = budget or footprint.default_budget()
        self._unload_after = unload_after
        self._changed = threading.Condition()
        self._thread = ThreadPoolExecutor(1, "llamacffi-load")

    def start(self) -> None:
        """Raises if a model cannot be had that is to be preloaded, or if none can."""
        errors = []
        for entry in self._entries:
            assert entry.source
            is_alone = len(self._entries) == 1
            try:
                if (entry.source.shared | entry.source.own).get("preload", is_alone):
                    self._load(entry)
                    continue
            except BaseException:
                self.unload_all()
                raise
            try:
                self._measure(entry)
            except LOAD_ERRORS as error:
                errors.append(error)
                logger.warning("%s cannot be loaded: %s", entry.name, error)
            if entry.task:
                model_options.check_use(entry.name, entry.task, entry.source.own, for_server=True)
        if errors and len(errors) == len(self._entries):
            raise errors[0]

    def acquire(self, entry: Entry) -> Future[ServedModel]:
        """The model, which stays loaded until `release`. The future can be cancelled."""
        future: Future[ServedModel] = Future()
        with self._changed:
            if entry.served and not entry.is_leaving:
                entry.n_requests += 1
                future.set_result(entry.served)
            else:
                entry.waiting.append(future)
                if len(entry.waiting) == 1:
                    self._thread.submit(self._load_for_waiting, entry)
        return future

    def release(self, entry: Entry) -> None:
        with self._changed:
            entry.n_requests -= 1
            entry.last_used = time.monotonic()
            self._changed.notify_all()

    def unload_all(self) -> None:
        """At the end, when running requests are not waited for."""
        for entry in self._entries:
            self._close(entry)

    def _load_for_waiting(self, entry: Entry) -> None:
        failure = None
        with self._changed:
            if all(future.cancelled() for future in entry.waiting):
                entry.waiting.clear()
                return
        try:
            self._load(entry)
        except Exception as error:
            logger.error("%s cannot be loaded: %s", entry.name, error)
            failure = f"{entry.name} cannot be loaded: {error}"
        with self._changed:
            waiting = [future for future in entry.waiting if future.set_running_or_notify_cancel()]
            entry.waiting.clear()
            served = entry.served
            if served:
                entry.n_requests += len(waiting)
        for future in waiting:
            if served:
                future.set_result(served)
            else:
                message = failure or "the server is stopping"
                future.set_exception(RequestError(message, status=500, code="model_not_loaded"))

    def _measure(self, entry: Entry) -> Footprint:
        """Once, so that a model's context length does not depend on what else is loaded."""
        assert entry.source
        if entry.footprint is None:
            _, path, own, shared = entry.source
            entry.footprint = footprint.measure(path, own, shared, self._budget)
            entry.task = entry.footprint.task
            entry.n_ctx = entry.footprint.n_ctx
        return entry.footprint

    def _load(self, entry: Entry) -> None:
        assert entry.source
        _, path, own, shared = entry.source
        if len(self._entries) > 1:
            needed = self._measure(entry)
            self._make_room(needed)
            shared = {"n_ctx": needed.n_ctx, "cache_bytes": needed.cache_bytes} | shared
        began = time.monotonic()
        loading = model_options.for_model(shared | own)
        if entry.task not in (None, "generate") and "mmproj" not in own:
            loading.pop("mmproj", None)
        model = Model(path, **loading)
        try:
            served = ServedModel(entry.name, model, own, shared)
        except BaseException:
            model.close()
            raise
        with self._changed:
            entry.served = served
            entry.task = served.task
            entry.n_ctx = served.n_ctx
            entry.last_used = time.monotonic()
        logger.info("loaded %s in %.2f s", entry.name, entry.last_used - began)
        if self._unload_after is not None:
            self._check_later(entry, id(served), self._unload_after)

    def _make_room(self, needed: Footprint) -> None:
        """Idle models go first. One that is larger than the budget is loaded alone."""
        with self._changed:
            loaded = {e: e.footprint for e in self._entries if e.served and e.footprint}
            host_excess = needed.host_bytes - self._budget
            host_excess += sum(taken.host_bytes for taken in loaded.values())
            gpu_excess = 0
            if needed.gpu_bytes:
                gpu_excess = needed.gpu_bytes - needed.gpu_room
                gpu_excess += sum(taken.gpu_bytes for taken in loaded.values())
            leaving = []
            for entry in sorted(loaded, key=lambda e: (e.n_requests > 0, e.last_used)):
                taken = loaded[entry]
                if host_excess > 0 or (gpu_excess > 0 and taken.gpu_bytes):
                    entry.is_leaving = True
                    leaving.append(entry)
                    host_excess -= taken.host_bytes
                    gpu_excess -= taken.gpu_bytes
            self._changed.wait_for(lambda: not any(entry.n_requests for entry in leaving))
        for entry in leaving:
            self._close(entry)

    def _check_later(self, entry: Entry, identity: int, seconds: float) -> None:
        def check() -> None:
            with self._changed:
                if entry.served is None or id(entry.served) != identity:
                    return None
                assert self._unload_after is not None
                is_busy = entry.n_requests or entry.waiting
                idle = 0 if is_busy else time.monotonic() - entry.last_used
                if idle < self._unload_after:
                    return self._check_later(entry, identity, self._unload_after - idle)
                entry.is_leaving = True
                self._thread.submit(self._close_if_leaving, entry)
            return None

        timer = threading.Timer(seconds, check)
        timer.daemon = True
        timer.start()

    def _close_if_leaving(self, entry: Entry) -> None:
        if entry.is_leaving:
            self._close(entry)

    def _close(self, entry: Entry) -> None:
        with self._changed:
            served = entry.served
            entry.served = None
            entry.is_leaving = False
        if served:
            served.model.close()
            logger.info("unloaded %s", entry.name)
