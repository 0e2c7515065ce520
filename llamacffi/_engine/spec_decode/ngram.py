"""Speculative decoding by lookup: guesses that the text will repeat what it has said before."""

import statistics
import weakref
from collections import defaultdict
from collections.abc import Sequence

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.spec_decode.cost_model import AcceptanceRate, DraftLengthPolicy
from llamacffi._engine.spec_decode.proposer import Proposer

_GRAM = 3
_LONGEST = 32


class NgramProposer(Proposer):
    """The proposer for `draft="lookup"`."""

    def __init__(self) -> None:
        self._followers: weakref.WeakKeyDictionary[Job, _Follower] = weakref.WeakKeyDictionary()

    def begin(self, job: Job) -> None:
        self._followers[job] = _Follower(job.tokens)

    def propose(self, jobs: Sequence[Job], policy: DraftLengthPolicy | None) -> list[list[int]]:
        drafts = [self._followers[job].draft() for job in jobs]
        if not (policy and any(drafts)):
            return [[] for _ in jobs]
        chances = [self._followers[j].chances(len(d)) for j, d in zip(jobs, drafts, strict=True)]
        firsts = [own[0] for own in chances if own]
        speedup = policy.speedup(statistics.fmean(firsts), [0] * _LONGEST, len(firsts))
        _, counts = policy.best(chances, max(speedup, 1))
        return [draft[:count] for draft, count in zip(drafts, counts, strict=True)]


class _Follower:
    """Follows an earlier occurrence of the latest tokens.

    Following is free, so it learns how far a match can be trusted without paying for a guess.
    """

    def __init__(self, tokens: list[int]) -> None:
        self._tokens = tokens  # the job's own list, which grows
        self._after: dict[tuple[int, ...], int] = {}  # n-gram -> the position that followed it
        self._indexed = 0
        self._source: int | None = None  # where the next token is expected from
        self._streak = 0  # tokens that the source has got right
        self._odds: dict[int, AcceptanceRate] = defaultdict(
            lambda: AcceptanceRate(8, 64)
        )  # by the streak's logarithm

    def draft(self) -> list[int]:
        self._catch_up()
        if self._source is None or not self._streak:
            return []
        draft = self._tokens[self._source : self._source + _LONGEST]
        return draft[: next((i for i, token in enumerate(draft) if token < 0), None)]  # no images

    def chances(self, count: int) -> list[float]:
        streaks = range(self._streak, self._streak + count)
        return [self._odds[streak.bit_length()]((streak + 1) / (streak + 3)) for streak in streaks]

    def _catch_up(self) -> None:
        tokens = self._tokens
        for position in range(self._indexed, len(tokens)):
            if self._source is not None:
                is_right = tokens[self._source] == tokens[position]
                self._odds[self._streak.bit_length()].record(is_right)
                self._source = self._source + 1 if is_right else None
                self._streak = self._streak + 1 if is_right else 0
            gram = tuple(tokens[max(0, position + 1 - _GRAM) : position + 1])
            if self._source is None:
                self._source = self._after.get(gram)
            self._after[gram] = position + 1
        self._indexed = len(tokens)
