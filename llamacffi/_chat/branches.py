"""Follows several grammars side by side, until the model has chosen among them."""

from collections.abc import Sequence

import numpy as np

from llamacffi._chat.output_parser import Route
from llamacffi._grammar.matcher import Constraint
from llamacffi._interop import Floats
from llamacffi._sampling.batch_sampler import Filter


class Branch:
    """Grammars that follow one another. `is_answer` says that the last one's text is the answer."""

    def __init__(self, stages: Sequence[Constraint], *, is_answer: bool) -> None:
        self._stages = list(stages)
        self.is_answer = is_answer

    @property
    def current(self) -> Constraint:
        return self._stages[0]

    @property
    def route(self) -> Route:
        return Route.ANSWER if self.is_answer and len(self._stages) == 1 else Route.PARSED

    @property
    def is_whole_call(self) -> bool:
        return not self.is_answer and len(self._stages) == 1 and self.current.may_end

    def move_on(self) -> None:
        if len(self._stages) > 1 and self.current.is_complete:
            del self._stages[0]


class Branches:
    """A `LazyGrammar` for the rest of a reply: its calls, its constrained answer, or either."""

    def __init__(self, branches: Sequence[Branch], *, skips_ahead: bool) -> None:
        """With `skips_ahead`, the tokens that a call forces are fast-forwarded and not sampled."""
        self.route = Route.PARSED  # of the token that was last accepted
        self._live = list(branches)
        self._skips_ahead = skips_ahead

    @property
    def is_complete(self) -> bool:
        return all(branch.current.is_complete for branch in self._live)

    def mask(self) -> Floats:
        first, *others = (branch.current.mask() for branch in self._live)
        for other in others:
            np.maximum(first, other, out=first)
        return first

    def filter(self) -> Filter:
        filters = [branch.current.filter() for branch in self._live]
        if len(filters) == 1:
            return filters[0]
        return lambda tokens: map(any, zip(*(own(tokens) for own in filters), strict=True))

    def forced(self) -> list[int]:
        branch, *others = self._live
        if others:
            return []
        if self._skips_ahead or branch.is_answer:
            return branch.current.forced()
        return branch.current.detour()

    def accept(self, token: int) -> bool:
        if len(self._live) == 1:
            self._live[0].current.accept(token)
        else:
            self._live = [b for b in self._live if b.current.takes(token)] or self._live
            # A whole call is a call, even if it would also do for an answer.
            calls = [branch for branch in self._live if branch.is_whole_call]
            self._live = calls or self._live
        route, *others = {branch.route for branch in self._live}
        self.route = Route.UNDECIDED if others else route
        for branch in self._live:
            branch.move_on()
        return True
