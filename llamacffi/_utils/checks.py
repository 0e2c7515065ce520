"""Argument checks whose errors name the argument and the cause."""

import math
import numbers
import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

from llamacffi._utils.errors import Error

T = TypeVar("T")
E = TypeVar("E", bound=BaseException)


def at(param: str, error: E) -> E:
    """`error`, with the `param` that is at fault. A description, as "a bias" is, names none."""
    if getattr(error, "param", None) is None:
        vars(error)["param"] = param if param.isidentifier() else None
    return error


class argument:
    """A block whose errors are down to one argument, unless they already name another."""

    def __init__(self, param: str) -> None:
        self._param = param

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Error | ValueError | TypeError | OSError):
            at(self._param, error)


def integer(name: str, value: Any, low: int = 0, high: int = 2**31 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise at(name, TypeError(f"{name} must be an integer, not {type(value).__name__}"))
    number = operator.index(value)
    if not low <= number <= high:
        raise at(name, ValueError(f"{name} must be from {low} to {high}, not {number}"))
    return number


def real(name: str, value: Any, low: float = -1e30, high: float = 1e30) -> float:
    """The default range keeps a value finite as a C float. NaN is in no range."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise at(name, TypeError(f"{name} must be a number, not {type(value).__name__}"))
    try:
        number = float(value)
    except OverflowError:
        number = math.nan
    if not low <= number <= high:
        raise at(name, ValueError(f"{name} must be from {low:g} to {high:g}, not {value}"))
    return number


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise at(name, TypeError(f"{name} must be a str, not {type(value).__name__}"))
    return value


def flag(name: str, value: object) -> None:
    if not isinstance(value, bool | None):
        raise at(name, TypeError(f"{name} must be a bool, not {type(value).__name__}"))


def items(name: str, values: Any) -> list[Any]:
    """A list of `values`, refusing what iterates but is not meant as a collection."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise at(name, TypeError(f"{name} must be a list, not {type(values).__name__}"))
    if hasattr(values, "columns") or hasattr(values, "column_names"):  # it would give its header
        raise at(name, TypeError(f"{name} must be a list, not a table: pass one of its columns"))
    return list(values)


def each(values: Iterable[Any], convert: Callable[[int, Any], T], start: int = 0) -> list[T]:
    """`convert(index, value)` for each. An error carries the `index`."""
    results: list[T] = []
    for index, value in enumerate(values, start):
        try:
            results.append(convert(index, value))
        except Exception as error:
            vars(error)["index"] = index
            raise
    return results


def callback(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise at(name, TypeError(f"{name} must be callable, not {type(value).__name__}"))


def options(
    owner: str, given: Iterable[str], known: Collection[str], hints: Mapping[str, str] | None = None
) -> None:
    """Refuse an unknown keyword, with its hint or else the nearest real name."""
    for name in given:
        if name not in known:
            advice = (hints or {}).get(name) or suggestion(name, known)
            raise at(name, TypeError(f"{owner} has no option {name!r}: {advice}"))


def suggestion(name: str, known: Collection[str]) -> str:
    found = nearest(name, known)
    return f"did you mean {found!r}?" if found else f"choose from {', '.join(known)}"


def nearest(name: str, known: Collection[str]) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(name, known, n=1)), None)
