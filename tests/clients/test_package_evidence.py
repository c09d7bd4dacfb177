"""Attributes, edge types, starts and answers, through the Python package."""

import enum

import igraph
import networkx as nx
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::iteralign.UnreliableWarning")

GRAPH = nx.gnm_random_graph(60, 300, seed=1)
# Structure alone cannot align a ring, so the right matches show that the evidence arrived.
RING = nx.cycle_graph(12)
TURN = dict(zip(RING, "fedcbalkjihg", strict=True))


class Bond(enum.Enum):
    SINGLE, DOUBLE, TRIPLE = 1, 2, 3


def mirrored():
    """Two copies of one graph, joined, and seen twice with a few edges missed."""
    graph = nx.disjoint_union(GRAPH, GRAPH)
    graph.add_edge(0, 60)
    edges = list(graph.edges)
    source, target = (nx.restricted_view(graph, [], edges[first::47]) for first in (7, 31))
    return source, nx.relabel_nodes(target, lambda node: f"<n{node}>")


@pytest.mark.parametrize("value", [lambda n: f"kind {n}", lambda n: np.array([n, n * n / 7])])
@pytest.mark.parametrize("form", [lambda graph: graph, igraph.Graph.from_networkx])
def test_node_attributes_are_used(align, form, value):
    source = RING.copy()
    nx.set_node_attributes(source, {node: value(node) for node in RING}, "site")
    target = nx.cycle_graph(12)
    nx.set_node_attributes(target, {node: value((5 - node) % 12) for node in RING}, "site")
    sides = [form(source), form(target)]
    for side in sides:
        if isinstance(side, igraph.Graph):
            del side.vs["_nx_name"]
    assert align(*sides).mapping == {node: (5 - node) % 12 for node in RING}


def test_edge_types_are_used(align):
    source = RING.copy()
    nx.set_edge_attributes(source, Bond.SINGLE, "type")
    # An attribute of this name must not be taken for an end of the edge.
    nx.set_edge_attributes(source, "a survey", "source")
    source.edges[0, 1]["type"], source.edges[3, 4]["type"] = Bond.DOUBLE, Bond.TRIPLE
    result = align(source, nx.relabel_nodes(source, TURN))
    assert result.mapping == TURN
    assert list(result.types.source_type) == list(result.types.target_type) != []


def test_a_given_matching_is_scored_as_it_is(align):
    start = {node: node for node in GRAPH} | {0: 1, 1: 0}
    result = align(GRAPH, GRAPH, start=start, method="given")
    assert result.mapping == start
    assert set(result.matches.query("confidence < 0.5").source) == {0, 1}


def test_an_answer_settles_a_mirror_image_and_can_be_corrected(align):
    result = align(*mirrored())
    assert (result.reliable, result.summary["doubt"]) == (False, "ambiguous")
    assert "Which node is" in result._repr_html_()
    assert result.ambiguities["size"].max() == 120
    assert "<n" not in result._repr_html_()
    node = result.questions.source[0]
    for shift in (0, 60):
        result = result.answer({node: f"<n{(node + shift) % 120}>"})
        assert result.mapping == {each: f"<n{(each + shift) % 120}>" for each in range(120)}
        assert result.reliable
        assert "Reliable: 120 matches" in result._repr_html_()
