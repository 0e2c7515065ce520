"""The exceptions that llamacffi raises besides Python's own."""

from collections.abc import Iterable


class Error(Exception):
    """The base class. `log` holds the lines that llama.cpp logged about the failure.

    `param` is the name of the argument at fault, if there is one. `index` is the position of the
    input at fault, where a call took many. Such a `ValueError` or `TypeError` has them too.
    """

    param: str | None = None
    index: int | None = None

    def __init__(self, message: str, log: Iterable[str] = ()) -> None:
        self.log = tuple(log)
        super().__init__("\n  ".join((message, *self.log)))


class LibraryError(Error):
    """llama.cpp cannot be found or loaded, or lacks what was asked of it."""


class AbiMismatchError(LibraryError):
    """The library was not built from the headers that it is about to be called through."""


class ModelError(Error):
    """A model cannot be loaded, or cannot do what was asked of it."""


class ContextFullError(Error):
    """The work needs more tokens or sequences than the context has.

    `needed` and `available` count tokens, or are `None` for sequences. For a text so long that it
    was not tokenized to its end, `needed` is a lower bound.
    """

    def __init__(
        self,
        message: str,
        log: Iterable[str] = (),
        *,
        needed: int | None = None,
        available: int | None = None,
    ) -> None:
        super().__init__(message, log)
        self.needed = needed
        self.available = available


class StateError(Error):
    """A saved state is damaged, or belongs to another model."""
