"""Turns the caller's graph into a file. The engine's readers decide what the file means."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
import pandas as pd

from ._files import File, from_frame, from_matrix, from_path, is_a, is_matrix
from ._nodes import Nodes, NumberedNodes, ObjectNodes

Attributes = Mapping[Any, Any]


class Encoded(NamedTuple):
    content: File | UUID
    nodes: Nodes
    hints: Mapping[str, Any]


def encode(side: str, graph: Any, hints: Mapping[str, Any]) -> Encoded:
    if is_a(graph, "networkx", "Graph"):
        nodes, edges = graph.nodes(data=True), graph.edges(data=True)
        return node_link(side, nodes, edges, graph.is_directed(), hints)
    if is_a(graph, "igraph", "Graph"):
        return from_igraph(side, graph, hints)
    if isinstance(graph, pd.DataFrame):
        return from_pandas(side, graph, hints)
    if is_matrix(graph):
        is_square = isinstance(graph, np.ndarray) and graph.shape == graph.shape[:1] * 2
        hints = only(hints, "weight_column") | ({"format": "adjacency"} if is_square else {})
        return Encoded(from_matrix(side, graph), NumberedNodes(), hints)
    if isinstance(graph, str | os.PathLike):
        return Encoded(from_path(graph), Nodes(), hints)
    if isinstance(graph, UUID):
        return Encoded(graph, Nodes(), {})
    raise TypeError(
        f"{side} must be a networkx or igraph graph, a SciPy or NumPy matrix, a pandas frame or a "
        f"path, not {type(graph).__name__}"
    )


def only(hints: Mapping[str, Any], *names: str) -> dict[str, Any]:
    """A hint that was given for both graphs may be meant for a file on the other side."""
    return {name: hints[name] for name in names if name in hints}


def from_igraph(side: str, graph: Any, hints: Mapping[str, Any]) -> Encoded:
    data = [vertex.attributes() for vertex in graph.vs]
    keys: Any = range(len(data))
    if len({each.get("name") for each in data} - {None}) == len(data):
        keys = [each.pop("name") for each in data]
    edges = ((keys[edge.source], keys[edge.target], edge.attributes()) for edge in graph.es)
    return node_link(side, list(zip(keys, data, strict=True)), edges, graph.is_directed(), hints)


def node_link(
    side: str,
    nodes: Iterable[tuple[Any, Attributes]],
    edges: Iterable[tuple[Any, Any, Attributes]],
    directed: bool,
    hints: Mapping[str, Any],
) -> Encoded:
    known = ObjectNodes(node for node, _ in nodes)
    names = known.names
    document = {
        "directed": directed,
        # It marks the file as networkx's, in which a `name` is only an attribute.
        "multigraph": True,
        "nodes": [with_attributes({"id": names[node]}, data) for node, data in nodes],
        "edges": [
            with_attributes({"source": names[u], "target": names[v]}, data) for u, v, data in edges
        ],
    }
    file = File(f"{side}.json", json.dumps(document, check_circular=False).encode())
    return Encoded(file, known, only(hints, "weight_column", "type_column"))


def with_attributes(item: dict[str, Any], attributes: Attributes) -> dict[str, Any]:
    for key, value in attributes.items():
        name = f"{key}_" if key in item else str(key)
        if type(value) in (str, int):
            item[name] = value
        elif isinstance(value, tuple | list | np.ndarray):
            parts = value.ravel() if isinstance(value, np.ndarray) else value
            item[name] = [scalar(part) for part in parts]
        elif (plain := scalar(value)) is not None:
            item[name] = plain
    return item


def scalar(value: Any) -> str | float | None:
    if isinstance(value, Integral | np.bool_):
        return int(value)
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    return None if pd.isna(value) is True else str(value)


def from_pandas(side: str, frame: pd.DataFrame, hints: Mapping[str, Any]) -> Encoded:
    rows, columns = frame.index, frame.columns
    if len(rows) == len(columns) and rows.is_unique and set(rows) == set(columns):
        return from_adjacency(side, frame, hints)
    # The reader chooses the columns of the ends, so any cell may turn out to be a node. Floats
    # come last, so that the weight 7.0 does not stand in for the node 7.
    cells = sorted((frame.iloc[:, at] for at in range(len(columns))), key=is_float)
    nodes = ObjectNodes(
        (cell for column in cells for cell in possible_nodes(column)), ordered=False
    )
    named = frame.copy(deep=False)
    for at, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "iuf":
            codes, uniques = pd.factorize(frame.iloc[:, at])
            # A missing cell has the code -1.
            names = np.array([*map(nodes.name, uniques.tolist()), ""], dtype=object)
            named.isetitem(at, names[codes])
    header = columns.dtype.kind not in "iu"
    hints = {**hints, "format": "edgelist", "header": header}
    return Encoded(from_frame(side, named, header=header), nodes, hints)


def is_float(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind == "f"


def possible_nodes(column: "pd.Series[Any]") -> list[Any]:
    cells = column.dropna().drop_duplicates()
    return (cells[cells % 1 == 0] if is_float(cells) else cells).tolist()


def from_adjacency(side: str, frame: pd.DataFrame, hints: Mapping[str, Any]) -> Encoded:
    if len(frame) <= 3 and isinstance(frame.columns, pd.RangeIndex):
        raise ValueError(
            f"{side} could be a list of edges or an adjacency matrix; name its columns source and "
            "target, or pass frame.to_numpy() for a matrix"
        )
    labels = frame.index.tolist()
    matrix = frame.reindex(columns=frame.index).to_numpy(dtype=float, na_value=0)
    directed = not np.array_equal(matrix, matrix.T)
    starts, ends = np.nonzero(matrix if directed else np.triu(matrix))
    cells = zip(starts.tolist(), ends.tolist(), matrix[starts, ends].tolist(), strict=True)
    edges = ((labels[u], labels[v], {"weight": weight}) for u, v, weight in cells)
    return node_link(side, [(label, {}) for label in labels], edges, directed, hints)
