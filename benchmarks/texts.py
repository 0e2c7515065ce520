"""The benchmarks' inputs. Each round's differ from the first token on, so no cache can help."""

import functools
import random
from collections.abc import Sequence
from typing import Any

from llamacffi import Vocab
from tools import models

PASSAGE = (
    "The harbour town woke early on market days. Fishermen brought their catch up the stone steps "
    "before dawn, and the bakers had their ovens lit an hour before that. By seven the square was "
    "full of carts, and the smell of bread mixed with the smell of salt. Children ran between the "
    "stalls on their way to school, and the old men took their places on the bench by the clock. "
    "Nobody could remember a year when it had been otherwise. When the new road was built along "
    "the coast, some feared that the buyers would drive past to the city, but they kept coming, "
    "and the market grew until it filled the two streets behind the church as well."
)
STRING = {"type": "string", "minLength": 1000}  # a mask at each step, and no token forced
_FIELDS = ("first_name", "family_name", "country_of_birth", "favourite_colour", "occupation")
_PERSON = {
    "type": "object",
    "properties": {name: {"type": "string", "maxLength": 20} for name in _FIELDS},
    "required": _FIELDS,
    "additionalProperties": False,
}
RECORDS: dict[str, Any] = {"type": "array", "items": _PERSON, "minItems": 8}
TOOL = {"type": "function", "function": {"name": "register_person", "parameters": _PERSON}}
CODE = [
    f"Write a Python {thing}, with a docstring and an example."
    for thing in (
        "function that merges two sorted lists",
        "function that does a binary search",
        "class for a stack",
        "function that counts the words in a file",
        "class for a linked list",
    )
]
PROSE = [
    f"Explain at length {thing}."
    for thing in (
        "why the sky is blue",
        "how bread is made",
        "why the Roman Empire fell",
        "how to plan a long walk",
        "what makes a good friend",
    )
]
_WORDS = sorted({word for word in PASSAGE.split() if word.isalpha() and word.islower()})


@functools.cache
def _vocab() -> Vocab:
    return Vocab(models.converted(models.SMOLLM, "q8_0"))


def _opening(number: int) -> list[int]:
    """A different one for each number, so that no contender finds a prompt in its cache."""
    lap, place = divmod(number, len(_WORDS))
    second = f" {_WORDS[lap]}" if lap else ""
    return _vocab().tokenize(f" {_WORDS[place]}{second}\n\n")


def story(number: int) -> list[int]:
    return _opening(number) + _vocab().tokenize("Chapter 1. Once upon a time there was")


def long(number: int, length: int) -> list[int]:
    return (_opening(number) + _vocab().tokenize(" ".join([PASSAGE] * (9 + length // 100))))[
        :length
    ]


def quotation(number: int) -> list[int]:
    text = f"Original:\n{PASSAGE}\n\nThe same text, copied word for word:\nThe harbour town"
    return _opening(number) + _vocab().tokenize(text)


def sentences(number: int, count: int, lengths: tuple[int, int] = (5, 20)) -> list[str]:
    choose = random.Random(number)
    return [" ".join(choose.choices(_WORDS, k=choose.randint(*lengths))) for _ in range(count)]


def task(tasks: Sequence[str], number: int) -> list[int]:
    turn = f"<|im_start|>user\n{tasks[number % len(tasks)]}<|im_end|>\n<|im_start|>assistant\n"
    return _vocab().tokenize(turn, parse_special=True)


def chats(number: int) -> list[list[int]]:
    """Two turns of each of 40 chats, in turn, after a system prompt of 300 tokens."""
    turns = [_vocab().tokenize(f" {text}\n") for text in sentences(number, 80, (20, 20))]
    firsts = [long(number, 300) + turn for turn in turns[:40]]
    return firsts + [first + turn for first, turn in zip(firsts, turns[40:], strict=True)]
