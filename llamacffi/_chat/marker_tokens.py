"""A reply format as one vocabulary spells it.

Where the vocabulary has a token for a marker, only that token is the marker. So each such token
gets a character that no text can hold, in the format and in what the parser is fed.
"""

import re
import weakref

from llamacffi._chat.escaping import specials_of
from llamacffi._chat.format.definition import MARKERS, ChatFormat
from llamacffi._native.tokenizer.tokenizer import Tokenizer

_KEPT = 16  # formats for each vocabulary
_MARKER = re.compile(f"([{MARKERS}])")


class MarkerTokens:
    def __init__(self, chat_format: ChatFormat, vocab: Tokenizer) -> None:
        specials = specials_of(vocab)
        self.characters: dict[int, str] = {}  # by token
        self.names: dict[str, str] = {}  # by character
        self.tokens: dict[str, int] = {}

        def character(found: re.Match[str]) -> str:
            token = specials.tokens[found[0]]
            own = self.characters.setdefault(token, chr(ord(MARKERS[0]) + len(self.characters)))
            self.names[own] = found[0]
            self.tokens[own] = token
            return own

        self.format: ChatFormat = chat_format.respelt(
            lambda pattern: specials.pattern.sub(character, pattern)
        )
        with vocab.resource:
            self.ends = {own for token, own in self.characters.items() if vocab.is_eog(token)}
        # What each adds to a text, in which a control token has no place.
        self.texts = {c: "" if name in specials.control else name for c, name in self.names.items()}
        self.translation = str.maketrans(self.texts)
        self._by_name = {name: own for own, name in self.names.items()}
        self._specials = specials.pattern

    def respell(self, text: str) -> str:
        """`text`, whose markers are spelt out, as the parser would be fed it."""
        return self._specials.sub(lambda found: self._by_name.get(found[0], found[0]), text)

    def pieces(self, text: str) -> list[str | int]:
        """Its markers as tokens, and the texts between them."""
        return [self.tokens.get(piece, piece) for piece in _MARKER.split(text) if piece]

    def before_the_end(self, text: str) -> str:
        """As much of `text` as comes before any token that ends a generation."""
        return text[: min((text.index(end) for end in self.ends if end in text), default=None)]


_marker_tokens: weakref.WeakKeyDictionary[Tokenizer, dict[ChatFormat, MarkerTokens]] = (
    weakref.WeakKeyDictionary()
)


def marker_tokens_of(chat_format: ChatFormat, vocab: Tokenizer) -> MarkerTokens:
    known = _marker_tokens.get(vocab, {})
    if chat_format not in known:
        known = _marker_tokens[vocab] = dict(
            [*known.items(), (chat_format, MarkerTokens(chat_format, vocab))][-_KEPT:]
        )
    return known[chat_format]
