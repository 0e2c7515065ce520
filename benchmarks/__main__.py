"""Prints the benchmarks as Markdown tables, and draws build/bench/performance.svg."""

import argparse
from dataclasses import replace

from benchmarks import (
    accuracy,
    bulk,
    chart,
    footprint,
    masks,
    overhead,
    programs,
    replies,
    savings,
    serving,
    timing,
)
from benchmarks.races import RACES

MEASURES = {
    "start": footprint.start_up,
    "memory": footprint.memory,
    "growth": footprint.growth,
    "cancel": footprint.cancellation,
    "overhead": overhead.profile,
    "parse": replies.parsing,
    "masks": masks.gbnf,
    "constraint": savings.first_constraint,
    "documents": savings.documents,
    "restart": savings.restart,
    "state": savings.state_size,
    "trim": savings.trimming,
    "picture": savings.picture,
    "client": serving.in_process,
    "load": serving.cold_load,
    "sharing": serving.two_models,
    "jobs": bulk.jobs,
    "late": bulk.late_chunking,
    "audio": bulk.audio,
    "wording": accuracy.wording,
}


def main() -> None:
    known = [*RACES, *MEASURES]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {' '.join(known)} (default: all)")
    parser.add_argument("--rounds", type=int, help="at least 2 (default: each race's own)")
    parser.add_argument("--against", metavar="PREFIX", help="race only our own code on this build")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"there is no benchmark {min(unknown)!r}")
    names = arguments.names or known
    programs.OUTPUT.mkdir(parents=True, exist_ok=True)

    results = []
    print("| Work | Contender | Rate | First row ÷ this row |\n|---|---|---|---|")
    for race in (RACES[name] for name in names if name in RACES):
        if arguments.against:
            ours = race.entries[0]
            settings = ours.settings | {"prefix": arguments.against}
            race = replace(race, entries=[ours, replace(ours, variant="other", settings=settings)])
        first, *others = standings = timing.run(race, arguments.rounds or race.rounds)
        print(f"| {race.title} | {first.label} | {_rounded(first.rate)} {race.unit} | |")
        for other in others:
            print(f"| | {other.label} | {_rounded(other.rate)} | {other.ratio:.2f} |", flush=True)
        results.append((race, standings))
    if results:
        chart.draw(results, programs.OUTPUT / "performance.svg")

    print("\n| Measure | Result |\n|---|---|")
    for measure in (MEASURES[name] for name in names if name in MEASURES):
        for title, figure in measure():
            print(f"| {title} | {figure} |", flush=True)


def _rounded(rate: timing.Spread) -> str:
    return format(rate, ".0f" if rate.median >= 20 else ".1f")


if __name__ == "__main__":
    main()
