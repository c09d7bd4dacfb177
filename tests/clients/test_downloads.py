"""Downloads, opened by the libraries that users open them with."""

import io

import networkx as nx
import openpyxl
import pytest

NAMES = ["=1+1", "@ann", "007", "1-2", "1e5", "TRUE", "a<&>b", " padded ", "two\nlines", "名前"]


@pytest.fixture
def job(api):
    """The path of a job that matches each of the names with itself, and leaves `spare` over."""
    edges = [["hub", name] for name in NAMES]
    request = {
        "source": {"edges": [*edges, ["hub", "spare"]]},
        "target": {"edges": edges},
        "seed_equal_names": True,
    }
    return api.post("/jobs", json=request, headers={"Prefer": "wait=60"}).headers["Location"]


def test_a_workbook_has_names_as_text_and_confidences_as_numbers(api, job):
    workbook = openpyxl.load_workbook(io.BytesIO(api.get(f"{job}/matches?format=xlsx").content))
    header, *rows = workbook["matches"].values
    matches = api.get(f"{job}/matches").json()["items"]
    assert [dict(zip(header, row, strict=True)) for row in rows] == matches
    assert {row[0] for row in rows} == {"hub", *NAMES}
    assert {cell.data_type for cell in workbook["matches"]["A"]} == {"s"}


def test_networkx_reads_the_merged_graph(api, job):
    graph = nx.parse_graphml(api.get(f"{job}/graph?format=graphml").text)
    shared = {node["source_name"]: node["shared"] for node in graph.nodes.values()}
    assert shared == {"spare": False} | dict.fromkeys(["hub", *NAMES], True)
    assert [only_in for *_, only_in in graph.edges(data="only_in") if only_in] == ["source"]
