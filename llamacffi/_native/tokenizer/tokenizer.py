"""Text to tokens and back."""

import ctypes
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from llamacffi import _interop as interop
from llamacffi import raw
from llamacffi._gguf import own_keys
from llamacffi._loader import compat
from llamacffi._native.model import NativeModel
from llamacffi._native.tokenizer import offsets, segments
from llamacffi._native.tokenizer.wordpiece import WordPiece
from llamacffi._native.worker import in_thread
from llamacffi._utils import checks, limits
from llamacffi._utils.errors import ContextFullError, ModelError
from llamacffi._utils.locks import cached_property

_USUAL_LENGTH = 8  # characters; few texts have longer tokens on average
_USUAL_PIECE = 32  # bytes
_WORTH_COUNTING = 1 << 16  # characters, up to which an error gives the exact number of tokens
_MARGIN = 256  # tokens at the end of a text that what follows could change

# Some BPE vocabularies split text with std::regex, which recurses for each character matched.
_STACK_PER_BYTE = 512
_SHORT = 1000  # bytes that are safe on any thread's stack

_MARKER = re.compile(r"<[^\s<>]{1,40}>|\[/?[A-Z_]{1,20}]")
_DECOYS = ("\x01", "0", "x")  # the first that does not merge with the text is used


class Output(NamedTuple):
    """What a generated token adds to a reply."""

    data: bytes
    is_marker: bool  # a control or user-defined token


