"""The graphs and tables that the Python package takes, and the nodes that it gives back."""

import uuid
from dataclasses import dataclass

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import iteralign

pytestmark = pytest.mark.filterwarnings("ignore::iteralign.UnreliableWarning")

GRAPH = nx.gnm_random_graph(60, 300, seed=1)
SHIFT = {node: (7 * node + 3) % 60 for node in GRAPH}
SHIFTED = nx.relabel_nodes(GRAPH, SHIFT)
# Structure alone cannot align a ring, so the right matches show that the evidence arrived.
RING, TURNED = nx.cycle_graph(12), nx.cycle_graph("abcdefghijkl")
TURN = dict(zip(RING, "fedcbalkjihg", strict=True))
RANK = {name: node for node, name in TURN.items()}


@dataclass(frozen=True)
class Person:
    number: int


def matrix(graph):
    return nx.to_numpy_array(graph, nodelist=range(60))


FORMS = {
    "networkx": lambda graph: graph,
    "multigraph": nx.MultiGraph,
    "igraph": lambda graph: igraph.Graph(60, list(graph.edges)),
    "dense": matrix,
    "boolean": lambda graph: matrix(graph) > 0,
    "sparse": lambda graph: scipy.sparse.lil_array(matrix(graph)),
    "edge index": lambda graph: np.array(graph.edges).T,
    "edge rows": lambda graph: np.array(graph.edges),
    "frame": nx.to_pandas_edgelist,
    "frame without names": lambda graph: pd.DataFrame(list(graph.edges)),
    "frame of floats": lambda graph: nx.to_pandas_edgelist(graph).astype(float),
    "adjacency frame": nx.to_pandas_adjacency,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_graph_gives_the_same_matches(align, form):
    result = align(FORMS[form](GRAPH), FORMS[form](SHIFTED))
    assert result.mapping == SHIFT
    assert result.summary["conserved_edges"] == 300
    assert list(result.matches.columns) == ["source", "target", "confidence"]


@pytest.mark.parametrize("form", [lambda graph: graph, nx.to_pandas_edgelist], ids=["nx", "frame"])
def test_nodes_come_back_as_the_callers_own_objects(align, form):
    awkward = [1, "1", (1, 2), "", " a ", "a", "NA", "=b", '"', "c\nd", "#e", "007", 2.5, "名前"]
    awkward += ["x" * 5000, "x" * 5001, frozenset({3})]
    nodes = awkward + [Person(number) for number in range(len(awkward), 60)]
    source = nx.relabel_nodes(GRAPH, dict(enumerate(nodes)))
    matches = align(form(source), SHIFTED).matches
    assert len(matches) == 60
    for node, partner in zip(matches.source, matches.target, strict=True):
        assert SHIFT[nodes.index(node)] == partner
        assert node is nodes[nodes.index(node)]


def test_a_small_square_array_is_a_matrix_and_columns_can_be_named():
    path = np.array([[0, 1, 0], [1, 0, 2], [0, 2, 0]])
    rows = np.array([[7, 8, 2], [8, 9, 1], [8, 9, 1], [8, 9, 1]])
    hints = {"source_column": 1, "target_column": 2, "weight_column": 3}
    assert iteralign.align(path, rows, target_hints=hints).mapping == {0: 9, 1: 8, 2: 7}


def test_igraph_names_are_the_nodes(align):
    named = igraph.Graph.TupleList((f"n{u}", f"n{v}") for u, v in GRAPH.edges)
    assert align(named, SHIFTED).mapping == {f"n{node}": SHIFT[node] for node in GRAPH}


def test_paths_give_names_and_take_hints_for_one_side(align, tmp_path, pair, recall):
    assert recall(align(*pair).mapping.items()) > 0.9
    rows = [f"{1990 + u},{u},{v},school {v % 3}" for u, v in GRAPH.edges]
    (tmp_path / "a.csv").write_text("\n".join(["year,mentor,pupil,school", *rows]))
    hints = {"source_column": "mentor", "target_column": 3}
    result = align(str(tmp_path / "a.csv"), nx.to_pandas_edgelist(SHIFTED), source_hints=hints)
    assert result.mapping == {str(node): partner for node, partner in SHIFT.items()}


def test_a_stored_graph_is_named_by_its_id(api, pair, recall):
    ids = [uuid.UUID(api.post("/graphs", content=path.read_bytes()).json()["id"]) for path in pair]
    assert recall(iteralign.align(*ids, url=str(api.base_url)).mapping.items()) > 0.9
    with pytest.raises(iteralign.Error, match="only a service"):
        iteralign.align(*ids)


def test_directions_and_weights_are_used(align):
    ring = nx.DiGraph((n, (n + 1) % 9, {"weight": np.float32(2**n)}) for n in range(9))
    result = align(ring, nx.DiGraph((-u, -v, w) for u, v, w in list(ring.edges.data())[::-1]))
    assert result.mapping == {node: -node for node in ring}
    assert (result.options["directed"], result.options["weighted"]) == (True, True)


SEEDS = [(0, "f"), (1, "e")]
SCORES = np.array([[float(TURN[node] == name) for name in TURNED] for node in RING])
LONG = [(node, name, 1.0) for node, name in TURN.items()]


@pytest.mark.parametrize(
    "tables",
    [
        {"seeds": SEEDS},
        {"seeds": dict(SEEDS)},
        {"seeds": pd.Series(dict(SEEDS))},
        {"seeds": pd.DataFrame(SEEDS, columns=["source", "target"])[["target", "source"]]},
        {"prior": LONG},
        {"prior": {(node, name): score for node, name, score in LONG}},
        {"prior": pd.DataFrame(LONG, columns=["query", "hit", "bits"], index=range(5, 17))},
        {"prior": SCORES},
        {"prior": scipy.sparse.coo_array(SCORES)},
        {"prior": pd.DataFrame(SCORES, index=list(RING), columns=list(TURNED)).iloc[::-1]},
        {"source_labels": TURN, "target_labels": [(name, name) for name in TURNED]},
        {"source_labels": np.arange(12), "target_labels": pd.Series(RANK)},
        {"source_features": np.eye(12), "target_features": SCORES.T},
        {
            "source_features": pd.DataFrame({"gene": list(RING), "size": np.arange(12) ** 2.0}),
            "target_features": pd.DataFrame({"size": pd.Series(RANK) ** 2.0}),
        },
        {
            "source_features": {node: [node * 1.5, f"kind {node}"] for node in RING},
            "target_features": [(name, n * 1.5, f"kind {n}") for name, n in RANK.items()],
        },
    ],
)
def test_every_form_of_a_table_arrives(tables):
    result = iteralign.align(RING, TURNED, truth=TURN, **tables)
    assert result.mapping == TURN
    assert result.evaluation["hits_at_1"] == 1


def test_equal_nodes_have_equal_names(align):
    assert align(RING, RING, seed_equal_names=True).mapping == {node: node for node in RING}


def test_every_list_holds_the_callers_nodes(align):
    source = nx.relabel_nodes(GRAPH, Person)
    source.add_edges_from((Person(0), Person(twin)) for twin in (60, 61))
    target = SHIFTED.copy()
    u, v = next(iter(GRAPH.edges))
    source.remove_edge(Person(u), Person(v))
    result = align(source, target)
    assert (
        set(result.unmatched.node) == set(result.interchangeable.node) == {Person(60), Person(61)}
    )
    (added,) = result.diff.query("only_in == 'target'").to_dict("records")
    assert {added["from"], added["to"]} == {SHIFT[u], SHIFT[v]}
    assert {added["from_partner"], added["to_partner"]} == {Person(u), Person(v)}
    best = result.candidates.query("rank == 1")
    assert result.mapping.items() <= set(zip(best.source, best.target, strict=True))
    assert list(result.suspect_seeds.columns) == ["source", "target", "confidence", "better_target"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"source": [(1, 2)]}, TypeError, "source must be a networkx"),
        ({"source": pd.DataFrame([[0, 1], [1, 2]])}, ValueError, "list of edges or an adjacency"),
        ({"source": "no such file.csv"}, FileNotFoundError, "no such file"),
        ({"seed": SEEDS}, TypeError, "no option 'seed'"),
        ({"seeds": ["ab"]}, ValueError, "row 1 must hold source, target"),
        ({"prior": np.ones((3, 12))}, ValueError, "3 entries for 12 nodes"),
    ],
)
def test_a_wrong_argument_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        iteralign.align(**{"source": RING, "target": TURNED, **arguments})
