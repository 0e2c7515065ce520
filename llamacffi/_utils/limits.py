"""How large each input may be. docs/limits.md lists these, and a test holds it to them."""

import functools
import json
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from llamacffi._utils import checks

TEXT = 250_000_000  # characters
UNBROKEN_RUN = 250_000 if sys.platform == "win32" else 1_000_000  # bytes; they take stack
LINE = 20_000_000  # characters
DEPTH = 120  # llguidance reads JSON of up to 128 levels
VALUES = 2_000_000
CONSTRAINT = 1_000_000  # characters
PROPERTIES = 2_000
CHAIN = 1_000
REPETITIONS = 4_000
FORCED = 1_000_000  # characters
STOPS = 1_000
STOP = 1_000  # characters
TOOLS = 2_000
MESSAGES = 100_000
PIXELS = 120_000_000
AUDIO = 1_800  # seconds
AUDIO_FILE = 1_000_000_000  # bytes
TEMPLATE = 250_000  # characters


def check(what: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise checks.at(what, ValueError(f"{what} has {count:,} {unit}; the limit is {limit:,}"))


def walk(name: str, data: object) -> Iterator[Any]:
    """Each value and key in JSON-like `data`, raising if they are too many or too deep."""
    level: list[Any] = [data]
    count = 1
    for _ in range(DEPTH + 1):
        yield from level
        deeper: list[Any] = []
        for value in level:
            is_mapping = _is_mapping(value.__class__)
            if is_mapping is not None:
                deeper += value
                deeper += value.values() if is_mapping else ()
                if count + len(deeper) > VALUES:
                    raise ValueError(f"{name} has more than {VALUES:,} keys and values")
        count += len(deeper)
        level = deeper
        if not level:
            return
    raise _too_deep(name)


def characters(name: str, data: object) -> int:
    """The length of all the text in `data`, and at least 1 for each value. It raises as `walk`."""
    return sum(len(value) + 1 if isinstance(value, str) else 1 for value in walk(name, data))


def loads(name: str, text: str) -> Any:
    """`json.loads`, within the limits."""
    try:
        data = json.loads(text)
    except RecursionError:
        raise _too_deep(name) from None
    characters(name, data)
    return data


@functools.lru_cache
def _is_mapping(kind: type) -> bool | None:
    """`None` for what is no container. Asking an abstract class about each value is slow."""
    return issubclass(kind, Mapping) if issubclass(kind, list | tuple | Mapping) else None


def _too_deep(name: str) -> ValueError:
    return ValueError(f"{name} is nested more than {DEPTH} levels deep, or contains itself")
