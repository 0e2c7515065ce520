"""Cuts a long text where its tokens do not change.

llama.cpp's tokenizers cannot be interrupted, take tens of bytes for each character, and are
quadratic in control tokens and in characters that they spell as bytes.
"""

import itertools
import re
from collections.abc import Callable, Iterator

LENGTH = 1 << 13  # characters that are worth a cut

_CONTEXT = 128  # characters on each side, with which a cut is tried
_TRIES = 4
_SOLID = re.compile(r"\S\S")
_WORD_START = re.compile(r"(?<=\S)(?= \w)|(?<=\S\n)(?=\w)")


def cut(
    text: str,
    tokenize: Callable[[str], list[int]],
    continuation: Callable[[str], list[int]],
    never_merges: Callable[[int], bool],
) -> Iterator[str]:
    """`text` in segments, such that `tokenize` of the first and `continuation` of the rest add up.

    Only what is near a cut is compared, so it must also be at a word's start, or after a token that
    `never_merges`. Inside a run of one letter, the run's far end could matter, and a control token
    can swallow all the space beside it.
    """

    def is_clean(at: int, is_word_start: bool) -> bool:
        before = text[max(at - _CONTEXT, 0) : at]
        after = text[at : at + _CONTEXT]
        left = tokenize(before)
        is_break = is_word_start or (bool(left) and never_merges(left[-1]))
        return is_break and tokenize(before + after) == left + continuation(after)

    start = 0
    for near in range(LENGTH, len(text) - LENGTH // 2, LENGTH):
        words = itertools.islice(_WORD_START.finditer(text, near, near + LENGTH // 2), _TRIES)
        places = [(word.start(), True) for word in words]
        places += [(at, False) for at in range(near, near + _TRIES) if _SOLID.match(text, at - 1)]
        end = next((at for at, is_word in places if is_clean(at, is_word)), None)
        if end:
            yield text[start:end]
            start = end
    yield text[start:]
