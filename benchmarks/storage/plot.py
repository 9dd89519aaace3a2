"""Time and size against the length of a thread, for each database."""

from pathlib import Path

from benchmarks.storage.trials import Figures
from benchmarks.storage.work import NAMES

_STYLES = {
    "floor": ("#888888", ":", "."),
    "official": ("#d55e00", "-", "s"),
    "delta": ("#e69f00", "--", "s"),
    "saver": ("#56b4e9", "--", "o"),
    "agent": ("#0072b2", "-", "o"),
}


def draw(measured: dict[str, dict[int, dict[str, Figures]]], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter, StrMethodFormatter

    figure = Figure(figsize=(4.4 * len(measured), 6.2), layout="constrained")
    grid = figure.subplots(2, len(measured), squeeze=False, sharex=True, sharey="row")
    for column, (database, one) in enumerate(measured.items()):
        for axes, name, label in zip(grid[:, column], ("ms", "mb"), ("ms a call", "MB stored"), strict=True):
            for kind, (colour, line, marker) in _STYLES.items():
                if name in one[min(one)][kind]:
                    values = [figures[kind][name] for figures in one.values()]
                    axes.loglog(list(one), values, color=colour, linestyle=line, marker=marker, label=NAMES[kind])
            axes.set_ylabel("" if column else label)
            axes.grid(alpha=0.25)
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
                axis.set_minor_formatter(NullFormatter())
        grid[0, column].set(title=database, yticks=[2, 5, 10, 20, 50])
        grid[1, column].set_xlabel("Tool calls in the thread")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)
