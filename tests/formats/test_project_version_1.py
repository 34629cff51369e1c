"""A whole project as the first release left it: tiny models, inputs, results, exports, a store.

Reports and figures are left out, since they are drawn from the tables. v1/ never changes.
"""

import json
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.numpy import load_file

import polyseme
from polyseme.cli.main import main
from polyseme.requests.tuning import FineTuning, Recipe
from polyseme.store import Store
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.linear.checkpoints import Checkpoint
from polyseme_embedder.backends import choosing
from polyseme_embedder.engine import EmbedderEngine
from polyseme_flows.grid.cells import Job
from polyseme_flows.grid.study_file import read_study_file
from polyseme_flows.services import Endpoints
from tests.guards import tables

#: Columns that no correction since the release has touched, and that a rerun must give again.
STABLE = {
    "aspect": ("epochs", ["train_loss", "validation_loss"]),
    "compare": ("similarity", ["cka", "rsa"]),
    "embed": ("sets", ["set", "layers", "n"]),
    "idioms": ("similarity", ["expression", "layer", "cosine"]),
    "idioms-paper": ("similarity", ["expression", "layer", "cosine"]),
    "judge": ("judgements", ["score"]),
    "paraphrase": ("candidates", ["output", "score"]),
    "probe": ("probe", ["layer", "n", "majority"]),
    "probe-erase": ("erasure", ["layer", "accuracy", "unerased", "directions"]),
    "reword": ("candidates", ["text"]),
    "senses": ("senses", ["task", "representation", "value"]),
}


@pytest.fixture(autouse=True)
def in_a_copy():
    with tables.in_the_project():
        yield


def stamps(*parts):
    files = (path for part in parts for path in Path("store", part).rglob("*") if path.is_file())
    found = {path: path.stat().st_mtime_ns for path in files}
    assert found
    return found


@pytest.mark.slow
@pytest.mark.parametrize("name", tables.SAVED)
def test_a_result_opens_and_is_run_again_with_all_its_columns(name, undrawn):
    saved, again = polyseme.load_result(f"results/{name}"), tables.rerun(name)
    assert not (lost := tables.lost(name, again)), "\n".join(lost)
    for setting, value in saved.settings.items():
        now = again.settings[setting]
        assert now | value == now if isinstance(value, dict) else now == value, setting
    table, columns = STABLE[name]
    assert len(saved.tables[table])
    pd.testing.assert_frame_equal(
        again.tables[table][columns], saved.tables[table][columns], atol=1e-4
    )


def test_the_store_is_listed_and_verified(capsys):
    whole = [
        path.name for part in ("sets", "checkpoints") for path in Path("store", part).iterdir()
    ]
    assert main(["store", "verify", *whole, "--store", "store"]) == 0
    capsys.readouterr()
    assert main(["store", "list", "--store", "store"]) == 0
    listed = capsys.readouterr().out
    for part in ("sets", "checkpoints", "tuning"):
        assert all(folder.name in listed for folder in Path("store", part).iterdir())
    assert Store("store").id == next(tables.PROJECT.glob("store/id/*")).name


def test_a_probe_in_the_store_is_read():
    (path,) = [p for p in Path("store/probes").iterdir() if b'\\"usage\\"' in p.read_bytes()]
    assert AnalyzerEngine(Store("store")).read_probe(path.stem) == path.read_bytes()


@pytest.mark.parametrize("command", ["apply-probe", "classify"])
def test_a_probe_and_a_checkpoint_label_as_they_did(command):
    kept, (checkpoint,) = stamps("answers"), Path("store/checkpoints").iterdir()
    classifier = checkpoint.name if command == "classify" else "usage.safetensors"
    assert main([command, classifier, "items.csv", "--store", "store", "--out", "again.csv"]) == 0
    saved = pd.read_csv(f"labelled/{command}.csv")
    pd.testing.assert_frame_equal(pd.read_csv("again.csv")[saved.columns], saved, atol=1e-5)
    assert stamps("answers") == kept


def test_an_unfinished_fine_tuning_goes_on():
    engine, steps = EmbedderEngine(Store("store"), "cpu"), []
    corpora = (engine.upload(polyseme.read_corpus(f).examples) for f in ("train.csv", "val.csv"))
    recipe = Recipe(2, 4, 0.05, precision="float32")
    request = FineTuning("models/encoder", *corpora, recipe=recipe, seed=1)
    assert len(engine.fine_tune(request, lambda at: steps.append(at.done)).losses) == 8
    assert steps[0] == 5


def test_the_answers_of_sense_probes_are_found():
    kept = stamps("fits")
    polyseme.senses(
        "semcor", "models/encoder", wordnet="wordnet", l2=0.001, resamples=20, store="store"
    )
    assert stamps("fits") == kept


def test_an_unfinished_fit_is_restored():
    with np.load("fit.checkpoint.npz") as file:
        saved = {name: file[name] for name in set(file) - {"format_version", "step"}}
    state = {name: torch.zeros(values.shape) for name, values in saved.items()}
    assert Checkpoint(Path("fit.checkpoint.npz")).restore(state) == 3
    np.testing.assert_allclose(state["weights"], saved["weights"], rtol=1e-6)


@pytest.mark.parametrize("as_on_a_gpu", [False, True])
def test_a_model_exported_to_onnx_is_used_where_exports_are_and_else_left(as_on_a_gpu, monkeypatch):
    kept, asked = stamps("onnx"), ("val.csv", "models/encoder")
    if as_on_a_gpu:
        monkeypatch.setattr(choosing, "is_bert_family", lambda _: False)
    else:
        monkeypatch.delattr(choosing, "OnnxRuntime")
    found = polyseme.embed(*asked, pooling="first", backend="onnx", store="store").layer(2)
    np.testing.assert_allclose(found, polyseme.embed(*asked, pooling="first").layer(2), atol=1e-4)
    assert stamps("onnx") == kept


def test_a_grids_cell_is_known_as_finished_for_its_inputs_alone():
    (cell,) = read_study_file(Path("grid.yaml"))
    where = (cell, Endpoints(), Path(), Path("grid", cell.name))
    inputs = json.loads(Path("grid", cell.name, "cell.json").read_text())["inputs"]
    assert (Job(*where, inputs).is_finished(), Job(*where, "other").is_finished()) == (True, False)
    assert polyseme.grid("grid.yaml", "grid", check=True, store="store").failed.empty


def parts(path):
    """What another tool would read of an exported file."""
    if path.suffix in (".h5", ".hdf5"):
        with h5py.File(path) as file:
            names = []
            file.visit(names.append)
            return {n: file[n][()] for n in names if isinstance(file[n], h5py.Dataset)}
    if path.suffix in (".csv", ".parquet"):
        table = pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)
        return {name: column.tolist() for name, column in table.items()}
    readers = {".npz": lambda own: dict(np.load(own)), ".safetensors": load_file}
    return readers.get(path.suffix, lambda own: {"bytes": own.read_bytes()})(path)


def test_a_set_is_exported_as_it_was():
    items = polyseme.embed("items.csv", "models/encoder", layers=1, store="store")
    for ending in ("npz", "npy", "safetensors", "h5", "parquet"):
        items.export(f"again/set.{ending}")
    items.export("again/projector", "projector")
    words = polyseme.embed("words.txt", "models/encoder", all_words=True, store="store")
    words.export("again/neurox.hdf5", "neurox")
    for path in filter(Path.is_file, Path("exports").rglob("*")):
        found = parts(Path("again", *path.parts[1:]))
        for name, values in parts(path).items():
            np.testing.assert_equal(found[name], values, f"{path}: {name}")
