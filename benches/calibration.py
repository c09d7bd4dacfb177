"""Plots the share of matches that are right against their confidence, over a folder of pairs.

Usage: calibration.py BINARY OUT.svg PAIR_FOLDER... Only nodes whose partner is known are counted.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from numpy.typing import NDArray

Table = NDArray[np.float64]
RNG = np.random.default_rng(0)
BINS = np.linspace(0, 1, 11)
LEAST_MATCHES = 30


def judged(binary: str, pair: Path, folder: Path) -> Table:
    """A row for each match: its confidence, and 1 if it is right."""
    names = []
    for side in ("source", "target"):
        # The shortest name is the plainest form of the graph.
        path = min(pair.glob(f"{side}.*edges*"), key=lambda path: len(path.name))
        edges = np.loadtxt(path, np.int64)
        names.append(RNG.permutation(edges[:, :2].max() + 1))
        edges[:, :2] = names[-1][edges[:, :2]]
        header = " ".join(["source", "target", "weight", "type"][: edges.shape[1]])
        np.savetxt(folder / side, edges, "%d", header=header, comments="")
    directed = ["--directed"] * (edges.shape[1] > 2)
    command = [binary, "align", "source", "target", "-o", "matches", *directed]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    matches = np.loadtxt(folder / "matches", delimiter=",", skiprows=1, usecols=(0, 1, 2), ndmin=2)
    truth = np.loadtxt(pair / "truth.tsv", np.int64)
    truth = truth[(truth[:, 0] < len(names[0])) & (truth[:, 1] < len(names[1]))]
    partner = np.full(len(names[0]), -1)
    partner[names[0][truth[:, 0]]] = names[1][truth[:, 1]]
    true_targets = partner[matches[:, 0].astype(np.int64)]
    return np.column_stack([matches[:, 2], true_targets == matches[:, 1]])[true_targets >= 0]


def curve(rows: Table) -> Table:
    bins = np.digitize(rows[:, 0], BINS[1:-1])
    groups = (rows[bins == number] for number in range(len(BINS) - 1))
    return np.array([g.mean(axis=0) for g in groups if len(g) >= LEAST_MATCHES]).reshape(-1, 2)


def main(binary: str, output: str, *pairs: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tables = [judged(str(Path(binary).resolve()), Path(pair), Path(folder)) for pair in pairs]
    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(4.6, 4.2), layout="constrained")
    panel = figure.add_subplot()
    panel.plot([0, 1], [0, 1], color="black", linestyle=":", linewidth=1, label="Exact")
    for number, table in enumerate(tables):
        label = "One pair" if number == 0 else None
        panel.plot(*curve(table).T, color="#6e7781", alpha=0.4, linewidth=0.8, label=label)
    rows = np.vstack(tables)
    panel.plot(*curve(rows).T, color="#1f6feb", marker="o", markersize=4, label="All pairs")
    panel.set(xlabel="Confidence", ylabel="Share of matches that are right")
    panel.legend(frameon=False)
    figure.savefig(output, metadata={"Date": None})
    sure = rows[rows[:, 0] >= 0.9]
    print(f"{len(pairs)} pairs, {len(rows):,} matches: confidence and share right {rows.mean(0)}")
    print(f"{len(sure):,} at 0.9 or more, of which {sure[:, 1].mean():.4f} are right")


if __name__ == "__main__":
    main(*sys.argv[1:])
