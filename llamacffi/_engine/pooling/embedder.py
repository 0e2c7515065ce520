"""Turns texts into the token lists that embedding and reranking need, and waits for the result."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from llamacffi._engine.pooling.embed_job import EmbedJob
from llamacffi._engine.pooling.embedding_prompt import EmbeddingPrompt
from llamacffi._engine.pooling.pooling_engine import PoolingEngine
from llamacffi._engine.pooling.rerank_prompt import RerankPromptBuilder
from llamacffi._interop import Floats
from llamacffi._native import passthrough
from llamacffi._native.model import NativeModel, Progress
from llamacffi._native.pooler import CLASSIFIER, Pooler, pooling_name
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks
from llamacffi._utils.errors import ContextFullError, ModelError

Text: TypeAlias = str | Sequence[int]

_TEXTS_IN_PART = 64


class Embedder:
    def __init__(self, model: NativeModel, vocab: Tokenizer) -> None:
        self._native_model = model
        self._vocab = vocab
        self._engines: dict[tuple[str, int], PoolingEngine] = {}  # by pooling and process

    def embed(
        self,
        texts: Sequence[Text],
        prompt: EmbeddingPrompt,
        pooling: str | int | None,
        truncate: bool,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        with checks.argument("pooling"):
            name = pooling_name(self._native_model, pooling)

        def tokenize(index: int, text: Text) -> list[int]:
            if prompt.is_asked_for and _is_ids(text):
                raise ValueError("a prompt cannot be put before token ids")
            return self._tokenize(f"text {index}", text, prompt, truncate)

        inputs = self._in_parts("texts", texts, tokenize)
        return self._run(inputs, len(texts), name, n_threads, progress)

    def embed_tokens(
        self, texts: Sequence[Text], n_threads: int | None, progress: Progress | None
    ) -> list[Floats]:
        self._native_model.check_usable()

        def tokenize(index: int, text: Text) -> list[int]:
            name = "the text" if len(texts) == 1 else f"text {index}"
            return self._tokenize(name, text, str, truncate=False)

        parts = list(self._in_parts("text", texts, tokenize))
        rows = self._run(parts, len(texts), "none", n_threads, progress)
        ends = np.cumsum([len(tokens) for part in parts for tokens in part], dtype=np.intp)
        return [own.copy() for own in np.split(rows, ends)[:-1]]

    def rerank(
        self,
        query: str,
        documents: Sequence[str],
        truncate: bool,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        self._native_model.check_usable()
        column = self._score_column()
        with checks.argument("query"):
            builder = RerankPromptBuilder(self._vocab, self._head("query", query, truncate=False))

        def pair(index: int, document: str) -> list[int]:
            name = f"document {index}"
            document = self._head(name, document, truncate)
            tokens = builder.whole(document)
            if len(tokens) > self._native_model.max_seq_length:
                tokens = self._fit(f"{name} with the query", *builder.parts(document), truncate)
            return tokens

        pairs = self._in_parts("documents", documents, pair)
        return self._run(pairs, len(documents), "rank", n_threads, progress)[:, column].copy()

    def _in_parts(
        self, name: str, texts: Sequence[Text], tokenize: Callable[[int, Any], list[int]]
    ) -> Iterator[list[list[int]]]:
        """The tokenized texts, in parts.

        A GPU embeds each part while the next is tokenized, and a CPU gets them all at once.
        """
        size = _TEXTS_IN_PART if self._native_model.is_on_gpu else max(len(texts), 1)
        for start in range(0, len(texts), size):
            with checks.argument(name):
                part = checks.each(texts[start : start + size], tokenize, start)
            yield part

    def _score_column(self) -> int:
        """The classifier's output that says how relevant a document is."""
        tensors = self._native_model.header.tensors
        if not CLASSIFIER & tensors.keys():
            raise ModelError("this model cannot rerank: it has no classifier head")
        if self._has_token_types and "cls.weight" not in tensors:
            raise ModelError(
                "llama.cpp would score this reranker wrongly, because its pooler was lost in "
                "conversion. Convert it again with `llamacffi convert`, which keeps the pooler."
            )
        labels = self._native_model.header.get("classifier.output_labels", ())
        if self._native_model.n_labels == 1:
            return 0
        names = [label.lower() for label in labels]
        if sorted(names) != ["no", "yes"]:
            raise ModelError(
                "this model cannot rerank: it is a classifier of "
                f"{self._native_model.n_labels} labels "
                f"({', '.join(labels)}), and gives no one score for a document"
            )
        return names.index("yes")

    @property
    def _has_token_types(self) -> bool:
        """A BERT marks the second text of a pair, which llama.cpp does not."""
        header = self._native_model.header
        count: int = header.metadata.get("tokenizer.ggml.token_type_count", 1)
        return header.architecture == "bert" and count > 1

    def _tokenize(
        self, name: str, text: Any, prompt: Callable[[str], str], truncate: bool
    ) -> list[int]:
        if _is_ids(text):
            tokens = self._vocab.ids(text)
        else:
            tokens = self._vocab.tokenize(prompt(self._head(name, text, truncate)))
        if not tokens:
            raise ValueError(f"{name} has no tokens to embed")
        closers = (self._vocab.named["eos"], self._vocab.named["sep"])
        end = len(tokens) - (tokens[-1] in closers)
        return self._fit(name, [], tokens[:end], tokens[end:], truncate)

    def _head(self, name: str, text: str, truncate: bool) -> str:
        """As much of `text` as can matter."""
        if truncate:
            return self._vocab.head(checks.text(name, text), self._native_model.max_seq_length)
        self._vocab.check_may_fit(name, checks.text(name, text), self._native_model.max_seq_length)
        return text

    def _fit(
        self, name: str, head: list[int], body: list[int], tail: list[int], truncate: bool
    ) -> list[int]:
        limit = self._native_model.max_seq_length
        room = limit - len(head) - len(tail)
        if len(body) > room and not (truncate and room > 0):
            advice = "shorten it" if truncate else "shorten it, or pass truncate=True"
            count = len(head) + len(body) + len(tail)
            raise ContextFullError(
                f"{name} has {count} tokens, but the model reads {limit}: {advice}",
                needed=count,
                available=limit,
            )
        return head + body[:room] + tail

    def _run(
        self,
        parts: Iterable[list[list[int]]],
        n_texts: int,
        pooling: str,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        checks.callback("progress", progress)
        engine = self._engine(pooling)
        n_rows = n_texts
        if pooling == "none":
            parts = list(parts)
            n_rows = sum(len(text) for part in parts for text in part)
        vectors = np.empty((n_rows, engine.width), np.float32)
        job = EmbedJob(n_texts, vectors, passthrough.threads("n_threads", n_threads))
        try:
            for part in parts:
                engine.submit(job, part)
            if n_texts:
                job.wait(progress)
        finally:
            job.future.cancel()
        if not np.isfinite(vectors).all():
            raise ModelError("the model gave values that are not finite; its file may be damaged")
        return vectors

    def _engine(self, pooling: str) -> PoolingEngine:
        """The engine for a pooling type. Threads that race here all get the same one."""
        key = pooling, os.getpid()  # an engine does not survive a fork
        is_typed = pooling == "rank" and self._has_token_types and self._vocab.is_wordpiece
        separator = self._vocab.named["sep"] if is_typed else None
        return self._engines.get(key) or self._engines.setdefault(
            key, PoolingEngine(Pooler(self._native_model, pooling, separator))
        )


def _is_ids(text: object) -> bool:
    return isinstance(text, list | tuple | np.ndarray)
