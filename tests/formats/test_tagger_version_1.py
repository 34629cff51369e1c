"""A tagger of version 1 still gives the tags that were saved with it. v1/ never changes."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main

SAMPLES = Path(__file__).with_name("v1")


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_a_saved_run_is_run_again_with_its_tagger(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "tagger", tmp_path / "project"))
    shutil.copytree(SAMPLES / "project/models/encoder", "models/encoder")
    assert main(["rerun", str(SAMPLES / "tag"), "--out", "again"]) == 0
    saved, again = (polyseme.load_result(folder).tables for folder in (SAMPLES / "tag", "again"))
    assert len(saved["tags"]) == 4
    for name, table in saved.items():
        pd.testing.assert_frame_equal(again[name][table.columns], table, atol=1e-4)
