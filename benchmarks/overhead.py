"""Where the difference from the C loop comes from.

A race cannot resolve a point or two on a noisy machine. The share of a request that is spent
outside `llama_decode` can, because the noise stretches both of its parts.
"""

import time
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

from benchmarks import programs, races
from benchmarks.contenders import Request, ours
from benchmarks.timing import Spread
from llamacffi._native import batch as batches
from llamacffi._utils import system

Run = Callable[[Request], int]


def profile() -> Iterator[tuple[str, str]]:
    run = ours.start(str(races.smollm()), system.default_threads())
    for race in (races.RACES[name] for name in ("stream", "greedy", "prompt", "batch")):
        requests = [race.request(number) for number in range(7)]
        loop = next(entry for entry in race.entries if entry.program == races.LOOP)
        with programs.started(loop, race.model()) as process:
            theirs = Spread.of([100 * process.share_outside(request) for request in requests])
        own = Spread.of([100 * _share_outside(run, request) for request in requests])
        yield f"{race.title}: outside `llama_decode`", f"{own:.1f}%, C loop {theirs:.1f}%"
    yield "Restarting an idle worker", f"{Spread.of([_restart(run) for _ in range(41)]):.1f} ms"


def _share_outside(run: Run, request: Request) -> float:
    inside: list[float] = []
    decode = batches.Entries.decode

    def timed(batch: Any) -> int:
        began = time.perf_counter()
        code = decode(batch)
        inside.append(time.perf_counter() - began)
        return code

    with mock.patch.object(batches.Entries, "decode", timed):
        seconds = _seconds(run, request)
    return 1 - sum(inside) / seconds


def _restart(run: Run) -> float:
    request = races.generating([[500]], 2, greedy=True)
    time.sleep(0.3)
    after_a_pause, at_once = _seconds(run, request), _seconds(run, request)
    return 1000 * (after_a_pause - at_once)


def _seconds(run: Run, request: Request) -> float:
    began = time.perf_counter()
    run(request)
    return time.perf_counter() - began
