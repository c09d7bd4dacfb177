"""Each file of examples/, run as a user would."""

import csv
import runpy
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import networkx as nx
import pytest


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.fixture
def align(root, api):
    return runpy.run_path(root / "examples/align_networkx.py")["align"]


def test_python_gives_a_table_of_the_graphs_own_nodes(align, pair, recall):
    source, target = (nx.Graph(list(csv.reader(p.read_text().splitlines()))[1:]) for p in pair)
    matches, summary = align(nx.relabel_nodes(source, lambda name: (name, 1)), target)
    assert list(matches.columns) == ["source", "target", "confidence", "iteration"]
    assert summary["reliable"]
    assert recall((row.source[0], row.target) for row in matches.itertuples()) > 0.9


def test_python_keeps_directions_and_weights(align, api):
    ring = nx.DiGraph((node, (node + 1) % 9, {"weight": 2**node}) for node in range(9))
    matches, _ = align(ring, nx.DiGraph((-u, -v, w) for u, v, w in list(ring.edges.data())[::-1]))
    assert sorted(zip(matches.source, matches.target, strict=True)) == [(n, -n) for n in range(9)]
    options = api.get("/jobs").json()["items"][0]["options"]
    assert (options["directed"], options["weighted"]) == (True, True)


def test_python_raises_the_servers_message(align, monkeypatch):
    monkeypatch.delenv("ITERALIGN_KEY")
    with pytest.raises(RuntimeError, match="needs an API key"):
        align(nx.path_graph(3), nx.path_graph(3))


@pytest.mark.usefixtures("api")
def test_python_runs_as_a_script(root):
    script = run(sys.executable, root / "examples/align_networkx.py")
    assert "[77 rows x 4 columns]" in script.stdout, script.stderr


@pytest.fixture
def unsteady_proxy(api, monkeypatch):
    """Passes every request on, but loses the first answer and turns the third into a 503."""
    methods = []

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = api.request(self.command, self.path, headers=dict(self.headers), content=body)
            methods.append(self.command)
            if len(methods) > 1:
                self.send_response(503 if len(methods) == 3 else answer.status_code)
                self.end_headers()
                self.wfile.write(answer.content)

        do_GET = do_POST = forward

    with HTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        monkeypatch.setenv("ITERALIGN_URL", f"http://127.0.0.1:{proxy.server_port}")
        yield methods
        proxy.shutdown()


def test_the_shell_step_retries_and_makes_one_job(root, api, unsteady_proxy, pair):
    step = run(root / "examples/align.sh", *pair, "nightly-1")
    assert step.returncode == 0, step.stderr
    assert unsteady_proxy == ["POST", "POST", "GET", "GET"]
    (job,) = api.get("/jobs").json()["items"]
    assert step.stdout == api.get(f"/jobs/{job['id']}/matches?format=csv").text


@pytest.mark.usefixtures("api")
def test_the_shell_step_stops_at_a_refusal(root, pair):
    assert run(root / "examples/align.sh", *pair, "nightly-1").returncode == 0
    step = run(root / "examples/align.sh", *reversed(pair), "nightly-1")
    assert (step.returncode, step.stdout) == (1, "")
    assert "idempotency_key_reused" in step.stderr


def test_the_rust_example_prints_sure_matches(binary, pair, recall):
    lines = run(binary.parent / "examples/align_files", *pair).stdout.splitlines()
    assert recall(line.split("\t") for line in lines) > 0.85


def test_the_example_pair_is_what_its_script_makes(root, tmp_path):
    run(sys.executable, shutil.copy(root / "examples/make_pair.py", tmp_path))
    for name in ("source.csv", "target.csv", "truth.csv"):
        assert (tmp_path / name).read_text() == (root / "examples" / name).read_text()
