"""An erased label is gone, another is not, and no test row has a say in the eraser."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from concept_erasure import LeaceEraser
from safetensors import safe_open
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import polyseme
from benchmarks.calibration.erasure import weakened
from polyseme.cli.main import main
from polyseme.store import Store
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.remainder import halve
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import select_rows
from polyseme_analyzer.probing.saved import SavedProbe, probe_path
from polyseme_analyzer.probing.splits import make_splits
from polyseme_flows.serving import start_server
from tests.probe.planted import examples, plant, run

QUICK = {"erase": "g", "strengths": (1.0, 100.0), "control_task": False}


def drawn(count, seed, width=16):
    """Two independent labels, and vectors that hold both, on axes of unlike means and scales."""
    shape, rng = np.random.default_rng(0), np.random.default_rng(seed)
    labels, concept = rng.integers(2, size=count), rng.integers(3, size=count)
    centres = 6 / np.sqrt(width) * shape.normal(size=(5, width))
    vectors = centres[labels] + centres[2 + concept] + rng.normal(size=(count, width))
    vectors = vectors * 10 ** shape.uniform(-1, 1, width) + shape.normal(0, 5, width)
    return labels, concept, np.float32(vectors)


def planted(store, labels, concept, *layers, part="train"):
    return plant(store, examples(labels, groups=concept, part=part), layers)


@pytest.mark.parametrize(("count", "width", "whiten"), [(450, 16, True), (240, 160, False)])
def test_the_erased_label_falls_and_another_survives(store, count, width, whiten):
    selection = planted(store, *drawn(count, 1, width))
    options = QUICK | {"whiten": whiten}
    tables = run(store, selection, **options, folds=3).tables
    row = tables["erasure"].iloc[0]
    assert row["concept_before"] > 0.97
    # With 160 dimensions, 80 rows cannot find the directions well enough.
    assert (row["check"] == "failed") == (width == 160)
    assert row["concept_after"] < (0.45 if width == 16 else 0.8)
    assert row["remainder"] == pytest.approx(row["concept_after"] - row["concept_majority"])
    assert min(row["accuracy"], row["random"], row["unerased"]) > 0.95
    assert row["directions"] == 2
    plain = run(store, selection, **options | {"erase": ""}, folds=3).tables
    assert row["unerased"] == plain["probe"]["accuracy"].item()
    assert "erasure" not in plain


def test_a_label_that_is_only_the_concept_goes_with_it_and_not_with_random_directions(store):
    _, concept, vectors = drawn(450, 2, 48)
    noise = np.random.default_rng(0).normal(size=vectors.shape)
    selection = planted(store, concept == 0, concept, noise, vectors)
    tables = run(store, replace(selection, layers=(1,)), **QUICK, folds=3).tables
    row = tables["best_erasure"].iloc[0]
    assert row["accuracy"] == row["majority"] == tables["best"]["accuracy"].item()
    assert min(row["unerased"], row["random"]) > 0.9
    assert row["drop"] == pytest.approx(row["unerased"] - row["accuracy"])
    assert row["drop_from_random_low"] > 0.2
    assert row["lookup_by_concept"] == 1


def test_as_many_random_directions_are_erased_and_a_faint_class_is_too():
    _, concept, vectors = drawn(2500, 3)
    concept[0] = 3
    values, rows = StandardScaler().fit_transform(vectors), np.arange(2500)
    real, random = values.copy(), values.copy()
    assert Concept(concept).erase(real, rows).directions == 3
    assert Concept(concept, shuffle=0).erase(random, rows).directions == 3
    means = [pd.DataFrame(v).groupby(concept).mean().abs().to_numpy() for v in (real, random)]
    assert means[0].max() < 1e-5 < 0.5 < means[1][:3].max()
    assert np.linalg.matrix_rank(random, tol=1e-2) == 13


def test_what_rounding_leaves_of_the_concept_is_not_whitened_back(store):
    concept = np.arange(120) % 4
    vectors = np.random.default_rng(0).normal(size=(4, 6))[concept]
    found = run(store, planted(store, concept > 0, concept, vectors), **QUICK, folds=2, whiten=True)
    assert found.tables["erasure"]["accuracy"].item() == 0.75
    assert any("takes 3 of the 6 directions" in warning for warning in found.warnings)


def test_agreement_with_a_plain_pipeline_and_the_saved_probe(store):
    (y, z, seen), (truth, concept, new) = drawn(300, 4), drawn(200, 5)
    train, test = planted(store, y, z, seen), planted(store, truth, concept, new + 0.3, part="t")
    tables = run(store, train, test, save=True, **QUICK | {"strengths": (30.0,)}).tables

    scaler = StandardScaler().fit(seen)
    x, held = (torch.tensor(scaler.transform(v)).double() for v in (seen, new + 0.3))
    eraser = LeaceEraser.fit(x, torch.eye(3)[z])
    plain = LogisticRegression(C=1 / 30, tol=1e-9).fit(eraser(x).numpy(), y)
    expected = plain.predict_proba(eraser(held).numpy()).max(axis=1)
    np.testing.assert_allclose(tables["predictions"]["probability"], expected, atol=0.01)

    probe = SavedProbe.read(probe_path(store, tables["saved"]["probe"].item()))
    logits = pd.DataFrame(seen @ probe.weight.T + probe.bias)
    assert probe.info.erased == "g"
    assert np.ptp(logits.groupby(z).mean()[0]) < 1e-4 < 1 < np.ptp(logits.groupby(y).mean()[0])


def test_each_eraser_is_fitted_on_the_training_rows_of_its_own_fit(store, monkeypatch):
    labels, concept, vectors = drawn(90, 6)
    seen, erase = [], Concept.erase

    def watched(self, values, rows):
        np.testing.assert_allclose(values, StandardScaler().fit_transform(vectors[rows]), atol=1e-3)
        seen.append(tuple(rows))
        return erase(self, values, rows)

    monkeypatch.setattr(Concept, "erase", watched)
    run(store, planted(store, labels, concept, vectors), **QUICK, folds=2)
    options = ProbeOptions("y", folds=2)
    splits = make_splits(select_rows(examples(labels), [], options), options)
    fits = [rows for s in splits for rows in (s.train, *(trial.fit for trial in s.trials))]
    # Once for the probe and once for the random directions. The rest are the check's.
    checks = Counter(seen) - Counter(2 * list(map(tuple, fits)))
    assert len(seen) == 2 * len(fits) + 2
    for split, rows in zip(splits, checks, strict=True):
        assert set(rows) < set(split.train)
        assert len(rows) == pytest.approx(len(split.train) / 2, abs=2)


@pytest.mark.slow
def test_a_weakened_eraser_fails_the_check_that_a_whole_one_passes(store):
    selection = planted(store, *drawn(6000, 9, 6))

    def check(seed):
        """With a seed of its own, or the store would give the first run's findings."""
        return run(store, selection, **QUICK, folds=2, seed=seed).tables["best_erasure"].iloc[0]

    assert check(0)["check"] == "passed"
    with weakened(0.8):
        failed = check(1)
    assert failed["check"] == "failed"
    assert failed["remainder_low"] > 0.3


