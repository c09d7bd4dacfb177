"""The examples of docs/examples.md, with each claim that the page makes."""

import json
import os
import subprocess
import sys

import pandas as pd
import pytest


@pytest.fixture
def run(root, binary, tmp_path, monkeypatch):
    """Runs an example in a folder that has the data, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(binary.parent), prepend=os.pathsep)

    def run(name):
        command = [sys.executable] * name.endswith(".py") + [root / "examples" / name]
        return subprocess.check_output(command, text=True, timeout=300)

    run("make_data.py")
    return run


def pairs(name):
    return set(pd.read_csv(name).iloc[:, :2].itertuples(index=False, name=None))


def report(name):
    with open(name) as file:
        return json.load(file)


def test_two_versions(run):
    assert run("versions.sh").count(" is now core_") == 5
    assert sorted(pd.read_csv("changes.csv").change) == ["added", "removed", "removed"]


def test_a_knowledge_graph(run):
    run("knowledge_graph.sh")
    assert report("summary.json")["evaluation"]["hits_at_1"] > 0.9
    assert {("cites", "zitiert"), ("owned_by", "besitz_von")} <= pairs("relations.csv")


def test_proteins(run):
    run("proteins.sh")
    blast = pd.read_csv("blast.tsv", sep="\t", header=None)
    best = blast.loc[blast.groupby(0)[11].idxmax(), [0, 1]].itertuples(index=False, name=None)
    truth = pairs("orthologs.csv")
    assert len(truth & set(best)) / len(truth) < 0.55
    assert len(truth & pairs("matches.csv")) / len(truth) > 0.9
    summary = report("summary_s3.json")["summary"]
    assert summary["objective_value"] > 0
    assert summary["s3"] > 0.4


def test_a_mirror_image(run):
    before, after = (line for line in run("mirror.py").splitlines() if "Result" in line)
    assert "Not reliable" in before
    assert "Reliable" in after
    assert len(pairs("microscope.csv") & pairs("matches.csv")) >= 115
