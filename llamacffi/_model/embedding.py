"""Turns texts into the token lists and batches that embedding and reranking need."""

from collections.abc import Iterator, Sequence

import numpy as np

from llamacffi import params, raw
from llamacffi._base import checks
from llamacffi._base.errors import ContextFullError, ModelError
from llamacffi._model.embedding_session import MAX_TEXTS, Session
from llamacffi._model.vocab import Vocab
from llamacffi._native import options
from llamacffi._native.interop import Floats
from llamacffi._native.weights import Progress, Weights

# Attention spans the whole batch, so on a CPU small batches are the fastest.
_BATCH_TOKENS = 256
_BATCH_TOKENS_ON_GPU = 2048


class Embedder:
    def __init__(self, weights: Weights, vocab: Vocab) -> None:
        self._weights = weights
        self._vocab = vocab
        self._batch_tokens = _BATCH_TOKENS_ON_GPU if weights.devices else _BATCH_TOKENS
        self._latest: Session | None = None  # kept, since the next call is likely the same

    def embed(
        self,
        texts: Sequence[str],
        pooling: str | int | None,
        truncate: bool,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        pooling = self._pooling(pooling)
        inputs = [self._tokenize(f"text {i}", text, truncate) for i, text in enumerate(texts)]
        return self._pooled(inputs, pooling, self._width(), n_threads, progress)

    def embed_tokens(self, text: str, n_threads: int | None, progress: Progress | None) -> Floats:
        checks.callback("progress", progress)
        tokens, width = self._tokenize("the text", text, truncate=False), self._width()
        session = self._session(raw.lib.LLAMA_POOLING_TYPE_NONE, len(tokens), n_threads)
        vectors = _finite(session.per_token(tokens, width))
        if progress:
            progress(1.0)
        return vectors

    def rerank(
        self,
        query: str,
        documents: Sequence[str],
        truncate: bool,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        self._check_can_rank()
        head, tail = self._frame(checks.text("query", query))
        inputs = []
        for index, document in enumerate(documents):
            name = f"document {index}"
            body = self._vocab.tokenize(checks.text(name, document), add_special=False)
            inputs.append(self._fit(f"{name} with the query", head, body, tail, truncate))
        # The first output is the score; a Qwen3 reranker's second is its complement.
        scores = self._pooled(inputs, raw.lib.LLAMA_POOLING_TYPE_RANK, 1, n_threads, progress)
        return scores[:, 0].copy()

    def _width(self) -> int:
        with self._weights.resource as model:
            return raw.lib.llama_model_n_embd_out(model)

    def _pooling(self, requested: str | int | None) -> int:
        lib = raw.lib
        usable = (
            lib.LLAMA_POOLING_TYPE_MEAN,
            lib.LLAMA_POOLING_TYPE_CLS,
            lib.LLAMA_POOLING_TYPE_LAST,
        )
        if requested is not None:
            pooling: int = params.to_c("llama_context_params", pooling_type=requested).pooling_type
            if pooling not in usable:
                raise ValueError(
                    'pooling must be "mean", "cls" or "last"; see also embed_tokens() and rerank()'
                )
        elif (pooling := self._weights.header.get("pooling_type")) not in usable:
            raise ModelError(
                "this model does not say how to pool its tokens into one vector, so it may not be "
                'an embedding model. To use it anyway, pass pooling="mean", "cls" or "last".'
            )
        return pooling

    def _check_can_rank(self) -> None:
        header = self._weights.header
        if not {"cls.weight", "cls.output.weight"} & header.tensors:
            raise ModelError("this model cannot rerank: it has no classifier head")
        types = header.metadata.get("tokenizer.ggml.token_type_count", 1)
        if header.architecture == "bert" and types > 1 and "cls.weight" not in header.tensors:
            raise ModelError(
                "llama.cpp would score this reranker wrongly: its pooler was lost in conversion, "
                "and it needs token types, which llama.cpp ignores. A RoBERTa-based reranker works."
            )

    def _frame(self, query: str) -> tuple[list[int], list[int]]:
        """The tokens before and after each document."""
        vocab = self._vocab
        words = vocab.tokenize(query, add_special=False)
        if template := self._weights.header.metadata.get("tokenizer.chat_template.rerank"):
            sides = []
            for side in template.partition("{document}")[::2]:
                first, *rest = (
                    vocab.tokenize(part, add_special=False, parse_special=True)
                    for part in side.split("{query}")
                )
                sides.append(first + [token for part in rest for token in words + part])
            return sides[0], sides[1]
        end = vocab.sep if vocab.eos is None else vocab.eos
        bos, eos, sep = (
            [token] if vocab._adds[name] and token is not None else []
            for name, token in (("bos", vocab.bos), ("eos", end), ("sep", vocab.sep))
        )
        return bos + words + eos + sep, eos or sep

    def _tokenize(self, name: str, text: str, truncate: bool) -> list[int]:
        tokens = self._vocab.tokenize(checks.text(name, text))
        if not tokens:
            raise ValueError(f"{name} has no tokens to embed")
        closers = (self._vocab.eos, self._vocab.sep)
        end = len(tokens) - (tokens[-1] in closers)
        return self._fit(name, [], tokens[:end], tokens[end:], truncate)

    def _fit(
        self, name: str, head: list[int], body: list[int], tail: list[int], truncate: bool
    ) -> list[int]:
        limit = self._weights.n_ctx_train
        room = limit - len(head) - len(tail)
        if len(body) > room and not (truncate and room > 0):
            advice = "shorten it" if truncate else "shorten it, or pass truncate=True"
            count = len(head) + len(body) + len(tail)
            raise ContextFullError(
                f"{name} has {count} tokens, but the model reads {limit}: {advice}"
            )
        return head + body[:room] + tail

    def _pooled(
        self,
        inputs: list[list[int]],
        pooling: int,
        width: int,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        checks.callback("progress", progress)
        session = self._session(pooling, max(map(len, inputs), default=0), n_threads)
        vectors = np.empty((len(inputs), width), np.float32)
        for start, end in _batches(inputs, self._batch_tokens):
            vectors[start:end] = session.pooled(inputs[start:end], width)
            if progress:
                progress(end / len(inputs))
        return _finite(vectors)

    def _session(self, pooling: int, longest: int, n_threads: int | None) -> Session:
        settings = (pooling, options.threads("n_threads", n_threads))
        session = self._latest
        if not (session and session.serves(settings, longest)):
            length = max(self._batch_tokens, 1 << (longest - 1).bit_length())
            session = self._latest = Session(self._weights, settings, length)
        return session


def _batches(inputs: list[list[int]], budget: int) -> Iterator[tuple[int, int]]:
    start = used = 0
    for index, tokens in enumerate(inputs):
        if used and (used + len(tokens) > budget or index - start == MAX_TEXTS):
            yield start, index
            start, used = index, 0
        used += len(tokens)
    if inputs:
        yield start, len(inputs)


def _finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise ModelError("the model gave values that are not finite; its file may be damaged")
    return values