def test_the_check_agrees_with_a_plain_pipeline_on_three_sets_of_rows(store):
    (y, z, seen), (truth, concept, new) = drawn(200, 4, 64), drawn(400, 5, 64)
    train, test = planted(store, y, z, seen), planted(store, truth, concept, new, part="t")
    found = run(store, train, test, **QUICK | {"strengths": (30.0,)}).tables["erasure"]

    options = ProbeOptions("g")
    rows = select_rows(examples(y, groups=z), examples(truth, groups=concept, part="t"), options)
    first, (second, *_) = halve(rows, make_splits(rows, options)[0], options)
    assert sorted([*first, *second]) == list(range(200))
    x, held = (torch.tensor(StandardScaler().fit(seen[first]).transform(v)) for v in (seen, new))
    eraser = LeaceEraser.fit(x[first], torch.eye(3)[z[first]], constrain_cov_trace=False)
    plain = make_pipeline(StandardScaler(), LogisticRegression(C=1 / 30))
    expected = plain.fit(eraser(x[second]), z[second]).score(eraser(held), concept)
    assert found["concept_after"].item() == pytest.approx(expected, abs=0.02)
    assert expected > found["concept_majority"].item() + 0.1


def test_test_rows_change_nothing_that_is_fitted(store):
    train, (labels, concept, vectors) = planted(store, *drawn(120, 7)), drawn(60, 8)
    tests = (labels, concept, vectors), (labels, ["!new", *concept[:0:-1]], 3 * vectors)
    honest, other = (
        run(store, train, planted(store, *test, part="t"), save=True, **QUICK).tables
        for test in tests
    )
    for name in ("tuning", "saved"):
        pd.testing.assert_frame_equal(honest[name], other[name], check_exact=True)


@pytest.mark.slow
def test_the_study_over_the_services(corpus, tiny_bert, store, tmp_path):
    rows = corpus.assign(Subject=["", *corpus["subject"][1:]]).drop(columns="subject")
    options = {"label": "pos", "erase": "Subject", "layers": 1, "folds": 2, "strengths": 10}
    path = tmp_path / "probe.safetensors"
    local = polyseme.probe(rows, tiny_bert, **options, save_probe=path, store=store.root)
    with start_server(["embedder", "analyzer"], store, models={"tiny": tiny_bert}) as server:
        where = {"embedder": server.address, "analyzer": server.address}
        remote = polyseme.probe(rows, "tiny", **options, **where)
    for name, table in local.tables.items():
        pd.testing.assert_frame_equal(remote.tables[name].replace("tiny", tiny_bert), table)
    assert list(local.skipped["reason"]) == ["it has no subject"]
    assert "with 4 random directions erased" in local.finding
    assert "|erase:subject|" in local.signature
    assert "erasure.svg" in local.render(local).figure_files()
    with safe_open(path, "numpy") as file:
        described = json.loads(file.metadata()["polyseme.probe"])
    assert (described["format_version"], described["erased"]) == (1, "subject")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "has no label column 'tense'"),
        ({"tense": "past"}, "tense is 'past' in every training row, so there is nothing to erase"),
        ({"tense": range(90)}, "erasing it would erase everything"),
    ],
)
def test_a_label_that_cannot_be_erased_is_refused(
    corpus, tiny_bert, tmp_path, monkeypatch, capsys, columns, message
):
    monkeypatch.chdir(tmp_path)
    corpus.assign(**columns).to_csv("corpus.csv", index=False)
    assert main(["probe", "corpus.csv", "--label=pos", "--erase=tense", "--model", tiny_bert]) == 2
    assert message in capsys.readouterr().err
    assert Store().list_sets() == []
