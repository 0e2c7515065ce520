"""A native context's memory: its KV cache, its recurrent state, or both."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from llamacffi import _interop as interop
from llamacffi import raw
from llamacffi._loader import log
from llamacffi._native.context import NativeContext
from llamacffi._native.model import NativeModel

Data: TypeAlias = bytes | NDArray[np.uint8]


class KVCache:
    """Operations on whole sequences, for use on the worker.

    A sequence's *partial* state is the part that forgets: its recurrent state, and the cells of
    its sliding window. A checkpoint holds that part alone.
    """

    def __init__(
        self, context: NativeContext, model: NativeModel, settings: Mapping[str, Any]
    ) -> None:
        unified = settings["kv_unified"]
        self.n_sequences = context.n_seq_max
        self.can_roll_back = model.can_roll_back
        self.needs_checkpoints = bool(model.n_swa) or not model.can_roll_back
        self.has_cells = not model.is_recurrent
        # Some hybrids abort on a partial copy. Between split caches llama.cpp defers a copy to
        # the next decode, and a save in between is wrong.
        self.shares_cells = unified and model.can_roll_back
        # The cells that all sequences compete for, if they do.
        self.n_cells = context.n_ctx if unified and self.has_cells else None
        # Tokens that a recurrent state can take back, after a step that had only its sequence.
        self.n_rollback_states = context.n_rollback_states
        self._has_short_window = bool(model.n_swa) and not settings.get("swa_full", True)
        self._context = context.ptr
        self._address = interop.address(context.kv_cache)
        self._n_swa = model.n_swa

    def earliest(self, sequence: int, length: int) -> int:
        """The shortest that `trim` can make a sequence of `length` and still leave it usable."""
        if not self.can_roll_back:  # `n_rs_seq` claims to, but gives wrong logits beside others
            return length
        first = self._n_swa and interop.keeping_gil("llama_memory_seq_pos_min")(
            self._address, sequence
        )
        return first + self._n_swa - 1 if first else 0

    def earliest_saved(self, length: int) -> int:
        """The same after `save` and `load`, which keep only the last window."""
        return length if not self.can_roll_back or 0 < self._n_swa <= length else 0

    def trim(self, sequence: int, length: int) -> bool:
        return bool(interop.keeping_gil("llama_memory_seq_rm")(self._address, sequence, length, -1))

    def clear(self, sequence: int) -> None:
        interop.keeping_gil("llama_memory_seq_rm")(self._address, sequence, -1, -1)

    def share(self, source: int, target: int, length: int) -> None:
        """Give the empty `target` the first cells of `source`. It needs `shares_cells`."""
        interop.keeping_gil("llama_memory_seq_cp")(self._address, source, target, 0, length)

    def unpin(self, sequence: int, length: int) -> bool:
        """Let go of the shared cells behind a sliding window. Fails as `load` does.

        llama.cpp never writes over a cell that is shared, so they could fill a short cache.
        """
        if not self._has_short_window:
            return True
        if length - max(self.earliest(sequence, length), self._n_swa) <= self._n_swa:
            return True
        return self.load(sequence, self.save(sequence, partial=True), partial=True)

    def size(self, sequence: int, *, partial: bool = False) -> int:
        return raw.lib.llama_state_seq_get_size_ext(self._context, sequence, _flags(partial))

    def save(self, sequence: int, *, partial: bool = False) -> Data:
        """A sequence's state, or nothing if llama.cpp fails."""
        data = np.empty(self.size(sequence, partial=partial), np.uint8)
        written = raw.lib.llama_state_seq_get_data_ext(
            self._context,
            raw.ffi.from_buffer("uint8_t[]", data),
            len(data),
            sequence,
            _flags(partial),
        )
        return data if written == len(data) else b""

    def load(self, sequence: int, data: Data, *, partial: bool = False) -> bool:
        """Fails if there is no room or the data is another build's. Clear the sequence then."""
        view = raw.ffi.from_buffer("uint8_t[]", data)
        with log.muted():
            return len(data) > 0 and bool(
                raw.lib.llama_state_seq_set_data_ext(
                    self._context, view, len(data), sequence, _flags(partial)
                )
            )


def _flags(partial: bool) -> int:
    return raw.constants.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY if partial else 0
