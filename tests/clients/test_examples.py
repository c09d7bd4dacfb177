"""Each file of examples/, run as a user would."""

import shutil
import subprocess
import sys

import pytest


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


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
