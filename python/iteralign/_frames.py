"""Turns a job's lists into frames that hold the caller's own nodes."""

import json
from typing import Any

import pandas as pd

from ._tables import Sides

# The columns of each list, in order.
COLUMNS = {
    "matches": "source target confidence",
    "unmatched": "graph node",
    "candidates": "source target rank score",
    "interchangeable": "graph node group",
    "diff": "only_in from to from_partner to_partner change source_type target_type "
    "source_weight target_weight",
    "questions": "source target confidence settles",
    "ambiguities": "ambiguity size probability source target alternative",
    "suspect_seeds": "source target confidence better_target",
    "types": "source_type target_type edges share",
}
# The graph whose nodes a column holds: 0 for the source and 1 for the target.
FIXED_SIDE = {"source": 0, "target": 1, "alternative": 1, "better_target": 1}
# The same, counted from the graph that the row names.
ROW_SIDE = {"node": 0, "group": 0, "from": 0, "to": 0, "from_partner": 1, "to_partner": 1}


def parse(ndjson: bytes) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(b"[%b]" % ndjson.rstrip().replace(b"\n", b","))
    return rows


def frame(name: str, ndjson: bytes, sides: Sides) -> pd.DataFrame:
    rows = parse(ndjson)
    return pd.DataFrame({key: column(key, rows, sides) for key in COLUMNS[name].split()})


def column(key: str, rows: list[dict[str, Any]], sides: Sides) -> Any:
    cells = [row[key] for row in rows]
    if key in FIXED_SIDE:
        graphs = [sides[FIXED_SIDE[key]]] * len(rows)
    elif key in ROW_SIDE:
        in_target = (row.get("graph", row.get("only_in")) == "target" for row in rows)
        graphs = [sides[flag ^ ROW_SIDE[key]] for flag in in_target]
    else:
        return cells
    nodes = [
        None if cell is None else graph.node(cell)
        for cell, graph in zip(cells, graphs, strict=True)
    ]
    # Whole numbers can then index an array. Left to itself, pandas would convert other objects.
    whole = bool(nodes) and all(type(node) is int for node in nodes)
    return pd.Series(nodes, dtype=None if whole else object)
