"""A set, a probe and a tagger of repeated texts, from the model of v1/causal.

Each has a version that a release without --repeat-text refuses, since it would read them as plain.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open

import polyseme
from polyseme.errors import StoreError
from polyseme.store.documents import read_document
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_analyzer.tagging.saved import SavedTagger

FORMATS = Path(__file__).parent
CAUSAL, REPEATED = FORMATS / "v1" / "causal", FORMATS / "v2" / "repeated"
PROBE, TAGGER = FORMATS / "v4" / "probe.safetensors", REPEATED / "senses.tagger"
SET = "6287eb53fea1ecc9-5caebe3e"


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(REPEATED / "store", tmp_path / "store")


def test_the_set_answers_the_same_request_with_the_same_vectors(store):
    stored = polyseme.open_set(SET, store).layer(1)
    again = polyseme.embed(CAUSAL / "words.csv", CAUSAL / "model", repeat_text=True)
    assert again.name == SET
    np.testing.assert_allclose(again.layer(1), stored, atol=1e-5)
    with pytest.raises(StoreError, match="version 2"):
        read_document(store / "sets" / SET / "plan.json", newest=1)


def test_the_probe_is_applied_to_such_vectors(store):
    probe = SavedProbe.read(PROBE)
    odds = np.exp(polyseme.open_set(SET, store).layer(1) @ probe.weight.T + probe.bias)
    found = polyseme.apply_probe(PROBE, CAUSAL / "words.csv", model=CAUSAL / "model")
    assert list(found["probability"]) == pytest.approx(odds.max(1) / odds.sum(1), abs=1e-5)


def test_the_tagger_gives_the_tags_that_it_gave():
    uses = FORMATS / "v1" / "tagger" / "uses.csv"
    found = polyseme.tag(uses, tagger=TAGGER, model=CAUSAL / "model")
    saved = pd.read_csv(REPEATED / "tags.csv")
    assert "|repeat:yes|" in found.signature
    pd.testing.assert_frame_equal(found.tables["tags"][saved.columns], saved, atol=1e-4)


@pytest.mark.parametrize(
    ("kind", "sample", "version"),
    [
        (SavedProbe, PROBE, 4),
        (SavedTagger, TAGGER, 2),
        (SavedTagger, FORMATS / "v1" / "tagger" / "senses.tagger", 1),
    ],
)
def test_each_is_written_in_the_lowest_version_that_holds_it(kind, sample, version, tmp_path):
    (tmp_path / "again").write_bytes(kind.read(sample).encode())
    with safe_open(tmp_path / "again", "numpy") as file:
        (described,) = map(json.loads, file.metadata().values())
    assert described["format_version"] == version
    assert described["settings"].get("repeat_text", False) == (version > 1)
