"""From two networkx graphs to a pandas table. Needs `pip install httpx networkx pandas`."""

from __future__ import annotations

import io
import json
import os
from typing import Any

import httpx
import networkx as nx
import pandas as pd


def align(source: nx.Graph[Any], target: nx.Graph[Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Gives the matches, which hold the graphs' own node objects, and the job's summary."""
    key = os.environ.get("ITERALIGN_KEY")
    with httpx.Client(
        base_url=os.environ.get("ITERALIGN_URL", "http://127.0.0.1:8080"),
        headers={"Prefer": "wait=30"} | ({"Authorization": f"Bearer {key}"} if key else {}),
        timeout=300,
        event_hooks={"response": [raise_problem]},
    ) as api:
        job = api.post("/jobs", files={"source": as_file(source), "target": as_file(target)}).json()
        while job["status"] in ("queued", "running"):
            job = api.get(f"/jobs/{job['id']}").json()
        if job["status"] != "succeeded":
            raise RuntimeError(job["error"]["message"] if job["error"] else "the job was cancelled")
        csv = api.get(f"/jobs/{job['id']}/matches", params={"format": "csv"}).text
    matches = pd.read_csv(io.StringIO(csv))
    for column, nodes in (("source", list(source)), ("target", list(target))):
        matches[column] = pd.Series([nodes[position] for position in matches[column]], dtype=object)
    return matches, job["summary"]


def as_file(graph: nx.Graph[Any]) -> bytes:
    """Node-link JSON that names nodes by position, so that any Python object can be a node."""
    position = {node: index for index, node in enumerate(graph)}
    edges = [
        {"source": position[u], "target": position[v]}
        | ({"weight": float(data["weight"])} if "weight" in data else {})
        for u, v, data in graph.edges(data=True)
    ]
    nodes = [{"id": index} for index in position.values()]
    return json.dumps({"directed": graph.is_directed(), "nodes": nodes, "edges": edges}).encode()


def raise_problem(response: httpx.Response) -> None:
    if response.is_error:
        raise RuntimeError(f"{response.status_code}: {response.read().decode()}")


if __name__ == "__main__":
    characters = nx.les_miserables_graph()
    table, summary = align(characters, nx.relabel_nodes(characters, str.upper))
    print(table)
    print("reliable" if summary["reliable"] else summary["advice"])