class Tokenizer:
    """A native vocabulary. Methods that take a token need it checked, and `resource` in use."""

    def __init__(self, native_model: NativeModel) -> None:
        lib = raw.lib
        self.model = native_model
        self.resource = native_model.resource
        self._outputs: dict[int, Output | None] = {}
        self._texts: dict[int, bytes] = {}
        self._is_eog = interop.keeping_gil("llama_vocab_is_eog")
        with self.resource as model:
            self.ptr = vocab = lib.llama_model_get_vocab(model)
            self.address = interop.address(vocab)
            self.size = lib.llama_vocab_n_tokens(vocab)
            self._type = lib.llama_vocab_type(vocab)
            if self._type == lib.LLAMA_VOCAB_TYPE_NONE:
                raise ModelError(f"{native_model.header.files[0]} has no tokenizer")
            self.named: dict[str, int | None] = {}
            for name in ("bos", "eos", "eot", "sep", "pad", "mask", "nl"):
                token = getattr(lib, f"llama_vocab_{name}")(vocab)
                self.named[name] = token if 0 <= token < self.size else None
            self.fim_tokens: dict[str, int] = {}  # those that it has, for filling in the middle
            for name in ("pre", "suf", "mid", "rep", "sep"):
                token = getattr(lib, f"llama_vocab_fim_{name}")(vocab)
                if 0 <= token < self.size:
                    self.fim_tokens[name] = token
            self.adds: dict[str, bool] = {
                name: getattr(lib, f"llama_vocab_get_add_{name}")(vocab)
                for name in ("bos", "eos", "sep")
            }
            self.suppressed = compat.suppressed_tokens(vocab)
        listed = native_model.header.metadata.get(own_keys.END_TOKENS, ())
        self._more_ends = {token for token in listed if 0 <= token < self.size}

    def tokenize(
        self, text: str, *, add_special: bool = True, parse_special: bool = False
    ) -> list[int]:
        limits.check("the text", len(checks.text("text", text)), limits.TEXT, "characters")
        if add_special:
            self._check_boundaries()
        if len(text) < 2 * segments.LENGTH and not self.is_wordpiece:
            return self._whole(text, bool(add_special), bool(parse_special))
        before, after = self._boundaries(bool(add_special))
        return [*before, *self._long(text, bool(parse_special)), *after]

    def offsets(self, text: str, *, add_special: bool = True) -> list[offsets.Span]:
        """The characters that each token of `tokenize` stands for. A boundary token has none."""
        tokens = self.tokenize(text, add_special=False)
        if self.is_wordpiece:
            spans = self._wordpiece.offsets(text)
        else:
            with self.resource:
                spans = offsets.of_pieces(text, list(map(self.text_of, tokens)), self.added_prefix)
        before, after = self._boundaries(add_special)
        return [(0, 0)] * len(before) + spans + [(0, 0)] * len(after)

    def head(self, text: str, limit: int, *, parse_special: bool = False) -> str:
        """`text`, or a start of it that is sure to have more than `limit` tokens."""
        length = max(_USUAL_LENGTH * (limit + _MARGIN), _WORTH_COUNTING)
        while length < len(text):
            tokens = self.tokenize(text[:length], add_special=False, parse_special=parse_special)
            if len(tokens) > limit + _MARGIN:
                return text[:length]
            length *= 2
        return text

    def check_may_fit(
        self, what: str, text: str, limit: int, *, parse_special: bool = False
    ) -> None:
        """Refuse a text that is far too long, without tokenizing all of it."""
        if len(self.head(text, limit, parse_special=parse_special)) < len(text):
            raise ContextFullError(
                f"{what} has {len(text):,} characters, which make more tokens than the {limit} "
                "that there is room for",
                needed=limit + _MARGIN,
                available=limit,
            )

    def continuation(self, text: str, *, parse_special: bool = False) -> list[int]:
        """The tokens of a text that follows another, and so gets no space put before it."""
        plain = functools.partial(self.tokenize, add_special=False, parse_special=parse_special)
        return self._continuation(plain, text)

    def spelt_control_token(self, text: str) -> str | None:
        """The first name of a control token in the start or end of `text`."""
        for name in dict.fromkeys(_MARKER.findall(text[:_SHORT] + text[_SHORT:][-_SHORT:])):
            tokens = self.tokenize(name, add_special=False, parse_special=True)
            with self.resource:
                if len(tokens) == 1 and not self.piece(tokens[0]):
                    return str(name)
        return None

    def detokenize(self, tokens: Iterable[int], *, special: bool = False) -> str:
        ids = self.ids(tokens)
        with self.resource:
            data = b"".join([self.piece(token, special) for token in ids])
        # llama_detokenize would keep this space after a BOS, and delete others before punctuation.
        return data.removeprefix(self.added_prefix).decode(errors="replace")

    def name(self, token: int) -> str:
        """How a template spells `token`."""
        with self.resource:
            return self.piece(token, special=True).decode(errors="replace")

    def turn_ends(self, tokens: list[int]) -> list[int]:
        """The position after each token that ends a turn of a chat."""
        with self.resource:
            ends = {token for token in set(tokens) if token >= 0 and self.is_eog(token)}
        return [at for at, token in enumerate(tokens, 1) if token in ends] if ends else []

    def id(self, token: object, name: str = "a token id") -> int:
        return checks.integer(name, token, 0, self.size - 1)

    def ids(self, tokens: Iterable[int]) -> list[int]:
        ids = checks.items("the tokens", tokens)
        if set(map(type, ids)) == {int} and min(ids) >= 0 and max(ids) < self.size:
            return ids
        return [self.id(token) for token in ids]

    def is_eog(self, token: int) -> bool:
        return self._is_eog(self.address, token) or token in self._more_ends

    def piece(self, token: int, special: bool = False) -> bytes:
        to_piece = interop.keeping_gil("llama_token_to_piece")
        size = -64
        while size < 0:
            buffer = raw.ffi.new("char[]", -size)
            size = to_piece(self.address, token, interop.address(buffer), -size, 0, special)
        return bytes(raw.ffi.unpack(buffer, size))

    def text_of(self, token: int) -> bytes:
        """`piece`, for the tokens that a model says again and again."""
        data = self._texts.get(token)
        if data is None:
            data = self._texts[token] = self.piece(token)
        return data

    def output(self, token: int) -> Output | None:
        """`None` if the token ends the text."""
        if token not in self._outputs:
            lib = raw.lib
            attributes = interop.keeping_gil("llama_vocab_get_attr")(self.address, token)
            markers = lib.LLAMA_TOKEN_ATTR_CONTROL | lib.LLAMA_TOKEN_ATTR_USER_DEFINED
            output = Output(self.piece(token), bool(attributes & markers))
            self._outputs[token] = None if self.is_eog(token) else output
        return self._outputs[token]

    def texts(self) -> list[bytes]:
        """The tokens as the file spells them."""
        with self.resource:
            return list(map(ctypes.string_at, self._for_each("llama_vocab_get_text")))

    def pieces(self) -> list[bytes]:
        """What `piece` gives for each token, with control tokens spelt out, but faster."""
        buffer = ctypes.create_string_buffer(self.size * _USUAL_PIECE)
        starts = range(0, len(buffer), _USUAL_PIECE)
        places = map(ctypes.addressof(buffer).__add__, starts)
        rest = map(itertools.repeat, (_USUAL_PIECE, 0, True))
        with self.resource:
            sizes = list(self._for_each("llama_token_to_piece", places, *rest))
            data = buffer.raw
            return [
                data[at : at + size] if size >= 0 else self.piece(at // _USUAL_PIECE, True)
                for at, size in zip(starts, sizes, strict=True)
            ]

    @cached_property
    def longest_piece(self) -> int:
        return max(map(len, self.pieces()))

    def end_tokens(self) -> list[int]:
        with self.resource:
            native = itertools.compress(range(self.size), self._for_each("llama_vocab_is_eog"))
            return sorted(self._more_ends.union(native))

    def difference(self, other: "Tokenizer") -> str | None:
        """How their ids differ, apart from the unused ones that pad a vocabulary."""
        own = self.texts()
        others = other.texts()
        if own == others:
            return None
        unused = {*self.unused_tokens, *other.unused_tokens}
        for token, (one, two) in enumerate(itertools.zip_longest(own, others)):
            if one != two and token not in unused:
                if one is None or two is None:
                    return f"it has {len(others)} tokens, not {len(own)}"
                return f"its token {token} is {other.name(token)!r}, not {self.name(token)!r}"
        return None

    @property
    def unused_tokens(self) -> list[int]:
        return self._having(raw.lib.LLAMA_TOKEN_ATTR_UNUSED)

    @property
    def control_tokens(self) -> list[int]:
        """Those that plain text never gives."""
        return self._having(raw.lib.LLAMA_TOKEN_ATTR_CONTROL | raw.lib.LLAMA_TOKEN_ATTR_UNKNOWN)

    @property
    def user_defined_tokens(self) -> list[int]:
        """Those that llama.cpp finds by their names, even in plain text."""
        return self._having(raw.lib.LLAMA_TOKEN_ATTR_USER_DEFINED)

    @property
    def is_wordpiece(self) -> bool:
        return self._type == raw.lib.LLAMA_VOCAB_TYPE_WPM

    @property
    def spells_any_text(self) -> bool:
        lib = raw.lib
        kinds = (lib.LLAMA_VOCAB_TYPE_SPM, lib.LLAMA_VOCAB_TYPE_BPE, lib.LLAMA_VOCAB_TYPE_RWKV)
        return self._type in kinds and self._alphabet is None

    def _boundaries(self, add_special: bool) -> tuple[list[int], list[int]]:
        """The tokens that go before a text, and after it."""
        if not add_special:
            return [], []
        self._check_boundaries()
        ends = self._tokenize(b"", True, False)
        has_first = self.is_wordpiece or (self.adds["bos"] and ends[:1] == [self.named["bos"]])
        return (ends[:1], ends[1:]) if has_first else ([], ends)

    def _continuation(self, tokenize: Callable[[str], list[int]], text: str) -> list[int]:
        if text and self.added_prefix:
            for decoy in _DECOYS:  # which takes the space instead
                lead = tokenize(decoy)
                tokens = tokenize(decoy + text)
                if tokens[: len(lead)] == lead:
                    return tokens[len(lead) :]
        return tokenize(text)

    def _long(self, text: str, parse_special: bool) -> list[int]:
        if self.is_wordpiece:
            text.encode()  # a lone surrogate raises as it does with other vocabularies
            return self._wordpiece.tokenize(text, parse_special=parse_special)

        def first(segment: str) -> list[int]:
            return self._whole(segment, False, parse_special)

        later = functools.partial(self._continuation, first)
        parts = segments.cut(text, first, later, self._never_merges)
        return list(itertools.chain(first(next(parts)), *map(later, parts)))

    def _never_merges(self, token: int) -> bool:
        lib = raw.lib
        is_merged_from = self._type != lib.LLAMA_VOCAB_TYPE_SPM  # its bytes
        kinds = lib.LLAMA_TOKEN_ATTR_CONTROL | (0 if is_merged_from else lib.LLAMA_TOKEN_ATTR_BYTE)
        return bool(self._attributes[token] & kinds)

    def _whole(self, text: str, add_special: bool, parse_special: bool) -> list[int]:
        data = text.encode()
        self._check_spellable(text)
        native = functools.partial(self._tokenize, data, add_special, parse_special)
        if self._type != raw.lib.LLAMA_VOCAB_TYPE_BPE:
            return native() if len(text) < 2 * segments.LENGTH else in_thread(native)
        if len(data) <= _SHORT:
            return native()
        return in_thread(
            native, stack_size=(2 + (_longest_match(data) * _STACK_PER_BYTE >> 20)) << 20
        )

    def _having(self, attributes: int) -> list[int]:
        return [int(token) for token in np.flatnonzero(self._attributes & attributes)]

    @cached_property
    def _attributes(self) -> NDArray[np.int64]:
        with self.resource:
            return np.fromiter(self._for_each("llama_vocab_get_attr"), np.int64)

    def _for_each(self, function: str, *rest: Iterable[object]) -> Iterator[Any]:
        """Calls `function(vocab, token, ...)` for each token, with no Python in between."""
        return map(
            interop.keeping_gil(function), itertools.repeat(self.address), range(self.size), *rest
        )

    @cached_property
    def _wordpiece(self) -> WordPiece:
        texts = [text.decode(errors="replace") for text in self.texts()]
        metadata = self.model.header.metadata
        unknown = metadata.get("tokenizer.ggml.unknown_token_id", -1)
        if unknown not in range(self.size) and "[UNK]" not in texts:
            raise ModelError("this vocabulary has no token for an unknown word")
        unknown = unknown if unknown in range(self.size) else texts.index("[UNK]")
        return WordPiece(texts, {*self.control_tokens}, self.user_defined_tokens, unknown, metadata)

    @cached_property
    def added_prefix(self) -> bytes:
        """The space that some tokenizers put before a text."""
        if self._alphabet is not None:
            adds = self.model.header.metadata.get("tokenizer.ggml.add_space_prefix", True)
            return b" " if adds else b""
        first = self.tokenize("a", add_special=False)[:1]
        with self.resource:
            return b" " if first and self.piece(first[0]).startswith(b" ") else b""

    @cached_property
    def _alphabet(self) -> frozenset[str] | None:
        """The characters of a SentencePiece vocabulary that cannot fall back on bytes."""
        lib = raw.lib
        if self._type != lib.LLAMA_VOCAB_TYPE_SPM:
            return None
        if len(self._having(lib.LLAMA_TOKEN_ATTR_BYTE)) >= 256:
            return None
        with self.resource:
            pieces = [self.piece(token).decode(errors="ignore") for token in range(self.size)]
        return frozenset(piece for piece in pieces if len(piece) == 1)

    def _check_spellable(self, text: str) -> None:
        """llama.cpp throws through C when it meets a character that it cannot spell."""
        if self._alphabet is not None and text:
            used = set(text) | set(self.added_prefix.decode())
            unknown = used - self._alphabet
            if unknown:
                raise ValueError(f"this vocabulary has no token for {min(unknown)!r}")

    def _check_boundaries(self) -> None:
        """llama.cpp asserts that a boundary token exists before it adds one."""
        for name in ("bos", "eos"):
            if self.adds[name] and self.named[name] is None:
                raise ModelError(f"this vocabulary asks for a {name} token, but names none")

    def _tokenize(self, data: bytes, add_special: bool, parse_special: bool) -> list[int]:
        count = -(len(data) + 8)
        with self.resource:
            while count < 0:
                tokens = raw.ffi.new("llama_token[]", -count)
                count = raw.lib.llama_tokenize(
                    self.ptr, data, len(data), tokens, -count, add_special, parse_special
                )
        return list(raw.ffi.unpack(tokens, count))


def _longest_match(data: bytes) -> int:
    """A bound on what a splitting pattern can match: a run of non-space and a run of space.

    On Windows, CPython refuses a thread a stack of 256 MB or more.
    """
    if len(data) <= limits.UNBROKEN_RUN:
        return len(data)
    is_space = np.frombuffer(data, np.uint8) <= ord(" ")
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    longest = int(np.diff(edges, prepend=-1, append=len(data) - 1).max())
    limits.check("an unbroken run in the text", longest, limits.UNBROKEN_RUN, "bytes")
    return max(2 * longest, limits.UNBROKEN_RUN)
