"""The snapshots in host memory, within a budget of bytes."""

import bisect
import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any

from llamacffi._engine.kv_cache.entries import Prefix, Rank, Snapshot


class HostCache:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.n_bytes = 0
        self.n_swapped_tokens = 0
        self.swapped = Index()
        self.checkpoints = Index()
        self._by_rank = _Sorted(operator.attrgetter("rank"))

    def __iter__(self) -> Iterator[Snapshot]:
        """Those that are evicted first come first."""
        return iter(self._by_rank.items)

    def make_room(self, size: int, rank: Rank) -> bool:
        """Evict what ranks lower until `size` fits. If that is not enough, evict nothing."""
        lacking = self.n_bytes + size - self.budget
        victims = []
        for snapshot in itertools.takewhile(lambda other: other.rank <= rank, self):
            if lacking <= 0 or size > self.budget:
                break
            victims.append(snapshot)
            lacking -= snapshot.size
        if lacking > 0:
            return False
        for snapshot in victims:
            self.remove(snapshot)
        return True

    def add(self, snapshot: Snapshot) -> None:
        """Keep `snapshot`, if room can be made for it."""
        if self.make_room(snapshot.size, snapshot.rank):
            self._index(snapshot).add(snapshot)
            self._by_rank.add(snapshot)
            self._count(snapshot, +1)

    def remove(self, snapshot: Snapshot) -> None:
        self._index(snapshot).remove(snapshot)
        self._by_rank.remove(snapshot)
        self._count(snapshot, -1)

    def rerank(self, snapshot: Snapshot, rank: Rank) -> None:
        self._by_rank.remove(snapshot)
        snapshot.rank = rank
        self._by_rank.add(snapshot)

    def clear(self) -> None:
        for collection in (self.swapped, self.checkpoints, self._by_rank):
            collection.items.clear()
        self.n_bytes = self.n_swapped_tokens = 0

    def _index(self, snapshot: Snapshot) -> "Index":
        return self.checkpoints if snapshot.is_checkpoint else self.swapped

    def _count(self, snapshot: Snapshot, sign: int) -> None:
        self.n_bytes += sign * snapshot.size
        if not snapshot.is_checkpoint:
            self.n_swapped_tokens += sign * len(snapshot.tokens)


class _Sorted:
    def __init__(self, key: Callable[[Snapshot], Any]) -> None:
        self.items: list[Snapshot] = []
        self._key = key

    def add(self, snapshot: Snapshot) -> None:
        bisect.insort(self.items, snapshot, key=self._key)

    def remove(self, snapshot: Snapshot) -> None:
        first = bisect.bisect_left(self.items, self._key(snapshot), key=self._key)
        del self.items[self.items.index(snapshot, first)]


class Index(_Sorted):
    """Snapshots sorted by their tokens, so that a prefix's best match lies next to it."""

    def __init__(self) -> None:
        super().__init__(operator.attrgetter("prefix"))

    def neighbours(self, prefix: Prefix) -> list[Snapshot]:
        at = bisect.bisect_right(self.items, prefix, key=self._key)
        return self.items[max(at - 1, 0) : at + 1]

    def longest_within(self, prefix: Prefix) -> Snapshot | None:
        """The longest snapshot that `prefix` starts with."""
        while prefix.tokens and (at := bisect.bisect_right(self.items, prefix, key=self._key)):
            before = self.items[at - 1]
            common = prefix.common(before.prefix)
            if common == len(before.tokens):
                return before
            prefix = prefix.cut(common)
        return None
