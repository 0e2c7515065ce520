"""Text to tokens and back."""

import functools
import itertools
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from llamacffi import raw
from llamacffi._artifacts import hub
from llamacffi._base import checks
from llamacffi._base.errors import ModelError
from llamacffi._base.files import StrPath
from llamacffi._loader import compat
from llamacffi._native import gguf, interop
from llamacffi._native.resource import Handle
from llamacffi._native.threads import in_thread
from llamacffi._native.weights import Weights

_MAX_BYTES = 1 << 30  # llama.cpp counts in 32 bits, and escaping can grow the text

# Some BPE vocabularies split text with std::regex, which recurses for each character matched.
_STACK_PER_BYTE = 512
_SHORT = 1000  # bytes that are safe on any thread's stack
_MAX_RUN = 1_000_000


class Vocab(Handle):
    """A model's tokenizer. `Vocab(source)` loads it without the weights.

    `bos`, `eos`, `eot`, `sep`, `pad`, `mask` and `nl` are special tokens' ids, or `None`.
    """

    bos: int | None
    eos: int | None
    eot: int | None
    sep: int | None
    pad: int | None
    mask: int | None
    nl: int | None

    def __init__(self, source: StrPath) -> None:
        compat.require_safe_layer()
        header = gguf.read(hub.model_file(source), "model", "vocabulary")
        self._adopt(Weights(header, {"vocab_only": True}), owned=True)

    @classmethod
    def _of(cls, weights: Weights) -> Self:
        vocab = cls.__new__(cls)
        vocab._adopt(weights, owned=False)
        return vocab

    def _adopt(self, weights: Weights, *, owned: bool) -> None:
        lib = raw.lib
        self._weights, self._owned, self._resource = weights, owned, weights.resource
        self._outputs: dict[int, bytes | None] = {}
        with self._resource as model:
            self._ptr = vocab = lib.llama_model_get_vocab(model)
            self._address = interop.address(vocab)
            self._size = lib.llama_vocab_n_tokens(vocab)
            self._type = lib.llama_vocab_type(vocab)
            if self._type == lib.LLAMA_VOCAB_TYPE_NONE:
                raise ModelError(f"{weights.header.files[0]} has no tokenizer")
            for name in ("bos", "eos", "eot", "sep", "pad", "mask", "nl"):
                token = getattr(lib, f"llama_vocab_{name}")(vocab)
                setattr(self, name, token if 0 <= token < self._size else None)
            self._adds = {
                name: getattr(lib, f"llama_vocab_get_add_{name}")(vocab)
                for name in ("bos", "eos", "sep")
            }
            self._suppressed = compat.suppressed_tokens(vocab)

    @property
    def ptr(self) -> Any:
        """The `llama_vocab *`, for `raw` calls."""
        self._resource.check()
        return self._ptr

    def close(self) -> None:
        """Free the vocabulary. One that belongs to a `Model` is closed with the model instead."""
        if self._owned:
            self._resource.close()

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<Vocab of {self._size} tokens>"

    def tokenize(
        self, text: str, *, add_special: bool = True, parse_special: bool = False
    ) -> list[int]:
        """`add_special` adds the boundary tokens that the model expects.

        `parse_special` reads text that spells a control token as that token.
        """
        data = checks.text("text", text).encode()
        if len(data) > _MAX_BYTES:
            raise ValueError(f"a text can have {_MAX_BYTES:,} bytes, not {len(data):,}")
        self._check_spellable(text)
        if add_special:
            self._check_boundaries()
        native = functools.partial(self._tokenize, data, bool(add_special), bool(parse_special))
        if len(data) <= _SHORT or self._type != raw.lib.LLAMA_VOCAB_TYPE_BPE:
            return native()
        megabytes = 2 + (_longest_match(data) * _STACK_PER_BYTE >> 20)
        return in_thread(native, stack_size=megabytes << 20)

    def detokenize(self, tokens: Iterable[int], *, special: bool = False) -> str:
        """The text of a whole token list. `special` spells out control tokens."""
        ids = self._ids(tokens)
        with self._resource:
            data = b"".join([self._piece(token, special) for token in ids])
        # llama_detokenize would keep this space after a BOS, and delete others before punctuation.
        return data.removeprefix(self._added_prefix).decode(errors="replace")

    def piece(self, token: int, *, special: bool = False) -> bytes:
        """What one token adds to a text. That can be part of a character, hence bytes."""
        with self._resource:
            return self._piece(self._id(token), special)

    def is_eog(self, token: int) -> bool:
        """Whether `token` ends generation. A model can have several such tokens."""
        with self._resource:
            return self._is_eog(self._id(token))

    # The rest serves the package. `_piece`, `_is_eog` and `_output` need the model in use.

    def _id(self, token: object, name: str = "a token id") -> int:
        return checks.integer(name, token, 0, self._size - 1)

    def _ids(self, tokens: Iterable[int]) -> list[int]:
        ids = checks.items("tokens", tokens)
        if set(map(type, ids)) == {int} and min(ids) >= 0 and max(ids) < self._size:
            return ids
        return [self._id(token) for token in ids]

    def _is_eog(self, token: int) -> bool:
        return bool(interop.quick("llama_vocab_is_eog")(self._address, token))

    def _piece(self, token: int, special: bool = False) -> bytes:
        to_piece, size = interop.quick("llama_token_to_piece"), -64
        while size < 0:
            buffer = raw.ffi.new("char[]", -size)
            size = to_piece(self._address, token, interop.address(buffer), -size, 0, special)
        return bytes(raw.ffi.unpack(buffer, size))

    def _output(self, token: int) -> bytes | None:
        """What a generated token adds to the text, or `None` if it ends the text."""
        if token not in self._outputs:
            self._outputs[token] = None if self._is_eog(token) else self._piece(token)
        return self._outputs[token]

    def _having(self, attributes: int) -> list[int]:
        """The tokens that have any of the `LLAMA_TOKEN_ATTR_*` flags."""
        return [int(token) for token in np.flatnonzero(self._attributes & attributes)]

    @functools.cached_property
    def _attributes(self) -> NDArray[np.int64]:
        get = interop.quick("llama_vocab_get_attr")
        with self._resource:
            return np.fromiter(
                map(get, itertools.repeat(self._address), range(len(self))), np.int64
            )

    @functools.cached_property
    def _added_prefix(self) -> bytes:
        """The space that some tokenizers put before a text."""
        if self._alphabet is not None:
            adds = self._weights.header.metadata.get("tokenizer.ggml.add_space_prefix", True)
            return b" " if adds else b""
        first = self.tokenize("a", add_special=False)[:1]
        return b" " if first and self.piece(first[0]).startswith(b" ") else b""

    @functools.cached_property
    def _alphabet(self) -> frozenset[str] | None:
        """The characters of a SentencePiece vocabulary that cannot fall back on bytes."""
        lib = raw.lib
        if self._type != lib.LLAMA_VOCAB_TYPE_SPM:
            return None
        if len(self._having(lib.LLAMA_TOKEN_ATTR_BYTE)) >= 256:
            return None
        pieces = (self.piece(token).decode(errors="ignore") for token in range(len(self)))
        return frozenset(piece for piece in pieces if len(piece) == 1)

    def _check_spellable(self, text: str) -> None:
        """llama.cpp throws through C when it meets a character that it cannot spell."""
        if self._alphabet is not None and text:
            used = set(text) | set(self._added_prefix.decode())
            if unknown := used - self._alphabet:
                raise ValueError(f"this vocabulary has no token for {min(unknown)!r}")

    def _check_boundaries(self) -> None:
        """llama.cpp asserts that a boundary token exists before it adds one."""
        for name in ("bos", "eos"):
            if self._adds[name] and getattr(self, name) is None:
                raise ModelError(f"this vocabulary asks for a {name} token, but names none")

    def _tokenize(self, data: bytes, add_special: bool, parse_special: bool) -> list[int]:
        count = -(len(data) + 8)
        with self._resource:
            while count < 0:
                tokens = raw.ffi.new("llama_token[]", -count)
                count = raw.lib.llama_tokenize(
                    self._ptr, data, len(data), tokens, -count, add_special, parse_special
                )
        return list(raw.ffi.unpack(tokens, count))


def _longest_match(data: bytes) -> int:
    """A bound on what a splitting pattern can match: a run of non-space and a run of space."""
    if len(data) <= _MAX_RUN:
        return len(data)
    is_space = np.frombuffer(data, np.uint8) <= ord(" ")
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    longest = int(np.diff(edges, prepend=-1, append=len(data) - 1).max())
    if longest > _MAX_RUN:
        raise ValueError(
            f"the text has an unbroken run of {longest:,} bytes; the limit is {_MAX_RUN:,}"
        )
    return max(2 * longest, _MAX_RUN)
