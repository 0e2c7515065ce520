"""Turns texts into the token lists that embedding and reranking need, and waits for the result."""

import os
from collections.abc import Sequence

import numpy as np

from llamacffi._base import checks
from llamacffi._base.errors import ContextFullError, ModelError
from llamacffi._engine.jobs.embed import EmbedJob
from llamacffi._engine.pooling import PoolingEngine
from llamacffi._native import options
from llamacffi._native.interop import Floats
from llamacffi._native.pooler import Pooler, pooling_name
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
        pooling: str | int | None,
        truncate: bool,
        n_threads: int | None,
        progress: Progress | None,
    ) -> Floats:
        name = pooling_name(self._weights, pooling)
        inputs = [self._tokenize(f"text {i}", text, truncate) for i, text in enumerate(texts)]
        return self._run(inputs, name, n_threads, progress)

    def embed_tokens(self, text: str, n_threads: int | None, progress: Progress | None) -> Floats:
        tokens = self._tokenize("the text", text, truncate=False)
        return self._run([tokens], "none", n_threads, progress)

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
        return self._run(inputs, "rank", n_threads, progress)[:, 0].copy()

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
        named = vocab.named
        end = named["sep"] if named["eos"] is None else named["eos"]
        bos, eos, sep = (
            [token] if vocab.adds[name] and token is not None else []
            for name, token in (("bos", named["bos"]), ("eos", end), ("sep", named["sep"]))
        )
        return bos + words + eos + sep, eos or sep

    def _tokenize(self, name: str, text: str, truncate: bool) -> list[int]:
        tokens = self._vocab.tokenize(checks.text(name, text))
        if not tokens:
            raise ValueError(f"{name} has no tokens to embed")
        closers = (self._vocab.named["eos"], self._vocab.named["sep"])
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
        self._weights.resource.check()
        return self._engines.get(key) or self._engines.setdefault(
            key, PoolingEngine(Pooler(self._weights, pooling))
        )
