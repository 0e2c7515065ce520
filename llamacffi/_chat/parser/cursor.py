"""A position in a text that is still growing.

Each step is a coroutine, which waits for more text whenever the answer depends on it. So nothing
that is built from these steps can be affected by where the pieces were cut.
"""

import re
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import TypeAlias, TypeVar

from llamacffi._chat.format.definition import ID, INDEX, KEY, MARKERS, NAME

T = TypeVar("T")
Wait: TypeAlias = Generator[None, None, T]
Slots: TypeAlias = dict[str, str]

_SPACE = re.compile(r"\s*")
_SLOT_TEXT = {
    NAME: re.compile(r"[\w.\-/]*"),
    ID: re.compile(r"[\w.:\-]*"),
    INDEX: re.compile(r"\d*"),
    KEY: re.compile(rf'[^<>"\n{MARKERS}]*'),
}
_CONTINUES_WORD = re.compile(r"\w").match


class Cursor:
    def __init__(self, names: Sequence[str] | None, markers: Mapping[str, str]) -> None:
        """`names` are the tools', if they are known. `markers` spells each marker's character."""
        self.text = ""
        self.at = 0
        self.is_final = False
        self.ran_out = False  # a step has wanted more text than there will ever be
        self._names = None if names is None else sorted(names, key=len, reverse=True)
        self._spelling = str.maketrans(dict(markers))

    def add(self, piece: str) -> None:
        text = self.text
        self.text = ""
        text += piece  # in place, while nothing else refers to it
        self.text = text

    def spelt(self, start: int, end: int) -> str:
        text = self.text[start:end]
        return text if text.isascii() else text.translate(self._spelling)

    def more(self) -> Wait[bool]:
        if self.is_final:
            self.ran_out = True
            return False
        yield
        return True

    def peek(self, ahead: int = 0) -> Wait[str]:
        """The next text, without moving. It is empty at the end."""
        while self.at + ahead >= len(self.text):
            if not (yield from self.more()):
                return ""
        return self.text[self.at + ahead]

    def run(self, characters: re.Pattern[str]) -> Wait[str]:
        """The longest run of a class of characters."""
        start = self.at
        while True:
            self.at = characters.match(self.text, self.at).end()  # type: ignore[union-attr]
            if self.at < len(self.text) or not (yield from self.more()):
                return self.text[start : self.at]

    def space(self) -> Wait[str]:
        return self.run(_SPACE)

    def seek(
        self, characters: re.Pattern[str], before_waiting: Callable[[], None] = lambda: None
    ) -> Wait[str]:
        """Move to the next of these characters and give it, or else move to the end."""
        while not (found := characters.search(self.text, self.at)):
            self.at = len(self.text)
            before_waiting()
            if not (yield from self.more()):
                return ""
        self.at = found.start()
        return found[0]

    def literal(self, expected: str) -> Wait[bool]:
        while not self.text.startswith(expected, self.at):
            is_start = expected.startswith(self.text[self.at : self.at + len(expected)])
            if not (is_start and (yield from self.more())):
                return False
        self.at += len(expected)
        return True

    def match(self, words: Sequence[str], slots: Slots | None = None) -> Wait[Slots | None]:
        """The words of a pattern, with any white space before each. It stays put if they fail.

        A slot that comes twice, or is in `slots`, must have the same text.
        """
        start = self.at
        found = dict(slots or {})
        for word in words:
            if self.at >= len(self.text) or self.text[self.at].isspace():
                yield from self.space()
            if word in _SLOT_TEXT and word not in found:
                found[word] = yield from self._slot(word)
                is_there = bool(found[word])
            else:
                is_there = yield from self._word(found.get(word, word))
            if not is_there:
                self.at = start
                return None
        return found

    def matches(self, words: Sequence[str]) -> Wait[bool]:
        return bool(words) and (yield from self.match(words)) is not None

    def sees(self, words: Sequence[str]) -> Wait[bool]:
        """`matches`, without moving."""
        start = self.at
        is_there = yield from self.matches(words)
        self.at = start
        return is_there

    def sees_the_end(self) -> Wait[bool]:
        start = self.at
        yield from self.space()
        is_end = self.at == len(self.text)
        self.at = start
        return is_end

    def knows(self, name: object) -> bool:
        return isinstance(name, str) and (
            bool(name) if self._names is None else name in self._names
        )

    def _word(self, word: str) -> Wait[bool]:
        if not (yield from self.literal(word)):
            return False
        if _CONTINUES_WORD(word[-1]) and _CONTINUES_WORD((yield from self.peek())):
            self.at -= len(word)
            return False
        return True

    def _slot(self, slot: str) -> Wait[str]:
        if slot != NAME or self._names is None:
            return (yield from self.run(_SLOT_TEXT[slot]))
        for name in self._names:
            if (yield from self._word(name)):
                return name
        return ""
