"""Speculative decoding by lookup: guesses that the text will repeat what it has said before."""

import weakref
from collections.abc import Sequence

from llamacffi._engine.jobs.job import Job

_GRAM = 3
# On a CPU each extra token in a step costs about a third of a step, so only long drafts pay, and
# only when they are nearly always right.
_FIRST_TRUST = 4
_LONGEST = 32


class Lookup:
    """The drafter for `draft="lookup"`."""

    def __init__(self) -> None:
        self._followers: weakref.WeakKeyDictionary[Job, _Follower] = weakref.WeakKeyDictionary()

    def propose(self, jobs: Sequence[Job]) -> list[list[int]]:
        for job in jobs:
            if job not in self._followers:
                self._followers[job] = _Follower(job.tokens)
        return [self._followers[job].propose() for job in jobs]


class _Follower:
    """Follows an earlier occurrence of the latest tokens, and drafts once that has kept matching.

    Following is free, so text that does not repeat itself pays for almost no wrong guesses.
    """

    def __init__(self, tokens: list[int]) -> None:
        self._tokens = tokens  # the job's own list, which grows
        self._after: dict[tuple[int, ...], int] = {}  # n-gram -> the position that followed it
        self._indexed = 0
        self._source: int | None = None  # where the next token is expected from
        self._streak = 0  # tokens that the source has got right
        self._trust = _FIRST_TRUST  # the streak that is needed before drafting
        self._trial = 0  # the length of the first draft from this source, until it has held

    def propose(self) -> list[int]:
        self._catch_up()
        if self._source is None or self._streak < self._trust:
            return []
        draft = self._tokens[self._source : self._source + min(2 * self._streak, _LONGEST)]
        if self._streak < 2 * self._trust:
            self._trial = self._trial or self._streak + len(draft) // 2
        return draft[: next((i for i, token in enumerate(draft) if token < 0), None)]  # no images

    def _catch_up(self) -> None:
        tokens = self._tokens
        for position in range(self._indexed, len(tokens)):
            if self._source is not None and tokens[self._source] == tokens[position]:
                self._source += 1
                self._streak += 1
            else:
                self._lose_track()
            gram = tuple(tokens[max(0, position + 1 - _GRAM) : position + 1])
            if self._source is None:
                self._source = self._after.get(gram)
            self._after[gram] = position + 1
        self._indexed = len(tokens)

    def _lose_track(self) -> None:
        if self._trial:  # back off after a draft that mostly missed, and recover after a good one
            held = self._streak >= self._trial
            self._trust = max(_FIRST_TRUST, self._trust // 2) if held else self._trust * 2
        self._source, self._streak, self._trial = None, 0, 0
