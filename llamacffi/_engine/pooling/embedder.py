"""Turns texts into the token lists that embedding and reranking need, and waits for the result."""

import os
from collections.abc import Callable, Sequence

import numpy as np

from llamacffi._base import checks
from llamacffi._base.errors import ContextFullError, ModelError
from llamacffi._engine.pooling.embedding_prompt import EmbeddingPrompt
from llamacffi._engine.pooling.engine import PoolingEngine
from llamacffi._engine.pooling.job import EmbedJob
from llamacffi._engine.pooling.rerank_prompt import RerankPromptBuilder
from llamacffi._native import options
from llamacffi._native.interop import Floats
from llamacffi._native.pooler import CLASSIFIER, Pooler, pooling_name
from llamacffi._native.tokenizer import Tokenizer
from llamacffi._native.weights import Progress, Weights


class Embedder:
    def __init__(self, weights: Weights, vocab: Tokenizer) -> None:
        self._weights = weights
        self._vocab = vocab
        self._engines: dict[tuple[str, int], PoolingEngine] = {}  # by pooling and process

    def embed(
        self,
        texts: Sequence[str],
        prompt_name: str | None,
        pooling: str | int | None,
        truncate: bool,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        self._weights.check_usable()
        with checks.argument("pooling"):
            name = pooling_name(self._weights, pooling)
        prompt = EmbeddingPrompt(self._weights.header, prompt_name)
        with checks.argument("texts"):
            inputs = checks.each(
                texts, lambda index, text: self._tokenize(f"text {index}", text, prompt, truncate)
            )
        return self._run(inputs, name, n_threads, progress)

    def embed_tokens(self, text: str, n_threads: int | None, progress: Progress | None) -> Floats:
        self._weights.check_usable()
        with checks.argument("text"):
            tokens = self._tokenize("the text", text, str, truncate=False)
        return self._run([tokens], "none", n_threads, progress)

    def rerank(
        self,
        query: str,
        documents: Sequence[str],
        truncate: bool,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        self._weights.check_usable()
        column = self._score_column()
        with checks.argument("query"):
            builder = RerankPromptBuilder(self._vocab, self._head("query", query, truncate=False))

        def pair(index: int, document: str) -> list[int]:
            name = f"document {index}"
            tokens = builder.whole(document := self._head(name, document, truncate))
            if len(tokens) > self._weights.max_seq_length:
                tokens = self._fit(f"{name} with the query", *builder.parts(document), truncate)
            return tokens

        with checks.argument("documents"):
            pairs = checks.each(documents, pair)
        return self._run(pairs, "rank", n_threads, progress)[:, column].copy()

    def _score_column(self) -> int:
        """The classifier's output that says how relevant a document is."""
        tensors = self._weights.header.tensors
        if not CLASSIFIER & tensors.keys():
            raise ModelError("this model cannot rerank: it has no classifier head")
        if self._has_token_types and "cls.weight" not in tensors:
            raise ModelError(
                "llama.cpp would score this reranker wrongly, because its pooler was lost in "
                "conversion. Convert it again with `llamacffi convert`, which keeps the pooler."
            )
        labels = self._weights.header.get("classifier.output_labels", ())
        if self._weights.n_labels == 1:
            return 0
        names = [label.lower() for label in labels]
        if sorted(names) != ["no", "yes"]:
            raise ModelError(
                f"this model cannot rerank: it is a classifier of {self._weights.n_labels} labels "
                f"({', '.join(labels)}), and gives no one score for a document"
            )
        return names.index("yes")

    @property
    def _has_token_types(self) -> bool:
        """A BERT marks the second text of a pair, which llama.cpp does not."""
        header = self._weights.header
        count: int = header.metadata.get("tokenizer.ggml.token_type_count", 1)
        return header.architecture == "bert" and count > 1

    def _tokenize(
        self, name: str, text: str, prompt: Callable[[str], str], truncate: bool
    ) -> list[int]:
        tokens = self._vocab.tokenize(prompt(self._head(name, text, truncate)))
        if not tokens:
            raise ValueError(f"{name} has no tokens to embed")
        closers = (self._vocab.named["eos"], self._vocab.named["sep"])
        end = len(tokens) - (tokens[-1] in closers)
        return self._fit(name, [], tokens[:end], tokens[end:], truncate)

    def _head(self, name: str, text: str, truncate: bool) -> str:
        """As much of `text` as can matter."""
        if truncate:
            return self._vocab.head(checks.text(name, text), self._weights.max_seq_length)
        self._vocab.check_may_fit(name, checks.text(name, text), self._weights.max_seq_length)
        return text

    def _fit(
        self, name: str, head: list[int], body: list[int], tail: list[int], truncate: bool
    ) -> list[int]:
        limit = self._weights.max_seq_length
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
        inputs: list[list[int]],
        pooling: str,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        checks.callback("progress", progress)
        engine = self._engine(pooling)
        n_rows = sum(map(len, inputs)) if pooling == "none" else len(inputs)
        vectors = np.empty((n_rows, engine.width), np.float32)
        job = EmbedJob(inputs, vectors, options.threads("n_threads", n_threads))
        if inputs:
            engine.submit(job)
            job.wait(progress)
        if not np.isfinite(vectors).all():
            raise ModelError("the model gave values that are not finite; its file may be damaged")
        return vectors

    def _engine(self, pooling: str) -> PoolingEngine:
        """Threads that race here all get the first, and the others never make a context."""
        key = pooling, os.getpid()  # an engine does not survive a fork
        is_typed = pooling == "rank" and self._has_token_types and self._vocab.is_wordpiece
        separator = self._vocab.named["sep"] if is_typed else None
        return self._engines.get(key) or self._engines.setdefault(
            key, PoolingEngine(Pooler(self._weights, pooling, separator))
        )
