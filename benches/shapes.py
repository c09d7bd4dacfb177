"""Times `iteralign align` on large generated graphs of many shapes, and prints a Markdown table.

Usage: shapes.py BINARY NODES [SHAPE...]. Each copy of a graph loses 5% of its edges.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Edges = NDArray[np.int64]
RNG = np.random.default_rng(0)


def power_law(nodes: int) -> Edges:
    """Ten edges a node, between ends whose weight falls as a power of their rank."""
    weights = np.arange(10, nodes + 10) ** -0.625
    return RNG.choice(nodes, size=(10 * nodes, 2), p=weights / weights.sum())


def star(nodes: int) -> Edges:
    return np.column_stack([np.zeros(nodes - 1, np.int64), np.arange(1, nodes)])


def path(nodes: int) -> Edges:
    return np.column_stack([np.arange(nodes - 1), np.arange(1, nodes)])


def grid(nodes: int) -> Edges:
    ids = np.arange(int(nodes**0.5) ** 2).reshape(int(nodes**0.5), -1)
    ends = [(ids[:, :-1], ids[:, 1:]), (ids[:-1], ids[1:])]
    return np.vstack([np.column_stack([near.ravel(), far.ravel()]) for near, far in ends])


def uniform(nodes: int) -> Edges:
    """Five edges a node, between any ends: no hubs to start from."""
    return RNG.integers(nodes, size=(5 * nodes, 2))


def small_world(nodes: int) -> Edges:
    """A ring in which each node links to the next four, with one link in ten led elsewhere."""
    near = np.repeat(np.arange(nodes), 4)
    far = (near + np.tile(np.arange(1, 5), nodes)) % nodes
    moved = np.where(RNG.random(len(far)) < 0.1, RNG.integers(nodes, size=len(far)), far)
    return np.column_stack([near, moved])


def dense(nodes: int) -> Edges:
    """Half of all pairs, among few enough nodes that the edges are as many as the power law's."""
    size = int((40 * nodes) ** 0.5)
    return np.argwhere(np.triu(RNG.random((size, size)) < 0.5, 1))


def components(nodes: int) -> Edges:
    """Random graphs of 20 nodes and about 50 edges."""
    edges = RNG.integers(20, size=(nodes // 20, 60, 2)) + 20 * np.arange(nodes // 20)[:, None, None]
    return edges.reshape(-1, 2)


SHAPES: dict[str, Callable[[int], Edges]] = {
    "power-law": power_law,
    "uniform": uniform,
    "small-world": small_world,
    "unrelated": power_law,
    "dense": dense,
    "components": components,
    "star": star,
    "path": path,
    "grid": grid,
}


def measure(binary: str, shape: str, nodes: int, folder: Path) -> str:
    ends = np.sort(SHAPES[shape](nodes), axis=1)
    edges = np.column_stack(np.divmod(np.unique(ends[:, 0] * nodes + ends[:, 1]), nodes))
    graphs = [edges, SHAPES[shape](nodes) if shape == "unrelated" else edges]
    names = [RNG.permutation(nodes) for _ in graphs]
    files = [folder / name for name in ("source", "target", "matches", "summary")]
    for file, graph, name in zip(files, graphs, names, strict=False):
        kept = name[RNG.permutation(graph[RNG.random(len(graph)) >= 0.05])]
        file.write_text("%d %d\n" * len(kept) % tuple(kept.ravel().tolist()))
    command: list[str | Path] = [binary, "align", *files[:2], "-o", files[2], "--summary", files[3]]
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    seconds = time.perf_counter() - start
    reliable = "yes" if json.loads(files[3].read_text())["summary"]["reliable"] else "no"
    matches = np.loadtxt(files[2], np.int64, delimiter=",", skiprows=1, usecols=(0, 1), ndmin=2)
    right = np.sum(np.argsort(names[0])[matches[:, 0]] == np.argsort(names[1])[matches[:, 1]])
    size = len(np.unique(edges))
    return (
        f"| {shape} | {size:,} | {len(edges):,} | {right / size:.3f} | {reliable} | {seconds:.1f} |"
    )


def main(binary: str, nodes: str, *shapes: str) -> None:
    print("| Shape | Nodes | Edges | Accuracy | `reliable` | Seconds |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for shape in shapes or SHAPES:
            print(measure(binary, shape, int(nodes), Path(folder)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
