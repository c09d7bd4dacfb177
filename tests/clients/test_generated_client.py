"""A client that openapi-python-client makes from openapi.yaml, used as it comes."""

import io
import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="module", autouse=True)
def generated(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    command += ["--path", root / "openapi.yaml", "--config", root / "examples/generator.yaml"]
    command += ["--meta", "none"]
    subprocess.run([*command, "--output-path", "iteralign_client"], cwd=folder, check=True)
    sys.path.insert(0, str(folder))


@pytest.fixture
def client(api):
    from iteralign_client import AuthenticatedClient

    with AuthenticatedClient(str(api.base_url), token=os.environ["ITERALIGN_KEY"]) as client:
        yield client


def test_a_job_runs_from_upload_to_matches(client, pair, recall):
    from iteralign_client.api.graphs import upload_graph
    from iteralign_client.api.jobs import create_job, get_job
    from iteralign_client.api.results import get_neighbourhood, list_matches
    from iteralign_client.models import JobRequest, Status
    from iteralign_client.types import File

    source, target = (
        upload_graph.sync(client=client, body=File(io.BytesIO(path.read_bytes())), name=path.name)
        for path in pair
    )
    job = create_job.sync(client=client, body=JobRequest(source=source.id, target=target.id))
    job = get_job.sync(job.id, client=client, prefer="wait=60")
    assert job.status == Status.SUCCEEDED

    page = list_matches.sync(job.id, client=client)
    matches = page.items
    while page.next_:
        page = list_matches.sync(job.id, client=client, cursor=page.next_)
        matches += page.items
    assert len(matches) == job.summary.matched
    assert recall((match.source, match.target) for match in matches) > 0.9
    around = get_neighbourhood.sync(job.id, client=client, source=matches[0].source)
    assert around.target.nodes[0].name == matches[0].target


def test_a_form_carries_files_and_options(client, pair):
    from iteralign_client.api.jobs import create_job
    from iteralign_client.models import JobForm, Method
    from iteralign_client.types import File

    paths = [*pair, pair[0].with_name("truth.csv")]
    source, target, truth = (File(io.BytesIO(path.read_bytes()), path.name) for path in paths)
    form = JobForm(source=source, target=target, truth=truth, method=Method.AUTO, directed=False)
    job = create_job.sync(client=client, body=form, prefer="wait=60")
    assert job.evaluation.hits_at_1 > 0.9


def test_an_error_is_a_typed_problem(client):
    from iteralign_client.api.jobs import create_job
    from iteralign_client.models import InlineGraph, JobRequest

    graph = InlineGraph(edges=[["a", "b"]])
    problem = create_job.sync(client=client, body=JobRequest(graph, graph, seeds=[["a", "zed"]]))
    assert (problem.code, problem.field, problem.line) == ("unknown_node", "seeds", 1)


def test_the_metrics_are_text(client):
    from iteralign_client.api.operations import get_metrics

    assert "iteralign_queue_depth 0" in get_metrics.sync(client=client)
