"""Intervals, verdicts and the choice of a configuration, against naive answers."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest, t
from sklearn.metrics import roc_auc_score

from polyseme_analyzer.auc import auc
from polyseme_flows.judge.intervals import linked
from polyseme_flows.paraphrase.choice import choice
from polyseme_flows.paraphrase.effects import effects
from polyseme_flows.paraphrase.intervals import bounded_mean


def test_auc_is_scikit_learns_with_ties_and_has_delongs_logit_interval():
    rng = np.random.default_rng(0)
    labels = rng.random(400) < 0.4
    scores = np.round(labels + rng.normal(size=400))
    wins = (1 + np.sign(scores[labels, None] - scores[~labels])) / 2
    area = roc_auc_score(labels, scores)
    error = np.sqrt(sum(own.var(ddof=1) / len(own) for own in (wins.mean(0), wins.mean(1))))
    reach = t.ppf(0.975, labels.sum() - 1) * error / (area * (1 - area))
    expected = expit(logit(area) + np.array([0, -reach, reach]))
    assert auc(scores, labels) == pytest.approx(expected, abs=3e-4)

    copied = auc(np.tile(scores, 5), np.tile(labels, 5), np.tile(np.arange(400), 5))
    assert copied == pytest.approx(auc(scores, labels))


def test_an_auc_does_not_collapse():
    labels = np.arange(30) < 10
    exact = binomtest(10, 10).proportion_ci().low
    assert auc(labels, labels) == pytest.approx((1, exact, 1))
    assert auc(~labels, labels) == pytest.approx((0, 0, 1 - exact))
    assert auc(np.zeros(30), labels).low < 0.4
    assert np.isnan(auc([1, 2, 3], [0, 0, 1]).low)


def test_pairs_are_linked_through_either_sentence():
    groups = linked(["Bees hum.", "It rains", "cats nap", "Go"], ["It rains.", "Wet", "Zz", "wet!"])
    assert list(groups == groups[0]) == [True, True, False, True]
    assert len(linked([], [])) == 0


@pytest.mark.parametrize(("hits", "count"), [(0, 2), (3, 7), (20, 20)])
def test_a_bounded_mean_of_0_and_1_has_clopper_and_pearsons_interval(hits, count):
    found = bounded_mean(np.arange(count) < hits, range(count))
    assert found[1:] == pytest.approx(tuple(binomtest(hits, count).proportion_ci()))


def test_a_bounded_mean_has_gaffkes_interval_and_counts_copies_once():
    rng = np.random.default_rng(0)
    values, weights = rng.beta(2, 3, 30) - 0.3, rng.dirichlet(np.ones(31), 20_000)
    ends = [np.quantile(weights @ [*values, end], q) for end, q in ((-1, 0.025), (1, 0.975))]
    found = bounded_mean([*values, np.nan], range(31), least=-1)
    assert found == pytest.approx((values.mean(), *ends), abs=0.02)
    assert bounded_mean([*values] * 3, [*range(30)] * 3, least=-1) == pytest.approx(found)
    assert np.isnan(bounded_mean([0.2, 0.3], [0, 0]).low)


def answers(count, configurations, **columns):
    """Each sentence under each model and decoding."""
    rows = [(n, n, *each) for each in configurations for n in range(count)]
    table = pd.DataFrame(rows, columns=["sentence", "group", "model", "decoding"])
    fixed = {"prompt": "p", "examples": 4, "example_set": "s", "start": "free", "formatted": True}
    return table.assign(**fixed, **columns)


@pytest.mark.parametrize(("count", "tolerance"), [(9, 1e-9), (13, 0.035)])
def test_verdicts_come_from_flipping_signs_and_holms_correction(count, tolerance):
    changes = np.random.default_rng(1).normal([[0.3], [0.06]], 0.1, (2, count))
    values = 0.4 + np.hstack([np.zeros_like(changes), changes])
    best = answers(count, product("m", ("none", "heavy")), levenshtein=values[0], jaccard=values[1])
    table = effects(best, seed=0)
    signs = np.array(list(product((-1, 1), repeat=count)))
    exact = [np.mean(abs(signs @ own) >= abs(own.sum()) - 1e-12) for own in changes]
    assert list(table["p"]) == pytest.approx([1, *exact], abs=tolerance)
    assert list(table["p_holm"]) == pytest.approx([1, 3 * table["p"][1], 2 * table["p"][2]])
    assert list(table["verdict"][:2]) == ["unclear", "holds"]


def test_a_verdict_that_needs_the_correction_waived_is_not_given():
    values = [0.2] * 9 + [0.3] * 8 + [0.1]
    best = answers(9, product("m", ("none", "heavy")), levenshtein=values, jaccard=0.5)
    row = effects(best, seed=0).iloc[1]
    assert (row["p"], row["verdict"]) == (pytest.approx(binomtest(8, 9).pvalue), "unclear")
    assert row["p"] < 0.05


def test_the_best_of_equal_configurations_is_not_flattered_and_a_better_one_is_found():
    rng, scored = np.random.default_rng(0), []
    best = answers(20, product(map(str, range(30)), ["none"]))
    for seed in range(30):
        best["status"] = rng.choice(["kept", "rejected"], len(best))
        scored.append(choice(best, seed)["kept_rate"][0])
    # The highest of the 30 rates would be about 0.72.
    assert np.mean(scored) == pytest.approx(0.5, abs=0.08)
    best.loc[best["model"] == "7", "status"] = "kept"
    assert list(choice(best, 0).loc[0, ["model", "n", "kept_rate"]]) == ["7", 10, 1]
    assert choice(best[best["sentence"] == 0], 0).empty
