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
from llamacffi._native.context import Decoder
from llamacffi._native.kv_cache import Memory
from llamacffi._native.model import Weights
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils.errors import ModelError

_HEADS_OVERHEAD = 0.05  # of a step of the model, for each of theirs


class Proposers:
    """Those of one context. Like an `Engine`, it keeps no `Weights`."""

    def __init__(
        self, weights: Weights, decoder: Decoder, memory: Memory, settings: Mapping[str, Any]
    ) -> None:
        self._decoder = decoder
        self._settings = settings
        self._can_undo = memory.can_roll_back
        n_free = math.inf if self._can_undo else memory.n_rollback_states
        rollback = Rollback(n_free, step_costs.recurrent_bytes(weights.header))
        self.planner = DraftPlanner(step_costs.estimate(weights), rollback)
        self._suffix = SuffixProposer()
        self._by_file = weakref.WeakKeyDictionary[Tokenizer, Proposer]()

    def of(self, request: Request, vocab: Tokenizer) -> list[Proposer]:
        """The cheapest first."""
        draft = request.draft
        if draft is None:
            return []
        if draft == "lookup" or (draft == "auto" and not vocab.weights.has_heads):
            return [self._suffix]
        if draft == "auto":
            return [self._suffix, self._heads(vocab, vocab)]
        draft.weights.check_usable()
        if draft.weights.header.kind == "draft head":
            return [self._suffix, self._heads(draft, vocab)]
        if draft not in self._by_file:
            context = DraftContext(draft, vocab, self._settings, self._decoder.resource)
            self._by_file.setdefault(draft, DraftModelProposer(context, can_undo=self._can_undo))
        return (
            [self._suffix, self._by_file[draft]] if request.prediction else [self._by_file[draft]]
        )

    def _heads(self, own: Tokenizer, target: Tokenizer) -> Proposer:
        if own not in self._by_file:
            header = own.weights.header
            if own is not target and (difference := target.difference(own)):
                raise ModelError(f"the draft heads have another vocabulary: {difference}")
            if own.weights.n_vocab != target.weights.n_vocab:
                raise ModelError(f"the draft heads have {own.weights.n_vocab} tokens, not as many")
            shares_cache = mtp_heads.share_cache(header)
            hidden = Hidden(own.weights.n_embd_out, of_every_token=not shares_cache)
            cost = mtp_heads.n_bytes(header) / step_costs.active_bytes(target.weights.header)[0]
            # Where each head is trained for one place in a draft, only the first is run.
            is_chained = header.get("nextn_predict_layers") > 1 and not shares_cache
            create = functools.partial(
                _context, weakref.proxy(own.weights), self._decoder, self._settings
            )
            proposer = MtpProposer(
                create, hidden, cost + _HEADS_OVERHEAD, 1 if is_chained else mtp_heads.LONGEST_DRAFT
            )
            self._by_file.setdefault(own, proposer)
        return self._by_file[own]


def _context(weights: Weights, target: Decoder, settings: Mapping[str, Any]) -> HeadsContext:
    try:
        return HeadsContext(weights, target, settings)
    except ReferenceError:
        raise ValueError("their model is closed") from None
