"""Locks that Ctrl-C cannot leave held, and a cached property that `fork()` cannot."""

import _thread
import operator
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lock:
    """A lock for `with`, which other greenlets can run beside while it is waited for.

    Python 3.14 handles signals just after a lock's own `__enter__`, before the block is guarded.
    It does not do so after one that is written in Python.
    """

    __slots__ = ("__exit__", "_acquire", "_release")
    __exit__: Callable[..., None]

    def __init__(self, native: Any = None) -> None:
        native = native or threading.Lock()
        self._acquire = (native.acquire,)
        self._release = native.release
        self.__exit__ = native.__exit__  # one written in Python could be interrupted as it starts

    def __enter__(self) -> None:
        taken: list[bool] = []
        try:
            taken.extend(map(operator.call, self._acquire))  # one step takes it and records that
        except BaseException:
            if taken:
                self._release()
            raise


def reentrant() -> Lock:
    """A lock between threads of the operating system. gevent leaves this kind alone."""
    return Lock(_thread.RLock())


class cached_property(Generic[T]):
    """As in `functools`, whose own has one lock for a whole class before Python 3.12.

    Threads that race may each compute the value, and all get the first.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
