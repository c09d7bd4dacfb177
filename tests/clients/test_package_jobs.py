"""How the Python package runs jobs: errors, answers, batches, retries and stopping."""

import os
import shutil
import signal
import subprocess
import sys
import time
import warnings
from importlib import metadata
from pathlib import Path

import networkx as nx
import pytest
import yaml

import iteralign

GRAPH = nx.gnm_random_graph(60, 300, seed=1)

# It runs for minutes, and reports progress all along.
LONG_JOB = """
import sys, networkx as nx, iteralign
graph = nx.barabasi_albert_graph(15_000, 3, seed=1)
iteralign.align(graph, graph, method="fast", batch=1, progress=True, url=sys.argv[1] or None)
"""


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_wheel_has_the_binary_and_its_types():
    binary = shutil.which("iteralign", path=Path(sys.executable).parent)
    version = subprocess.check_output([binary, "--version"], text=True)
    assert version.split() == ["iteralign", metadata.version("iteralign")]
    assert Path(iteralign.__file__).with_name("py.typed").exists()


def test_the_types_name_every_field_of_the_api(root):
    schemas = yaml.safe_load((root / "openapi.yaml").read_text())["components"]["schemas"]
    fields = {name for name in schemas["JobForm"]["properties"] if "." not in name}
    options = set(iteralign.Options.__annotations__) - {"source_hints", "target_hints"}
    assert options == fields - {"source", "target", "based_on"}
    assert set(iteralign.Summary.__annotations__) == set(schemas["Summary"]["properties"])


def test_a_refusal_raises_the_servers_message(align):
    with pytest.raises(iteralign.Error, match=r'seeds: .*no node "zed"') as raised:
        align(GRAPH, GRAPH, seeds=[(0, 0), (1, "zed")])
    assert (raised.value.code, raised.value.field, raised.value.line) == (
        "unknown_node",
        "seeds",
        2,
    )
    with pytest.raises(iteralign.Error, match="time_limit_seconds: must be"):
        align(GRAPH, GRAPH, time_limit_seconds=-1)


def test_unrelated_graphs_warn_at_the_callers_line(align):
    with pytest.warns(iteralign.UnreliableWarning) as caught:
        result = align(GRAPH, nx.gnm_random_graph(60, 300, seed=2))
    assert result.summary["advice"] in str(caught[0].message)
    assert caught[0].filename == __file__
    assert "Not reliable" in repr(result)


def test_unused_input_warns(align):
    weighted = nx.Graph((u, v, {"weight": u + v}) for u, v in GRAPH.edges)
    with pytest.warns(iteralign.InputWarning, match="weights"):
        align(weighted, GRAPH)


def test_a_rerun_keeps_what_it_does_not_change(align):
    first = align(GRAPH, GRAPH, truth={0: 0}, seeds={1: 1}, random_seed=5, name="first")
    second = first.rerun(method="fast")
    assert (second.options["method"], second.options["random_seed"]) == ("fast", 5)
    assert second.evaluation["hits_at_1"] == 1
    assert second.rerun(truth=[]).evaluation is None


def test_many_pairs_keep_their_order_and_their_own_options(align):
    url = align.keywords["url"]
    sizes = [20 + 7 * index % 30 for index in range(20 if url else 600)]
    pairs = ((nx.path_graph(size), nx.path_graph(size), {"seeds": {0: size - 1}}) for size in sizes)
    results = iteralign.align_many(pairs, url=url, random_seed=3)
    assert [result.mapping for result in results] == [
        {node: size - 1 - node for node in range(size)} for size in sizes
    ]
    assert {result.options["random_seed"] for result in results} == {3}
    assert iteralign.align_many([], url=url) == []


def test_one_bad_pair_among_many_is_named_or_returned(align):
    other = nx.gnm_random_graph(60, 300, seed=2)
    pairs = [(GRAPH, other), (GRAPH, GRAPH, {"seeds": {0: "zed"}}), (GRAPH, other), (GRAPH, GRAPH)]
    with pytest.raises(iteralign.Error, match="pair at index 1"):
        iteralign.align_many(pairs, **align.keywords)
    with warnings.catch_warnings(record=True, action="always") as caught:
        results = iteralign.align_many(pairs, return_errors=True, **align.keywords)
    assert [type(result).__name__ for result in results] == ["Result", "Error", "Result", "Result"]
    assert [str(warning.message)[:6] for warning in caught] == ["2 of 3"]


def test_a_service_wants_its_key(api, monkeypatch):
    key = os.environ["ITERALIGN_KEY"]
    monkeypatch.delenv("ITERALIGN_KEY")
    with pytest.raises(iteralign.Error, match="needs an API key"):
        iteralign.align(GRAPH, GRAPH, url=str(api.base_url))
    labels = {"name": "2027", "metadata": {"run": "7"}}
    result = iteralign.align(GRAPH, GRAPH, url=str(api.base_url), key=key, **labels)
    assert labels.items() <= api.get(f"/jobs/{result.id}").json().items()


def test_retries_and_repeats_make_one_job(api, unsteady_proxy):
    url = os.environ["ITERALIGN_URL"]
    ids = {iteralign.align(GRAPH, GRAPH, url=url, idempotency_key="step").id for _ in range(2)}
    assert unsteady_proxy[:4] == ["POST", "POST", "GET", "GET"]
    assert ids == {job["id"] for job in api.get("/jobs").json()["items"]}
    assert len(ids) == 1


def start_long_job(folder, url=""):
    """Gives Python once it has shown progress."""
    python = subprocess.Popen(
        [sys.executable, "-c", LONG_JOB, url],
        stderr=subprocess.PIPE,
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder), "HOME": str(folder)},
        # A shell leaves Ctrl-C ignored in what it runs in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    shown = b""
    while b"of 15,000 matched" not in shown:
        shown += (piece := python.stderr.read1())
        assert piece, shown.decode()
    return python


def running_children(parent):
    table = subprocess.check_output(["ps", "-A", "-o", "ppid=,pid="], text=True).split()
    return [pid for ppid, pid in zip(table[::2], table[1::2], strict=True) if ppid == str(parent)]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_local_job_leaves_no_process_or_file(tmp_path, how):
    with start_long_job(tmp_path) as python:
        (child,) = running_children(python.pid)
        python.send_signal(how)
        assert python.wait(60) == -how
    until(lambda: not is_running(child))
    assert list(tmp_path.iterdir()) == []


def test_the_death_of_the_binary_is_an_error(tmp_path):
    with start_long_job(tmp_path) as python:
        (child,) = running_children(python.pid)
        os.kill(int(child), signal.SIGKILL)
        assert b"Error: iteralign ended with status -9" in python.communicate(timeout=60)[1]


def test_ctrl_c_cancels_the_job_on_a_service(api, tmp_path):
    with start_long_job(tmp_path, str(api.base_url)) as python:
        python.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=60)[1]
    assert [job["status"] for job in api.get("/jobs").json()["items"]] == ["cancelled"]
