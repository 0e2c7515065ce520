"""WordPiece as Hugging Face's `tokenizers` does it, over a GGUF file's vocabulary.

llama.cpp's own keeps one code point of each decomposition and drops spacing marks, so Korean and
Indic words that differ get the same ids.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

_WORD_START = "\u2581"  # the converter's mark, where the original marks the other tokens with ##
_STRETCH = re.compile(r".{1,65536}[^ \n]*", re.DOTALL)  # bounds memory, and cuts no word
_CASED = 100  # capitalised words; an uncased vocabulary has a few among its markers


class WordPiece:
    def __init__(
        self,
        texts: Sequence[str],
        control: Collection[int],
        added: Collection[int],
        unknown: int,
        metadata: Mapping[str, Any],
    ) -> None:
        """`texts` are the tokens as the file spells them."""
        self._names = [
            text if token in control else _original(text) for token, text in enumerate(texts)
        ]
        self._control = control
        self._added = added
        self._unknown = unknown
        # Older files do not say, and llama.cpp then takes even a cased model for uncased.
        is_cased = sum(name.istitle() and name.isalpha() for name in self._names) > _CASED
        self._lowercase = metadata.get("tokenizer.ggml.normalizer.lowercase", not is_cased)
        self._strip_accents = metadata.get("tokenizer.ggml.normalizer.strip_accents")
        self._built: dict[bool, Any] = {}  # a cached method would keep megabytes in a cycle

    def tokenize(self, text: str, *, parse_special: bool) -> list[int]:
        encode = self._tokenizer(parse_special).encode
        return [token for part in _STRETCH.finditer(text) for token in encode(part[0]).ids]

    def offsets(self, text: str) -> list[tuple[int, int]]:
        encode = self._tokenizer(False).encode
        return [
            (part.start() + start, part.start() + end)
            for part in _STRETCH.finditer(text)
            for start, end in encode(part[0]).offsets
        ]

    def _tokenizer(self, parse_special: bool) -> Any:
        if parse_special not in self._built:
            self._built[parse_special] = self._build(parse_special)
        return self._built[parse_special]

    def _build(self, parse_special: bool) -> Any:
        from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

        ids = {name: token for token, name in enumerate(self._names)}
        tokenizer = Tokenizer(models.WordPiece(ids, unk_token=self._names[self._unknown]))
        tokenizer.normalizer = normalizers.BertNormalizer(
            lowercase=self._lowercase, strip_accents=self._strip_accents
        )
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.add_tokens([self._names[token] for token in self._added])
        if parse_special:
            tokenizer.add_special_tokens([self._names[token] for token in self._control])
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # from 1.0 on


def _original(text: str) -> str:
    return text[1:] if text.startswith(_WORD_START) else f"##{text}"
