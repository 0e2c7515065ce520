"""What one request holds: its model and its generations."""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future

from llamacffi._config.model_options import Task
from llamacffi.server._errors import RequestError
from llamacffi.server._loading import Entry, Loader
from llamacffi.server._registry import ModelRegistry
from llamacffi.server._served import ServedModel


class CancelScope:
    """Ends a request's work when it is closed, even if a thread is still starting that work."""

    model: Future[ServedModel]  # after `acquire`

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_closed = False
        self._callbacks: list[Callable[[], object]] = []
        self._task: Task | None = None

    def acquire(self, registry: ModelRegistry, name: str | None, task: Task | None) -> None:
        entry = registry.find(name, task)
        self._task = task
        self.model = registry.loader.acquire(entry)
        self.on_close(functools.partial(_release, registry.loader, entry, self.model))

    def served(self) -> ServedModel:
        served = self.model.result()
        if self._task not in (None, served.task):  # its file could not be read before
            raise RequestError(f"{served.name} cannot {self._task}", "model")
        return served

    def check(self, fraction: float) -> None:
        """A progress callback."""
        if self._is_closed:
            raise ConnectionAbortedError

    def on_close(self, callback: Callable[[], object]) -> None:
        with self._lock:
            if not self._is_closed:
                self._callbacks.append(callback)
                return
        callback()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        while self._callbacks:
            self._callbacks.pop()()


def _release(loader: Loader, entry: Entry, model: Future[ServedModel]) -> None:
    def once_granted(future: Future[ServedModel]) -> None:
        if future.exception() is None:
            loader.release(entry)

    if not model.cancel():
        model.add_done_callback(once_granted)
