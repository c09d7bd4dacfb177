"""The real binary, with an API key, for the tests of its clients."""

import csv
import functools
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest

import iteralign

KEY = "a-key-for-the-tests-of-clients"


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def binary(root):
    return Path(os.environ.get("ITERALIGN_BINARY", root / "target/debug/iteralign"))


@pytest.fixture
def api(binary, tmp_path, monkeypatch):
    """A client of a fresh server, whose address and key are also in the examples' variables."""
    command = [binary, "serve", "--listen", "127.0.0.1:0", "--api-keys", KEY, "--log", "error"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().removeprefix("Listening on ").strip()
            monkeypatch.setenv("ITERALIGN_URL", url)
            monkeypatch.setenv("ITERALIGN_KEY", KEY)
            monkeypatch.setenv("no_proxy", "127.0.0.1")
            headers = {"Authorization": f"Bearer {KEY}"}
            with httpx.Client(base_url=url, headers=headers, timeout=60) as client:
                yield client
        finally:
            server.kill()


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
                self.send_header("Content-Type", answer.headers["Content-Type"])
                self.end_headers()
                self.wfile.write(answer.content)

        do_GET = do_POST = forward

    with HTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        monkeypatch.setenv("ITERALIGN_URL", f"http://127.0.0.1:{proxy.server_port}")
        yield methods
        proxy.shutdown()


@pytest.fixture(params=["local", "service"])
def align(request):
    """`iteralign.align`, once on this machine and once on a service."""
    url = str(request.getfixturevalue("api").base_url) if request.param == "service" else None
    return functools.partial(iteralign.align, url=url)


@pytest.fixture(scope="session")
def pair(root):
    return [root / "examples/source.csv", root / "examples/target.csv"]


@pytest.fixture(scope="session")
def recall(root):
    """The share of the example's true pairs that are among some pairs."""
    _, *rows = csv.reader((root / "examples/truth.csv").read_text().splitlines())
    truth = set(map(tuple, rows))
    return lambda pairs: len(truth & {tuple(pair[:2]) for pair in pairs}) / len(truth)
