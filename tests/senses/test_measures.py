"""Each step of the analysis against a naive answer."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import expit
from scipy.stats import entropy, permutation_test, ttest_1samp
from sklearn.metrics import precision_recall_fscore_support

from polyseme.activations import Selection
from polyseme.corpus import Example, Span
from polyseme.errors import InputError
from polyseme_analyzer.senses.baselines import baselines
from polyseme_analyzer.senses.frequency import by_frequency, correlations
from polyseme_analyzer.senses.intervals import Intervals
from polyseme_analyzer.senses.requests import GAINS, REPRESENTATIONS, SPLITS, SenseProbes
from polyseme_analyzer.senses.splits import divide
from polyseme_analyzer.senses.targets import bins, tabulate
from polyseme_analyzer.senses.tasks import DISCOUNTS, THRESHOLDS, Tally, Task
from polyseme_analyzer.senses.tuning import Trial, choose

NOTHING = Selection("", "", ())


def example(lemma, synset, senses=3, document="a", hypernyms=""):
    labels = {
        "document": document,
        "lemma": lemma,
        "synset": synset,
        "supersense": "noun.act",
        "hypernyms": hypernyms,
        "lemma_senses": str(senses),
    }
    return Example(lemma, (Span(0, len(lemma)),), labels)


@pytest.fixture(scope="module")
def targets():
    rng = np.random.default_rng(0)
    lemmas = rng.choice(400, 4000, p=(p := 1 / np.arange(10, 410)) / p.sum())
    return tabulate(
        [
            example(f"w{n}", f"w{n}.{rng.integers(n % 7 + 1)}", n % 7 + 1, f"d{row // 100}")
            for row, n in enumerate(lemmas)
        ]
    )


def test_entropy_is_smoothed_over_all_senses_of_a_lemma():
    rows = [example("bat", "bat.1")] * 3 + [example("bat", "bat.2"), example("elk", "elk.1", 1)]
    table = tabulate(rows)
    assert list(table["entropy"]) == pytest.approx([entropy([4, 2, 1], base=2)] * 4 + [0])
    assert list(table["frequency"]) == [4, 4, 4, 4, 1]


def test_entropy_ranks_are_zero_and_four_even_steps(targets):
    ranks = targets.groupby("entropy_rank")["entropy"].agg(["min", "max", "size"])
    assert list(ranks.index) == [0, 1, 2, 3, 4]
    assert ranks["max"][0] == 0
    assert (ranks["min"].to_numpy()[1:] > ranks["max"].to_numpy()[:-1]).all()
    assert ranks["size"][1:].max() < 1.3 * ranks["size"][1:].min()


@pytest.mark.parametrize("name", SPLITS)
def test_the_parts_of_a_split_nest_and_never_meet_the_test_rows(targets, name):
    split = divide(targets, np.arange(4000), SenseProbes(NOTHING, split=name, tuning_rows=500))
    assert sorted([*split.train, *split.test]) == list(range(4000))
    assert sorted([*split.development, *split.validation]) == list(split.train)
    assert len(set(split.tuning) & set(split.development)) == 500
    assert len(split.test) == pytest.approx(1600, abs=5)
    documents = [
        set(targets["document"][p]) for p in (split.development, split.validation, split.test)
    ]
    assert (sum(map(len, documents)) == 40) == (name == "document")
    tested = pd.Series(np.isin(np.arange(4000), split.test))
    shares = tested.groupby(bins(targets["frequency"], 10)).mean()
    assert ((shares - 0.4).abs().max() < 0.003) == (name == "stratified")


def test_a_model_that_skips_targets_keeps_the_others_on_their_side(targets):
    kept, request = np.arange(0, 4000, 3), SenseProbes(NOTHING)
    whole, part = divide(targets, np.arange(4000), request), divide(targets, kept, request)
    assert set(kept[part.test]) == set(whole.test) & set(kept)


def test_hypernym_scores_are_micro_averages_in_which_an_unseen_label_is_missed():
    paths = {"a": "r", "b": "a r", "c": "r", "z": "y r"}
    table = tabulate([example("w", s, hypernyms=paths[s]) for s in "abcabcabzz"])
    task, train, test = Task("hypernym", table), np.arange(3), np.arange(3, 10)
    logits = np.random.default_rng(0).normal(size=(7, 4)) * 2
    blocks = [(part, torch.tensor(logits[part])) for part in (slice(0, 3), slice(3, 7))]
    answers = task.answer(train, test, blocks)
    truth = [[label in s + paths[s] for label in "abcryz"] for s in "abcabzz"]
    for threshold in THRESHOLDS:
        predicted = np.pad(expit(logits) > threshold, ((0, 0), (0, 2)))
        expected = precision_recall_fscore_support(truth, predicted, average="micro")[:3]
        rates = [tally.rate for tally in task.tallies(test, answers, threshold).values()]
        assert rates == pytest.approx(expected)


def test_baselines_know_only_the_training_rows():
    train = [("bat", "b1"), ("bat", "b2"), ("Bat", "b2"), *[("elk", "e")] * 3]
    test = [("bat", "b2"), ("bat", "b1"), ("moose", "e"), ("bat", "b3"), ("bat", "b3")]
    table = tabulate([example(*pair) for pair in train + test])
    found = baselines(Task("synset", table), table, np.arange(6), np.arange(6, 11))
    rates = {name: tallies["accuracy"].rate for name, tallies in found.items()}
    assert rates == {"lookup": 2 / 5, "majority": 1 / 5, "ceiling": 3 / 5, "frequent_sense": 2 / 5}


def test_intervals_count_documents_and_pair_a_difference(targets):
    intervals, ones = Intervals(targets, "random"), np.ones(4000)
    by_document = Tally(np.arange(4000) // 100 % 2, ones)
    estimate = intervals.of(by_document)
    assert estimate["high"] - estimate["low"] == pytest.approx(2 * 2.02 * 0.5 / 39**0.5, abs=0.03)
    same = intervals.of(by_document, by_document)
    assert -0.1 < same["low"] < same["value"] == 0 < same["high"] < 0.1


def test_a_small_gain_has_students_interval_over_documents(targets):
    gains = np.arange(40) % 10
    ones, won = np.ones(4000), (np.arange(100) < gains[:, None]).ravel()
    found = Intervals(targets, "random").of(Tally(won, ones), Tally(0 * ones, ones))
    expected = ttest_1samp(gains / 100, 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected))


def test_a_perfect_score_has_an_interval_and_one_tested_document_has_none(targets):
    perfect = Tally(np.ones(4000), np.ones(4000))
    assert 0.9 < Intervals(targets, "random").of(perfect)["low"] < 1
    first = Tally(np.ones(100), np.ones(100))
    assert np.isnan(Intervals(targets[:100], "document").of(first)["low"])
    assert Intervals(targets[:100], "random").of(first)["low"] < 1


def test_a_ratios_outcomes_vary_as_its_jackknife_does():
    rng = np.random.default_rng(0)
    below = rng.poisson(8, 2000)
    tally = Tally(rng.binomial(below, rng.random(2000)), below)
    left_out = (tally.above.sum() - tally.above) / (below.sum() - below)
    assert tally.outcomes.mean() == pytest.approx(tally.rate)
    assert tally.outcomes.std() == pytest.approx(1999 * left_out.std(), rel=0.01)


def test_a_score_that_grows_with_frequency_correlates_with_it_beside_its_controls(targets):
    ones, rising = np.ones(4000), targets["frequency"].to_numpy() / 1000
    tallies = {"static": ones, "contextual": rising, "whitened": ones}
    tallies |= {"lookup": 2 * rising, "ceiling": 1 - rising}
    binned = by_frequency(targets, {name: Tally(above, ones) for name, above in tallies.items()})
    assert binned["n"].sum() == 4000
    table = correlations(binned, SenseProbes(NOTHING))
    rho = table.pivot(index="entropy_rank", columns="measure", values="spearman")
    np.testing.assert_allclose(rho[["contextual", "contextualization", "lookup"]], 1)
    np.testing.assert_allclose(rho[["normalization", "ceiling", "over_lookup"]], -1)
    assert rho["static"].isna().all()


@pytest.mark.parametrize("scores", [[1, 2, 3, 4], [2, 1, 3, 5, 5, 16]])
def test_a_correlations_p_value_is_that_of_all_permutations(scores):
    def studentised(order):
        products = (np.arange(len(order)) - (len(order) - 1) / 2) * (order - order.mean())
        return abs(products.sum()) / np.linalg.norm(products)

    exact = permutation_test(
        (scores,), studentised, permutation_type="pairings", alternative="greater"
    )
    measures = [*REPRESENTATIONS, *GAINS, "lookup", "ceiling", "over_lookup"]
    binned = pd.DataFrame(dict.fromkeys(measures, scores))
    binned = binned.assign(entropy_rank=0, frequency=range(len(scores)))
    found = correlations(binned, SenseProbes(NOTHING, resamples=20_000))
    assert found["p"][0] == pytest.approx(exact.pvalue, abs=0.006)


def test_a_missing_label_a_constant_one_and_too_few_rows_are_named(targets):
    with pytest.raises(InputError, match="row 0 has no label 'synset'"):
        tabulate([example("bat", "")])
    with pytest.raises(InputError, match=r"supersense probe has nothing to learn.*noun\.act"):
        Task("supersense", targets).trainable(np.arange(50))
    with pytest.raises(InputError, match="3 targets in 1 documents are too few"):
        divide(targets[:3], np.arange(3), SenseProbes(NOTHING))


def test_the_strongest_penalty_that_does_as_well_as_the_best_is_chosen():
    rates = {1e-6: 0.6, 1e-5: 0.7, 1e-4: 0.699, 1e-3: 0.69}
    trials = [Trial(l2, 0, 0, Tally(np.array([rate]), np.ones(1))) for l2, rate in rates.items()]
    assert choose(trials).l2 == 1e-4


def test_a_discount_takes_that_share_of_the_log_frequency_off_each_logit():
    task = Task("synset", tabulate([example("w", s) for s in "b" * 9 + "ccd" + "a" * 50]))
    logits = np.random.default_rng(0).normal(size=(50, 3))
    answers = task.answer(np.arange(12), np.arange(12, 62), [(slice(50), torch.tensor(logits))])
    for discount, classes in zip(DISCOUNTS, answers.T, strict=True):
        expected = (logits - discount * np.log([9, 2, 1])).argmax(axis=1)
        assert list(task.classes[classes]) == ["bcd"[number] for number in expected]


def test_the_frequent_sense_goes_by_lemma_and_part_of_speech_and_not_by_wordnets_order():
    def use(word, key, synset):
        plain = example(word, synset)
        return replace(plain, labels={**plain.labels, "sense_key": key})

    noun, verb, old = "bat%1:05:00::", "bat%2:35:00::", "old%3:00:00::"
    train = [("bat", noun, "n"), ("bat", noun, "n"), ("bat", verb, "v")]
    # A tie, which must not go to the name that sorts first. A satellite is an adjective.
    train += [("old", old, "old.a.02"), ("old", old, "old.a.01")]
    test = [("bats", noun, "n"), ("bat", verb, "v"), ("older", "old%5:00:00:past:00", "old.a.02")]
    table = tabulate([use(*row) for row in train + test])
    found = baselines(Task("synset", table), table, np.arange(5), np.arange(5, 8))
    assert list(found["frequent_sense"]["accuracy"].above) == [1, 1, 1]
    assert list(found["lookup"]["accuracy"].above) == [1, 0, 0]
