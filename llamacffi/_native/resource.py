"""The lifetime of native pointers.

Resources form a tree. Code uses a pointer inside `with resource`, and the pointer is freed only
once it is closed, nobody uses it and its children are freed. Whoever finishes last frees it, so
closing never has to block, and is safe from a finalizer or a callback.

Ctrl-C can land between any two bytecodes, so there is no lock to be left held. Each use is an
object, and ends at the latest when that is collected. A user registers and then looks at `closed`;
a closer does the reverse.
"""

import atexit
import functools
import os
import time
import weakref
from collections.abc import Callable
from threading import get_ident
from typing import Any, Generic, TypeAlias, TypeVar

P = TypeVar("P")

Use: TypeAlias = Callable[..., None]  # ends when it is called or dropped

_roots: set["Resource[Any]"] = set()
_HOLD = 0  # a user that is not a thread
_POLL = 0.002  # seconds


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
        self._free = {0: free}  # only one caller can pop it
        self._parent = parent
        self._survives_fork = survives_fork
        self._children: set[Resource[Any]] = set()
        self._users: dict[object, tuple[weakref.ref[Use], int]] = {}
        _close_all_at_exit()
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

    def close_before(self, other: "Resource[Any]", owner: object) -> None:
        """Close when `other` does, though that is not the parent, or when `owner` is collected."""
        with other:
            tie = Resource(
                self._kind, self, lambda own: own.close(wait=False), other, survives_fork=False
            )
        tie.close_with(owner)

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
        return self._pointer

    @property
    def __exit__(self) -> Use:
        """`with` looks this up before it enters, and drops it however the block is left."""
        return self._use(get_ident(), must_be_open=True)

    def hold(self, *, must_be_open: bool = True) -> Use:
        """A use that does not make `close` wait. A closed resource must be in use already."""
        return self._use(_HOLD, must_be_open=must_be_open)

    def close(self, *, wait: bool = True) -> None:
        """Close the children, then this. `wait` for other threads to finish with them."""
        for resource in self._mark_closed():
            if resource.on_close:
                resource.on_close()
            resource._free_if_unused()
        while wait:
            was_busy = self._is_used_elsewhere()
            for resource in self._tree():
                resource._free_if_unused()
            wait = was_busy or self._is_used_elsewhere()
            if wait:
                time.sleep(_POLL)

    def after_fork(self, *, parent_survives: bool = True) -> None:
        """Other threads are gone, so what they could have been changing is abandoned unfreed."""
        survives = parent_survives and self._survives_fork and not self.closed
        for child in self._children.copy():
            child.after_fork(parent_survives=survives)
        self._users = {key: use for key, use in self._users.items() if use[1] == get_ident()}
        if not survives:
            self.closed = self.forked = True
            self._free.clear()
            self._siblings.discard(self)

    def _use(self, user: int, *, must_be_open: bool) -> Use:
        box: list[Use] = [functools.partial(self._release, key := object())]
        try:
            self._users[key] = weakref.ref(box[0]), user
            if must_be_open and self.closed:
                self.check()
            return box.pop()  # so that no traceback of this frame can keep it
        except BaseException:
            box.clear()
            self._release(key)
            raise

    def _release(self, key: object, *exception: object) -> None:
        self._users.pop(key, None)
        if self.closed:
            self._free_if_unused()

    def _live_users(self) -> set[int]:
        return {user for use, user in self._users.copy().values() if use()}

    def _is_gone(self) -> bool:
        return not self._free and not self._live_users()

    def _free_if_unused(self) -> None:
        if not self.closed or self._live_users():
            return
        if not all(child._is_gone() for child in self._children.copy()):
            return
        if self._free:
            with _Freeing(self):  # whose end comes here again
                free = self._free.pop(0, None)
                if free:
                    free(self._pointer)
        elif self._is_gone():
            self._siblings.discard(self)
            if self._parent:
                self._parent._free_if_unused()

    def _mark_closed(self) -> list["Resource[Any]"]:
        """Gives the tree. A child that this misses sees that its parent is closed."""
        self.closed = True
        return [r for child in self._children.copy() for r in child._mark_closed()] + [self]

    def _tree(self) -> list["Resource[Any]"]:
        """Children first."""
        return [r for child in self._children.copy() for r in child._tree()] + [self]

    def _is_used_elsewhere(self) -> bool:
        """Whether waiting helps. This thread's uses and the holds cannot end meanwhile."""
        return any(resource._live_users() - {get_ident(), _HOLD} for resource in self._tree())


class _Freeing:
    """The last use, which keeps the parent from being freed first."""

    def __init__(self, resource: Resource[Any]) -> None:
        self._resource = resource

    def __enter__(self) -> None:
        pass

    @property
    def __exit__(self) -> Use:
        return self._resource._use(get_ident(), must_be_open=False)


@functools.cache
def _close_all_at_exit() -> None:
    """Registered late so that it runs early, while the log callback is still installed."""
    atexit.register(_close_all)


def _close_all() -> None:
    for root in _roots.copy():
        root.close()


def _after_fork() -> None:
    for root in _roots.copy():
        root.after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
