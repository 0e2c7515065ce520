"""The draft length policy for a draft model, from timed steps.

What a second model costs beside the first differs too much between machines to be estimated.
"""

import bisect
import itertools
import math
import operator
import statistics
from collections import defaultdict, deque
from collections.abc import Sequence

_KEPT = 15  # timings of each size
_TRUSTED = 2  # timings, below which a size gets the benefit of the doubt
_DRIFT = 0.3  # how fast all sizes follow the machine's speed and the context's length
_LIFE = 12, 4000  # steps for which a size that is not timed again is believed: least and most
_SPAN = 8  # tokens over which the cost of one more is taken


class StepCostModel:
    """The seconds of a step by its number of tokens, as measured.

    No formula would do: on some CPUs 4 tokens cost less than 3, or 2 more than twice 1. A size that
    was once slow would never be tried again, so timings expire, and the first, often cold, soonest.
    """

    def __init__(self) -> None:
        self._scale = 1.0
        self._timings: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=_KEPT))
        self._medians: dict[int, float] = {}  # like the timings, in units of the scale
        self._trusted: list[int] = []
        self._n_steps = 0
        self._expiries: dict[int, int] = {}

    @property
    def largest(self) -> int:
        """The largest size that is known, or 0."""
        return self._trusted[-1] if self._trusted else 0

    def record(self, n_tokens: int, seconds: float) -> None:
        timings = self._timings[n_tokens]
        if len(timings) >= _TRUSTED:
            self._scale *= min(max(seconds / self(n_tokens), 0.5), 2) ** _DRIFT
        timings.append(max(seconds, 1e-9) / self._scale)
        self._medians[n_tokens] = statistics.median_low(timings)
        if len(timings) == _TRUSTED:
            bisect.insort(self._trusted, n_tokens)
        self._expiries[n_tokens] = self._n_steps + min(_LIFE[0] + 3 * self._n_steps, _LIFE[1])
        self.age()

    def age(self) -> None:
        """Count a step, whether or not it was timed."""
        self._n_steps += 1
        for size in [size for size, end in self._expiries.items() if end < self._n_steps]:
            del self._expiries[size], self._medians[size]
            if len(self._timings.pop(size)) >= _TRUSTED:
                self._trusted.remove(size)

    def __call__(self, n_tokens: int) -> float:
        """The expected seconds.

        They are 0 until a step has been timed, so that drafting gets tried.
        """
        sizes = self._trusted
        medians = self._medians
        at = bisect.bisect_left(sizes, n_tokens)
        if not sizes:
            return 0
        if at < len(sizes) and sizes[at] == n_tokens:
            return self._scale * medians[n_tokens]
        low, high = (sizes[at - 1], sizes[at]) if 0 < at < len(sizes) else (sizes[0], sizes[-1])
        estimate = math.inf
        if not at:  # between a GPU's constant and a CPU's proportion
            estimate = medians[low] * math.sqrt(n_tokens / low)
        elif low < high:
            slope = (medians[high] - medians[low]) / (high - low)
            estimate = medians[high] + slope * (n_tokens - high)
        if n_tokens > high:  # assume that half of the largest timed size's cost is fixed
            optimistic = medians[high] * (1 + n_tokens / high) / 2
            estimate = max(min(estimate, optimistic), medians[high])
        return self._scale * min(estimate, medians.get(n_tokens, estimate))


class DraftLengthPolicy:
    """The costs of one step.

    A draft is given as each token's chance of acceptance, if those before are right.
    """

    def __init__(
        self, costs: StepCostModel, n_tokens: int, n_decoding: int, *, can_undo: bool
    ) -> None:
        """The step has `n_tokens` without draft tokens.

        Where it cannot undo, a miss is paid twice.
        """
        self._costs = costs
        self._n_tokens = n_tokens
        self._n_decoding = n_decoding
        self.seconds = costs(n_tokens)
        # At most twice the largest known size, or two spans, so that a wrong estimate costs little.
        self._room = 2 * max(costs.largest, n_tokens, _SPAN) - n_tokens
        dearer = costs(n_tokens + _SPAN) / self.seconds - 1
        self._redo = 0 if can_undo else n_decoding * max(dearer, 0) / _SPAN  # in tokens gained

    def speedup(self, chance: float, drafting: Sequence[float], n_jobs: int) -> float:
        """The best that drafts of one length can do. `drafting` is the time for each length."""
        gains = itertools.accumulate(self._gains([chance] * len(drafting)))
        rates = (
            (self._n_decoding + n_jobs * gain)
            / (self._costs(self._n_tokens + n_jobs * length) + own)
            for length, (gain, own) in enumerate(zip(gains, drafting, strict=True), 1)
            if n_jobs * length <= self._room
        )
        return max(rates) * self.seconds / self._n_decoding

    def worth(self, seconds: float, speedup: float) -> float:
        """The tokens that other steps would make in that time."""
        return seconds * speedup * self._n_decoding / self.seconds

    def best(self, drafts: Sequence[Sequence[float]], speedup: float) -> tuple[float, list[int]]:
        """How many tokens of each draft to check, after the tokens that this gains on balance."""
        draft_tokens = [
            (g, job) for job, chances in enumerate(drafts) for g in self._gains(chances)
        ]
        draft_tokens.sort(key=operator.itemgetter(0), reverse=True)
        best = 0.0
        count = 0
        total = 0.0
        for number, (gain, _) in enumerate(draft_tokens[: self._room], 1):
            total += gain
            extra = max(self._costs(self._n_tokens + number) - self.seconds, 0)
            balance = total - self.worth(extra, speedup)
            if balance > best:
                best = balance
                count = number
        counts = [0] * len(drafts)
        for _, job in draft_tokens[:count]:
            counts[job] += 1
        return best, counts

    def _gains(self, chances: Sequence[float]) -> list[float]:
        """What each draft token adds, on average. They never rise, so the best come first."""
        gains = []
        reached = 1.0
        for place, chance in enumerate(chances, 1):
            gains.append(reached * (chance - (1 - chance) * place * self._redo))
            reached *= chance
        return list(itertools.accumulate(gains, min))
