"""The whole analysis, on a real store whose vectors are replaced by planted ones."""

import os
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from polyseme.activations import EmbedSettings
from polyseme.errors import CancelledError, InputError
from polyseme.readers.semcor import read_semcor
from polyseme.readers.wordnet import read_wordnet
from polyseme.store import Store, StoredSet
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.linear import solver
from polyseme_analyzer.senses import fits
from polyseme_analyzer.senses.requests import SenseProbes
from polyseme_analyzer.senses.splits import divide
from polyseme_analyzer.senses.targets import tabulate
from polyseme_embedder.engine import EmbedderEngine


@pytest.fixture(scope="module")
def extracted(tmp_path_factory, tiny_bert, toy_semcor, toy_wordnet):
    store = Store(tmp_path_factory.mktemp("store"))
    examples = read_semcor(toy_semcor, read_wordnet(toy_wordnet)).examples
    embedder = EmbedderEngine(store, "cpu")
    extraction = embedder.extract(embedder.upload(examples), EmbedSettings(tiny_bert, (0, 1, 3)))
    return store, tabulate(examples), extraction.selection


class Planted:
    """Layer 0 holds the lemma, layer 1 noise, and layer 3 the synset."""

    def __init__(self, store, targets, selection):
        self.store, self.targets, rng = store, targets, np.random.default_rng(0)
        self.request = SenseProbes(
            replace(selection, layers=(3,)), l2=(1e-3, 10.0), passes=10, resamples=100
        )
        self.split = divide(targets, np.arange(300), self.request)
        self.layers = {n: rng.normal(size=(300, 16)).astype("f") for n in (0, 1, 3)}
        for layer, label in ((0, "lemma"), (3, "synset")):
            self.layers[layer][np.arange(300), pd.factorize(targets[label])[0]] += 8

    def run(self, on_progress=lambda _: None, **changes):
        request = replace(self.request, **changes)
        return AnalyzerEngine(self.store, "cpu").senses(request, on_progress).tables

    def forget(self):
        shutil.rmtree(self.store.root / "fits", ignore_errors=True)


@pytest.fixture
def planted(extracted, monkeypatch):
    planted = Planted(*extracted)
    planted.forget()
    monkeypatch.setattr(StoredSet, "layer", lambda _, layer: planted.layers[layer])
    return planted


def test_a_planted_sense_is_found_and_noise_is_not(planted):
    tables = planted.run(selection=replace(planted.request.selection, layers=(1, 3)))
    scores = tables["senses"].set_index(["layer", "representation", "task", "metric"]).sort_index()
    assert scores.loc[(3, ["contextual", "whitened"]), "value"].min() > 0.95
    assert scores.loc[(1, "contextual", "synset", "accuracy"), "value"] < 0.35
    static = scores.loc[3, "static", "synset", "accuracy"]
    assert static["value"] == pytest.approx(static["lookup"], abs=0.12)
    gain = tables["gains"].query("layer == 3 and task == 'synset' and penalty == 'tuned'").iloc[0]
    contextual = scores.loc[(3, "contextual", "synset", "accuracy"), "value"]
    assert gain["value"] == pytest.approx(contextual - static["value"])
    assert 0.2 < gain["low"] < gain["value"] < gain["high"]
    predicted = tables["predictions"].query("task == 'synset'")
    assert (predicted["static"] == predicted["truth"]).mean() == static["value"]

    probe = scores.loc[3, "contextual", "synset", "accuracy"]
    assert probe["over_lookup"] == pytest.approx(probe["value"] - probe["lookup"])
    assert 0.2 < probe["over_lookup_low"] < probe["over_lookup"] < probe["over_lookup_high"]
    assert static["over_lookup_low"] < 0 < static["over_lookup_high"]
    step = tables["layer_differences"].iloc[0]
    assert list(step[["layer", "minus_layer", "task", "representation"]]) == [
        3,
        1,
        "synset",
        "contextual",
    ]
    assert step["value"] == pytest.approx(
        contextual - scores["value"][1, "contextual", "synset", "accuracy"]
    )
    assert 0.4 < step["low"] < step["value"] < step["high"]
    bins = tables["frequency"].query("layer == 3 and task == 'synset'")
    for control in ("lookup", "ceiling"):
        assert np.average(bins[control], weights=bins["n"]) == pytest.approx(probe[control])


