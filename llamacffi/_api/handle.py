"""The base of the public objects that can be closed."""

from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")


class Handle(Generic[T]):
    """A thin face on an internal object."""

    _inner: T

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError(
            f"a {type(self).__name__} holds native memory and cannot be pickled or copied: "
            "pickle the Model, and make it again from that"
        )


def unwrap(handle: Handle[T]) -> T:
    """What stands behind a handle that a user has passed back. A method would be public."""
    return handle._inner  # noqa: SLF001
