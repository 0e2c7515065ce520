"""The native context of a model's draft heads, which follows the jobs of the model's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import Scope, common_prefix
from llamacffi._engine.scheduler import chunked_prefill
from llamacffi._interop import Floats
from llamacffi._loader import compat
from llamacffi._native import mtp_heads
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.context import NativeContext, Status
from llamacffi._native.kv_cache import KVCache
from llamacffi._native.model import NativeModel

_BACKLOG = 128  # tokens that a sequence may wait with, while it is not asked for a draft


@dataclass(eq=False)
class _Sequence:
    """The heads read each token with the model's hidden row for the token before."""

    id: int
    scope: Scope = field(default_factory=Scope)
    tokens: list[int] = field(default_factory=list)  # all that are known, from position 0
    rows: list[Floats] = field(default_factory=list)  # for the last of those, not yet evaluated

    @property
    def n_evaluated(self) -> int:
        return len(self.tokens) - len(self.rows)


class HeadsContext:
    """The context of the MTP heads. Each job uses the sequence with its own slot's number."""

    def __init__(
        self, model: NativeModel, target: NativeContext, settings: Mapping[str, Any]
    ) -> None:
        """`model` has the heads, and `settings` are those of `target`."""
        own = {**settings, "ctx_type": "mtp", "ctx_other": target.ptr, "n_rs_seq": 0}
        if compat.can_limit_outputs():
            own["n_outputs_max"] = target.n_seq_max
        self._native_context = context = NativeContext(
            model.resource, own, is_remote=bool(model.devices), is_on_gpu=model.is_on_gpu
        )
        context.resource.close_before(target.resource, self)
        with context.resource:
            context.output_hidden(model.n_embd_out, of_every_token=False)
        self._kv_cache = KVCache(context, model, settings)
        self._is_unified = settings["kv_unified"]
        self._shares_cache = mtp_heads.share_cache(model.header)
        self._n_vocab = model.n_vocab
        self._unknown = np.zeros(model.n_embd_out, np.float32)
        self._sequences = [_Sequence(index) for index in range(target.n_seq_max)]

    def follow(self, job: Job, position: int, hidden: Floats, *, is_new: bool) -> None:
        """`hidden` has the rows of the job's tokens from `position` on, but not of its last."""
        sequence = self._sequences[job.slot.id]
        end = position + len(hidden) + 1
        if self._shares_cache:
            sequence.tokens = job.tokens[:end]
            sequence.rows = [hidden[-1].copy()]
            return
        with self._native_context.resource:
            if is_new or len(sequence.tokens) <= position:
                self._resume(sequence, job, position)
            n_known = len(sequence.tokens)
            sequence.tokens += job.tokens[n_known:end]
            sequence.rows += list(hidden[n_known - 1 - position :].copy())
            if len(sequence.rows) >= _BACKLOG:
                self._catch_up([sequence], 0)

    def draft(self, jobs: Sequence[Job], length: int) -> dict[Job, list[int]]:
        """For each job that it has followed to its end, the heads' likeliest next tokens."""
        known = ((job, self._sequences[job.slot.id]) for job in jobs)
        ready = {job: own for job, own in known if own.rows and len(own.tokens) == len(job.tokens)}
        drafts: dict[Job, list[int]] = {job: [] for job in ready}
        with self._native_context.resource:
            # Apart from the last token, since some graphs give the first row as the output's.
            self._catch_up(list(ready.values()), 1)
            if not (ready and all(own.rows for own in ready.values())):
                return {}
            chunks = [_unevaluated(own, 1, 1) for own in ready.values()]
            states = np.array([own.rows.pop() for own in ready.values()])
            for number in range(length):
                if not self._decode(chunks, states):
                    return {}
                tokens = self._native_context.logits(len(ready), self._n_vocab).argmax(1).tolist()
                states = self._native_context.hidden_rows(len(ready)).copy()
                ahead = -1 if self._shares_cache else number  # theirs stay at one position
                chunks = []
                for (job, own), token in zip(ready.items(), tokens, strict=True):
                    drafts[job].append(token)
                    chunks.append(SequenceChunk(own.id, len(own.tokens) + ahead, [token], 1))
            for own in () if self._shares_cache else ready.values():
                self._kv_cache.trim(own.id, len(own.tokens))
        return drafts

    def _resume(self, sequence: _Sequence, job: Job, position: int) -> None:
        """Take the job's first `position` tokens from a sequence that has them.

        Where none has, the heads go on without them, which can only make their drafts worse.
        """
        wanted = job.tokens[:position]
        for source in [sequence, *self._sequences] if self._is_unified else [sequence]:
            if source.scope == job.scope and 0 < position == common_prefix(source.tokens, wanted):
                self._catch_up([source], 0)
                break
        else:
            source = _Sequence(-1)
        if source is not sequence:
            self._kv_cache.clear(sequence.id)
        if source is not sequence and source.tokens:
            self._kv_cache.share(source.id, sequence.id, position)
        self._kv_cache.trim(sequence.id, position)
        sequence.scope = job.scope
        sequence.tokens = job.tokens[: position + 1]
        sequence.rows = [self._unknown]

    def _catch_up(self, sequences: list[_Sequence], n_left: int) -> None:
        while wants := {own: len(own.rows) - n_left for own in sequences if len(own.rows) > n_left}:
            chunks = []
            states = []
            shares = chunked_prefill.share(wants, self._native_context.capacity)
            for own in sorted(shares, key=lambda own: own.id):
                chunks.append(_unevaluated(own, shares[own], 0))
                states += own.rows[: shares[own]]
                del own.rows[: shares[own]]
            self._decode(chunks, np.array(states))

    def _decode(self, chunks: list[SequenceChunk], states: Floats) -> bool:
        """Evaluate the chunks.

        If the KV cache is full, it drops the other sequences, and then these.
        """
        self._native_context.arm()
        own = {chunk.sequence for chunk in chunks}
        for is_own in (False, True):
            if self._native_context.decode_with_states(chunks, states) is Status.OK:
                return True
            for sequence in self._sequences:
                if (sequence.id in own) is is_own:
                    sequence.tokens = []
                    sequence.rows = []
                    if not self._shares_cache:
                        self._kv_cache.clear(sequence.id)
        return False


def _unevaluated(sequence: _Sequence, count: int, n_outputs: int) -> SequenceChunk:
    start = sequence.n_evaluated
    return SequenceChunk(sequence.id, start, sequence.tokens[start : start + count], n_outputs)
