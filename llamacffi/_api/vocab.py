"""`Vocab`."""

from collections.abc import Iterable
from typing import Any

from llamacffi._api import splitting
from llamacffi._api.handle import Handle
from llamacffi._engine.pooling.embedding_prompt import EmbeddingPrompt
from llamacffi._gguf import reader as gguf
from llamacffi._hub import resolve as hub
from llamacffi._loader import compat
from llamacffi._native.model import NativeModel
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks
from llamacffi._utils.files import StrPath


class Vocab(Handle[Tokenizer]):
    """A model's tokenizer. `Vocab(source)` loads it without the weights.

    `bos`, `eos`, `eot`, `sep`, `pad`, `mask` and `nl` are special tokens' ids, or `None`.

    Raises:
        ModelError: `source` is not a GGUF file with a tokenizer.
    """

    bos: int | None
    eos: int | None
    eot: int | None
    sep: int | None
    pad: int | None
    mask: int | None
    nl: int | None
    _is_owned = False

    def __init__(self, source: StrPath) -> None:
        compat.require_safe_layer()
        with checks.argument("source"):
            header = gguf.read(hub.model(source).path, "model", "vocabulary", "draft head")
        _attach(self, Tokenizer(NativeModel(header, {"vocab_only": True})))
        self._is_owned = True

    @property
    def ptr(self) -> Any:
        """The `llama_vocab *`, for `raw` calls."""
        self._inner.resource.check()
        return self._inner.ptr

    def close(self) -> None:
        """Free the vocabulary. One that belongs to a `Model` is closed with the model instead."""
        if self._is_owned:
            self._inner.resource.close()

    def __len__(self) -> int:
        return self._inner.size

    def __repr__(self) -> str:
        return f"<Vocab of {len(self)} tokens>"

    def tokenize(
        self, text: str, *, add_special: bool = True, parse_special: bool = False
    ) -> list[int]:
        """The token ids of `text`.

        `add_special` adds the boundary tokens that the model expects. `parse_special` reads text
        that spells a control token as that token.
        """
        self._inner.resource.check()
        with checks.argument("text"):
            return self._inner.tokenize(text, add_special=add_special, parse_special=parse_special)

    def offsets(self, text: str, *, add_special: bool = True) -> list[tuple[int, int]]:
        """The `(start, end)` in `text` of each token of `tokenize`, or `(0, 0)` for a boundary."""
        self._inner.resource.check()
        with checks.argument("text"):
            return self._inner.offsets(text, add_special=add_special)

    def detokenize(self, tokens: Iterable[int], *, special: bool = False) -> str:
        """The text of a whole token list. `special` spells out control tokens."""
        self._inner.resource.check()
        with checks.argument("tokens"):
            return self._inner.detokenize(tokens, special=special)

    def split(
        self,
        text: str,
        max_tokens: int,
        *,
        overlap: int = 0,
        prompt_name: str | None = None,
        prompt: str | None = None,
    ) -> list[str]:
        """`text` as passages, cut between paragraphs, or else lines, sentences or words.

        Each is a substring with no space at its ends, and together they leave out only space.

        Args:
            max_tokens: The most that `tokenize` may give for a passage, with its boundary tokens
                and its prompt. An embedding model's own length is a limit too.
            overlap: The most tokens that a passage repeats from the one before.
            prompt_name: The prompt that `embed` will put before each passage, to leave room for.
            prompt: The text of such a prompt, as `"passage: "`.

        Raises:
            ValueError: `max_tokens` is too few for one character, or for more than `overlap`.
        """
        self._inner.resource.check()
        with checks.argument("text"):
            before = EmbeddingPrompt(self._inner.model.header, prompt_name, prompt)
            return splitting.split(self._inner, text, max_tokens, overlap, before)

    def piece(self, token: int, *, special: bool = False) -> bytes:
        """What one token adds to a text. That can be part of a character, hence bytes."""
        with self._inner.resource, checks.argument("token"):
            return self._inner.piece(self._inner.id(token), special)

    def is_eog(self, token: int) -> bool:
        """Whether `token` ends generation. A model can have several such tokens."""
        with self._inner.resource, checks.argument("token"):
            return self._inner.is_eog(self._inner.id(token))


def of_model(tokenizer: Tokenizer) -> Vocab:
    return _attach(Vocab.__new__(Vocab), tokenizer)


def _attach(vocab: Vocab, tokenizer: Tokenizer) -> Vocab:
    vars(vocab).update(tokenizer.named, _inner=tokenizer)
    return vocab
