"""The suffix proposer: drafts what followed the same tokens before.

It draws on a job's own text, its prediction, and the earlier replies of its scope.
"""

import weakref
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import cachetools

from llamacffi._engine.jobs.job import Job
from llamacffi._engine.kv_cache.entries import Scope
from llamacffi._engine.spec_decode.acceptance import AcceptanceRate
from llamacffi._engine.spec_decode.planner import Draft, Prices
from llamacffi._engine.spec_decode.proposer import Proposer
from llamacffi._engine.spec_decode.suffix_match import BREAK, LONGEST_MATCH, Corpus

_LONGEST = 31
_REMEMBERED = 1 << 16  # tokens of replies, for each scope
_SCOPES = 64
_LEAD_IN = 8  # tokens of a prompt that are kept with its reply, so that its start can match

# Draft tokens that are alike in the match's length, the places' count and the share that agree.
Kind: TypeAlias = tuple[int, int, int]
_LENGTH_BANDS = [min(n, (n * n).bit_length()) for n in range(LONGEST_MATCH + _LONGEST + 1)]


class _History:
    """The earlier replies of one scope, and the acceptance rates that were seen in it."""

    def __init__(self) -> None:
        self.replies = Corpus(_REMEMBERED)
        self.rates: dict[Kind, AcceptanceRate] = {}


class _Reply(NamedTuple):
    job: "weakref.ref[Job]"
    tokens: list[int]  # the job's own list, which grows
    start: int
    history: _History


class SuffixProposer(Proposer):
    def __init__(self) -> None:
        self._followers = weakref.WeakKeyDictionary[Job, _Follower]()
        self._histories = cachetools.LRUCache[Scope, _History](_SCOPES)
        self._replies: list[_Reply] = []  # that are not in their histories yet

    def begin(self, job: Job) -> None:
        self._remember()
        history = _History()
        if job.shares_replies:
            history = self._histories.setdefault(job.scope, history)
            self._replies.append(_Reply(weakref.ref(job), job.tokens, job.n_prompt, history))
        self._followers[job] = _Follower(job, history)

    def propose(self, jobs: Sequence[Job], prices: Prices) -> list[Draft]:
        return [self._followers[job].draft(prices.token / 2) for job in jobs]

    def _remember(self) -> None:
        running = []
        for reply in self._replies:
            job = reply.job()
            if job and job.is_active:
                running.append(reply)
            elif len(reply.tokens) > reply.start:
                kept = reply.tokens[max(reply.start - _LEAD_IN, 0) :]
                reply.history.replies.extend([*_without_images(kept), BREAK])
        self._replies = running


class _Follower:
    """Drafts for one job. It learns from each draft, whether or not that was checked."""

    def __init__(self, job: Job, history: _History) -> None:
        self._tokens = job.tokens
        self._history = history
        self._corpus = Corpus()
        if job.prediction:  # after the prompt's end, as the reply is
            lead_in = _without_images(job.tokens[: job.n_prompt][-LONGEST_MATCH:])
            self._corpus.extend([*lead_in, *job.prediction, BREAK])
        self._has_images = bool(job.images)
        self._n_seen = 0
        self._rates: dict[Kind, AcceptanceRate] = {}
        self._last: list[tuple[int, Kind]] = []

    def draft(self, floor: float) -> Draft:
        """It ends where the chance of getting that far falls below `floor`."""
        new = self._tokens[self._n_seen :]
        self._n_seen += len(new)
        self._learn(new)
        self._corpus.extend(_without_images(new) if self._has_images else new)
        length, sequels = self._match()
        tokens: list[int] = []
        chances: list[float] = []
        self._last = []
        chance = 1.0
        while sequels and chance >= floor:
            place = len(tokens)
            n_places = len(sequels)
            nexts = [sequel[place] if place < len(sequel) else BREAK for sequel in sequels]
            token = nexts[0] if n_places == 1 else max(nexts, key=nexts.count)
            if token < 0:
                break
            if n_places > 1:
                sequels = [s for s, own in zip(sequels, nexts, strict=True) if own == token]
            kind = (
                _LENGTH_BANDS[length + place],
                n_places.bit_length(),
                3 * len(sequels) // n_places,
            )
            chance *= self._rate(kind, length + place, len(sequels), n_places)
            tokens.append(token)
            chances.append(chance)
            self._last.append((token, kind))
        return Draft(tokens, chances)

    def _match(self) -> tuple[int, Sequence[list[int]]]:
        tail = self._corpus.tail()
        own = self._corpus.match(tail, _LONGEST)
        if own.length == LONGEST_MATCH or not self._history.replies:
            return own
        earlier = self._history.replies.match(tail, _LONGEST)
        if own.length == earlier.length:
            return own.length, [*own.sequels, *earlier.sequels]
        return own if own.length > earlier.length else earlier

    def _rate(self, kind: Kind, length: int, n_agreeing: int, n_places: int) -> float:
        rate = n_agreeing / (n_places + 2.5 / length)
        for rates in (self._history.rates, self._rates):
            if kind in rates:
                rate = rates[kind](rate)
        return rate

    def _learn(self, actual: list[int]) -> None:
        for (token, kind), right in zip(self._last, actual, strict=False):
            if kind not in self._rates:
                self._rates[kind] = AcceptanceRate(16, 64)
                self._history.rates.setdefault(kind, AcceptanceRate(8, 512))
            self._rates[kind].record(token == right)
            self._history.rates[kind].record(token == right)
            if token != right:
                break


def _without_images(tokens: list[int]) -> list[int]:
    return [max(token, BREAK) for token in tokens]
