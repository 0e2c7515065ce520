"""Where in a text each of its tokens comes from. llama.cpp does not say."""

import re
import unicodedata
from typing import TypeAlias

import numpy as np

Span: TypeAlias = tuple[int, int]

_SPACE = re.compile(r"\s*")
_WORD = re.compile(r"\s*\S*")
_SEARCH = 32  # characters within which a piece is looked for, after text that no piece spelt


def of_pieces(text: str, pieces: list[bytes], added_prefix: bytes) -> list[Span]:
    """A token that has part of a character spans all of it."""
    data = text.encode()
    joined = b"".join(pieces)
    if joined not in (data, added_prefix + data):
        return _aligned(text, [piece.decode(errors="ignore") for piece in pieces])
    ends = np.cumsum([len(data) - len(joined), *map(len, pieces)]).clip(0)
    is_first_byte = np.frombuffer(data + b"\0", np.uint8) & 0xC0 != 0x80
    characters = np.cumsum(is_first_byte) - 1  # the index of each byte's character
    starts = characters[ends[:-1]]
    stops = characters[ends[1:]] + ~is_first_byte[ends[1:]]
    return list(zip(starts.tolist(), stops.tolist(), strict=True))


def _aligned(text: str, pieces: list[str]) -> list[Span]:
    """For a tokenizer that normalizes its text, or has a token for what it cannot spell."""
    forms = [_bare(character) for character in text]
    bare = "".join(forms)
    sources = [index for index, form in enumerate(forms) for _ in form] + [len(text)]
    spans: list[Span] = []
    missing: list[str] = []  # the latest pieces, which spell nothing that is in the text
    position = 0
    for piece in pieces:
        wanted = _bare(piece)
        n_unknown = sum(not each.isspace() for each in missing)
        reach = len(bare) if n_unknown else position + len(wanted) + _SEARCH
        found = bare.find(wanted, position + n_unknown, reach) if wanted else -1
        if found < 0:
            missing.append(piece)
            continue
        spans += _in_gap(text, spans[-1][1] if spans else 0, sources[found], missing)
        missing = []
        position = found + len(wanted)
        spans.append((sources[found], sources[position - 1] + 1))
    return spans + _in_gap(text, spans[-1][1] if spans else 0, len(text), missing)


def _in_gap(text: str, start: int, end: int, pieces: list[str]) -> list[Span]:
    """A piece of space takes the next run of space, and any other piece the next word."""
    spans = []
    start = min(start, end)
    for piece in pieces:
        run = (_SPACE if piece.isspace() else _WORD).match(text, start, end)
        assert run
        spans.append(run.span())
        start = run.end()
    return spans


def _bare(text: str) -> str:
    """Without what normalizers change: case, composition and white space."""
    return "".join(unicodedata.normalize("NFKD", text).casefold().split())
