"""The manual's example study, installed by pip, runs in every way that a built-in one does."""

import inspect
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main
from tests.support.flows import flow_runs, run_flow, using_prefect
from tests.support.models import plain_states
from tests.support.servers import served

USES = [
    ("The bank shut early.", "money"),
    ("Rob a bank today.", "money"),
    ("My bank lends.", "money"),
    ("A bank of mud.", "river"),
    ("The bank was steep.", "river"),
    ("One bank more.", ""),
]
RUN = ["self-similarity", "banks.csv", "--label=sense", "--layers=1,-1"]

pytestmark = pytest.mark.usefixtures("example")


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(USES, columns=["text", "sense"]).assign(target="bank").to_csv(
        "banks.csv", index=False
    )


def by_hand(model, centre=True):
    """From plain transformers, pair by pair."""
    rows = []
    for layer in (1, 3):
        states = [plain_states(model, text) for text, _ in USES[:5]]
        vectors = np.array([own[layer, tokens.index("bank")] for tokens, own in states])
        vectors -= vectors.mean(axis=0) * centre
        pairs = {True: [], False: []}
        for (a, (_, one)), (b, (_, other)) in combinations(zip(vectors, USES, strict=False), 2):
            pairs[one == other].append(a @ b / np.linalg.norm(a) / np.linalg.norm(b))
        rows.append((layer, np.mean(pairs[True]), np.mean(pairs[False])))
    return rows


def assert_right(table, model, centre=True):
    found = table[["layer", "same", "different"]]
    np.testing.assert_allclose(found, by_hand(model, centre), atol=1e-4)


def test_it_is_short(example):
    files = [example / "pyproject.toml", *example.rglob("*.py")]
    assert sum(len(file.read_text("utf-8").splitlines()) for file in files) < 150


def test_from_the_command_line_and_again(tiny_bert):
    listed = subprocess.check_output([sys.executable, "-m", "polyseme", "--help"], text=True)
    assert "Are the uses that share a label more alike" in listed
    assert main([*RUN, "--model", tiny_bert, "--no-centre"]) == 0
    result = polyseme.load_result("polyseme-self-similarity")
    assert_right(result.tables["cosines"], tiny_bert, centre=False)
    assert result.warnings == ["rows without a label are left out: 1"]
    assert result.finding in Path("polyseme-self-similarity/report.html").read_text("utf-8")
    assert main(["rerun", "polyseme-self-similarity", "--out=again"]) == 0
    assert_right(pd.read_csv("again/tables/cosines.csv"), tiny_bert, centre=False)


def test_as_a_function(tiny_bert):
    assert "self_similarity" in dir(polyseme)
    assert inspect.signature(polyseme.self_similarity).parameters["centre"].default is True
    result = polyseme.self_similarity("banks.csv", tiny_bert, label="sense", layers=[1, 3])
    assert_right(result.tables["cosines"], tiny_bert)
    assert result.figure().get_figwidth() == 3.03
    assert "(Ethayarajh, 2019) within and across values of sense" in result.methods().text


def test_over_grpc(tiny_bert, tmp_path):
    with served("all", tmp_path / "served", {"tiny": tiny_bert}) as address:
        where = ["--embedder", address, "--analyzer", address]
        assert main([*RUN, "--model=tiny", *where, "--out=remote"]) == 0
    assert_right(pd.read_csv("remote/tables/cosines.csv"), tiny_bert)


def test_as_a_flow(tiny_bert, prefect_api):
    done = run_flow(prefect_api, *RUN, "--model", tiny_bert, "--out=flow")
    assert done.returncode == 0, done.stderr
    ran = flow_runs(prefect_api, "polyseme-self-similarity", tasks=2)[-1]
    assert ran == ("COMPLETED", ["extract", "self-similarity"])
    assert_right(pd.read_csv("flow/tables/cosines.csv"), tiny_bert)


def test_in_a_grid(tiny_bert, prefect_api):
    Path("grid.yaml").write_text(
        f"format_version: 1\nmodels: {{tiny: '{tiny_bert}'}}\ncorpora: [banks.csv]\nstudies:\n"
        "  self-similarity:\n    settings: {label: sense, layers: '1,3', centre: no}\n"
    )
    with using_prefect(prefect_api):
        assert main(["grid", "grid.yaml", "--out=cells"]) == 0
    assert_right(pd.read_csv("cells/self-similarity/cosines.csv"), tiny_bert, centre=False)


def test_a_worker_finds_its_flow_and_prefect_its_form():
    from prefect.utilities.importtools import import_object

    flow = import_object("polyseme_flows.deployed.self_similarity")
    centre = flow.parameters.properties["centre"]
    assert (centre["description"], centre["default"]) == ("subtract the mean vector first", True)
    assert sorted(flow.parameters.required) == ["corpus", "label"]
