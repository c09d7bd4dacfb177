"""A job as it is sent, and what comes back. Both runners take and give these."""

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from . import _graphs, _tables
from ._errors import Error
from ._files import File
from ._types import Graph, Hints, Options

SIDES = ("source", "target")
HINTS = Hints.__optional_keys__
READING = HINTS | {"source_hints", "target_hints"}

OnProgress = Callable[[Mapping[str, Any]], None]


@dataclass(frozen=True)
class Request:
    #: Options as JSON values.
    fields: dict[str, Any]
    files: dict[str, File]
    sides: _tables.Sides
    #: For a local job, the requests that it is based on, oldest first.
    earlier: tuple["Request", ...] = ()

    @classmethod
    def of(cls, source: Graph, target: Graph, options: Mapping[str, Any]) -> "Request":
        given = {name: value for name, value in options.items() if value is not None}
        both = {name: value for name, value in given.items() if name in HINTS}
        a, b = _graphs.encode("source", source, both), _graphs.encode("target", target, both)
        request = cls.of_options(
            {n: given[n] for n in given if n not in READING}, (a.nodes, b.nodes)
        )
        for side, (content, _, hints) in zip(SIDES, (a, b), strict=True):
            if isinstance(content, File):
                request.files[side] = content
            else:
                request.fields[side] = str(content)
            for name, value in {**hints, **given.get(f"{side}_hints", {})}.items():
                if value is not None:
                    request.fields[f"{side}.{name}"] = value if name == "header" else str(value)
        return request

    @classmethod
    def of_options(cls, options: Mapping[str, Any], sides: _tables.Sides) -> "Request":
        request = cls({}, {}, sides)
        for name, value in options.items():
            if name not in Options.__optional_keys__:
                known = ", ".join(sorted(Options.__optional_keys__))
                raise TypeError(f"there is no option {name!r}; the options are {known}")
            if name in READING:
                raise TypeError(f"{name} cannot change, since the graphs are not read again")
            if value is None:
                continue
            if name in _tables.ENCODERS:
                request.files[name] = _tables.encode(name, value, sides)
            elif isinstance(value, Mapping):
                request.fields[name] = dict(value)
            else:
                request.fields[name] = value.item() if isinstance(value, np.generic) else value
        return request


class Outcome(Protocol):
    """A job that has succeeded."""

    @property
    def job(self) -> Mapping[str, Any]: ...

    def rows(self, name: str) -> bytes:
        """One of the job's lists, as NDJSON."""

    def follow_up(self, changes: Request) -> Request:
        """The request for this job with some changes. Seeds are added to its own."""


class Runner(Protocol):
    def run(
        self, requests: Iterable[Request], on_progress: OnProgress | None
    ) -> Generator[tuple[Request, Outcome | Error], None, None]:
        """Gives the outcomes in the order of the requests. Closing it cancels what still runs."""
