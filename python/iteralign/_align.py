"""The two entry points."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sized
from contextlib import closing
from typing import Literal, Unpack, overload

from . import _progress
from ._errors import Error, InputWarning, UnreliableWarning
from ._local import Local
from ._request import Request, Runner
from ._result import Result, run_one
from ._types import Graph, Options

Pair = tuple[Graph, Graph] | tuple[Graph, Graph, Options]

MOST_WARNINGS = 5


def align(
    source: Graph,
    target: Graph,
    *,
    url: str | None = None,
    key: str | None = None,
    idempotency_key: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> Result:
    """Finds which node of `source` is which node of `target`.

    Args:
        source: A networkx or igraph graph, a SciPy or NumPy matrix, a pandas frame of edges, a
            file's path, or the UUID of a graph that the service has stored.
        target: The same for the other graph.
        url: The address of a service. Without it, the job runs on this machine.
        key: The service's API key; by default the variable ITERALIGN_KEY.
        idempotency_key: With the same key, a repeated call gets the service's first job.
        threads: For a job on this machine; by default one for each core.
        progress: Whether to show a bar; by default in a terminal or a notebook.
        options: The job's options and tables, such as `seeds={"ada": 17}`. See `Options`.

    Raises:
        Error: The job was refused or failed.

    Warns:
        UnreliableWarning: The graphs gave too little to go on.
        InputWarning: Some input was guessed at or left unused.
    """
    runner = choose_runner(url, key, idempotency_key, threads)
    return run_one(runner, Request.of(source, target, options), progress)


@overload
def align_many(
    pairs: Iterable[Pair],
    *,
    return_errors: Literal[False] = False,
    url: str | None = None,
    key: str | None = None,
    idempotency_key: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> list[Result]: ...


@overload
def align_many(
    pairs: Iterable[Pair],
    *,
    return_errors: bool,
    url: str | None = None,
    key: str | None = None,
    idempotency_key: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> list[Result | Error]: ...


def align_many(
    pairs: Iterable[Pair],
    *,
    return_errors: bool = False,
    url: str | None = None,
    key: str | None = None,
    idempotency_key: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> list[Result] | list[Result | Error]:
    """Aligns many pairs side by side, and gives their results in order.

    Each pair is `(source, target)`, or `(source, target, options)` with options of its own. The
    first pair that is refused raises its `Error`; with `return_errors`, the error takes that
    pair's place in the list. The other arguments are those of `align`.
    """
    runner = choose_runner(url, key, idempotency_key, threads)
    total = len(pairs) if isinstance(pairs, Sized) else None
    results: list[Result | Error] = []
    with (
        _progress.bar(_progress.wanted(progress), total=total, unit=" pairs") as bar,
        closing(runner.run(requests(pairs, options), None)) as outcomes,
    ):
        for request, outcome in outcomes:
            if not isinstance(outcome, Error):
                results.append(Result(runner, outcome, request.sides))
            elif return_errors:
                results.append(outcome)
            else:
                outcome.add_note(f"This is the pair at index {len(results)}.")
                raise outcome
            bar.update()
    warn_of_all([result for result in results if isinstance(result, Result)])
    return results


def choose_runner(
    url: str | None, key: str | None, idempotency_key: str | None, threads: int | None
) -> Runner:
    if url is None:
        return Local(threads)
    # Imported late, since a local job should not wait for the HTTP library.
    from ._remote import Service

    return Service(url, key, idempotency_key)


def requests(pairs: Iterable[Pair], shared: Options) -> Iterator[Request]:
    for pair in pairs:
        yield Request.of(pair[0], pair[1], {**shared, **pair[2]} if len(pair) == 3 else shared)


def warn_of_all(results: list[Result]) -> None:
    counts = Counter(warning for result in results for warning in result.warnings)
    for warning, count in counts.most_common(MOST_WARNINGS):
        warnings.warn(
            f"In {count:,} of {len(results):,} pairs: {warning}", InputWarning, stacklevel=3
        )
    if unreliable := sum(not result.reliable for result in results):
        message = f"{unreliable:,} of {len(results):,} alignments are not reliable; see .reliable"
        warnings.warn(message, UnreliableWarning, stacklevel=3)
