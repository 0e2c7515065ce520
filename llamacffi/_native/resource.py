"""The lifetime of native pointers.

Resources form a tree. Code uses a pointer inside `with resource`, and the pointer is freed only
once it is closed, nobody uses it and its children are freed. Whoever finishes last frees it, so
closing never has to block, and is safe from a finalizer or a callback.
"""

import atexit
import functools
import os
import threading
import weakref
from collections.abc import Callable
from threading import get_ident
from typing import Any, Generic, TypeVar

P = TypeVar("P")

_lock = threading.RLock()  # reentrant, since a finalizer can run while it is held
_changed = threading.Condition(_lock)
_roots: set["Resource[Any]"] = set()
_HOLD = 0  # a user that is not a thread


class Resource(Generic[P]):
    def __init__(
        self,
        kind: str,
        pointer: P,
        free: Callable[[P], None],
        parent: "Resource[Any] | None" = None,
        *,
        survives_fork: bool = True,
    ) -> None:
        """Take over `pointer`. The caller is using `parent`."""
        self.closed = False
        self.forked = False
        self.on_close: Callable[[], None] | None = None  # hurries a running call; must not block
        self._kind = kind
        self._pointer = pointer
        self._free: Callable[[P], None] | None = free
        self._parent = parent
        self._survives_fork = survives_fork
        self._children: set[Resource[Any]] = set()
        self._users: list[int] = []
        _close_all_at_exit()
        with _lock:
            self._siblings.add(self)
        if parent and parent.closed:
            self.close(wait=False)
            parent.check()

    @property
    def _siblings(self) -> set["Resource[Any]"]:
        return self._parent._children if self._parent else _roots

    def close_with(self, owner: object) -> None:
        """Close when `owner` is collected."""
        weakref.finalize(owner, self.close, wait=False).atexit = False

    def check(self) -> P:
        """The pointer, with no promise that it stays valid."""
        if self.forked:
            raise ValueError(
                f"this {self._kind} was made before fork() and cannot be used in the child "
                "process: make another one here"
            )
        if self.closed:
            raise ValueError(f"this {self._kind} is closed")
        return self._pointer

    def __enter__(self) -> P:
        with _lock:
            pointer = self.check()
            self._users.append(get_ident())
        return pointer

    def __exit__(self, *exception: object) -> None:
        self._release(get_ident())

    def hold(self) -> None:
        """Extend the caller's use until `let_go`, without making `close` wait."""
        with _lock:
            self._users.append(_HOLD)

    def let_go(self) -> None:
        self._release(_HOLD)

    def close(self, *, wait: bool = True) -> None:
        """Close the children, then this. `wait` for other threads to finish with them."""
        with _lock:
            tree = self._tree()
            for resource in tree:
                resource.closed = True
        for resource in tree:
            if resource.on_close:
                resource.on_close()
            resource._free_if_unused()
        if wait:
            with _lock:
                _changed.wait_for(self._unused_elsewhere)

    def after_fork(self, *, parent_survives: bool = True) -> None:
        """Other threads are gone, so what they could have been changing is abandoned unfreed."""
        survives = parent_survives and self._survives_fork and not self.closed
        for child in self._children.copy():
            child.after_fork(parent_survives=survives)
        self._users = [user for user in self._users if user == get_ident()]
        if not survives:
            self.closed = self.forked = True
            self._free = None
            self._siblings.discard(self)

    def _release(self, user: int) -> None:
        with _lock:
            if user in self._users:  # not so after a fork
                self._users.remove(user)
            if not self.closed:
                return
        self._free_if_unused()
        with _lock:
            _changed.notify_all()

    def _free_if_unused(self) -> None:
        with _lock:
            if not self.closed or self._users or self._children or not self._free:
                return
            free, self._free = self._free, None
            self._users.append(get_ident())
        try:
            free(self._pointer)  # outside the lock, because it logs
        finally:
            with _lock:
                self._users.clear()
                self._siblings.discard(self)
            if self._parent:
                self._parent._free_if_unused()
            with _lock:
                _changed.notify_all()

    def _tree(self) -> list["Resource[Any]"]:
        """Children first."""
        return [r for child in self._children.copy() for r in child._tree()] + [self]

    def _unused_elsewhere(self) -> bool:
        """Freed, or kept only by what cannot end while this thread waits."""
        tree = self._tree()
        users = {user for resource in tree for user in resource._users}
        if users - {get_ident(), _HOLD}:
            return False
        return bool(users) or not any(resource._free for resource in tree)


@functools.cache
def _close_all_at_exit() -> None:
    """Registered late so that it runs early, while the log callback is still installed."""
    atexit.register(_close_all)


def _close_all() -> None:
    for root in _roots.copy():
        root.close()


def _after_fork() -> None:
    global _lock, _changed
    _lock = threading.RLock()
    _changed = threading.Condition(_lock)
    for root in _roots.copy():
        root.after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
