"""A saved regression, which was fitted on the model of v1/causal."""

import json
from pathlib import Path

import pandas as pd
import pytest
from safetensors import safe_open

import polyseme
from polyseme_analyzer.probing.saved import SavedProbe

CAUSAL = Path(__file__).with_name("v1") / "causal"
SAMPLES = Path(__file__).with_name("v3")
PROBE = SAMPLES / "probe.safetensors"


def test_it_predicts_the_numbers_that_it_did():
    found = polyseme.apply_probe(PROBE, CAUSAL / "words.csv", model=CAUSAL / "model")
    saved = pd.read_csv(SAMPLES / "applied.csv")
    assert list(found["predicted"]) == pytest.approx(list(saved["predicted"]), abs=1e-4)
    assert "probability" not in found


def test_it_is_written_in_a_version_that_earlier_releases_refuse(tmp_path):
    (tmp_path / "again").write_bytes(SavedProbe.read(PROBE).encode())
    with safe_open(tmp_path / "again", "numpy") as file:
        assert json.loads(file.metadata()["polyseme.probe"])["format_version"] == 3
