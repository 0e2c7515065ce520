"""Joins a prompt and each of its continuations, for `Context.score_choices`."""

from collections.abc import Iterable
from typing import NamedTuple

from llamacffi._engine.kv_cache.entries import common_prefix
from llamacffi._native.tokenizer.tokenizer import Tokenizer


class Choice(NamedTuple):
    tokens: list[int]  # with the prompt's
    start: int  # the first that is scored


def join(
    vocab: Tokenizer, prompt: list[int], text: str | None, choice: str | Iterable[int]
) -> Choice:
    """`text` is the prompt's, if it came as text. A token that spans the join is the choice's."""
    if not isinstance(choice, str):
        return Choice(prompt + vocab.ids(choice), len(prompt))
    if text is not None:  # tokenized whole, because pieces change ids
        tokens = vocab.tokenize(text + choice)
        return Choice(tokens, common_prefix(tokens, prompt))
    with vocab.resource:
        output = vocab.output(prompt[-1])
    if output and not output.is_marker:
        return Choice(prompt + vocab.continuation(choice), len(prompt))
    return Choice(prompt + vocab.tokenize(choice, add_special=False), len(prompt))
