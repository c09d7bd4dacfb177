"""Writes the invented data of the worked examples into the current folder."""

import csv
import itertools
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

Edge = tuple[int, int]


def network(rng: random.Random, nodes: int, links: int) -> list[Edge]:
    """Each new node links to a few earlier ones, and prefers those that have many links."""
    edges = [(0, 1)]
    for node in range(2, nodes):
        earlier = {rng.choice(rng.choice(edges)) for _ in range(links)}
        edges += [(other, node) for other in sorted(earlier)]
    return edges


def sample(rng: random.Random, edges: list[Edge], share: float) -> list[Edge]:
    return [edge for edge in edges if rng.random() < share]


def numbered(rng: random.Random, pattern: str, count: int) -> list[str]:
    return [pattern.format(number) for number in rng.sample(range(1000, 10000), count)]


def write(name: str, rows: Iterable[Sequence[object]], header: str = "") -> None:
    with Path(name).open("w", newline="") as file:
        file.write(header and f"{header}\n")
        delimiter = "," if name.endswith(".csv") else "\t"
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(
            sorted(map(tuple, rows))
        )


def versions(rng: random.Random) -> None:
    """The imports of a program's 200 modules. Five are renamed, and a few imports change."""
    imports = network(rng, 200, 4)
    old = numbered(rng, "module_{}", 200)
    new = [f"core_{node}" if node in (7, 12, 20, 33, 41) else old[node] for node in range(200)]
    changed = [*imports[:-2], (150, 190)]
    write("old.csv", ((old[b], old[a]) for a, b in imports), "source,target")
    write("new.csv", ((new[b], new[a]) for a, b in changed), "source,target")


def knowledge_graph(rng: random.Random) -> None:
    """Two catalogues of 500 things. Each has its own ids and language, and 80% of the facts."""
    facts = network(rng, 500, 4)
    english = ["cites", "part_of", "located_in", "made_by", "named_after", "owned_by"]
    german = ["zitiert", "teil_von", "liegt_in", "gebaut_von", "benannt_nach", "besitz_von"]
    kind = {fact: rng.randrange(len(english)) for fact in facts}
    ids = [numbered(rng, "Q{}", 500), numbered(rng, "D{}", 500)]
    seen = [sample(rng, facts, 0.8), sample(rng, facts, 0.8)]
    for name, own, words, kept in zip(("en", "de"), ids, (english, german), seen, strict=True):
        triples = ((own[b], words[kind[a, b]], own[a]) for a, b in kept)
        write(f"facts_{name}.csv", triples, "subject,predicate,object")
    write("same_things.csv", shared(ids, seen), "source,target")


def proteins(rng: random.Random) -> None:
    """Two species' networks, each with 60% of their ancestor's interactions.

    BLAST finds every protein of the right family, but its best hit is often the wrong one.
    """
    ancestor = network(rng, 400, 6)
    names = [numbered(rng, "YP{}", 400), numbered(rng, "HP{}", 400)]
    seen = [sample(rng, ancestor, 0.6), sample(rng, ancestor, 0.6)]
    for species, own, kept in zip(("yeast", "human"), names, seen, strict=True):
        write(f"{species}.tsv", ((own[a], own[b]) for a, b in kept), "protein1\tprotein2")
    present = [set(itertools.chain(*kept)) for kept in seen]
    hits = []
    for a, b in itertools.product(sorted(present[0]), sorted(present[1])):
        if a % 80 == b % 80:
            bits = round(max(30, rng.gauss(260 if a == b else 200, 60)))
            alignment = [round(bits / 6, 1), 300, 150, 2, 1, 300, 1, 300, f"1e-{bits // 4}"]
            hits.append([names[0][a], names[1][b], *alignment, bits])
    write("blast.tsv", hits)
    write("orthologs.csv", shared(names, seen), "source,target")


def shared(names: list[list[str]], seen: list[list[Edge]]) -> list[tuple[str, str]]:
    both = set(itertools.chain(*seen[0])) & set(itertools.chain(*seen[1]))
    return [(names[0][node], names[1][node]) for node in both]


def mirror(rng: random.Random) -> None:
    """A nervous system with two like halves. An atlas and a specimen each miss a few links."""
    half = network(rng, 60, 4)
    wiring = half + [(a + 60, b + 60) for a, b in half] + [(n, n + 60) for n in range(0, 60, 10)]
    atlas = [f"{side}{number}" for side in "LR" for number in range(60)]
    cells = numbered(rng, "cell_{}", 120)
    write(
        "atlas.csv", ((atlas[a], atlas[b]) for a, b in sample(rng, wiring, 0.97)), "source,target"
    )
    write(
        "specimen.csv",
        ((cells[a], cells[b]) for a, b in sample(rng, wiring, 0.97)),
        "source,target",
    )
    write("microscope.csv", zip(atlas, cells, strict=True), "source,target")


if __name__ == "__main__":
    for example in (versions, knowledge_graph, proteins, mirror):
        example(random.Random(1))
