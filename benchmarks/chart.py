"""Draws the races in which the other bindings take part."""

from pathlib import Path

from benchmarks.races import OURS, SERVER, Race
from benchmarks.timing import Standing


def draw(results: list[tuple[Race, list[Standing]]], target: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    shown = [(race, rows) for race, rows in results if race.entries[-1].program == SERVER]
    if not shown:
        return
    n_rows = (len(shown) + 1) // 2
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 8})
    figure = Figure(figsize=(9, 1.5 * n_rows), layout="constrained")
    for index, (race, rows) in enumerate(shown, 1):
        axes, rates = figure.add_subplot(n_rows, 2, index), [row.rate for row in rows]
        bars = axes.barh(
            [row.label for row in rows],
            [rate.median for rate in rates],
            xerr=[[r.median - r.low for r in rates], [r.high - r.median for r in rates]],
            color=["#1f6fb2" if row.label.startswith(OURS) else "#b8b8b8" for row in rows],
        )
        axes.bar_label(bars, fmt="%.0f", padding=3)
        axes.set_title(f"{race.title} ({race.unit})", loc="left", fontweight="bold")
        axes.set(xticks=[], xmargin=0.15, frame_on=False)
        axes.tick_params(length=0)
        axes.invert_yaxis()
    figure.savefig(target, metadata={"Date": None}, bbox_inches="tight")
