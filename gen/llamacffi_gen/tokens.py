"""C tokens that know their place, and doubts that the preprocessor has about them."""

from collections.abc import Sequence
from typing import NamedTuple

# `DOUBT("why")` stands for text that the library's compiler may differ on.
DOUBT = "llamacffi_doubt"
OPENERS = ("(", "[", "{")
CLOSERS = (")", "]", "}")


class Token(NamedTuple):
    text: str
    place: str  # such as "llama.h:12"
    condition: str = ""  # the unknown macros without which it would not be there


def depends_on(macros: str) -> str:
    """The reason for refusing what unknown macros decide."""
    return f"it depends on {macros}, which the headers do not define"


def texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def group_end(words: Sequence[str], start: int) -> int:
    """The index after the bracket that closes the one at `start`, or the end if none does."""
    depth = 0
    for index in range(start, len(words)):
        depth += (words[index] in OPENERS) - (words[index] in CLOSERS)
        if depth <= 0:
            return index + 1
    return len(words)
