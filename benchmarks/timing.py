"""Runs a race's contenders in turn, so that a noisy machine treats them alike."""

import contextlib
import random
import statistics
from dataclasses import dataclass

from benchmarks import programs
from benchmarks.races import Race


@dataclass(frozen=True)
class Spread:
    low: float  # the quartiles
    median: float
    high: float

    @classmethod
    def of(cls, values: list[float]) -> "Spread":
        return cls(*statistics.quantiles(values, n=4, method="inclusive"))

    def __format__(self, spec: str) -> str:
        return f"{self.median:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


@dataclass(frozen=True)
class Standing:
    label: str
    rate: Spread
    ratio: Spread  # the subject's rate over this one's, round by round


def run(race: Race, rounds: int) -> list[Standing]:
    rates: list[list[float]] = [[] for _ in race.entries]
    with contextlib.ExitStack() as stack:
        model = race.model()
        processes = [stack.enter_context(programs.started(e, model)) for e in race.entries]
        for process in processes:
            process.time(race.request(0))  # a warm-up
        order = list(zip(processes, rates, strict=True))
        for number in range(1, rounds + 1):
            random.Random(number).shuffle(order)  # so that none always follows the same rival
            for process, own in order:
                seconds, count = process.time(race.request(number))
                own.append(count * race.weight / seconds)
    return [
        Standing(
            entry.label,
            Spread.of(own),
            Spread.of([subject / other for subject, other in zip(rates[0], own, strict=True)]),
        )
        for entry, own in zip(race.entries, rates, strict=True)
    ]
