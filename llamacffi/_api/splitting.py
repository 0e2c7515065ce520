"""Cuts a text into passages that fit a number of tokens, for `Vocab.split`."""

from collections.abc import Iterator
from typing import Any

from llamacffi._engine.pooling.embedding_prompt import EmbeddingPrompt
from llamacffi._gguf import own_keys
from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._native.worker import in_thread
from llamacffi._utils import checks, limits

_USUAL_LENGTH = 6  # characters; few texts have longer tokens on average
_MARGIN = 32  # tokens at the end of a text that what follows is taken to change


def split(
    vocab: Tokenizer, text: str, max_tokens: int, overlap: int, prompt: EmbeddingPrompt
) -> list[str]:
    from semantic_text_splitter import TextSplitter

    limits.check("the text", len(checks.text("text", text)), limits.TEXT, "characters")
    header = vocab.model.header
    n_added = len(vocab.tokenize(prompt("")))
    longest = checks.integer("max_tokens", max_tokens, n_added + 1)
    room = min(longest, header.metadata.get(own_keys.MAX_SEQ_LENGTH, longest)) - n_added
    failures: list[BaseException] = []

    def count(part: str) -> int:
        """It stops at too many, which for a part with no break saves most of the work."""
        length = _USUAL_LENGTH * (room + _MARGIN)
        while True:
            n_tokens = len(vocab.tokenize(prompt(part[:length]))) - n_added
            if length >= len(part) or n_tokens > room + _MARGIN:
                return max(n_tokens, 0)
            length *= 2

    def size(part: str) -> int:
        """It must not raise into Rust. After a failure all fits, which ends the work."""
        try:
            return 0 if failures else count(part)
        except Exception as error:
            failures.append(error)
            return 0

    splitter = TextSplitter.from_callback(
        size, room, checks.integer("overlap", overlap, 0, room - 1)
    )
    passages = in_thread(
        lambda: list(_in_windows(splitter, text, room)),
        lambda: failures.append(KeyboardInterrupt()),
    )
    for passage in passages:
        n_tokens = size(passage)
        if n_tokens > room:
            message = (
                f"max_tokens={max_tokens} is too few for {passage[:20]!r}, which cannot be cut "
                f"and takes {n_tokens + n_added}"
            )
            raise checks.at("max_tokens", ValueError(message))
    if failures:
        raise failures[0]
    return passages


def _in_windows(splitter: Any, text: str, room: int) -> Iterator[str]:
    """For each passage the splitter reads on to the next break, which may be the text's end."""
    start = 0
    covered = 0
    length = 4 * _USUAL_LENGTH * (room + _MARGIN)
    while True:
        found = splitter.chunk_indices(text[start : start + length])
        is_last = start + length >= len(text)
        if len(found) < 3 and not is_last:
            length *= 2
            continue
        for offset, passage in found if is_last else found[:-1]:  # the last might go on
            end = start + offset + len(passage)
            if end > covered:  # or else it is all overlap
                covered = end
                yield passage
        if is_last:
            return
        start += found[-1][0]
        if len(found) > 16:
            length //= 2
