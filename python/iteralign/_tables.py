"""Turns the caller's tables into files whose cells are node names."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ._files import File, from_frame, from_matrix, from_path, is_matrix
from ._graphs import scalar
from ._nodes import Nodes

Sides = tuple[Nodes, Nodes]


def encode(field: str, table: Any, sides: Sides) -> File:
    if isinstance(table, str | os.PathLike):
        return from_path(table)
    if isinstance(table, list | dict) and not table:
        return from_rows(field, [])
    return ENCODERS[field](field, table, sides)


def from_rows(field: str, rows: Iterable[Iterable[Any]]) -> File:
    return File(f"{field}.json", json.dumps([list(row) for row in rows]).encode())


def cells(field: str, table: Any, *columns: str) -> list[tuple[Any, ...]]:
    """The rows of a table, with a cell for each of `columns`."""
    if isinstance(table, pd.DataFrame):
        named = set(columns) <= set(table.columns)
        chosen = table[list(columns)] if named else table.iloc[:, : len(columns)]
        table = chosen.itertuples(index=False, name=None)
    elif isinstance(table, Mapping | pd.Series):
        table = table.items()
    rows = [tuple(row) if np.iterable(row) and not isinstance(row, str) else () for row in table]
    for number, row in enumerate(rows, 1):
        if len(row) < len(columns):
            raise ValueError(f"{field}: row {number} must hold {', '.join(columns)}")
    return [row[: len(columns)] for row in rows]


def named_pairs(field: str, table: Any, sides: Sides) -> list[tuple[str, str]]:
    rows = cells(field, table, "source", "target")
    return [(sides[0].name(source), sides[1].name(target)) for source, target in rows]


def pairs(field: str, table: Any, sides: Sides) -> File:
    return from_rows(field, named_pairs(field, table, sides))


def prior(field: str, table: Any, sides: Sides) -> File:
    if is_matrix(table):
        orders = [side.order for side in sides]
        table = scores_of_matrix(field, table, *orders)
    elif isinstance(table, pd.DataFrame) and is_similarity_matrix(table, sides):
        matrix = table.to_numpy(dtype=float, na_value=0)
        table = scores_of_matrix(field, matrix, table.index.tolist(), table.columns.tolist())
    elif isinstance(table, pd.DataFrame):
        table = with_score_third(field, table)
    elif isinstance(table, Mapping | pd.Series):
        table = [(*pair, score) for pair, score in dict(table).items()]
    rows = cells(field, table, "source", "target", "score")
    return from_rows(field, ((sides[0].name(u), sides[1].name(v), scalar(x)) for u, v, x in rows))


def is_similarity_matrix(frame: pd.DataFrame, sides: Sides) -> bool:
    """Whether rows are source nodes and columns are target nodes."""
    if {"source", "target"} <= set(frame.columns) or any(d.kind not in "iuf" for d in frame.dtypes):
        return False
    shape = tuple(len(side.order or ()) for side in sides)
    return has_labelled_rows(frame) or frame.shape == shape


def with_score_third(field: str, frame: pd.DataFrame) -> pd.DataFrame:
    ends = ["source", "target"] if {"source", "target"} <= set(frame) else list(frame.columns[:2])
    rest = [column for column in frame.columns if column not in ends]
    # BLAST's tabular output has twelve columns, and ends with the bit score.
    score = ["score"] if "score" in rest else rest[-1:] if len(rest) in (1, 10) else []
    if not score:
        raise ValueError(f"{field}: name the columns source, target and score")
    return frame[ends + score]


def scores_of_matrix(
    field: str, matrix: Any, sources: list[Any] | None, targets: list[Any] | None
) -> Iterable[tuple[Any, Any, Any]]:
    if matrix.ndim != 2:
        raise ValueError(f"{field}: a matrix has two axes, not {matrix.ndim}")
    rows, columns = (
        nodes_by_row(field, order, size)
        for order, size in zip((sources, targets), matrix.shape, strict=True)
    )
    matrix = np.asarray(matrix) if isinstance(matrix, np.ndarray) else matrix.tocsr()
    us, vs = matrix.nonzero()
    scores = np.asarray(matrix[us, vs]).ravel().tolist() if len(us) else []
    return ((rows[u], columns[v], x) for u, v, x in zip(us, vs, scores, strict=True))


def nodes_by_row(field: str, order: list[Any] | None, size: int) -> list[Any]:
    """A graph object's nodes in its own order. Other graphs' nodes are the row numbers."""
    if order is not None and len(order) != size:
        raise ValueError(f"{field}: the array has {size} entries for {len(order)} nodes")
    return list(range(size)) if order is None else order


def has_labelled_rows(frame: pd.DataFrame) -> bool:
    return frame.index.name is not None or frame.index.dtype.kind not in "iu"


def by_node(field: str, table: Any, nodes: Nodes) -> pd.DataFrame:
    """The table with the nodes' names in its first column, `node`."""
    keys: Iterable[Any]
    if is_matrix(table):
        frame = pd.DataFrame(table if isinstance(table, np.ndarray) else table.toarray())
        keys = nodes_by_row(field, nodes.order, len(frame))
    elif isinstance(table, Mapping | pd.Series):
        keys, values = list(table.keys()), [value for _, value in table.items()]
        frame = pd.DataFrame([v if pd.api.types.is_list_like(v) else [v] for v in values])
    else:
        frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(list(table))
        column = node_column(frame, nodes) if frame is table else 0
        keys = frame.index if column is None else frame[column]
        frame = frame if column is None else frame.drop(columns=column)
    # Numbered columns are counted afresh, so that both tables name them alike.
    columns = [
        name if isinstance(name, str) else f"column {at}" for at, name in enumerate(frame, 1)
    ]
    named = frame.reset_index(drop=True).set_axis(columns, axis="columns")
    named.insert(0, "node", [nodes.name(key) for key in keys])
    return named


def node_column(frame: pd.DataFrame, nodes: Nodes) -> Any:
    """The column that holds the nodes, or None if the index does."""
    if "node" in frame.columns:
        return "node"
    if has_labelled_rows(frame) or len(frame.columns) < 2:
        return None
    first = frame.iloc[:, 0]
    holds_nodes = first.dtype.kind != "f" and first.is_unique and first.map(nodes.may_have).any()
    return frame.columns[0] if holds_nodes else None


def labels(field: str, table: Any, sides: Sides) -> File:
    frame = by_node(field, table, sides[field.startswith("target")])
    if "label" not in frame.columns and len(frame.columns) != 2:
        raise ValueError(f"{field}: give one label for each node, or name a column label")
    rows = cells(field, frame, "node", "label")
    return from_rows(field, ((name, scalar(label)) for name, label in rows))


def features(field: str, table: Any, sides: Sides) -> File:
    nodes = sides[field.startswith("target")]
    if isinstance(table, np.ndarray) and table.dtype.kind in "iuf" and nodes.order is None:
        return from_matrix(field, table.reshape(len(table), -1))
    return from_frame(field, by_node(field, table, nodes))


ENCODERS: dict[str, Callable[[str, Any, Sides], File]] = {
    "seeds": pairs,
    "start": pairs,
    "truth": pairs,
    "prior": prior,
    "source_labels": labels,
    "target_labels": labels,
    "source_features": features,
    "target_features": features,
}
