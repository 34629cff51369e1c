"""Stored predictions are found under their names, and a saved study of surprisal opens."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import polyseme
from polyseme.requests.prediction import Score, TopWords
from polyseme.store import Store
from polyseme_embedder.engine import EmbedderEngine
from polyseme_embedder.networks import Networks
from tests.support.heads import marked

SAMPLES = Path(__file__).with_name("v1")


def predictions(store):
    engine = EmbedderEngine(Store(store), "cpu")
    asked = {
        "model": str(SAMPLES / "project" / "models" / "writer"),
        "corpus": engine.upload(
            [marked("the big [[fish]] swam"), marked("a[[ ]]b"), marked("[[a]]")]
        ),
    }
    requests = Score(**asked, corrected=True), TopWords(**asked, top=2)
    return {name: own for one in requests for name, own in engine.predict(one).tables.items()}


def test_stored_predictions_are_found_without_the_weights(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES / "predictions", tmp_path / "old" / "predictions")
    fresh = predictions(tmp_path / "new")
    monkeypatch.setattr(Networks, "with_head", lambda *_: 1 / 0)
    stored = predictions(tmp_path / "old")
    assert list(stored) == ["scores", "words", "targets"]
    for name, table in fresh.items():
        pd.testing.assert_frame_equal(stored[name], table, atol=1e-4)


@pytest.mark.usefixtures("undrawn")
def test_a_saved_study_of_surprisal_opens(tmp_path):
    result = polyseme.load_result(SAMPLES / "surprisal")
    assert result.tables["contrasts"]["n"].tolist() == [12, 12]
    assert "within items" in result.save(tmp_path).read_text()
