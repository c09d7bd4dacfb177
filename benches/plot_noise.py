"""Draws a panel for each of the benchmark's noise sweeps: plot_noise.py OUT.svg SWEEP.tsv..."""

import csv
import sys
from pathlib import Path

from matplotlib import rcParams
from matplotlib.figure import Figure

STYLES = {"auto": ("#1f6feb", "o"), "optimal": ("#d9730d", "s"), "fast": ("#6e7781", "^")}


def main(output: str, *sweeps: str) -> None:
    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(4.2 * len(sweeps), 3.2), layout="constrained")
    for number, sweep in enumerate(map(Path, sweeps), 1):
        rows = list(csv.DictReader(sweep.read_text().splitlines(), delimiter="\t"))
        panel = figure.add_subplot(1, len(sweeps), number)
        for method, (colour, marker) in STYLES.items():
            own = [row for row in rows if row["method"] == method]
            noise, accuracy = (
                [float(row[column]) for row in own] for column in ("percent_removed", "hits_at_1")
            )
            panel.plot(noise, accuracy, color=colour, marker=marker, markersize=4, label=method)
        panel.set(
            title=sweep.stem,
            xlabel="Edges removed (%)",
            ylabel="Nodes matched right",
            ylim=(-0.02, 1.02),
        )
        panel.grid(alpha=0.3)
        panel.legend(frameon=False)
    figure.savefig(output, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
