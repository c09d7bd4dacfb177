"""The types of arguments and results. The names are the HTTP API's."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol, TypeAlias, TypedDict
from uuid import UUID

import numpy.typing as npt
import pandas as pd


# Protocols, so that the types hold whichever of these libraries are installed.
class NetworkX(Protocol):
    def is_multigraph(self) -> bool: ...


class IGraph(Protocol):
    def get_edgelist(self) -> Any: ...


class Sparse(Protocol):
    def tocoo(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Matrix: TypeAlias = npt.NDArray[Any] | Sparse
Graph: TypeAlias = NetworkX | IGraph | Matrix | pd.DataFrame | Path | UUID
Table: TypeAlias = pd.DataFrame | Mapping[Any, Any] | Iterable[Any] | Matrix | Path


class Hints(TypedDict, total=False):
    """How to read a graph, where its content leaves a doubt."""

    format: str | None
    header: bool | None
    source_column: str | int | None
    target_column: str | int | None
    weight_column: str | int | None
    type_column: str | int | None
    name_attribute: str | None
    sheet: str | int | None


class Options(Hints, total=False):
    """The options and tables of a job. `None` is the default."""

    seeds: Table | None
    start: Table | None
    truth: Table | None
    prior: Table | None
    source_labels: Table | None
    target_labels: Table | None
    source_features: Table | None
    target_features: Table | None
    source_hints: Hints | None
    target_hints: Hints | None
    method: Literal["auto", "given", "fast", "optimal"] | None
    objective: Literal["accuracy", "s3", "edge_correctness", "weight_overlap"] | None
    prior_weight: float | None
    random_seed: int | None
    time_limit_seconds: float | None
    directed: bool | None
    weighted: bool | None
    typed: bool | None
    use_attributes: bool | None
    compare_names: bool | None
    seed_equal_names: bool | None
    steps: int | None
    batch: int | None
    first_batch: int | None
    min_degree: int | None
    normalize: bool | None
    diffusion: Literal["self_loop", "symmetric", "random_walk"] | None
    name: str | None
    metadata: Mapping[str, str] | None
    webhook: str | None


class Summary(TypedDict):
    """How good an alignment is, judged from the graphs alone."""

    reliable: bool
    doubt: str | None
    advice: str | None
    matched: int
    expected_accuracy: float
    confidence_histogram: list[int]
    conserved_edges: int
    conserved_arcs: int | None
    edge_correctness: float
    ics: float
    s3: float
    upper_bound: float
    objective_value: float | None
    evidence: list[dict[str, Any]]
    time_limit_reached: bool
