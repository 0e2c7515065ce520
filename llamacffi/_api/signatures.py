"""Shows keyword options to `help()` and tab completion, as `Unpack` does to type checkers."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from llamacffi._utils import checks

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def spelt_out(options: type) -> Callable[[F], F]:
    """List the keys of a `TypedDict` in place of a function's `**options`. All default to None."""

    def decorate(function: F) -> F:
        signature = inspect.signature(function)
        *named, _ = signature.parameters.values()
        named += (
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in options.__annotations__.items()
        )
        vars(function)["__signature__"] = signature.replace(parameters=named)
        return function

    return decorate


def suggesting(cls: type[T]) -> type[T]:
    """Make a dataclass answer an unknown keyword with the nearest real one."""
    initialize: Callable[..., None] = cls.__init__
    known = [*inspect.signature(cls).parameters]

    @functools.wraps(initialize)
    def checked(self: T, *arguments: object, **options: object) -> None:
        checks.options(f"{cls.__name__}()", options, known)
        initialize(self, *arguments, **options)

    cls.__init__ = checked  # type: ignore[method-assign,assignment]
    return cls
