"""Which proposers serve a request."""

import functools
import math
import weakref
from collections.abc import Mapping
from typing import Any

from llamacffi._engine.request import Request
from llamacffi._engine.spec_decode.draft_context import DraftContext
from llamacffi._engine.spec_decode.draft_model import DraftModelProposer
from llamacffi._engine.spec_decode.heads_context import HeadsContext
from llamacffi._engine.spec_decode.mtp import MtpProposer
from llamacffi._engine.spec_decode.planner import DraftPlanner, Rollback
from llamacffi._engine.spec_decode.proposer import Hidden, Proposer
from llamacffi._engine.spec_decode.suffix import SuffixProposer
from llamacffi._native import mtp_heads, step_costs
from llamacffi._native.context import NativeContext
from llamacffi._native.kv_cache import KVCache
from llamacffi._native.model import NativeModel
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils.errors import ModelError

_HEADS_OVERHEAD = 0.05  # of a step of the model, for each of theirs


class Proposers:
    """The proposers of one context. Like an `Engine`, it keeps no `NativeModel`."""

    def __init__(
        self,
        model: NativeModel,
        native_context: NativeContext,
        kv_cache: KVCache,
        settings: Mapping[str, Any],
    ) -> None:
        self._native_context = native_context
        self._settings = settings
        self._can_undo = kv_cache.can_roll_back
        n_free = math.inf if self._can_undo else kv_cache.n_rollback_states
        rollback = Rollback(n_free, step_costs.recurrent_bytes(model.header))
        self.planner = DraftPlanner(step_costs.estimate(model), rollback)
        self._suffix = SuffixProposer()
        self._by_file = weakref.WeakKeyDictionary[Tokenizer, Proposer]()

    def of(self, request: Request, vocab: Tokenizer) -> list[Proposer]:
        """A request's proposers, the cheapest first."""
        draft = request.draft
        if draft is None:
            return []
        if draft == "lookup" or (draft == "auto" and not vocab.model.has_heads):
            return [self._suffix]
        if draft == "auto":
            return [self._suffix, self._heads(vocab, vocab)]
        draft.model.check_usable()
        if draft.model.header.kind == "draft head":
            return [self._suffix, self._heads(draft, vocab)]
        if draft not in self._by_file:
            context = DraftContext(draft, vocab, self._settings, self._native_context.resource)
            self._by_file.setdefault(draft, DraftModelProposer(context, can_undo=self._can_undo))
        return (
            [self._suffix, self._by_file[draft]] if request.prediction else [self._by_file[draft]]
        )

    def _heads(self, own: Tokenizer, target: Tokenizer) -> Proposer:
        if own not in self._by_file:
            header = own.model.header
            if own is not target and (difference := target.difference(own)):
                raise ModelError(f"the draft heads have another vocabulary: {difference}")
            if own.model.n_vocab != target.model.n_vocab:
                raise ModelError(f"the draft heads have {own.model.n_vocab} tokens, not as many")
            shares_cache = mtp_heads.share_cache(header)
            hidden = Hidden(own.model.n_embd_out, of_every_token=not shares_cache)
            cost = mtp_heads.n_bytes(header) / step_costs.active_bytes(target.model.header)[0]
            # Where each head is trained for one place in a draft, only the first is run.
            is_chained = header.get("nextn_predict_layers") > 1 and not shares_cache
            create = functools.partial(
                _context, weakref.proxy(own.model), self._native_context, self._settings
            )
            proposer = MtpProposer(
                create, hidden, cost + _HEADS_OVERHEAD, 1 if is_chained else mtp_heads.LONGEST_DRAFT
            )
            self._by_file.setdefault(own, proposer)
        return self._by_file[own]


def _context(
    model: NativeModel, target: NativeContext, settings: Mapping[str, Any]
) -> HeadsContext:
    try:
        return HeadsContext(model, target, settings)
    except ReferenceError:
        raise ValueError("their model is closed") from None