def test_supersense_predictions_are_those_of_scikit_learn(planted):
    vectors, labels = planted.layers[0], planted.targets["supersense"].to_numpy()
    train, test = planted.split.train, planted.split.test
    # A softmax over two classes shares one weight vector between them, at half the penalty.
    model = LogisticRegression(C=2 / (0.1 * len(train))).fit(vectors[train], labels[train])
    predicted = planted.run(tasks=("supersense",), l2=(0.1,))["predictions"]["static"]
    assert np.mean(predicted == model.predict(vectors[test])) > 0.98


def test_nothing_that_is_chosen_or_fitted_depends_on_a_test_row(planted):
    before = planted.run()
    planted.forget()
    spoiled, spared = np.array_split(planted.split.test, 2)
    for vectors in planted.layers.values():
        vectors[spoiled] = 50 * vectors[spoiled][:, ::-1]
    after = planted.run()
    assert not after["senses"]["value"].equals(before["senses"]["value"])
    pd.testing.assert_frame_equal(after["penalties"], before["penalties"])
    chosen = ["l2", "shared_l2", "threshold", "discount"]
    pd.testing.assert_frame_equal(after["senses"][chosen], before["senses"][chosen])
    same = before["predictions"]["row"].isin(spared)
    pd.testing.assert_frame_equal(after["predictions"][same], before["predictions"][same])


def test_shared_gains_are_those_of_a_run_with_the_contextual_penalty(planted):
    planted.layers[3] *= 1000
    tables = planted.run(tasks=("synset",), l2=(1e-3, 1e4))
    scores = tables["senses"].set_index("representation")
    assert scores["l2"]["static"] != scores["l2"]["contextual"]
    fixed = planted.run(tasks=("synset",), l2=(scores["l2"]["contextual"],))
    assert list(fixed["senses"]["value"]) == list(scores["shared_value"])
    shared = [t["gains"].query("penalty == 'shared'") for t in (tables, fixed)]
    pd.testing.assert_frame_equal(*shared)

    spared = planted.run(tasks=("synset",), l2=(1e-3, 1e4), refit=False)
    assert list(spared["senses"]["value"]) == list(scores["value"])
    assert np.isnan(spared["senses"]["shared_value"][0])
    assert "contextualization" not in set(spared["gains"].query("penalty == 'shared'")["gain"])


def test_an_interrupted_run_resumes_and_a_repeated_one_fits_nothing(planted, monkeypatch):
    expected = planted.run(tasks=("synset",))["senses"]
    planted.forget()
    monkeypatch.setattr(fits, "_CHECKPOINT_SECONDS", 0)

    def stop(progress):
        if progress.unit == "steps" and progress.done == 4:
            raise CancelledError

    with pytest.raises(CancelledError):
        planted.run(stop, tasks=("synset",))
    reports = []
    resumed = planted.run(reports.append, tasks=("synset",))["senses"]
    assert next(report.done for report in reports if report.unit == "steps") == 5
    pd.testing.assert_frame_equal(resumed, expected)
    assert not list(planted.store.root.glob("fits/*checkpoint*"))

    monkeypatch.setattr(solver, "fit", None)
    pd.testing.assert_frame_equal(planted.run(tasks=("synset",))["senses"], expected)


def test_damaged_fits_are_fitted_again_and_abandoned_checkpoints_go(planted):
    expected = planted.run(tasks=("supersense",))["senses"]
    for path in planted.store.root.glob("fits/*"):
        path.write_bytes(path.read_bytes()[:100])
    (abandoned := planted.store.root / "fits/0.checkpoint.npz").touch()
    os.utime(abandoned, (0, 0))
    pd.testing.assert_frame_equal(planted.run(tasks=("supersense",))["senses"], expected)
    assert not abandoned.exists()


def test_a_layer_that_the_set_lacks_is_refused(planted):
    with pytest.raises(InputError, match="has no layer 2"):
        planted.run(selection=replace(planted.request.selection, layers=(2,)))


def test_the_arm_with_plain_adam_is_fitted_and_stored_apart(planted):
    planted.layers[3] = (planted.layers[3] + 30).astype("f")
    usual, plain = (planted.run(tasks=("synset",), passes=1, plain_adam=r) for r in (0, 0.01))
    assert set(plain["senses"]["method"]) == {"plain adam"}
    gains = [t["gains"].query("gain == 'normalization'")["value"].iloc[0] for t in (usual, plain)]
    assert gains[0] < 0.1 < 0.2 < gains[1]
    probe = usual["senses"].iloc[1]
    assert probe["over_frequent_sense"] == pytest.approx(probe["value"] - probe["frequent_sense"])
    assert 0 < probe["over_frequent_sense_low"] < probe["over_frequent_sense"]
