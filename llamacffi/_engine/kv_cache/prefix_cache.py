"""The prefix cache: gives each prompt a slot in the KV cache, with what is cached of it."""

import bisect
import contextlib
import itertools
import time
from collections.abc import Iterable

from llamacffi._engine.kv_cache.checkpoints import NOWHERE, CheckpointPositions
from llamacffi._engine.kv_cache.entries import Prefix, Rank, Slot, Snapshot, packed, snapshot_size
from llamacffi._engine.kv_cache.host import HostCache
from llamacffi._engine.kv_cache.matching import Entry, Match, Matcher, Related
from llamacffi._engine.kv_cache.swap_policy import SwapPolicy
from llamacffi._native.kv_cache import Data, KVCache


class PrefixCache:
    def __init__(
        self, kv_cache: KVCache, budget: int, swap_policy: SwapPolicy | None = None
    ) -> None:
        self.swap_policy = swap_policy or SwapPolicy()
        self.slots = [Slot(index) for index in range(kv_cache.n_sequences)]
        self.host = HostCache(budget)
        self.kv_cache = kv_cache
        self.can_undo = kv_cache.can_roll_back  # evaluated tokens can be taken back at no cost
        self.takes_checkpoints = kv_cache.needs_checkpoints and budget > 0
        self._matcher = Matcher(self.slots, self.host, kv_cache, self.swap_policy)
        self._clock = itertools.count(1)

    def idle(self) -> list[Slot]:
        """Those that are evicted first come first."""
        idle = (slot for slot in self.slots if not (slot.busy or slot.reserved))
        return sorted(idle, key=lambda slot: slot.rank)

    def lookup(self, prefix: Prefix, checkpoints_at: CheckpointPositions = NOWHERE) -> Match:
        return self._matcher.best(prefix, self._matcher.related(prefix), checkpoints_at)

    def acquire(
        self,
        whole: Prefix,
        n_reusable: int,
        checkpoints_at: CheckpointPositions,
        *,
        pinned_slot: Slot | None = None,
        may_wait: bool = False,
    ) -> Slot | None:
        """A slot in which to evaluate `whole`, holding all that is cached of its first tokens.

        It is `pinned_slot`, or else an idle one. If a cached prefix finds no room, this gives
        `None` when the caller `may_wait`, and otherwise does without.
        """
        wanted = whole.cut(n_reusable)
        fork = None
        if pinned_slot and pinned_slot.prefix == wanted:
            slot = pinned_slot
        else:
            related = self._matcher.related(wanted)
            if self.takes_checkpoints:
                fork = self._matcher.fork_point(wanted, related, checkpoints_at)
            self._demote_replaced(related)
            slot = pinned_slot or self._choose(whole, related)
            if not self._take(slot, whole, wanted, related, checkpoints_at):
                if may_wait:
                    return None
                self._rewind(slot, wanted, checkpoints_at)
        self.occupy(slot, checkpoints_at, fork)
        return slot

    def occupy(
        self, slot: Slot, checkpoints_at: CheckpointPositions, fork: int | None = None
    ) -> None:
        """Go on from what `slot` holds."""
        slot.busy = True
        slot.checkpoints_at = checkpoints_at
        slot.stops = []
        if self.takes_checkpoints:
            for position in (*checkpoints_at.positions, *filter(None, [fork])):
                self.pause_at(slot, position)
        self.extend(slot, ())

    def release(self, slot: Slot) -> None:
        slot.busy = False
        slot.rank = self._now()
        slot.before_drafts = None
        slot.has_rollback_states = False

    def discard(self, slot: Slot) -> None:
        """Forget what an idle slot holds, and its checkpoints."""
        while checkpoint := self.host.checkpoints.longest_within(slot.prefix):
            self.host.remove(checkpoint)
        self._clear(slot)

    def pause_at(self, slot: Slot, position: int) -> None:
        """Take a checkpoint when the slot's prefill reaches `position`."""
        if self.kv_cache.needs_checkpoints and position >= len(slot.tokens):
            bisect.insort(slot.stops, position)

    def extend(self, slot: Slot, tokens: Iterable[int]) -> None:
        """Record that `tokens` were evaluated."""
        slot.tokens.extend(tokens)
        while slot.stops and slot.stops[0] <= len(slot.tokens):
            if slot.stops.pop(0) == len(slot.tokens):
                self._checkpoint(slot)

    def truncate(self, slot: Slot, length: int) -> None:
        """Keep `length` tokens, or as many of them as the memory can go back to."""
        if length < len(slot.tokens):
            if length >= self._matcher.earliest(slot, slot) and self.kv_cache.trim(slot.id, length):
                del slot.tokens[length:]
            else:
                self._rewind(slot, slot.prefix.cut(length), slot.checkpoints_at)

    def prepare_for_drafts(self, slot: Slot, count: int, *, is_alone: bool) -> None:
        """Make sure that `settle_drafts` can take back `count` draft tokens.

        `is_alone` says that no other sequence is in the step.
        """
        slot.has_rollback_states = is_alone and count <= self.kv_cache.n_rollback_states
        if not (self.can_undo or slot.has_rollback_states):
            slot.before_drafts = self._snapshot(slot, slot.rank, partial=True)

    def settle_drafts(self, slot: Slot, length: int) -> None:
        """Keep `length` tokens, or else go back to before the step."""
        before = slot.before_drafts
        slot.before_drafts = None
        has_states = slot.has_rollback_states
        slot.has_rollback_states = False
        if length >= len(slot.tokens):
            return
        if before:
            self._resume(slot, slot.prefix, Match(len(before.tokens), slot, before))
        elif has_states and self.kv_cache.trim(slot.id, length):
            del slot.tokens[length:]
        else:
            self.truncate(slot, length)

    def undo(self, slots: list[Slot]) -> None:
        """Drop what a failed call for `slots` left behind."""
        if self.can_undo:
            for slot in slots:
                self._trim(slot, slot.prefix)
                if self._matcher.earliest(slot, slot) > len(slot.tokens):
                    self._restart(slot)
        else:  # a batch of several sequences also moves the recurrent states that lie between
            for slot in slots if len(slots) == 1 else self.slots:
                self._restart(slot)

    def evict(self, n_served: int = 0) -> bool:
        """Free the cells of one idle prefix, if there is one, for `n_served` running jobs."""
        slot = next((slot for slot in self.idle() if slot.tokens), None)
        if slot:
            self._swap_out(slot, n_served)
            self._clear(slot)
        return slot is not None

    def clear_slots(self) -> None:
        for slot in self.slots:
            self._clear(slot)

    def clear(self) -> None:
        self.clear_slots()
        self.host.clear()

    def adopt(self, prefix: Prefix, data: Data) -> bool:
        """Add a saved prefix as the most recently used, unless llama.cpp refuses it."""
        if not self.idle():
            self.host.add(Snapshot(prefix, data, self._now()))
            return True
        slot = min(self.idle(), key=lambda slot: bool(slot.tokens))
        self._copy_to_host(slot)
        slot.rank = self._now()
        slot.checkpoints_at = NOWHERE
        match = Match(len(prefix.tokens), Snapshot(prefix, data, slot.rank))
        return self._resume_evicting(slot, prefix, match, NOWHERE)

    def adopt_checkpoint(self, prefix: Prefix, data: Data) -> None:
        """Add a saved checkpoint.

        It is evicted before any prefix, since it needs one to be used.
        """
        found = self.host.checkpoints.longest_within(prefix)
        if not (found and found.prefix == prefix):
            rank = Rank(False, next(self._clock))
            self.host.add(Snapshot(prefix, data, rank, is_checkpoint=True))

    # Placing

    def _demote_replaced(self, related: Related) -> None:
        """A reply that a later prompt has replaced is seldom wanted again, so it goes first."""
        for entry, common in related.items():
            if entry.reply_start <= common < len(entry.tokens):
                self._rerank(entry, entry.rank._replace(is_current=False))

    def _choose(self, whole: Prefix, related: Related) -> Slot:
        """The idle slot that loses nothing, or else the first to be evicted."""
        idle = self.idle()
        free = [slot for slot in idle if whole.starts_with(slot.prefix)]
        # Swapping it out is cheaper than copying it there and back.
        if not self.kv_cache.shares_cells:
            free += [slot for slot in idle if related.get(slot, 0) >= slot.reply_start]
        return max(free, key=lambda slot: (related.get(slot, 0), len(slot.tokens)), default=idle[0])

    def _take(
        self,
        slot: Slot,
        whole: Prefix,
        wanted: Prefix,
        related: Related,
        checkpoints_at: CheckpointPositions,
    ) -> bool:
        """Swap out what `slot` would lose, and resume `wanted` in it."""
        match = self._matcher.best(wanted, related, checkpoints_at, slot)
        if match.checkpoint:
            self._rerank(match.checkpoint, self._now())
        source = match.source
        # A prefix that is swapped in leaves host memory first, to make room for the one swapped
        # out.
        moved = (
            source if isinstance(source, Snapshot) and whole.starts_with(source.prefix) else None
        )
        if moved:
            self.host.remove(moved)
        if not (slot.reserved or whole.starts_with(slot.prefix)):
            self._swap_out(slot)
        if self._resume_evicting(slot, wanted, match, checkpoints_at):
            return True
        if moved:
            self.host.add(moved)
        return False

    def _rerank(self, entry: Entry, rank: Rank) -> None:
        if isinstance(entry, Slot):
            entry.rank = rank
        else:
            self.host.rerank(entry, rank)

    def _now(self) -> Rank:
        return Rank(True, next(self._clock))

    # Moving state

    def _resume_evicting(
        self, slot: Slot, prefix: Prefix, match: Match, checkpoints_at: CheckpointPositions
    ) -> bool:
        """llama.cpp alone knows how many cells are free, so this evicts until the state fits."""
        match = self._detached(match, slot)
        while not self._resume(slot, prefix, match):
            if not self.evict():
                return False
            if isinstance(match.source, Slot):  # it may just have been evicted
                best = self._matcher.best(
                    prefix, self._matcher.related(prefix), checkpoints_at, slot
                )
                match = self._detached(best, slot)
        return True

    def _detached(self, match: Match, target: Slot) -> Match:
        """`match`, with a source slot that is out of reach replaced by its snapshot."""
        source = match.source
        if not isinstance(source, Slot) or self._matcher.is_in_reach(source, target):
            return match
        return match._replace(source=self._snapshot(source, source.rank))

    def _resume(self, slot: Slot, prefix: Prefix, match: Match) -> bool:
        """Put a match in the slot. On failure the slot is empty."""
        kv_cache = self.kv_cache
        source = match.source
        checkpoint = match.checkpoint
        if source is not slot:
            self._clear(slot)
        is_loaded = True
        if isinstance(source, Snapshot):
            is_loaded = kv_cache.load(slot.id, source.data)
        elif source and source is not slot:
            kv_cache.share(source.id, slot.id, match.length)
            is_loaded = bool(checkpoint) or kv_cache.unpin(slot.id, match.length)
        if is_loaded and checkpoint:
            is_loaded = kv_cache.load(slot.id, checkpoint.data, partial=True)
        if is_loaded:
            self._trim(slot, prefix.cut(match.length))
        else:
            self._clear(slot)
        return is_loaded

    def _rewind(self, slot: Slot, prefix: Prefix, checkpoints_at: CheckpointPositions) -> None:
        """Resume `prefix` from what the slots hold, evicting nothing."""
        match = self._matcher.best(
            prefix, self._matcher.related(prefix, swapped=False), checkpoints_at, slot
        )
        self._resume(slot, prefix, self._detached(match, slot))

    def _restart(self, slot: Slot) -> None:
        """Go back to the last checkpoint, because the slot's own partial state is spoilt."""
        found = self.host.checkpoints.longest_within(slot.prefix)
        self._resume(slot, slot.prefix, Match(len(found.tokens), slot, found) if found else Match())

    def _trim(self, slot: Slot, prefix: Prefix) -> None:
        slot.scope, slot.tokens = prefix
        if not self.kv_cache.trim(slot.id, len(prefix.tokens)):
            self._clear(slot)

    def _clear(self, slot: Slot) -> None:
        self.kv_cache.clear(slot.id)
        slot.tokens = packed()

    def _swap_out(self, slot: Slot, n_served: int = 0) -> None:
        others_wait = sum(other.busy for other in self.slots) > n_served
        if self.swap_policy.allows(others_wait=others_wait):
            self._copy_to_host(slot)

    def _copy_to_host(self, slot: Slot) -> None:
        """Swap a slot out to host memory, unless an equal copy is cached."""
        if slot.tokens and self.host.budget:
            related = self._matcher.related(slot.prefix)
            del related[slot]
            elsewhere = self._matcher.worth(
                self._matcher.best(slot.prefix, related, slot.checkpoints_at)
            )
            if len(slot.tokens) - self._matcher.copy_cost(slot) > elsewhere:
                began = time.perf_counter()
                self._keep(slot, slot.rank, partial=False)
                self.swap_policy.record_copy(len(slot.tokens), time.perf_counter() - began)

    def _checkpoint(self, slot: Slot) -> None:
        found = self.host.checkpoints.longest_within(slot.prefix)
        if found and len(found.tokens) == len(slot.tokens):
            self.host.rerank(found, self._now())
        elif slot.tokens:
            self._keep(slot, self._now(), partial=True)

    def _keep(self, slot: Slot, rank: Rank, *, partial: bool) -> None:
        size = snapshot_size(slot.tokens, self.kv_cache.size(slot.id, partial=partial))
        if self.host.make_room(size, rank):  # first, so that the budget holds at every moment
            with contextlib.suppress(MemoryError):  # the prefix is then evaluated again when needed
                snapshot = self._snapshot(slot, rank, partial=partial)
                if len(snapshot.data):
                    self.host.add(snapshot)

    def _snapshot(self, slot: Slot, rank: Rank, *, partial: bool = False) -> Snapshot:
        prefix = slot.prefix.cut(len(slot.tokens))
        data = self.kv_cache.save(slot.id, partial=partial)
        return Snapshot(prefix, data, rank, slot.reply_start, partial)
