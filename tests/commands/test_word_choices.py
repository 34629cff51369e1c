"""Minimal pairs and substitutes give the same tables however they are run, and resume."""

import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main
from polyseme.store import Store
from polyseme_embedder.prediction import targets
from polyseme_flows.services import Endpoints, services_at
from polyseme_flows.serving import start_server
from polyseme_flows.study import find_study
from tests.support.flows import assert_same_tables, flow_runs, run_flow, using_prefect

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("undrawn"),
    pytest.mark.parametrize("name", ["minimal-pairs", "substitutes"]),
]

_WORDS = ["old", "new", "big", "dry", "far", "top"]
ROWS = pd.DataFrame(
    {
        "text": [f"The {word} [[bank]] shut." for word in _WORDS],
        "sense": ["money", "river"] * 3,
        "good": [f"The {word} keys are here." for word in _WORDS],
        "bad": [f"The {word} keys is here." for word in _WORDS],
    }
)


@pytest.fixture
def file(tmp_path):
    ROWS.to_csv(tmp_path / "rows.csv", index=False)
    return tmp_path / "rows.csv"


@pytest.fixture
def model(language_model):
    return language_model("bert", "wordpiece")


def test_every_way_to_run(name, file, model, prefect_api, tmp_path):
    getattr(polyseme, name.replace("-", "_"))(file, model).save(tmp_path / "function")
    expected = polyseme.load_result(tmp_path / "function")
    assert main([name, str(file), "--model", model, "--out", str(tmp_path / "command")]) == 0
    assert main(["rerun", str(tmp_path / "command"), "--out", str(tmp_path / "again")]) == 0

    store = Store(tmp_path / "served")
    with start_server(["embedder"], store, models={"tiny": model}) as server:
        options = ["--model=tiny", "--embedder", server.address, "--out", tmp_path / "flow"]
        done = run_flow(prefect_api, name, file, *options)
    assert done.returncode == 0, done.stderr
    assert any((store.root / "predictions").iterdir())
    state, tasks = flow_runs(prefect_api, f"polyseme-{name}", tasks=1)[-1]
    assert state == "COMPLETED"
    assert tasks

    grid = tmp_path / "grid.yaml"
    grid.write_text(
        f"format_version: 1\nmodels: {{m: {model}}}\ncorpora: [rows.csv]\nstudies: {{{name}: }}\n"
    )
    with using_prefect(prefect_api):
        (cell,) = polyseme.grid(grid, tmp_path / "grid").cells["cell"]
    for folder in ("command", "again", "flow", f"grid/{cell}"):
        assert_same_tables(polyseme.load_result(tmp_path / folder), expected)


def test_an_interrupted_run_computes_only_what_it_lacks(name, file, model, monkeypatch, tmp_path):
    monkeypatch.setattr(targets, "SHARD_TOKENS", (1, 1))
    study = find_study(name)
    settings, seen = study.settings(**{study.corpus_setting: str(file)}, models=(model,)), []

    def interrupt(progress):
        if progress.done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study.run_on(settings, services_at(Endpoints(), interrupt))
    resumed = study.run_on(settings, services_at(Endpoints(), seen.append))
    assert min(own.done for own in seen if own.unit == "shards") == 3
    assert_same_tables(resumed, study.function(file, model, store=tmp_path / "fresh"))


def test_a_model_without_a_head_is_refused_before_any_other_runs(
    name, file, model, tiny_bert, private_store, capsys
):
    assert main([name, str(file), "--model", model, "--model", tiny_bert]) == 2
    assert "has no head" in capsys.readouterr().err
    assert not (private_store / "predictions").exists()
