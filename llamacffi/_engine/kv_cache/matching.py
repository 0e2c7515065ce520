"""Finds the longest cached prefix of a prompt that is worth reusing. It changes nothing."""

from typing import NamedTuple, TypeAlias

from llamacffi._engine.kv_cache.checkpoints import CheckpointPositions
from llamacffi._engine.kv_cache.entries import Prefix, Slot, Snapshot
from llamacffi._engine.kv_cache.host import HostCache
from llamacffi._engine.kv_cache.swap_policy import SwapPolicy
from llamacffi._native.kv_cache import KVCache

Entry: TypeAlias = Slot | Snapshot
Related: TypeAlias = dict[Entry, int]  # the tokens that each has in common with a prefix

_WORTH_A_FORK = 4  # tokens past the last checkpoint


class Match(NamedTuple):
    """A cache hit.

    `source` has the KV cells, and `checkpoint` the recurrent or sliding-window state if the
    source's own is past the match.
    """

    length: int = 0
    source: Entry | None = None
    checkpoint: Snapshot | None = None


def reusable(entry: Entry, common: int, checkpoints_at: CheckpointPositions) -> int:
    """How many of the tokens that a prompt has in `common` with `entry` it may reuse.

    A match of a whole entry, or of its whole prompt, counts even where only blocks are reused.
    """
    if checkpoints_at.turn_ends is None:
        return common
    is_growing = isinstance(entry, Slot) and entry.busy
    if common == len(entry.tokens) and not is_growing:
        return common
    whole_prompt = entry.checkpoints_at.last if isinstance(entry, Slot) else 0
    return max(checkpoints_at.round_down(common), whole_prompt if whole_prompt <= common else 0)


class Matcher:
    def __init__(
        self, slots: list[Slot], host: HostCache, kv_cache: KVCache, swap_policy: SwapPolicy
    ) -> None:
        self._slots = slots
        self._host = host
        self._kv_cache = kv_cache
        self._swap_policy = swap_policy

    def related(self, prefix: Prefix, *, swapped: bool = True) -> Related:
        """The slots, and the nearest prefixes in host memory, that begin as `prefix` does."""
        entries: list[Entry | None] = [*self._slots]
        if swapped:
            index = self._host.swapped
            entries += [*index.neighbours(prefix), index.longest_within(prefix)]
        commons = ((entry, prefix.common(entry.prefix)) for entry in entries if entry)
        return {entry: common for entry, common in commons if common}

    def best(
        self,
        prefix: Prefix,
        related: Related,
        checkpoints_at: CheckpointPositions,
        target: Slot | None = None,
    ) -> Match:
        """The match that saves the most, for a prompt that will run in `target`."""
        matches = [Match()]
        checkpoints = self._host.checkpoints
        for entry, common in related.items():
            length = reusable(entry, common, checkpoints_at)
            if length >= self.earliest(entry, target):
                matches.append(Match(length, entry) if length else Match())
            elif self._kv_cache.has_cells:
                if length < entry.reply_start <= common and checkpoints_at.opens_reply(
                    entry.reply_start
                ):
                    length = entry.reply_start
                found = checkpoints.longest_within(prefix.cut(length))
                if found:
                    matches.append(Match(len(found.tokens), entry, found))
        if not self._kv_cache.has_cells and (found := checkpoints.longest_within(prefix)):
            matches.append(Match(len(found.tokens), None, found))
        return max(matches, key=lambda match: (self.worth(match, target), match.source is target))

    def is_in_reach(self, entry: Entry, target: Slot | None) -> bool:
        """Whether `target` can have the entry's cells without a copy through host memory."""
        return isinstance(entry, Slot) and (entry is target or self._kv_cache.shares_cells)

    def earliest(self, entry: Entry, target: Slot | None) -> int:
        """The shortest length to which `entry` can be cut without a checkpoint."""
        if isinstance(entry, Slot) and self.is_in_reach(entry, target):
            return self._kv_cache.earliest(entry.id, len(entry.tokens))
        return self._kv_cache.earliest_saved(len(entry.tokens))

    def worth(self, match: Match, target: Slot | None = None) -> float:
        """The tokens that a match saves, less the cost of copying its source."""
        if not match.source or self.is_in_reach(match.source, target):
            return match.length
        return match.length - self.copy_cost(match.source)

    def copy_cost(self, entry: Entry) -> float:
        """The time of a copy through host memory, in tokens of prefill."""
        return self._swap_policy.cost(len(entry.tokens)) if self._kv_cache.has_cells else 0

    def fork_point(
        self, prefix: Prefix, related: Related, checkpoints_at: CheckpointPositions
    ) -> int | None:
        """Where `prefix` branches off another conversation.

        Later prompts often branch there too.
        """
        if not related:
            return None
        entry, common = max(related.items(), key=lambda item: item[1])
        if common >= min(len(entry.tokens), entry.reply_start):
            return None
        common = checkpoints_at.round_down(common)
        last = self._host.checkpoints.longest_within(prefix.cut(common))
        return common if common - (len(last.tokens) if last else 0) >= _WORTH_A_FORK else None
