"""Runs SciPy's quadratic_assignment and `iteralign align` on the same scrambled pairs.

Usage: beside_scipy.py BINARY DATA PAIR...
DATA/pairs/PAIR holds source.edges, target.edges and truth.tsv. It prints a Markdown table.
"""

import csv
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import quadratic_assignment

Numbers = NDArray[np.int64]
Aligner = Callable[[list[Path], int], Numbers]
SCRAMBLINGS = 3


def read(path: Path) -> Numbers:
    return np.loadtxt(path, dtype=np.int64, ndmin=2)


def with_scipy(files: list[Path], size: int) -> Numbers:
    """The default method, FAQ. It needs equal sizes, so the smaller graph gets isolated nodes."""
    matrices = np.zeros((2, size, size))
    for matrix, edges in zip(matrices, map(read, files), strict=True):
        matrix[edges[:, 0], edges[:, 1]] = matrix[edges[:, 1], edges[:, 0]] = 1
    result = quadratic_assignment(matrices[0], matrices[1], options={"maximize": True})
    return np.asarray(result.col_ind, dtype=np.int64)


def with_iteralign(binary: str, files: list[Path], size: int) -> Numbers:
    output = subprocess.run(
        [binary, "align", *files], capture_output=True, text=True, check=True
    ).stdout
    partner = np.full(size, -1, dtype=np.int64)
    for row in csv.DictReader(output.splitlines()):
        partner[int(row["source"])] = int(row["target"])
    return partner


def measure(aligner: Aligner, pair: Path, seed: int) -> tuple[float, float]:
    """Accuracy, and seconds from the files to the matches."""
    rng = np.random.default_rng(seed)
    graphs, truth = (
        [read(pair / f"{side}.edges") for side in ("source", "target")],
        read(pair / "truth.tsv"),
    )
    size = int(max(edges.max() for edges in graphs)) + 1
    names = [rng.permutation(size) for _ in graphs]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, side) for side in ("source", "target")]
        for file, edges, name in zip(files, graphs, names, strict=True):
            np.savetxt(file, rng.permutation(name[edges]), fmt="%d")
        start = time.perf_counter()
        partner = aligner(files, size)
        seconds = time.perf_counter() - start
    return float(np.mean(partner[names[0][truth[:, 0]]] == names[1][truth[:, 1]])), seconds


def main(binary: str, data: str, *pairs: str) -> None:
    aligners: list[Aligner] = [partial(with_iteralign, binary), with_scipy]
    print("| Pair | `auto` | Seconds | SciPy | Seconds |\n| --- | --- | --- | --- | --- |")
    for pair in pairs:
        cells = [pair]
        for aligner in aligners:
            runs = [
                measure(aligner, Path(data, "pairs", pair), seed) for seed in range(SCRAMBLINGS)
            ]
            cells += [f"{statistics.mean(run[0] for run in runs):.3f}"]
            cells += [f"{statistics.median(run[1] for run in runs):.2f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
