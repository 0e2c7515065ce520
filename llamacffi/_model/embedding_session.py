"""The native context behind embeddings and reranking."""

from typing import Any

import numpy as np

from llamacffi import raw
from llamacffi._base.errors import ModelError
from llamacffi._native import interop
from llamacffi._native.decoder import Decoder, Run, Status
from llamacffi._native.interop import Floats
from llamacffi._native.threads import Worker
from llamacffi._native.weights import Weights

MAX_TEXTS = 64  # in one batch; with mean pooling llama.cpp aborts unless it divides the batch size
_PIECE_TOKENS = 256


class Session:
    """A native context for one pooling type, and texts up to one length."""

    def __init__(self, weights: Weights, settings: tuple[int, int], length: int) -> None:
        if weights.is_diffusion or (weights.has_encoder and weights.has_decoder):
            raise ModelError(f"a {weights.header.architecture} model cannot give embeddings")
        self._settings = settings
        pooling, threads = settings
        # A pooled text must fit one micro-batch. Unpooled, a causal model also computes a row of
        # logits for each token, so it takes its text in pieces.
        in_pieces = pooling == raw.lib.LLAMA_POOLING_TYPE_NONE and weights.is_causal
        batch = _PIECE_TOKENS if in_pieces else length
        self._decoder = Decoder(
            weights.resource,
            {
                "embeddings": True,
                "pooling_type": pooling,
                "n_ctx": length,
                "n_batch": batch,
                "n_ubatch": batch,
                "n_seq_max": MAX_TEXTS if weights.can_roll_back else 1,
                "kv_unified": True,
                "n_threads": threads,
                "n_threads_batch": threads,
            },
        )
        self._worker = Worker(self._decoder.resource)

    def serves(self, settings: tuple[int, int], length: int) -> bool:
        decoder = self._decoder
        return (
            settings == self._settings and length <= decoder.n_ctx and not decoder.resource.closed
        )

    def pooled(self, inputs: list[list[int]], width: int) -> Floats:
        def work() -> Floats:
            get, rows = interop.quick("llama_get_embeddings_seq"), []
            context, step = interop.address(self._decoder.context), self._decoder.n_seq_max
            for group in (inputs[i : i + step] for i in range(0, len(inputs), step)):
                self._evaluate([Run(i, 0, ids, len(ids)) for i, ids in enumerate(group)])
                for index in range(len(group)):
                    rows.append(_copy(raw.ffi.cast("float *", get(context, index) or 0), 1, width))
            return np.concatenate(rows)

        return self._worker.call(work, self._decoder.abort)

    def per_token(self, tokens: list[int], width: int) -> Floats:
        def work() -> Floats:
            rows, step = [], self._decoder.capacity
            for start in range(0, len(tokens), step):
                piece = tokens[start : start + step]
                self._evaluate([Run(0, start, piece, len(piece))])
                pointer = raw.lib.llama_get_embeddings(self._decoder.context)
                rows.append(_copy(pointer, len(piece), width))
            return np.concatenate(rows)

        return self._worker.call(work, self._decoder.abort)

    def _evaluate(self, runs: list[Run]) -> None:
        decoder = self._decoder
        if runs[0].position == 0:
            decoder.arm()
            raw.lib.llama_memory_clear(decoder.memory, False)
        status = decoder.decode(runs) if decoder.memory else decoder.encode(runs)
        decoder.resource.check()
        if status is not Status.OK:
            raise ModelError(f"the batch was not embedded: {status.name.lower()}")
        raw.lib.llama_synchronize(decoder.context)  # so that reading the rows cannot block


def _copy(pointer: Any, rows: int, width: int) -> Floats:
    if not pointer:
        raise ModelError("this model gives no embeddings")
    return interop.floats(pointer, rows, width).copy()
