"""The explorer's edits and maps of version 1, laid over the first release's project."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import polyseme
from polyseme.store import Store
from polyseme.store.verifying import part_faults
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.mapping import PLACING
from polyseme_analyzer.mapping.requests import PlacingRequest
from tests.explore.serving import exploring
from tests.guards import tables

SAMPLE = Path(__file__).with_name("v1") / "explorer"
SET = "6b42d519b588c610-9c49bb61"


@pytest.fixture(autouse=True)
def in_a_copy():
    with tables.in_the_project():
        shutil.copytree(SAMPLE, "store", dirs_exist_ok=True)
        yield


def test_edits_still_apply_and_one_from_the_future_is_refused():
    with exploring("results/embed", store="store") as own:
        assert np.flatnonzero(np.array(own.column("usage")) == "unclear").tolist() == [0, 9]
        assert own.column("note")[2:5] == ["", "née “x”", ""]

        (folder,) = Path("store/edits").iterdir()
        (folder / f"{'9' * 20}-00000000.json").write_text('{"format_version": 2}')
        assert "upgrade polyseme" in own.refusal("corpus")


@pytest.mark.parametrize(
    ("method", "point"), [("pca", [-0.5014, 0.2713]), ("tsne", [0.4688, 0.1430])]
)
def test_a_kept_map_still_places_a_use(method, point):
    vector = tuple(polyseme.open_set(SET, "store").layer(2)[0].tolist())
    request = PlacingRequest(SET, f"{method}-6833fd06a63da0fc", (2,), (vector,))
    landings = AnalyzerEngine(Store("store"), "cpu").run(PLACING, request).tables["landings"]

    assert landings[["x", "y"]].to_numpy()[0] == pytest.approx(point, abs=1e-3)
    assert not list(part_faults(Store("store")))


@pytest.mark.parametrize(
    ("result", "uses", "column"),
    [("results/senses", 48, "supersense"), ("results/aspect", 16, "label")],
)
def test_the_first_releases_results_open(result, uses, column):
    with exploring(result, store="store") as own:
        assert len(own.points()) == uses
        assert all(own.column(column))


def test_a_result_of_tag_opens_with_its_senses():
    shutil.copytree(SAMPLE.with_name("tagger"), ".", dirs_exist_ok=True)
    tags = polyseme.load_result(SAMPLE.with_name("tag")).tables["tags"]
    with exploring(SAMPLE.with_name("tag"), store="store") as own:
        assert own.column("synset") == tags["synset"].tolist()
