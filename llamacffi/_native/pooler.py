"""The native context behind embeddings and reranking."""

from typing import Any, Literal

import numpy as np

from llamacffi import _interop as interop
from llamacffi import params, raw
from llamacffi._interop import Floats
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.context import NativeContext, Status
from llamacffi._native.model import NativeModel
from llamacffi._native.resource import Resource
from llamacffi._utils.errors import ModelError

CLASSIFIER = {"cls.weight", "cls.output.weight"}  # the tensors of a reranker's head

_POOLINGS = ("mean", "cls", "last")
_MAX_TEXTS = 64  # in one batch; with mean pooling llama.cpp aborts unless it divides the batch size
# Attention spans the whole batch, and so does the mask that llama.cpp makes on the host.
_BATCH_TOKENS = 256
_BATCH_TOKENS_ON_GPU = 1024


def pooling_name(native_model: NativeModel, requested: str | int | None) -> str:
    """`"mean"`, `"cls"` or `"last"`: the one requested, or else the model's own."""
    usable = {_code(name): name for name in _POOLINGS}
    if requested is not None:
        name = usable.get(_code(requested))
        if name:
            return name
        raise ValueError(
            'pooling must be "mean", "cls" or "last"; see also embed_tokens() and rerank()'
        )
    name = usable.get(native_model.header.get("pooling_type"))
    if name:
        return name
    raise ModelError(
        "this model does not say how to pool its tokens into one vector, so it may not be "
        'an embedding model. To use it anyway, pass pooling="mean", "cls" or "last".'
    )


def task(native_model: NativeModel) -> Literal["generate", "embed", "rerank"]:
    """What the model was made for.

    Many rerankers and embedders could generate, but only nonsense.
    """
    if CLASSIFIER & native_model.header.tensors.keys():
        return "rerank"
    pools = native_model.header.get("pooling_type") in map(_code, _POOLINGS)
    return "generate" if native_model.can_generate and not pools else "embed"


def _code(pooling: Any) -> int:
    return int(params.to_c("llama_context_params", pooling_type=pooling).pooling_type)


class Pooler:
    """One native context for one pooling type, made at first use and again for longer texts."""

    def __init__(
        self, native_model: NativeModel, pooling: str, separator: int | None = None
    ) -> None:
        """`separator` ends the first text of a pair, for a model that has token types."""
        if native_model.is_diffusion or (native_model.has_encoder and native_model.has_decoder):
            raise ModelError(f"a {native_model.header.architecture} model cannot give embeddings")
        with native_model.resource as model:
            self.width = native_model.n_labels if pooling == "rank" else native_model.n_embd_out
            self.resource = Resource(
                "model", model, lambda _: None, native_model.resource, survives_fork=False
            )
        self.resource.close_with(self)
        self.max_texts = _MAX_TEXTS if native_model.can_roll_back else 1
        self.batch_tokens = _BATCH_TOKENS_ON_GPU if native_model.is_on_gpu else _BATCH_TOKENS
        self._is_on_gpu = native_model.is_on_gpu
        self._pooling = pooling
        self._separator = separator
        # A causal model takes a long text in pieces. Older builds rank only Qwen3 by its end.
        ranks_last = native_model.header.architecture.startswith("qwen3")
        self._in_pieces = native_model.is_causal and (pooling != "rank" or ranks_last)
        if self._in_pieces and pooling == "none":  # it also computes logits for each token
            self.batch_tokens = _BATCH_TOKENS
        if separator is not None:
            self._words = native_model.table("token_embd.weight")
            first, second = native_model.table("token_types.weight")[[0, 1]]
            self._retyping = second - first  # llama.cpp adds the first type to every token
        self._native_context: NativeContext | None = None

    def prepare(self, longest: int, n_threads: int) -> NativeContext:
        """The context, with room for a text of `longest` tokens, and armed."""
        while not self._native_context or longest > self._room(self._native_context):
            if self._native_context:
                self._native_context.resource.close(wait=False)
                self._native_context = None
            self._native_context = self._create(longest)
            self._in_pieces &= self._native_context.is_causal
        self._native_context.use_threads(n_threads)
        self._native_context.arm()
        return self._native_context

    def _room(self, context: NativeContext) -> int:
        return int(context.n_ctx if self._in_pieces else context.capacity)

    def _create(self, longest: int) -> NativeContext:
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
        return NativeContext(self.resource, options, is_on_gpu=self._is_on_gpu)

    def embed(self, context: NativeContext, texts: list[list[int]]) -> list[Floats]:
        """For each text one row, or with no pooling one for each token.

        Only a lone text may be longer than `batch_tokens`.
        """
        with context.resource:
            context.clear()
            if len(texts[0]) <= context.capacity:
                return self._rows(
                    context, [SequenceChunk(n, 0, ids, len(ids)) for n, ids in enumerate(texts)]
                )
            starts = range(0, len(texts[0]), context.capacity)
            pieces = {start: texts[0][start : start + context.capacity] for start in starts}
            chunks = [SequenceChunk(0, start, ids, len(ids)) for start, ids in pieces.items()]
            rows = np.concatenate([self._rows(context, [chunk])[0] for chunk in chunks])
        match self._pooling:
            case "none":
                return [rows]
            case "mean":
                shares = np.array(
                    [[chunk.n_outputs / len(texts[0]) for chunk in chunks]], np.float32
                )
                return [shares @ rows]
        return [rows[:1] if self._pooling == "cls" else rows[-1:]]

    def _rows(self, context: NativeContext, chunks: list[SequenceChunk]) -> list[Floats]:
        """What `embed` gives, for one batch."""
        status = (
            context.decode(chunks)
            if context.kv_cache
            else context.encode(chunks, self._inputs(chunks))
        )
        context.resource.check()
        if status is not Status.OK:
            raise ModelError(f"the batch was not embedded: {status.name.lower()}")
        raw.lib.llama_synchronize(context.ptr)  # so that reading the rows cannot block
        if self._pooling != "none":
            get = interop.keeping_gil("llama_get_embeddings_seq")
            at = interop.address(context.ptr)
            return [self._view(get(at, chunk.sequence), 1).copy() for chunk in chunks]
        *ends, total = np.cumsum([chunk.n_outputs for chunk in chunks])
        rows = self._view(raw.lib.llama_get_embeddings(context.ptr), int(total))
        return [part.copy() for part in np.split(rows, ends)]

    def _inputs(self, chunks: list[SequenceChunk]) -> Floats | None:
        """The tokens' embeddings, with what follows the separator marked as a second text."""
        if self._separator is None:
            return None
        texts = [self._words[chunk.tokens] for chunk in chunks]
        for chunk, rows in zip(chunks, texts, strict=True):
            rows[chunk.tokens.index(self._separator) + 1 :] += self._retyping
        return np.concatenate(texts)

    def _view(self, pointer: Any, rows: int) -> Floats:
        if not pointer:
            raise ModelError("this model gives no embeddings")
        return interop.floats(raw.ffi.cast("float *", pointer), rows, self.width)
