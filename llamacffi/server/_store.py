"""The stored responses of one API key."""

import math
import threading
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import cachetools
import pydantic_core

from llamacffi.server._wire import dumps

_BYTES = 64 << 20
_OVERHEAD = 250  # bytes that an entry or a value takes besides its data
_POINTER = 8


@dataclass(slots=True)
class _Value:
    data: bytes  # JSON
    n_uses: int = 0


_Entry: TypeAlias = dict[str, list[_Value]]


class Store:
    """The most recently used entries, each a few named lists of values.

    Equal values are kept once, since each response of a conversation has all its earlier turns.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries = cachetools.LRUCache[Hashable, _Entry](math.inf)  # `_n_bytes` bounds it
        self._values: dict[bytes, _Value] = {}
        self._n_bytes = 0

    def put(self, key: Hashable, **lists: Iterable[object]) -> None:
        """For a new key."""
        encoded = {name: list(map(dumps, values)) for name, values in lists.items()}
        distinct = {data for values in encoded.values() for data in values}
        if sum(len(data) + _OVERHEAD for data in distinct) > _BYTES:
            return
        with self._lock:
            entry = {name: list(map(self._use, values)) for name, values in encoded.items()}
            self._entries[key] = entry
            self._n_bytes += _OVERHEAD
            while self._n_bytes > _BYTES:
                self._release(self._entries.popitem()[1])

    def get(self, key: Hashable, name: str) -> list[Any] | None:
        with self._lock:
            values = self._entries.get(key, {}).get(name)
        if values is None:
            return None
        return [pydantic_core.from_json(value.data) for value in values]

    def delete(self, key: Hashable) -> None:
        with self._lock:
            if key in self._entries:
                self._release(self._entries.pop(key))

    def _use(self, data: bytes) -> _Value:
        if data not in self._values:
            self._values[data] = _Value(data)
            self._n_bytes += len(data) + _OVERHEAD
        value = self._values[data]
        value.n_uses += 1
        self._n_bytes += _POINTER
        return value

    def _release(self, entry: _Entry) -> None:
        self._n_bytes -= _OVERHEAD
        for values in entry.values():
            for value in values:
                value.n_uses -= 1
                self._n_bytes -= _POINTER
                if not value.n_uses:
                    del self._values[value.data]
                    self._n_bytes -= len(value.data) + _OVERHEAD
