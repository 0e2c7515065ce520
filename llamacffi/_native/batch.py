"""Hands chunks of tokens to llama.cpp, by whichever interface it has."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from llamacffi import _interop as interop
from llamacffi import raw
from llamacffi._interop import Floats
from llamacffi._loader import compat


class SequenceChunk(NamedTuple):
    """Consecutive tokens of one sequence, whose ids the caller has checked."""

    sequence: int
    position: int
    tokens: Sequence[int]
    n_outputs: int  # counted from the last token


class Batch(Protocol):
    def fill(self, chunks: Iterable[SequenceChunk], inputs: Floats | None = None) -> None:
        """`inputs` has a row for each token, which stands in for that token's embedding."""

    def decode(self) -> int: ...

    def encode(self) -> int: ...


def for_context(context: Any, capacity: int) -> Batch:
    return (Entries if compat.has_extended_batches() else Arrays)(context, capacity)


def _columns(
    chunks: Iterable[SequenceChunk], capacity: int
) -> tuple[list[int], list[int], list[int], list[int]]:
    """Each token's id, position and sequence, and whether it has an output."""
    ids: list[int] = []
    positions: list[int] = []
    sequences: list[int] = []
    outputs: list[int] = []
    for sequence, position, tokens, n_outputs in chunks:
        count = len(tokens)
        ids += tokens
        if count == 1:  # as in most steps
            positions.append(position)
            sequences.append(sequence)
            outputs.append(n_outputs)
        else:
            positions += range(position, position + count)
            sequences += [sequence] * count
            outputs += [0] * (count - n_outputs) + [1] * n_outputs
    if len(ids) > capacity:  # llama.cpp would abort the process
        raise ValueError(f"a batch holds {capacity} tokens, not {len(ids)}")
    return ids, positions, sequences, outputs


class Arrays:
    """A `llama_batch` over arrays of our own, for builds that have no other kind."""

    def __init__(self, context: Any, capacity: int) -> None:
        self._context = context
        self._capacity = capacity
        self._lib: Any = raw.lib  # the stubs will lose these functions
        self._struct = raw.ffi.new("llama_batch *")[0]
        self._tokens = self._attach("token", capacity)
        self._positions = self._attach("pos", capacity)
        self._outputs = self._attach("logits", capacity)
        self._sequences = raw.ffi.new("llama_seq_id[]", capacity)
        self._inputs = raw.ffi.NULL
        self._fixed = (  # kept alive for C
            self._attach("n_seq_id", [1] * capacity),
            self._attach("seq_id", [self._sequences + index for index in range(capacity)]),
        )

    def _attach(self, field: str, length_or_items: int | list[Any]) -> Any:
        item = raw.ffi.typeof(getattr(self._struct, field)).item
        array = raw.ffi.new(raw.ffi.getctype(item, "[]"), length_or_items)
        setattr(self._struct, field, array)
        return array

    def fill(self, chunks: Iterable[SequenceChunk], inputs: Floats | None = None) -> None:
        ids, positions, sequences, outputs = _columns(chunks, self._capacity)
        end = len(ids)
        self._tokens[0:end] = ids
        self._positions[0:end] = positions
        self._sequences[0:end] = sequences
        self._outputs[0:end] = outputs
        self._struct.n_tokens = end
        if inputs is not None or self._inputs:
            null = raw.ffi.NULL
            self._inputs = null if inputs is None else raw.ffi.from_buffer("float[]", inputs)
            self._struct.embd = self._inputs
            self._struct.token = null if self._inputs else self._tokens

    def decode(self) -> int:
        return int(self._lib.llama_decode(self._context, self._struct))

    def encode(self) -> int:
        return int(self._lib.llama_encode(self._context, self._struct))


class Entries:
    """A `llama_batch_ext`. It takes calls for each token, so they are ones that keep the GIL."""

    def __init__(self, context: Any, capacity: int) -> None:
        lib = raw.lib
        self._context = context
        self._capacity = capacity
        # Freeing it does not touch the context, so it may outlive that.
        self._batch = raw.ffi.gc(lib.llama_batch_ext_init(context), lib.llama_batch_ext_free)
        self._address = interop.address(self._batch)
        self._positions = raw.ffi.new("llama_pos[]", capacity)
        self._places = [interop.address(self._positions + index) for index in range(capacity)]

    def fill(self, chunks: Iterable[SequenceChunk], inputs: Floats | None = None) -> None:
        ids, positions, sequences, outputs = _columns(chunks, self._capacity)
        batch = itertools.repeat(self._address)
        indices = range(len(ids))
        interop.keeping_gil("llama_batch_ext_clear")(self._address)
        if inputs is None:
            added = map(interop.keeping_gil("llama_batch_ext_add_token"), batch, sequences, ids)
        else:
            added = map(self._add_input, sequences, inputs)
        if min(added, default=0) < 0:
            raise ValueError("llama.cpp refuses a token of the batch")
        self._positions[0 : len(ids)] = positions
        list(map(interop.keeping_gil("llama_batch_ext_set_pos"), batch, indices, self._places))
        wanted = itertools.compress(indices, outputs)
        set_output = interop.keeping_gil("llama_batch_ext_set_output_logits")
        list(map(set_output, batch, wanted, itertools.repeat(True)))

    def set_states(self, states: Floats) -> None:
        """A hidden row for each token."""
        for index, row in enumerate(states):
            if not raw.lib.llama_batch_ext_set_embd_state(self._batch, index, _embd(row)):
                raise ValueError("llama.cpp refuses a hidden row")

    def _add_input(self, sequence: int, row: Floats) -> int:
        return raw.lib.llama_batch_ext_add_embd(self._batch, sequence, _embd(row))

    def decode(self) -> int:
        return raw.lib.llama_process(self._context, raw.lib.LLAMA_PROCESS_TYPE_DECODE, self._batch)

    def encode(self) -> int:
        return raw.lib.llama_process(self._context, raw.lib.LLAMA_PROCESS_TYPE_ENCODE, self._batch)


def _embd(row: Floats) -> Any:
    """The caller keeps `row` alive."""
    fields = {"data": raw.ffi.from_buffer("float[]", row), "n_rows": 1, "n_embd": len(row)}
    return raw.ffi.new("struct llama_embd *", fields)[0]
