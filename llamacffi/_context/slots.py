"""The native sequences of a context, and the tokens that each has in the cache."""

import itertools
import operator
from dataclasses import dataclass, field

from llamacffi import raw
from llamacffi._native.decoder import Decoder
from llamacffi._native.weights import Weights


@dataclass(eq=False)
class Slot:
    id: int
    tokens: list[int] = field(default_factory=list)  # one entry for each evaluated position
    busy: bool = False  # a job is running in it
    reserved: bool = False  # an open Sequence owns it
    last_used: int = 0


def common_prefix(a: list[int], b: list[int]) -> int:
    differences = itertools.compress(itertools.count(), map(operator.ne, a, b))
    return next(differences, min(len(a), len(b)))


class Slots:
    """What an idle slot holds is the prefix cache."""

    def __init__(self, decoder: Decoder, weights: Weights, *, unified: bool) -> None:
        self.all = [Slot(index) for index in range(decoder.n_seq_max)]
        self._decoder = decoder
        self._n_swa = weights.n_swa
        self._can_roll_back = weights.can_roll_back
        self.share_cells = unified and not weights.is_recurrent
        self._clock = itertools.count(1)

    def idle(self) -> list[Slot]:
        """Least recently used first."""
        idle = (slot for slot in self.all if not (slot.busy or slot.reserved))
        return sorted(idle, key=lambda slot: slot.last_used)

    def longest_prefix(self, tokens: list[int]) -> tuple[Slot, int]:
        """The slot that can give the most of `tokens`, and how many."""

        def gives(slot: Slot) -> int:
            count = common_prefix(slot.tokens, tokens)
            return count if self._can_roll_back or count == len(slot.tokens) else 0

        offers = ((slot, gives(slot)) for slot in self.all)
        return max(offers, key=lambda offer: (offer[1], offer[1] == len(offer[0].tokens)))

    def choose(self, tokens: list[int]) -> Slot:
        """The idle slot whose use for `tokens` loses the least."""
        idle = self.idle()
        donor, count = self.longest_prefix(tokens)
        if donor in idle and count and 2 * count >= len(donor.tokens):
            return donor  # the same text, going on
        return min(idle, key=lambda slot: bool(slot.tokens))

    def seed(self, slot: Slot, tokens: list[int]) -> None:
        """Make `slot` hold as long a prefix of `tokens` as can be had without evaluating."""
        donor, count = self.longest_prefix(tokens)
        if count > (own := common_prefix(slot.tokens, tokens)):
            self._copy(donor, slot, count)
        else:
            self.truncate(slot, own)

    def touch(self, slot: Slot) -> None:
        slot.last_used = next(self._clock)

    def truncate(self, slot: Slot, length: int) -> None:
        """Keep `length` tokens, or none if the model cannot go back to there."""
        lib, memory = raw.lib, self._decoder.memory
        kept = length > 0 and lib.llama_memory_seq_rm(memory, slot.id, length, -1)
        if kept and self._n_swa:  # the window that ends there may have been overwritten
            kept = (
                0 <= lib.llama_memory_seq_pos_min(memory, slot.id) <= max(0, length - self._n_swa)
            )
        if kept:
            del slot.tokens[length:]
        else:
            self.clear(slot)

    def clear(self, slot: Slot) -> None:
        raw.lib.llama_memory_seq_rm(self._decoder.memory, slot.id, -1, -1)
        slot.tokens.clear()

    def evict(self) -> bool:
        """Drop the least recently used prefix, if there is one."""
        if slot := next((slot for slot in self.idle() if slot.tokens), None):
            self.clear(slot)
        return slot is not None

    def export(self, slot: Slot) -> bytearray:
        lib, context = raw.lib, self._decoder.context
        data = bytearray(lib.llama_state_seq_get_size(context, slot.id))
        view = raw.ffi.from_buffer("uint8_t[]", data)
        if lib.llama_state_seq_get_data(context, view, len(data), slot.id) != len(data):
            return bytearray()
        return data

    def adopt(self, slot: Slot, tokens: list[int], data: bytes | bytearray) -> bool:
        """Load what `export` gave. On failure the slot is empty."""
        self.clear(slot)
        view = raw.ffi.from_buffer("uint8_t[]", data)
        if data and raw.lib.llama_state_seq_set_data(
            self._decoder.context, view, len(data), slot.id
        ):
            slot.tokens += tokens
        else:
            self.clear(slot)
        return bool(slot.tokens)

    def _copy(self, donor: Slot, slot: Slot, length: int) -> None:
        if self.share_cells and self._can_roll_back:
            self.clear(slot)
            raw.lib.llama_memory_seq_cp(self._decoder.memory, donor.id, slot.id, 0, length)
            slot.tokens += donor.tokens[:length]
        # Otherwise llama.cpp defers a copy to the next decode, and a save in between is wrong.
        elif not self.adopt(slot, donor.tokens, self.export(donor)):
            return
        self.truncate(slot, length)
