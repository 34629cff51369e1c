"""Given senses, on planted vectors: against naive versions, and with known answers."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import balanced_accuracy_score
from statsmodels.stats.multitest import multipletests

from polyseme.corpus import Example, Span
from polyseme.errors import InputError
from polyseme.store import Store
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_analyzer.meanings import MEANINGS
from polyseme_analyzer.meanings.requests import MeaningsOptions, MeaningsRequest
from polyseme_analyzer.meanings.shuffles import MOST_USES, Shuffles
from polyseme_analyzer.meanings.uses import gather
from polyseme_flows.meanings.given.differences import differences
from tests.probe.planted import plant


def uses(senses, words="w", groups="", texts=None, forms="x", split=""):
    """By default each has a text of its own."""
    texts = [f"t{n}" for n in range(len(senses))] if texts is None else texts
    table = pd.DataFrame({"s": list(senses), "w": words, "g": groups, "split": split}).astype(str)
    forms = np.broadcast_to(forms, len(table))
    return [
        Example(f"{form} {text}", (Span(0, len(form)),), labels, n)
        for n, (form, text, labels) in enumerate(
            zip(forms, texts, table.to_dict("records"), strict=True)
        )
    ]


def around(senses, signal, seed=0, width=12):
    noise = np.random.default_rng(seed).normal(size=(len(senses), width))
    return np.float32(1 + noise + signal * np.eye(width)[senses])


def naive(vectors, senses, groups, teaches=True):
    predicted = []
    for vector, group in zip(vectors, groups, strict=True):
        others = (groups != group) & teaches
        known = np.unique(senses[others])
        centroids = [vectors[others & (senses == sense)].mean(axis=0) for sense in known]
        predicted.append(known[cdist([vector], centroids, "cosine").argmin()])
    return np.array(predicted)


@pytest.fixture
def scored(tmp_path):
    store = Store(tmp_path / "store")

    def run(rows, layers, test=None, **options):
        options = MeaningsOptions("w", "s", **options)
        request = MeaningsRequest(plant(store, rows, layers), options, test and plant(store, *test))
        return AnalyzerEngine(store, "cpu").run(MEANINGS, request)

    return run


@pytest.mark.parametrize("size", [1, 4])
def test_each_use_is_predicted_without_its_group(scored, size):
    senses = np.random.default_rng(1).choice(3, 96, p=[0.6, 0.3, 0.1])
    words, groups = np.arange(96) // 48, np.arange(96) // size
    layers = [around(senses, signal, seed) for seed, signal in enumerate([0, 2])]
    tables = scored(uses(senses, words, groups), layers, group="g").tables
    assert len(tables["meanings"]) == 4
    for row in tables["meanings"].itertuples():
        own = words == int(row.word)
        predicted = naive(layers[row.layer][own], senses[own], groups[own])
        assert row.accuracy == pytest.approx(np.mean(predicted == senses[own]))
        assert row.balanced_accuracy == pytest.approx(
            balanced_accuracy_score(senses[own], predicted)
        )
        assert row.baseline == pytest.approx(np.bincount(senses[own]).max() / 48)
        assert row.low < row.accuracy < row.high
    means = tables["meanings"].groupby("layer")["accuracy"].mean()
    assert list(tables["layers"]["accuracy"]) == pytest.approx(list(means))


@pytest.mark.parametrize("groups", [np.arange(30), np.arange(30) // 3])
def test_a_shuffle_counts_the_hits_of_centroids_that_are_fitted_again(groups):
    senses = np.append(np.random.default_rng(2).integers(3, size=29), 3)
    (word,) = gather(uses(senses, groups=groups), [], MeaningsOptions("w", "s", "g"))
    shuffles, vectors = Shuffles(word, np.random.default_rng(0)), around(senses, 1) - 0.7
    drawn = shuffles._draw(20)
    (hits,) = shuffles.hits([shuffles.products(vectors)], drawn)
    for found, own in zip(hits, drawn[:, shuffles._cells], strict=True):
        order = shuffles.uses
        assert found == np.sum(naive(vectors[order], own, groups[order]) == own)
    assert len(set(hits)) > 3


def test_p_is_the_share_of_all_labellings_that_do_as_well(scored):
    senses, rows = np.repeat([0, 1], [5, 4]), np.arange(9)
    vectors = around(senses, 2.2, seed=3)
    labellings = [np.isin(rows, own).astype(int) for own in itertools.combinations(rows, 4)]
    hits = [np.sum(naive(vectors, own, rows) == own) for own in [senses, *labellings]]
    exact = np.mean(np.array(hits[1:]) >= hits[0])
    assert 0.01 < exact < 0.2
    found = scored(uses(senses), [vectors], shuffles=20_000).tables["meanings"]
    assert found["p_raw"].item() == pytest.approx(exact, rel=0.35)


@pytest.mark.slow
def test_the_few_words_with_senses_are_found_among_a_hundred(scored):
    senses, words = np.tile([0, 1], 1200), np.arange(2400) // 24
    vectors = np.where((words < 5)[:, None], around(senses, 5), around(senses, 0))
    table = scored(uses(senses, words), [vectors]).tables["meanings"]
    assert list(table.loc[table["p"] < 0.05, "word"]) == list("01234")
    assert list(table["p"]) == pytest.approx(multipletests(table["p_raw"], method="holm")[1])


def test_a_common_word_is_tested_on_a_sample_with_its_rare_sense(scored):
    senses = np.repeat([0, 1], [5 * MOST_USES, 8])
    row = scored(uses(senses), [around(senses, 6)], shuffles=200).tables["meanings"].iloc[0]
    assert (row["n"], row["p"]) == (len(senses), 1 / 201)


@pytest.mark.slow
def test_the_best_of_many_useless_layers_is_not_flattered(scored):
    senses, words = np.random.default_rng(0).integers(2, size=600), np.arange(600) // 30
    layers = [around(senses, 0, seed) for seed in range(13)]
    tables = scored(uses(senses, words), layers).tables
    assert tables["meanings"].groupby("word")["accuracy"].max().mean() > 0.62
    assert tables["summary"]["accuracy"].item() == pytest.approx(0.5, abs=0.05)
    assert tables["words"]["p_raw"].median() > 0.25


def test_each_word_gets_its_own_layer(scored):
    senses, words = np.tile([0, 1], 40), np.arange(80) // 40
    layers = [np.where((words == n)[:, None], around(senses, 8), around(senses, 0)) for n in (1, 0)]
    table = scored(uses(senses, words), layers).tables["words"]
    assert (list(table["layer"]), list(table["accuracy"])) == ([1, 0], [1, 1])


@pytest.mark.parametrize("tie", ["text", "group", "near copy"])
def test_a_use_is_not_predicted_from_its_copies(scored, tie):
    items = np.arange(120) // 4
    vectors = around(np.zeros(30, int), 0, width=200)[items]
    texts = {
        "text": [f"t{item}" for item in items],
        "near copy": [f"a{i} b{i} c{i} d{i} e{i} t{n}" for n, i in enumerate(items)],
    }
    rows, group = uses(items % 2, groups=items, texts=texts.get(tie)), "g" * (tie == "group")
    row = scored(rows, [vectors], group=group).tables["meanings"].iloc[0]
    assert row["accuracy"] < 0.65
    assert row["p"] > 0.1
    assert scored(uses(items % 2), [vectors]).tables["meanings"]["accuracy"].item() > 0.9


def test_sentences_from_one_template_are_still_scored(scored):
    senses = np.tile([0, 1], 15)
    found = scored(uses(senses, texts=[f"a b c d e {n}" for n in range(30)]), [around(senses, 8)])
    assert found.tables["meanings"]["accuracy"].item() == 1
    assert "so alike that near copies cannot be held out" in found.warnings[0]


def test_one_vector_for_all_uses_gives_the_most_frequent_sense(scored):
    senses = np.repeat([1, 0], [7, 13])
    row = scored(uses(senses), [np.tile(around([0], 0), (20, 1))]).tables["meanings"].iloc[0]
    assert (row["accuracy"], row["baseline"], row["p"]) == (0.65, 0.65, 1)


def test_senses_that_the_form_gives_away_have_a_high_baseline(scored):
    senses = np.repeat([0, 1], 10)
    forms = ["arm"] * 10 + ["arms"] * 9 + ["Arms"]
    row = scored(uses(senses, forms=forms), [around(senses, 8)]).tables["words"].iloc[0]
    assert (row["baseline"], row["form_baseline"]) == (0.5, 0.95)
    assert row["gain"] == pytest.approx(0.05)


def test_no_word_and_no_use_is_lost(scored):
    senses = [*"aaaabbbbc", "", *"aaa", *"aab", ""]
    words = ["two"] * 10 + ["one"] * 3 + ["thin"] * 3 + ["bare"]
    vectors = around([0] * 4 + [1] * 4 + [2, 1] + [0] * 7, 8)
    found = scored(uses(senses, words), [vectors])
    table, each = found.tables["words"].set_index("word"), found.tables["uses"]
    assert list(found.tables["meanings"]["word"]) == ["two"]
    assert list(table.loc["two", ["accuracy", "ceiling", "balanced_accuracy"]]) == [8 / 9, 8 / 9, 1]
    assert list(table["n_uses"]) == [10, 3, 3, 1]
    assert table.loc["one", "note"] == "it has one sense"
    assert list(each["role"]) == ["scored"] * 9 + ["unlabelled"] + ["unscored"] * 6 + ["unlabelled"]
    assert each["predicted"][9] == "b"
    assert not each["suspect"].any()
    assert np.isfinite(each[["x", "y"]]).all(axis=None)
    assert list(found.tables["senses"]["recall"][:3]) == [1, 1, 0]
    assert any("cannot be learnt" in w and "'c' of 'two'" in w for w in found.warnings)


@pytest.mark.parametrize("overlap", ["drop", "keep"])
def test_test_rows_are_scored_by_the_training_rows(scored, overlap):
    senses = np.append(np.random.default_rng(4).choice(2, 79, p=[0.7, 0.3]), 2)
    vectors, is_test = around(senses, 1.5), np.arange(80) >= 40
    texts = [f"t{n % 70}" for n in range(80)]
    rows = uses(senses, texts=texts, split=np.where(is_test, "Test", "dev"))
    found = scored(rows, [vectors], split="split", overlap=overlap)
    teaches = ~is_test & (np.arange(80) >= (10 if overlap == "drop" else 0))
    predicted = naive(vectors, senses, np.arange(80), teaches)[is_test]
    assert list(found.tables["uses"]["predicted"][is_test]) == list(map(str, predicted))
    row = found.tables["meanings"].iloc[0]
    assert row["accuracy"] == np.mean(predicted == senses[is_test])
    assert row["baseline"] == np.mean(senses[is_test] == 0)
    assert "no training row has it: '2' of 'w'" in found.warnings[0]
    assert "10" in found.warnings[1]
    apart = scored(rows[:40], [vectors[:40]], (rows[40:], [vectors[40:]]), overlap=overlap)
    pd.testing.assert_frame_equal(apart.tables["meanings"], found.tables["meanings"])


def test_flipped_labels_are_suspect_and_overlapping_senses_are_not(scored):
    true, words = np.tile([0, 1, 2], 100), np.arange(300) // 150
    given, flipped = true.copy(), [3, 40, 77, 101]
    given[flipped] = (true[flipped] + 1) % 3
    vectors = np.where((words == 0)[:, None], around(true, 5), around(true, 0.7))
    table = scored(uses(given, words), [vectors]).tables["uses"]
    assert list(np.flatnonzero(table["suspect"][:150])) == flipped
    assert list(table["predicted"][flipped]) == list(map(str, true[flipped]))
    assert np.sum((table["sense"] != table["predicted"])[150:]) > 50
    assert table["suspect"][150:].sum() <= 3


def test_models_are_compared_on_the_same_uses(scored):
    senses, words = np.tile([0, 1], 50), np.repeat([0, 1], [30, 70])
    weak, strong = (scored(uses(senses, words), [around(senses, s)]).tables for s in (0.5, 4))
    (row,) = differences({"weak": weak["uses"], "strong": strong["uses"]}, False).itertuples()
    gain = strong["words"]["accuracy"].mean() - weak["words"]["accuracy"].mean()
    assert (row.model, row.difference) == ("strong", pytest.approx(gain))
    assert 0 < row.low < gain < row.high


def test_a_test_that_cannot_succeed_says_so(scored):
    found = scored(uses([0, 0, 1, 1]), [around([0, 0, 1, 1], 8)], shuffles=10)
    assert "10 shuffles cannot give a p below 0.05" in found.warnings[0]
    assert "can be shuffled in so few ways" in found.warnings[1]


def test_a_corpus_with_nothing_to_tell_apart_is_refused():
    with pytest.raises(InputError, match="The commonest is 'b', and it has one sense"):
        gather(uses("xxyyy", list("aabbb")), [], MeaningsOptions("w", "s"))


def test_the_mean_of_many_small_words_allows_for_what_holding_out_costs(scored):
    senses, words = np.tile([0, 1], 180), np.arange(360) // 6
    row = scored(uses(senses, words), [around(senses, 0, width=60)]).tables["layers"].iloc[0]
    assert row["accuracy"] < 0.4
    assert row["low"] < 0.5 < row["high"]


def test_a_group_on_both_sides_of_a_split_is_refused_with_the_remedy():
    rows = uses("xyxy", groups="one", split=["train", "train", "test", "test"])
    with pytest.raises(InputError, match=r"share no text or group with a test row \(see --overlap"):
        gather(rows, [], MeaningsOptions("w", "s", "g", "split"))


def test_two_groups_cannot_choose_a_layer_and_get_the_deepest(scored):
    senses = np.tile([0, 1], 10)
    layers = [around(senses, 0), around(senses, 8)]
    found = scored(uses(senses, groups=np.arange(20) // 10), layers, group="g")
    assert found.tables["words"]["accuracy"].item() == 1


def test_equal_senses_that_trade_names_count_among_the_few_ways(scored):
    senses = np.tile([0] * 4 + [1] * 4, 2)
    found = scored(uses(senses, np.repeat([0, 1], 8)), [around(senses, 8)])
    assert found.tables["words"]["p_raw"].min() == pytest.approx(2 / 70, abs=0.01)
    assert any("can be shuffled in so few ways" in warning for warning in found.warnings)
