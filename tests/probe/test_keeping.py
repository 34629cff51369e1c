"""Finished fits stay in the store, under a name that holds all that decides them."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from polyseme import fingerprint
from polyseme.store import Store
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.probing import PROBE, journal
from polyseme_analyzer.probing.requests import ProbeOptions, ProbeRequest
from polyseme_analyzer.probing.scaling import Scaled
from polyseme_analyzer.regression import REGRESSION
from tests.probe.planted import examples, plant, signal

LABELS = np.arange(48) % 2
QUICK = ProbeOptions("y", folds=2, strengths=(10.0,), control_draws=1)
#: Every kind of fit that an analysis can make.
EVERY = replace(QUICK, erase="g", permutations=1, description_length=True)


@pytest.fixture
def fits(monkeypatch):
    """An item for each set of rows that a probe is fitted to."""
    made, scale = [], Scaled.__init__
    monkeypatch.setattr(Scaled, "__init__", lambda *a, **k: made.append(1) or scale(*a, **k))
    return made


def request_in(store, options=QUICK, labels=LABELS, seed=0, words=None):
    rows = examples(labels, groups=np.arange(48) // 3 % 2, words=words)
    layers = [signal(LABELS, size, seed) for size in (0.1, 0.5)]
    return ProbeRequest(plant(store, rows, layers), options)


def run(store, request, analysis=PROBE, stop_at=None):
    def report(progress):
        if stop_at and progress.done >= stop_at * progress.total:
            raise KeyboardInterrupt

    return AnalyzerEngine(store, "cpu").run(analysis, request, report)


def assert_same(found, expected):
    assert (list(found.tables), found.warnings) == (list(expected.tables), expected.warnings)
    for name, table in expected.tables.items():
        pd.testing.assert_frame_equal(found.tables[name], table, check_exact=True)


CASES = {
    "classes": (PROBE, {"options": EVERY}),
    "one word": (PROBE, {"words": ["bank"] * 48}),
    "numbers": (
        REGRESSION,
        {
            "options": replace(EVERY, description_length=False),
            "labels": LABELS + np.arange(48) / 99,
        },
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_no_fit_is_made_twice_however_often_it_is_interrupted(store, tmp_path, fits, case):
    (analysis, given), whole = CASES[case], Store(tmp_path / "whole")
    expected, needed = run(whole, request_in(whole, **given), analysis), len(fits)
    request = request_in(store, **given)
    fits.clear()
    for share in (0.3, 0.6, 0.8, 1.0):
        with pytest.raises(KeyboardInterrupt):
            run(store, request, analysis, stop_at=share)
    assert len(fits) == needed
    for _ in range(2):
        assert_same(run(store, request, analysis), expected)
    assert len(fits) == needed
    assert len(list((store.root / "fits").iterdir())) == 1


def test_a_kill_keeps_what_was_written_and_damage_costs_only_time(
    store, tmp_path, fits, monkeypatch, caplog
):
    monkeypatch.setattr(journal, "WRITE_SECONDS", 0)
    request, killed = request_in(store), Store(tmp_path / "killed")

    def copy_as_it_stands(progress):
        if progress.done == 3 and not killed.root.exists():
            shutil.copytree(store.root, killed.root)

    expected = AnalyzerEngine(store, "cpu").run(PROBE, request, copy_as_it_stands)
    each, damaged = len(fits) // 4, Store(shutil.copytree(killed.root, tmp_path / "damaged"))
    (second,) = (damaged.root / "fits").glob("*-1.npz")
    second.write_bytes(second.read_bytes()[:-40])
    for copy, left in ((killed, 1), (damaged, 2)):
        fits.clear()
        assert_same(run(copy, request), expected)
        assert len(fits) == left * each
    assert f"cannot read {second}" in caplog.text


def _other_test_rows(store):
    test = plant(store, examples(LABELS, part="test"), [signal(LABELS, 0.5, 1)] * 2)
    return replace(request_in(store), test=test)


def _remade_set(store):
    """Under the same name, as when another device computes it."""
    request, other = request_in(store), request_in(store, seed=1)
    old, new = (store.set_folder(own.selection.activation_set) for own in (request, other))
    old.whole()[0].path.unlink()
    shutil.copy(new.whole()[0].path, old.path)
    return request


CHANGES = {
    "labels": lambda store: request_in(store, labels=np.roll(LABELS, 1)),
    "vectors": lambda store: request_in(store, seed=1),
    "option": lambda store: request_in(store, replace(QUICK, seed=1)),
    "test rows": _other_test_rows,
    "remade set": _remade_set,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_gets_its_own_answer(store, tmp_path, change):
    first, fresh = run(store, request_in(store)), Store(tmp_path / "fresh")
    found = run(store, CHANGES[change](store))
    assert_same(found, run(fresh, CHANGES[change](fresh)))
    assert not found.tables["predictions"].equals(first.tables["predictions"])


@pytest.mark.parametrize("part", ["_sources", "_version"])
def test_other_software_fits_again(store, fits, monkeypatch, part):
    run(store, request_in(store))
    needed = len(fits)
    monkeypatch.setattr(fingerprint, part, lambda _: "another")
    run(store, request_in(store))
    assert len(fits) == 2 * needed


def test_saving_the_probe_afterwards_takes_one_fit(store, fits):
    request = request_in(store)
    run(store, request)
    fits.clear()
    saved = run(store, replace(request, save=True)).tables["saved"]
    assert len(fits) == 1
    assert AnalyzerEngine(store, "cpu").read_probe(saved["probe"].item())
    assert "saved" not in run(store, request).tables


def test_a_store_that_cannot_be_written_is_no_obstacle(store, tmp_path):
    request, other = request_in(store), Store(tmp_path / "other")
    (store.root / "fits").write_text("not a folder")
    assert_same(run(store, request), run(other, request_in(other)))
