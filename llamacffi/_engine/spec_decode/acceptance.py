"""The acceptance rate of draft tokens, as it is learnt."""


class AcceptanceRate:
    """How often draft tokens of one kind are right, lately. With few seen, it is near the prior."""

    __slots__ = ("_decay", "_right", "_seen", "_weight")

    def __init__(self, weight: float, memory: int) -> None:
        """The prior counts as `weight` tokens, and about `memory` tokens are remembered."""
        self._weight = weight
        self._decay = 1 - 1 / memory
        self._right = self._seen = 0.0

    def record(self, is_right: bool) -> None:
        self._right = self._right * self._decay + is_right
        self._seen = self._seen * self._decay + 1

    def age(self, count: int = 1) -> None:
        self._right *= self._decay**count
        self._seen *= self._decay**count

    def __call__(self, prior: float) -> float:
        return (self._right + self._weight * prior) / (self._seen + self._weight)
