"""Keeps text from users as text.

A prompt is rendered and tokenized whole, because tokenizing in pieces changes ids. So where
untrusted text spells a special token, that span alone is swapped for a placeholder, which passes
through the template and is then tokenized as plain text.
"""

import bisect
import itertools
import os
import re
import weakref
from collections.abc import Collection, Iterator, Mapping
from typing import Any, Generic, TypeVar

from llamacffi._native.tokenizer.tokenizer import Tokenizer

T = TypeVar("T")


class Specials:
    """A vocabulary's tokens that are recognised in text by their names."""

    def __init__(self, vocab: Tokenizer) -> None:
        self.control = {vocab.name(token): token for token in vocab.control_tokens}
        self.control.pop("", None)
        # Some vocabularies list runs of spaces, digits and words here. Those are not markers.
        named = ((vocab.name(token), token) for token in vocab.user_defined_tokens)
        self.markers = {
            name: token
            for name, token in named
            if len(name.strip()) > 1 and not name.strip().isalnum()
        }
        self.tokens = self.control | self.markers
        self.ids = set(self.tokens.values())
        names = sorted(self.tokens, key=len, reverse=True)
        self.pattern = re.compile("|".join(map(re.escape, names)) or "(?!)")
        firsts = [re.escape(first) for first in {name[0] for name in names} if first in "<[]｜"]  # noqa: RUF001
        self.first = re.compile("|".join(firsts) or "(?!)")  # character of a name
        self._sorted = sorted(names)
        self._longest = max(map(len, names), default=0)
        self.strict = re.compile("|".join([self.pattern.pattern, *firsts]))

    def ends_inside_a_name(self, text: str) -> bool:
        tail = text.rstrip()[-self._longest :]
        for found in self.first.finditer(tail):
            start = tail[found.start() :]
            index = bisect.bisect_right(self._sorted, start)
            if index < len(self._sorted) and self._sorted[index].startswith(start):
                return True
        return False


_specials: weakref.WeakKeyDictionary[Tokenizer, Specials] = weakref.WeakKeyDictionary()


def specials_of(vocab: Tokenizer) -> Specials:
    return _specials.get(vocab) or _specials.setdefault(vocab, Specials(vocab))


class SpecialTokenEscaper(Generic[T]):
    """Hides spans and attachments of type `T` from one conversation's template."""

    def __init__(self, vocab: Tokenizer) -> None:
        self._vocab = vocab
        self._specials = specials_of(vocab)
        self._placeholders: dict[str, str] = {}  # the same for the same text, so it compares equal
        self._hidden: list[str | T] = []
        self._sentinels = itertools.count()
        # Digits come through `upper`, `trim` and `tojson` unchanged, and nobody can guess these.
        self._fence = str(int.from_bytes(os.urandom(12)))
        self._sentinel = re.compile(rf"{self._fence}-\d+-{self._fence}")
        self.part_break = self.sentinel()  # stands between two text parts of a message

    def placeholder(self, item: str | T) -> str:
        if isinstance(item, str) and item in self._placeholders:
            return self._placeholders[item]
        self._hidden.append(item)
        placeholder = f"{self._fence}_{len(self._hidden) - 1}_{self._fence}"
        if isinstance(item, str):
            self._placeholders[item] = placeholder
        return placeholder

    def sentinel(self) -> str:
        """A sentinel: a mark that shows where a text has ended up in the prompt, and gives no
        token.
        """
        return f"{self._fence}-{next(self._sentinels)}-{self._fence}"

    def sentinels_in(self, rendered: str) -> set[str]:
        return set(self._sentinel.findall(rendered))

    def without_sentinels(self, rendered: str) -> str:
        return self._sentinel.sub("", rendered)

    def markers_in(self, text: str) -> frozenset[str]:
        return frozenset(self._specials.pattern.findall(text))

    def count(self, rendered: str) -> int:
        """How many special tokens it has."""
        return len(self._specials.pattern.findall(rendered))

    def may_join(self, text: str, cuts: Collection[str]) -> bool:
        """Whether a template could make a special token's name from pieces of a protected `text`.

        `cuts` are the strings at which that template cuts or replaces text.
        """
        specials = self._specials
        if not specials.first.search(text):
            return False
        is_cut = any(cut in text for cut in cuts)
        return is_cut or any(map(specials.ends_inside_a_name, text.split(self.part_break)))

    def protect(
        self, value: Any, *, is_strict: bool = False, spared: frozenset[str] = frozenset()
    ) -> Any:
        """A copy of JSON-like `value`, with placeholders for the special tokens' names.

        With `is_strict`, it also hides each character that such a name could begin with.
        """
        pattern = self._specials.strict if is_strict else self._specials.pattern

        def hide(found: re.Match[str]) -> str:
            return found[0] if found[0] in spared else self.placeholder(found[0])

        def copy(item: Any) -> Any:
            if isinstance(item, str):
                return pattern.sub(hide, item)
            if isinstance(item, Mapping):
                return {copy(key): copy(inner) for key, inner in item.items()}
            return list(map(copy, item)) if isinstance(item, list | tuple) else item

        return copy(value)

    def tokenize(self, rendered: str, template_source: str) -> Iterator[int | T]:
        """The tokens of `rendered`, with each attachment in its place."""
        rendered = self.without_sentinels(rendered)
        parts = re.split(rf"{self._fence}_(\d+)_{self._fence}", rendered)
        emitted = "\0".join([template_source, *parts[::2]])
        text = parts[0]
        follows_text = False
        for index, after in zip(parts[1::2], parts[2::2], strict=True):
            item = self._hidden[int(index)]
            if isinstance(item, str) and item in self._specials.markers and item not in emitted:
                text += item + after  # it means nothing to this template, so it is an ordinary word
                continue
            before = self._trusted(text, follows_text)
            yield from before
            follows_text = before[-1] not in self._specials.ids if before else follows_text
            yield from self._plain(item, follows_text) if isinstance(item, str) else [item]
            text = after
            follows_text = isinstance(item, str)
        yield from self._trusted(text, follows_text)

    def _trusted(self, text: str, follows_text: bool) -> list[int]:
        return self._continuing(text, follows_text, parse_special=True)

    def _plain(self, text: str, follows_text: bool) -> list[int]:
        """llama.cpp finds user-defined tokens even in plain text, so split until it cannot."""
        tokens = self._continuing(text, follows_text, parse_special=False)
        if len(text) == 1 or not self._specials.ids.intersection(tokens):
            return tokens
        return self._plain(text[0], follows_text) + self._plain(text[1:], follows_text=True)

    def _continuing(self, text: str, follows_text: bool, *, parse_special: bool) -> list[int]:
        if follows_text:
            return self._vocab.continuation(text, parse_special=parse_special)
        return self._vocab.tokenize(text, add_special=False, parse_special=parse_special)
