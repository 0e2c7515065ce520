"""Puts a query and a document together as a reranker expects them."""

import re

from llamacffi._native.tokenizer.tokenizer import Tokenizer


class RerankPromptBuilder:
    def __init__(self, vocab: Tokenizer, query: str) -> None:
        self._vocab = vocab
        self._query = query
        self._before = self._after = ""  # the template's plain text that touches the document
        template = vocab.model.header.metadata.get("tokenizer.chat_template.rerank")
        if template:
            left, right = (self._split(side) for side in template.partition("{document}")[::2])
            self._before = self._filled(left.pop())
            self._after = self._filled(right.pop(0))
            self._head = self._tokens(left)
            self._tail = self._tokens(right)
        else:
            named = vocab.named
            end = named["sep"] if named["eos"] is None else named["eos"]
            bos, eos, sep = (
                [token] if vocab.adds[name] and token is not None else []
                for name, token in (("bos", named["bos"]), ("eos", end), ("sep", named["sep"]))
            )
            self._head = bos + self._plain(query) + eos + sep
            self._tail = eos or sep

    def whole(self, document: str) -> list[int]:
        return self._head + self._plain(self._before + document + self._after) + self._tail

    def parts(self, document: str) -> tuple[list[int], list[int], list[int]]:
        """The tokens before the document, its own, and those after it, for cutting it short."""
        text = self._plain(self._before + document)
        count = len(self._plain(self._before))
        return self._head + text[:count], text[count:], self._plain(self._after) + self._tail

    def _split(self, template: str) -> list[str | int]:
        """Its texts and, between them, its control tokens. Only these may be control tokens."""
        vocab = self._vocab
        used = set(vocab.tokenize(template, add_special=False, parse_special=True))
        ids = {vocab.name(token): token for token in used.intersection(vocab.control_tokens)}
        names = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
        pieces = re.split(f"({names})", template) if ids else [template]
        return [ids[piece] if index % 2 else piece for index, piece in enumerate(pieces)]

    def _filled(self, text: str | int) -> str:
        return str(text).replace("{query}", self._query)

    def _tokens(self, pieces: list[str | int]) -> list[int]:
        parts = ([p] if isinstance(p, int) else self._plain(self._filled(p)) for p in pieces)
        return [token for part in parts for token in part]

    def _plain(self, text: str) -> list[int]:
        return self._vocab.tokenize(text, add_special=False)
