"""The native context behind embeddings and reranking."""

from typing import Any

import numpy as np

from llamacffi import params, raw
from llamacffi._base.errors import ModelError
from llamacffi._native import interop
from llamacffi._native.batches import Run
from llamacffi._native.decoder import Decoder, Status
from llamacffi._native.interop import Floats
from llamacffi._native.resource import Resource
from llamacffi._native.weights import Weights

_MAX_TEXTS = 64  # in one batch; with mean pooling llama.cpp aborts unless it divides the batch size
# Attention spans the whole batch, so on a CPU small batches are the fastest.
_BATCH_TOKENS = 256
_BATCH_TOKENS_ON_GPU = 2048


def pooling_name(weights: Weights, requested: str | int | None) -> str:
    """`"mean"`, `"cls"` or `"last"`: the one requested, or else the model's own."""
    usable = {_code(name): name for name in ("mean", "cls", "last")}
    if requested is not None:
        if name := usable.get(_code(requested)):
            return name
        raise ValueError(
            'pooling must be "mean", "cls" or "last"; see also embed_tokens() and rerank()'
        )
    if name := usable.get(weights.header.get("pooling_type")):
        return name
    raise ModelError(
        "this model does not say how to pool its tokens into one vector, so it may not be "
        'an embedding model. To use it anyway, pass pooling="mean", "cls" or "last".'
    )


def _code(pooling: str | int) -> int:
    return int(params.to_c("llama_context_params", pooling_type=pooling).pooling_type)


class Pooler:
    """One native context for one pooling type, made at first use and again for longer texts."""

    def __init__(self, weights: Weights, pooling: str) -> None:
        if weights.is_diffusion or (weights.has_encoder and weights.has_decoder):
            raise ModelError(f"a {weights.header.architecture} model cannot give embeddings")
        with weights.resource as model:
            # The first output is the score; a Qwen3 reranker's second is its complement.
            self.width = 1 if pooling == "rank" else raw.lib.llama_model_n_embd_out(model)
            self.resource = Resource(
                "model", model, lambda _: None, weights.resource, survives_fork=False
            )
        self.resource.close_with(self)
        self.max_texts = _MAX_TEXTS if weights.can_roll_back else 1
        # A pooled text must fit one micro-batch. Unpooled, a causal model also computes a row of
        # logits for each token, so it takes its text in pieces.
        self._in_pieces = pooling == "none" and weights.is_causal
        on_gpu = weights.devices and not self._in_pieces
        self.batch_tokens = _BATCH_TOKENS_ON_GPU if on_gpu else _BATCH_TOKENS
        self._pooling = pooling
        self._decoder: Decoder | None = None

    def prepare(self, longest: int, n_threads: int) -> Decoder:
        """The context, with room for a text of `longest` tokens, and armed."""
        if self._decoder and longest > self._decoder.n_ctx:
            self._decoder.resource.close(wait=False)
            self._decoder = None
        if not self._decoder:
            length = max(self.batch_tokens, 1 << (longest - 1).bit_length())
            batch = self.batch_tokens if self._in_pieces else length
            options = {
                "embeddings": True,
                "pooling_type": self._pooling,
                "n_ctx": length,
                "n_batch": batch,
                "n_ubatch": batch,
                "n_seq_max": self.max_texts,
                "kv_unified": True,
            }
            self._decoder = Decoder(self.resource, options)
        with self._decoder.resource as context:
            raw.lib.llama_set_n_threads(context, n_threads, n_threads)
        self._decoder.arm()
        return self._decoder

    def embed(self, decoder: Decoder, texts: list[list[int]]) -> list[Floats]:
        """For each text one row, or with no pooling one for each token.

        Only a lone text may be longer than `batch_tokens`.
        """
        with decoder.resource as context:
            decoder.clear()
            runs = [Run(index, 0, tokens, len(tokens)) for index, tokens in enumerate(texts)]
            if self._pooling != "none":
                _evaluate(decoder, runs)
                get, at = interop.quick("llama_get_embeddings_seq"), interop.address(context)
                return [self._copy(get(at, run.sequence), 1) for run in runs]
            if len(texts) > 1:
                ends = np.cumsum([len(tokens) for tokens in texts[:-1]])
                return [rows.copy() for rows in np.split(self._per_token(decoder, runs), ends)]
            starts = range(0, len(texts[0]), decoder.capacity)
            pieces = ((start, texts[0][start : start + decoder.capacity]) for start in starts)
            rows = [self._per_token(decoder, [Run(0, at, ids, len(ids))]) for at, ids in pieces]
            return [np.concatenate(rows)]

    def _per_token(self, decoder: Decoder, runs: list[Run]) -> Floats:
        _evaluate(decoder, runs)
        count = sum(run.n_outputs for run in runs)
        return self._copy(raw.lib.llama_get_embeddings(decoder.context), count)

    def _copy(self, pointer: Any, rows: int) -> Floats:
        if not pointer:
            raise ModelError("this model gives no embeddings")
        return interop.floats(raw.ffi.cast("float *", pointer), rows, self.width).copy()


def _evaluate(decoder: Decoder, runs: list[Run]) -> None:
    status = decoder.decode(runs) if decoder.memory else decoder.encode(runs)
    decoder.resource.check()
    if status is not Status.OK:
        raise ModelError(f"the batch was not embedded: {status.name.lower()}")
    raw.lib.llama_synchronize(decoder.context)  # so that reading the rows cannot block
