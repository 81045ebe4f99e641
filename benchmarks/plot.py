"""The ratios as a picture: a row for each engine, and a dot for each case."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.report import TIMES
from benchmarks.timing import Result

TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128)


def save(results: dict[str, list[Result]], path: Path) -> None:
    figure = Figure(figsize=(8, 1.2 + 0.3 * len(results)), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="the faster peer's time over ours")
    for label, is_met, colour, marker in (("goal met", True, "tab:blue", "o"), ("goal missed", False, "tab:red", "x")):
        dots = [
            (result.ratio, row)
            for row, engine in enumerate(results.values())
            for result in engine
            if (result.ratio >= result.goal) == is_met
        ]
        if dots:
            ratios, rows = zip(*dots, strict=True)
            axes.scatter(ratios, rows, label=label, color=colour, marker=marker, alpha=0.6)
    limits = axes.get_xlim()
    axes.set_xticks(TICKS, [f"{tick:g}{TIMES}" for tick in TICKS])
    axes.set_xlim(limits)
    axes.minorticks_off()
    axes.set_yticks(range(len(results)), list(results))
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=1)
    axes.grid(alpha=0.25)
    axes.legend()
    figure.savefig(path, dpi=110)
