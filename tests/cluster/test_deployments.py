"""Deployments on a real Prefect server, run by a real worker."""

import json
import subprocess
import sys
from dataclasses import MISSING, fields
from urllib.error import HTTPError

import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main
from polyseme.errors import DiskFullError, InputError, UnavailableError
from polyseme_flows.study import STUDIES, find_study
from tests.support.flows import ask_prefect, assert_same_tables, prefect_environment, using_prefect

pytestmark = pytest.mark.usefixtures("undrawn")


def deployments(api, pool="lab"):
    found = ask_prefect(api, "deployments/filter", {"work_pools": {"name": {"any_": [pool]}}})
    return {deployment["entrypoint"].rpartition(".")[2]: deployment for deployment in found}


@pytest.fixture(scope="module")
def deployed(prefect_api):
    with using_prefect(prefect_api):
        assert main(["deploy", "--pool", "lab"]) == 0
    return deployments(prefect_api)


def submit(api, deployment, **parameters):
    path = f"deployments/{deployment['id']}/create_flow_run"
    return ask_prefect(api, path, {"parameters": parameters})["id"]


def test_a_worker_runs_a_study_and_a_grid(deployed, prefect, items, address, expected, tmp_path):
    items.with_name("grid.yaml").write_text(
        "format_version: 1\nmodels: [tiny]\ncorpora: [items.csv]\nstudies: [embed]"
    )
    given = {"corpus": "items.csv", "models": ["tiny"], "layers": [-1], "resamples": 50}
    study = submit(prefect, deployed["idioms"], **given)
    grid = submit(prefect, deployed["grid"], file="grid.yaml", out="cells")
    services = {"POLYSEME_EMBEDDER": address, "POLYSEME_ANALYZER": address}
    command = [sys.executable, "-m", "prefect", "worker", "start", "--pool=lab", "--type=process"]
    worker = subprocess.run(
        [*command, "--run-once"],
        cwd=items.parent,
        env=prefect_environment(tmp_path / "prefect", prefect, **services),
        capture_output=True,
        text=True,
        timeout=600,
    )
    runs = ask_prefect(prefect, "flow_runs/filter", {"flow_runs": {"id": {"any_": [study, grid]}}})
    assert [run["state_type"] for run in runs] == ["COMPLETED"] * 2, worker.stdout + worker.stderr

    found = polyseme.load_result(items.parent / "results" / "idioms" / study)
    assert_same_tables(found, expected)
    assert list(pd.read_csv(items.parent / "cells" / "cells.csv")["state"]) == ["done"]
    query = {"artifacts": {"flow_run_id": {"any_": [study, grid]}}}
    shown = {a["key"]: a["data"] for a in ask_prefect(prefect, "artifacts/filter", query)}
    assert found.signature in shown["polyseme-idioms-finding"]
    for name in ("similarity", "separability"):
        table = pd.DataFrame(json.loads(shown[f"polyseme-idioms-{name}"]))
        pd.testing.assert_frame_equal(table, found.tables[name], check_dtype=False)
    assert {"polyseme-grid-cells", "polyseme-grid-embed-sets"} <= shown.keys()
    assert "My uncle" not in str(shown)


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_has_typed_parameters_and_headline_tables(deployed, name):
    study, schema = find_study(name), deployed[name.replace("-", "_")]["parameter_openapi_schema"]
    own = [field.name for field in fields(study.settings)]
    assert set(own) < set(schema["properties"])
    needed = {f.name for f in fields(study.settings) if f.default is f.default_factory is MISSING}
    assert set(schema["required"]) == needed != set()
    for key, described in schema["properties"].items():
        assert {"type", "anyOf", "$ref", "allOf"} & set(described), key
    assert study.headline


@pytest.mark.parametrize(
    "wrong", [{"corpus": 1}, {"pooling": "max"}, {"layers": "all"}, {"reading": {"strict": 3}}]
)
def test_the_server_refuses_parameters_of_the_wrong_type(deployed, prefect, wrong):
    with pytest.raises(HTTPError) as raised:
        submit(prefect, deployed["idioms"], **{"corpus": "items.csv", **wrong})
    assert next(iter(wrong)) in raised.value.read().decode()


def test_deploying_again_keeps_what_the_lab_added(deployed, prefect, capsys):
    yearly = [{"schedule": {"cron": "0 0 1 1 *"}, "active": False}]
    ask_prefect(prefect, f"deployments/{deployed['grid']['id']}/schedules", yearly)
    assert main(["deploy", "--pool", "lab"]) == 0
    assert capsys.readouterr().out.split() == [f"polyseme-{n}/lab" for n in (*STUDIES, "grid")]
    again = deployments(prefect)
    for key in ("id", "parameter_openapi_schema", "job_variables"):
        assert [again[name][key] for name in deployed] == [d[key] for d in deployed.values()]
    assert len(again["grid"]["schedules"]) == 1


def test_what_cannot_be_deployed_to(prefect, capsys):
    ask_prefect(prefect, "work_pools/", {"name": "pods", "type": "kubernetes"})
    assert main(["deploy", "--pool", "pods"]) == main(["deploy", "--pool", "a/b"]) == 2
    with using_prefect(None):
        assert main(["deploy"]) == 2
    said = capsys.readouterr().err
    for cause in ("of type kubernetes", "no name for a pool", "set PREFECT_API_URL"):
        assert cause in said


@pytest.mark.parametrize(
    ("fault", "attempts"), [(UnavailableError, 2), (InputError, 1), (DiskFullError, 1)]
)
def test_only_an_absent_service_is_tried_again(
    fault, attempts, prefect, items, tiny_bert, tmp_path, monkeypatch
):
    from polyseme_flows import deployed, orchestration

    tried = []

    def fails_once(*arguments):
        tried.append(arguments)
        if len(tried) == 1:
            raise fault("no")
        return orchestration.run_with_tasks(*arguments)

    monkeypatch.setattr(orchestration, "RETRY_DELAYS", [0.01, 0.01])
    monkeypatch.setattr(deployed, "run_with_tasks", fails_once)
    given = {"corpus": str(items), "models": [tiny_bert], "out": str(tmp_path / "out")}
    state = deployed.embed(**given, return_state=True)
    assert len(tried) == attempts
    assert state.is_completed() == (tmp_path / "out" / "report.html").exists() == (attempts == 2)


def test_a_misspelt_setting_is_not_ignored(prefect, items):
    from polyseme_flows import deployed

    with pytest.raises(InputError, match=r"no setting 'reading\.stric'"):
        deployed.embed(corpus=str(items), reading={"stric": True})
