"""Writes source.csv, target.csv and truth.csv: one invented community, seen by two networks.

The source knows people by name and the target by handle. Each misses some friendships and some
people, and a few people have exactly the same friends, so that nothing can tell them apart.
"""

import csv
import itertools
import random
from collections.abc import Iterable
from pathlib import Path

Pair = tuple[str, str]

PEOPLE, CIRCLES, TWINS, ABSENT = 300, 10, 7, 6
MISSED_FRIENDSHIPS = 0.05

GIVEN = (
    "Ada Amir Anya Bea Bo Cleo Dara Dev Eli Esme Finn Gil Hana Ida Ines Ivo Jun Kai Kofi Lena "
    "Luca Mara Milo Nia Noor Omar Pia Ravi Rosa Sami Tao Uma Vera Wim Yara Zeno"
)
FAMILY = "Alder Birch Brook Cove Dale Fern Ford Glen Heath Holt Lake Marsh Moss Reed Stone Vale"
MOODS = "amber bold brisk calm cosy dusty eager fuzzy glad hazy icy jolly keen lucky misty odd shy"
ANIMALS = (
    "bat bee carp crab crow deer dove eel elk finch fox frog gull hare ibis koi lark lynx mole "
    "moth newt otter owl seal swan toad wren yak"
)


def main() -> None:
    rng = random.Random(7)
    friendships = community(rng)
    everyone = range(PEOPLE + TWINS)
    names = rng.sample(combine(GIVEN, " ", FAMILY), len(everyone))
    handles = rng.sample(combine(MOODS, "_", ANIMALS), len(everyone))
    absent = rng.sample(range(PEOPLE // 2, PEOPLE - TWINS), 2 * ABSENT)
    source = view(rng, friendships, names, absent[:ABSENT])
    target = view(rng, friendships, handles, absent[ABSENT:])
    seen = set(itertools.chain(*source, *target))
    write("source.csv", source)
    write("target.csv", target)
    write("truth.csv", (pair for pair in zip(names, handles, strict=True) if seen >= set(pair)))


def combine(firsts: str, joint: str, seconds: str) -> list[str]:
    return [joint.join(words) for words in itertools.product(firsts.split(), seconds.split())]


def community(rng: random.Random) -> list[tuple[int, int]]:
    """Each newcomer befriends someone, mostly of their own circle, and then friends of friends."""
    friends: list[list[int]] = [[] for _ in range(PEOPLE)]
    for person in range(1, PEOPLE):
        circle = range(person % CIRCLES, person, CIRCLES)
        for _ in range(2 if person >= PEOPLE - TWINS else rng.choice([1, 2, 3, 4, 5, 6, 7])):
            if friends[person] and rng.random() < 0.6:
                other = rng.choice(friends[rng.choice(friends[person])])
            else:
                other = rng.choice(circle if circle and rng.random() < 0.85 else range(person))
            if other != person and other not in friends[person]:
                friends[person].append(other)
                friends[other].append(person)
    return [(a, b) for a in range(PEOPLE) for b in friends[a] if a < b]


def view(
    rng: random.Random, friendships: list[tuple[int, int]], names: list[str], absent: list[int]
) -> list[Pair]:
    """What one network sees. The last few people each get a twin with the same friends."""
    kept = [edge for edge in friendships if rng.random() > MISSED_FRIENDSHIPS]
    kept += [(a, b + TWINS) for a, b in kept if b >= PEOPLE - TWINS]
    present = [(a, b) for a, b in kept if a not in absent and b not in absent]
    return [(min(names[a], names[b]), max(names[a], names[b])) for a, b in present]


def write(name: str, rows: Iterable[Pair]) -> None:
    with Path(__file__).with_name(name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("source", "target"), *sorted(rows)])


if __name__ == "__main__":
    main()
