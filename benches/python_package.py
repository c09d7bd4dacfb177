"""Times the installed Python package: python benches/python_package.py [URL]

It needs networkx. With the URL of a service, the jobs run there.
"""

import random
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from typing import TypeAlias

import networkx as nx

import iteralign

Graph: TypeAlias = "nx.Graph[int]"
URL = sys.argv[1] if len(sys.argv) > 1 else None


def shuffled(graph: Graph, rng: random.Random, loss: float) -> tuple[Graph, dict[int, int]]:
    truth = dict(zip(graph, rng.sample(list(graph), len(graph)), strict=True))
    copy: Graph = nx.Graph()
    copy.add_nodes_from(sorted((truth[node], data) for node, data in graph.nodes(data=True)))
    kept = (edge for edge in graph.edges(data=True) if rng.random() >= loss)
    copy.add_edges_from((truth[u], truth[v], data) for u, v, data in kept)
    return copy, truth


def molecule(rng: random.Random) -> Graph:
    """A chain of 15 to 40 atoms with branches and a few rings."""
    graph: Graph = nx.Graph()
    for atom in range(rng.randint(15, 40)):
        graph.add_node(atom, element=rng.choice("CCCCCCNOOS"))
        bonded = [max(0, atom - rng.choice([1, 1, 1, 2, 3]))] * (atom > 0)
        for other in bonded + [atom - 5] * (atom >= 5 and rng.random() < 0.1):
            graph.add_edge(atom, other, type=rng.choice(["single", "single", "double"]))
    return graph


def median_seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def one_pair(nodes: int, runs: int, rng: random.Random) -> None:
    source = nx.powerlaw_cluster_graph(nodes, 5, 0.3, seed=1)
    target, truth = shuffled(source, rng, loss=0.05)
    seconds = median_seconds(lambda: iteralign.align(source, target, url=URL).matches, runs)
    right = len(truth.items() & iteralign.align(source, target, url=URL).mapping.items()) / nodes
    print(f"align, {nodes:,} nodes, 5% of edges lost: {seconds:.3f} s, accuracy {right:.3f}")


def many_pairs(count: int, loss: float, rng: random.Random) -> None:
    pairs = [(graph, shuffled(graph, rng, loss)[0]) for graph in map(molecule, [rng] * count)]
    seconds = median_seconds(
        lambda: [result.mapping for result in iteralign.align_many(pairs, url=URL)], 3
    )
    print(f"align_many, {count:,} molecules, {loss:.0%} of bonds lost: {count / seconds:,.0f}/s")


def main() -> None:
    warnings.simplefilter("ignore", iteralign.UnreliableWarning)
    rng = random.Random(1)
    command = [sys.executable, "-c", "import iteralign"]
    print(f"start Python and import: {median_seconds(lambda: subprocess.run(command), 3):.3f} s")
    one_pair(1_000, 9, rng)
    one_pair(30_000, 1, rng)
    many_pairs(2_000, 0.0, rng)
    many_pairs(2_000, 0.05, rng)


if __name__ == "__main__":
    main()
