"""A draft model's native context, which follows the jobs of a larger model's."""

import math
import time
import weakref
from collections.abc import Mapping
from typing import Any

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import Prefix, Slot, common_prefix, packed
from llamacffi._engine.kv_cache.prefix_cache import PrefixCache
from llamacffi._engine.scheduler import chunked_prefill
from llamacffi._engine.spec_decode.timed_costs import StepCostModel
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.context import NativeContext, Status
from llamacffi._native.kv_cache import KVCache
from llamacffi._native.offload import sizing
from llamacffi._native.resource import Resource
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._sampling.logprobs import argmax, logprob
from llamacffi._utils.errors import ModelError

_SHARED = ("n_ctx", "n_seq_max", "n_batch", "n_ubatch", "n_threads", "n_threads_batch")
_CATCH_UP = 128  # tokens in a step, during which every decoding job waits


class DraftContext:
    """The draft model's context.

    Each job uses the sequence with its own slot's number. Like an `Engine`, it keeps no
    `NativeModel`.
    """

    def __init__(
        self, draft: Tokenizer, target: Tokenizer, settings: Mapping[str, Any], owner: Resource[Any]
    ) -> None:
        """`settings` and `owner` are those of the context that it drafts for."""
        model = draft.model
        difference = target.difference(draft)
        if difference:
            raise ModelError(f"the draft model has another vocabulary: {difference}")
        if model.has_encoder or target.model.has_encoder:
            raise ModelError("a draft model does not work with encoder-decoder models")
        if not model.can_roll_back:
            raise ModelError("a draft model must take tokens back, which a recurrent one cannot")
        shared = {name: settings[name] for name in (*_SHARED, "kv_unified") if name in settings}
        shared["swa_full"] = True  # it goes back several steps, with no checkpoints
        self._native_context = context = NativeContext(
            model.resource,
            sizing.settings(model, shared),
            is_remote=bool(model.devices),
            is_on_gpu=model.is_on_gpu,
        )
        context.resource.close_before(owner, self)
        self.costs = StepCostModel()
        self._cache = PrefixCache(KVCache(context, model, shared), 0)
        self._n_ctx = min(context.n_ctx, model.n_ctx_train)
        self._n_vocab = draft.size
        self._n_common = min(draft.size, target.size)
        self._followed: dict[Slot, tuple[weakref.ref[Job], int]] = {}  # and the tokens that are its

    def n_behind(self, job: Job) -> int | None:
        if job.images or len(job.tokens) >= self._n_ctx:
            return None
        with self._open():
            slot = self._sync(job)
        is_known = max(job.tokens[len(slot.tokens) :]) < self._n_common
        return len(job.tokens) - len(slot.tokens) if is_known else None

    def step(self, drafts: dict[Job, list[int]]) -> dict[Job, tuple[int, float]]:
        began = time.perf_counter()
        context = self._native_context
        cache = self._cache
        unseen: dict[Job, list[int]] = {}
        for job in sorted(drafts, key=lambda job: job.slot.id):
            n_seen = len(cache.slots[job.slot.id].tokens)
            if len(job.tokens) + len(drafts[job]) < self._n_ctx:
                unseen[job] = job.tokens[n_seen:] + drafts[job][max(n_seen - len(job.tokens), 0) :]
        budget = min(context.capacity, max(_CATCH_UP, 2 * len(unseen)))
        shares = chunked_prefill.share({job: len(tokens) for job, tokens in unseen.items()}, budget)
        chunks = {
            job: SequenceChunk(
                job.slot.id, len(cache.slots[job.slot.id].tokens), tokens[:n], n == len(tokens)
            )
            for job, tokens in unseen.items()
            if (n := shares.get(job))
        }
        draft_tokens = {}
        with self._open():
            if not (chunks and self._decode(list(chunks.values()))):
                return {}
            ready = [job for job, chunk in chunks.items() if chunk.n_outputs]
            if ready:
                for job, row in zip(ready, context.logits(len(ready), self._n_vocab), strict=True):
                    token = argmax(row[: self._n_common])
                    best = logprob(row[: self._n_common], token, best=[token])
                    draft_tokens[job] = best.token, math.exp(best.logprob)
        self.costs.record(sum(shares.values()), time.perf_counter() - began)
        return draft_tokens

    def _open(self) -> Resource[Any]:
        if self._native_context.resource.closed:
            raise ValueError("the draft model is closed")
        return self._native_context.resource

    def _sync(self, job: Job) -> Slot:
        """Drop rejected draft tokens, or for a new job take what any sequence has of its tokens."""
        cache = self._cache
        slot = self._cache.slots[job.slot.id]
        tokens = job.tokens
        followed, n_known = self._followed.get(slot, (None, 0))
        if followed and followed() is job:
            start = min(n_known, len(slot.tokens))
            n_right = common_prefix(slot.tokens[start:], packed(tokens[start:-1]))
            cache.truncate(slot, start + n_right)
        else:
            prefix = Prefix(job.scope._replace(adapters=()), packed(tokens))
            cache.acquire(prefix, len(tokens) - 1, job.checkpoints_at, pinned_slot=slot)
        cache.release(slot)
        self._followed[slot] = weakref.ref(job), min(len(slot.tokens), len(tokens) - 1)
        return slot

    def _decode(self, chunks: list[SequenceChunk]) -> bool:
        cache = self._cache
        slots = [self._cache.slots[chunk.sequence] for chunk in chunks]
        status = None
        for slot in slots:
            slot.busy = True
        try:
            self._native_context.arm()
            while (status := self._native_context.decode(chunks)) is Status.FULL and cache.evict():
                pass
        finally:
            if status not in (Status.OK, Status.FULL):
                cache.undo(slots)
            for slot, chunk in zip(slots, chunks, strict=True):
                cache.extend(slot, chunk.tokens if status is Status.OK else ())
                cache.release(slot)
        return status is Status.OK
