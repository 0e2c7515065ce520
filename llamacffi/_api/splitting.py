"""Cuts a text into passages that fit a number of tokens, for `Vocab.split`."""

from llamacffi._base import checks, limits
from llamacffi._native.threads import in_thread
from llamacffi._native.tokenizer import Tokenizer


def split(vocab: Tokenizer, text: str, max_tokens: int, overlap: int) -> list[str]:
    from semantic_text_splitter import TextSplitter

    limits.check("the text", len(checks.text("text", text)), limits.TEXT, "characters")
    n_boundary = len(vocab.tokenize(""))
    room = checks.integer("max_tokens", max_tokens, n_boundary + 1) - n_boundary
    failures: list[BaseException] = []

    def size(part: str) -> int:
        """It must not raise into Rust. After a failure all fits, which ends the work."""
        try:
            return 0 if failures else len(vocab.tokenize(vocab.head(part, room), add_special=False))
        except Exception as error:
            failures.append(error)
            return 0

    splitter = TextSplitter.from_callback(
        size, room, checks.integer("overlap", overlap, 0, room - 1)
    )
    passages = in_thread(
        lambda: splitter.chunks(text), lambda: failures.append(KeyboardInterrupt())
    )
    for passage in passages:
        if (count := size(passage)) > room:
            raise ValueError(
                f"max_tokens={max_tokens} is too few for {passage[:20]!r}, which cannot be cut "
                f"and takes {count + n_boundary}"
            )
    if failures:
        raise failures[0]
    return passages
