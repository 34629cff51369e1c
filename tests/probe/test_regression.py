"""The regression on planted vectors, against scikit-learn, SciPy and naive versions."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from polyseme.errors import InputError
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.probing.requests import ApplyProbeRequest, ProbeOptions, ProbeRequest
from polyseme_analyzer.probing.rows import select_rows
from polyseme_analyzer.regression import REGRESSION
from polyseme_analyzer.regression.scores import Explained
from polyseme_analyzer.regression.splits import split_numbers
from tests.probe.planted import WIDTH, examples, plant, run


def regress(store, train, test=None, save=False, **options):
    request = ProbeRequest(train, ProbeOptions("y", **options), test, save)
    return AnalyzerEngine(store, "cpu").run(REGRESSION, request)


def carrying(numbers, size, seed, width=WIDTH):
    """Noise around a line, on axes of very different means and scales."""
    shape = np.random.default_rng(0)
    line, scales = shape.normal(size=width), 10 ** shape.uniform(-1, 1, width)
    noise = np.random.default_rng(seed).normal(size=(len(numbers), width))
    return ((size * np.outer(stats.zscore(numbers), line) + noise + 5) * scales).astype(np.float32)


def ratings(count, seed=1):
    return np.random.default_rng(seed).normal(4, 1.5, count).round(2)


def ridge(strength=1.0):
    return make_pipeline(StandardScaler(), Ridge(alpha=strength))


@pytest.mark.parametrize("width", [WIDTH, 200], ids=["more rows", "more dimensions"])
def test_predictions_and_scores_are_those_of_scikit_learn(store, width):
    numbers = ratings(120)
    layers = [carrying(numbers, size, seed, width) for seed, size in enumerate((0, 0.5), 2)]
    tables = regress(store, plant(store, examples(numbers), layers), strengths=(30.0,)).tables
    folds = PredefinedSplit(tables["predictions"]["fold"])
    for layer, row in zip(layers, tables["probe"].itertuples(), strict=True):
        expected = cross_val_predict(ridge(30), layer.astype(float), numbers, cv=folds)
        assert row.r2 == pytest.approx(r2_score(numbers, expected), abs=1e-5)
        assert row.spearman == pytest.approx(stats.spearmanr(numbers, expected)[0], abs=1e-4)
        assert row.low < row.r2 < row.high
        assert row.spearman_low < row.spearman < row.spearman_high
    assert list(tables["predictions"]["predicted"]) == pytest.approx(list(expected), abs=1e-4)
    assert tables["best"][["layer", "layer_0"]].iloc[0].tolist() == [1, tables["probe"]["r2"][0]]
    assert tables["best"]["gain_low"].item() > 0


def test_the_strength_is_the_one_that_a_grid_search_finds(store):
    numbers, strengths = ratings(150), (0.1, 3.0, 30.0, 300.0, 1e4)
    rows, layer = examples(numbers), carrying(numbers, 0.15, 2, 60)
    tuning = regress(store, plant(store, rows, [layer]), strengths=strengths).tables["tuning"]
    options = ProbeOptions("y")
    splits = split_numbers(select_rows(rows, [], options, numbers=True), options)
    grid, scoring = {"ridge__alpha": strengths}, "neg_mean_squared_error"
    searches = [GridSearchCV(ridge(), grid, cv=s.trials, scoring=scoring) for s in splits]
    found = [search.fit(layer, numbers).best_params_["ridge__alpha"] for search in searches]
    assert list(tuning["strength"]) == found
    assert not set(found) & {0.1, 1e4}


def test_the_baselines_learn_from_training_rows(store):
    train, test = ratings(60), ratings(30, 2) + 1
    seen, asked = [f"w{n % 7}" for n in range(60)], [f"w{n % 9}" for n in range(30)]
    sets = [
        plant(store, examples(numbers, words=words, part=part), [carrying(numbers, 1, 3)])
        for numbers, words, part in ((train, seen, "train"), (test, asked, "test"))
    ]
    row = regress(store, *sets).tables["probe"].iloc[0]
    by_word = pd.Series(asked).map(pd.Series(train).groupby(seen).mean()).fillna(train.mean())
    assert row["lookup"] == pytest.approx(r2_score(test, by_word))
    assert row["mean"] == pytest.approx(r2_score(test, np.full(30, train.mean())))
    assert row["n_new_words"] == 6


def test_test_numbers_change_no_prediction(store):
    numbers = ratings(140)
    layers = np.stack([carrying(numbers, size, 3) for size in (0.2, 0.22)])
    train = plant(store, examples(numbers[:100]), layers[:, :100])
    first, second = (
        regress(store, train, plant(store, examples(own, part="test"), layers[:, 100:])).tables
        for own in (numbers[100:], 100 * ratings(40, 9))
    )
    assert first["predictions"]["predicted"].equals(second["predictions"]["predicted"])
    assert first["tuning"].equals(second["tuning"])


def test_two_numbers_get_the_folds_of_two_classes(store):
    labels = np.random.default_rng(0).integers(2, size=90)
    rows = plant(store, examples(labels, groups=np.arange(90) // 3), [carrying(labels, 1, 1)])
    options = {"group": "g", "control_task": False, "strengths": (1.0,)}
    ours, theirs = (f(store, rows, **options).tables["predictions"] for f in (regress, run))
    assert list(ours["fold"]) == list(theirs["fold"])


def test_a_layer_that_only_knows_the_word_is_not_selective_and_beats_nothing(store):
    rng, words = np.random.default_rng(0), np.arange(400) % 40
    numbers = rng.normal(size=40)[words] + rng.normal(size=400)
    identity = np.eye(40)[words] + 0.01 * rng.normal(size=(400, 40))
    layers = [identity, carrying(numbers, 1, 1, 40)]
    probe = regress(store, plant(store, examples(numbers), layers)).tables["probe"]
    assert probe["control_r2"][0] > 0.9 > 0 > probe["selectivity_high"][0]
    assert probe["selectivity"][1] > 0.8
    assert probe["selectivity_low"][1] > 0.5
    best = regress(store, plant(store, examples(numbers), layers[:1])).tables["best"].iloc[0]
    assert best["low"] > 0
    assert best["gain_low"] < 0


@pytest.mark.parametrize(("size", "found"), [(0, False), (1, True)])
def test_shuffles_within_words_give_no_credit_for_the_word(store, size, found):
    rng, words = np.random.default_rng(0), np.arange(90) % 3
    own = rng.normal(size=90)
    layer = np.hstack([np.eye(3)[words], carrying(own, size, 1)])
    rows = plant(store, examples(3 * words + own, words=[f"w{w}" for w in words]), [layer])
    best = regress(store, rows, permutations=19, folds=3).tables["best"].iloc[0]
    assert best["permuted"] == "within each word"
    assert 0.6 < best["permuted_r2"] < 0.9
    assert 0.6 < best["shuffled"] < 0.9
    assert (best["p"] <= 0.05) == found


def test_erasing_a_class_takes_what_it_explains_and_is_saved_with_the_probe(store):
    rng, kinds = np.random.default_rng(0), np.arange(600) % 2
    own = rng.normal(size=600)
    numbers = 2 * kinds + own
    layer = np.column_stack([kinds, own, *np.zeros((6, 600))]) + 0.05 * rng.normal(size=(600, 8))
    train, test = (
        plant(store, examples(numbers[part], groups=kinds[part], part=name), [layer[part]])
        for name, part in (("train", slice(400)), ("test", slice(400, None)))
    )
    tables = regress(store, train, test, save=True, erase="g", whiten=True).tables
    row = tables["best_erasure"].iloc[0]
    assert row["unerased"] > 0.98
    assert row["concept_before"] == 1
    assert row["r2"] == pytest.approx(1 - row["lookup_by_concept"], abs=0.1)
    assert row["drop_low"] > 0.3
    request = ApplyProbeRequest(tables["saved"]["probe"].item(), test)
    applied = AnalyzerEngine(store, "cpu").apply_probe(request).tables["predictions"]
    assert list(applied["predicted"]) == pytest.approx(
        list(tables["predictions"]["predicted"]), abs=1e-4
    )


def test_the_intervals_are_a_jackknife_over_groups():
    rng, groups = np.random.default_rng(0), np.arange(3000) // 5
    truth = rng.normal(size=600)[groups] + rng.normal(size=3000)
    good, bad = (0.6 * truth + size * rng.normal(size=600)[groups] for size in (0.5, 0.8))
    kept = groups != np.arange(600)[:, None]
    without = np.array([[r2_score(truth[k], p[k]) for p in (good, bad)] for k in kept])
    reach = stats.t.ppf(0.975, 599) * np.sqrt(599)
    held = Explained(truth, groups)
    value, low, high = held.rate(held.errors(good))
    assert value == pytest.approx(r2_score(truth, good))
    width = np.log((1 - low) / (1 - high))
    assert width == pytest.approx(2 * reach * np.log(1 - without[:, 0]).std(), rel=0.02)
    gain, low, high = held.gain(held.errors(good), held.errors(bad))
    assert gain == pytest.approx(value - r2_score(truth, bad))
    assert high - low == pytest.approx(2 * reach * np.diff(without).std(), rel=0.02)


def test_a_caller_of_the_analyzer_is_told_of_a_label_that_is_no_number(store):
    rows = plant(store, examples([*ratings(20), "high"]), [carrying(ratings(21), 1, 1)])
    with pytest.raises(InputError, match="the y 'high' is not a number"):
        regress(store, rows)
