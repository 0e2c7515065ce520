"""The native context behind embeddings and reranking."""

from typing import Any, Literal

import numpy as np

from llamacffi import _interop as interop
from llamacffi import params, raw
from llamacffi._interop import Floats
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.context import Decoder, Status
from llamacffi._native.model import Weights
from llamacffi._native.resource import Resource
from llamacffi._utils.errors import ModelError

CLASSIFIER = {"cls.weight", "cls.output.weight"}  # the tensors of a reranker's head

_POOLINGS = ("mean", "cls", "last")
_MAX_TEXTS = 64  # in one batch; with mean pooling llama.cpp aborts unless it divides the batch size
# Attention spans the whole batch, and so does the mask that llama.cpp makes on the host.
_BATCH_TOKENS = 256
_BATCH_TOKENS_ON_GPU = 1024


def pooling_name(weights: Weights, requested: str | int | None) -> str:
    """`"mean"`, `"cls"` or `"last"`: the one requested, or else the model's own."""
    usable = {_code(name): name for name in _POOLINGS}
    if requested is not None:
        name = usable.get(_code(requested))
        if name:
            return name
        raise ValueError(
            'pooling must be "mean", "cls" or "last"; see also embed_tokens() and rerank()'
        )
    name = usable.get(weights.header.get("pooling_type"))
    if name:
        return name
    raise ModelError(
        "this model does not say how to pool its tokens into one vector, so it may not be "
        'an embedding model. To use it anyway, pass pooling="mean", "cls" or "last".'
    )


def task(weights: Weights) -> Literal["generate", "embed", "rerank"]:
    """Many rerankers and embedders could also generate, but only nonsense."""
    if CLASSIFIER & weights.header.tensors.keys():
        return "rerank"
    pools = weights.header.get("pooling_type") in map(_code, _POOLINGS)
    return "generate" if weights.can_generate and not pools else "embed"


def _code(pooling: Any) -> int:
    return int(params.to_c("llama_context_params", pooling_type=pooling).pooling_type)


class Pooler:
    """One native context for one pooling type, made at first use and again for longer texts."""

    def __init__(self, weights: Weights, pooling: str, separator: int | None = None) -> None:
        """`separator` ends the first text of a pair, for a model that has token types."""
        if weights.is_diffusion or (weights.has_encoder and weights.has_decoder):
            raise ModelError(f"a {weights.header.architecture} model cannot give embeddings")
        with weights.resource as model:
            self.width = weights.n_labels if pooling == "rank" else weights.n_embd_out
            self.resource = Resource(
                "model", model, lambda _: None, weights.resource, survives_fork=False
            )
        self.resource.close_with(self)
        self.max_texts = _MAX_TEXTS if weights.can_roll_back else 1
        self.batch_tokens = _BATCH_TOKENS_ON_GPU if weights.is_on_gpu else _BATCH_TOKENS
        self._is_on_gpu = weights.is_on_gpu
        self._pooling = pooling
        self._separator = separator
        # A causal model takes a long text in pieces. Older builds rank only Qwen3 by its end.
        ranks_last = weights.header.architecture.startswith("qwen3")
        self._in_pieces = weights.is_causal and (pooling != "rank" or ranks_last)
        if self._in_pieces and pooling == "none":  # it also computes logits for each token
            self.batch_tokens = _BATCH_TOKENS
        if separator is not None:
            self._words = weights.table("token_embd.weight")
            first, second = weights.table("token_types.weight")[[0, 1]]
            self._retyping = second - first  # llama.cpp adds the first type to every token
        self._decoder: Decoder | None = None

    def prepare(self, longest: int, n_threads: int) -> Decoder:
        """The context, with room for a text of `longest` tokens, and armed."""
        while not self._decoder or longest > self._room(self._decoder):
            if self._decoder:
                self._decoder.resource.close(wait=False)
                self._decoder = None
            self._decoder = self._create(longest)
            self._in_pieces &= self._decoder.is_causal
        self._decoder.use_threads(n_threads)
        self._decoder.arm()
        return self._decoder

    def _room(self, decoder: Decoder) -> int:
        return int(decoder.n_ctx if self._in_pieces else decoder.capacity)

    def _create(self, longest: int) -> Decoder:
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
        return Decoder(self.resource, options, is_on_gpu=self._is_on_gpu)

    def embed(self, decoder: Decoder, texts: list[list[int]]) -> list[Floats]:
        """For each text one row, or with no pooling one for each token.

        Only a lone text may be longer than `batch_tokens`.
        """
        with decoder.resource:
            decoder.clear()
            if len(texts[0]) <= decoder.capacity:
                return self._rows(
                    decoder, [SequenceChunk(n, 0, ids, len(ids)) for n, ids in enumerate(texts)]
                )
            starts = range(0, len(texts[0]), decoder.capacity)
            pieces = {start: texts[0][start : start + decoder.capacity] for start in starts}
            runs = [SequenceChunk(0, start, ids, len(ids)) for start, ids in pieces.items()]
            rows = np.concatenate([self._rows(decoder, [run])[0] for run in runs])
        match self._pooling:
            case "none":
                return [rows]
            case "mean":
                shares = np.array([[run.n_outputs / len(texts[0]) for run in runs]], np.float32)
                return [shares @ rows]
        return [rows[:1] if self._pooling == "cls" else rows[-1:]]

    def _rows(self, decoder: Decoder, runs: list[SequenceChunk]) -> list[Floats]:
        """What `embed` gives, for one batch."""
        status = (
            decoder.decode(runs) if decoder.memory else decoder.encode(runs, self._inputs(runs))
        )
        decoder.resource.check()
        if status is not Status.OK:
            raise ModelError(f"the batch was not embedded: {status.name.lower()}")
        raw.lib.llama_synchronize(decoder.context)  # so that reading the rows cannot block
        if self._pooling != "none":
            get = interop.quick("llama_get_embeddings_seq")
            at = interop.address(decoder.context)
            return [self._view(get(at, run.sequence), 1).copy() for run in runs]
        *ends, total = np.cumsum([run.n_outputs for run in runs])
        rows = self._view(raw.lib.llama_get_embeddings(decoder.context), int(total))
        return [part.copy() for part in np.split(rows, ends)]

    def _inputs(self, runs: list[SequenceChunk]) -> Floats | None:
        """The tokens' embeddings, with what follows the separator marked as a second text."""
        if self._separator is None:
            return None
        texts = [self._words[run.tokens] for run in runs]
        for run, rows in zip(runs, texts, strict=True):
            rows[run.tokens.index(self._separator) + 1 :] += self._retyping
        return np.concatenate(texts)

    def _view(self, pointer: Any, rows: int) -> Floats:
        if not pointer:
            raise ModelError("this model gives no embeddings")
        return interop.floats(raw.ffi.cast("float *", pointer), rows, self.width)
