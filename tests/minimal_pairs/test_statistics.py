"""The tables, from scores that are given."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, norm
from statsmodels.stats.multitest import multipletests

from polyseme_flows.minimal_pairs.finding import state_finding
from polyseme_flows.minimal_pairs.groups import independent
from polyseme_flows.minimal_pairs.tables import summarise, with_verdicts
from polyseme_flows.minimal_pairs.words_alone import differing


def scored(margins, **columns):
    usual = {"paradigm": "a", "group": range(len(margins)), "margin_words_alone": 0.0}
    usual |= {"log_p_bad": -20.0, "tokens_good": 5, "tokens_bad": 5}
    return with_verdicts(pd.DataFrame({"log_p_good": np.array(margins) - 20.0} | usual | columns))


def test_ties_lengths_and_baselines_by_hand():
    pairs = scored(
        [2, 2, 2, 1e-6, -1],
        tokens_bad=[6, 6, 5, 5, 4],
        margin_words_alone=[1, 1, 1, 0, 1],
    )
    tables = summarise({"m": pairs})
    row = tables["accuracy"].iloc[0]
    expected = {"accuracy": 0.6, "ties": 0.2, "unequal_length": 0.6, "accuracy_equal_length": 0.5}
    expected |= {"accuracy_per_token": 0.4, "baseline": 0.9, "gain": -0.3}
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    assert row["baseline_name"] == "words alone"
    assert list(tables["baselines"]["accuracy"]) == [0.5, 0.6, 0.9]
    assert (row["low"], row["high"]) == pytest.approx(binomtest(3, 5).proportion_ci())


def test_where_no_baseline_can_tell_the_gain_is_over_a_half():
    row = summarise({"m": scored([1] * 6)})["accuracy"].iloc[0]
    assert row["gain_low"] == pytest.approx(binomtest(6, 6).proportion_ci().low - 0.5)


def test_the_finding_does_not_deny_a_gain_over_chance_that_its_interval_shows():
    """The words alone do no better than chance, and yet their paired interval is wider."""
    tables = summarise({"m": scored([1] * 6, margin_words_alone=[1, -1] * 3)})
    assert state_finding(tables).endswith(
        "54.1% to 100.0%), against 50.0% by chance. It is not shown to beat every baseline."
    )


def test_copies_of_an_item_do_not_narrow_the_interval():
    margins = np.where(np.arange(20) < 14, 1, -1)
    once = summarise({"m": scored(margins)})["accuracy"].iloc[0]
    copied = scored(margins.repeat(10), group=np.arange(20).repeat(10))
    again = summarise({"m": copied})["accuracy"].iloc[0]
    assert again["high"] - again["low"] >= once["high"] - once["low"]


def test_models_are_compared_on_their_discordant_pairs():
    rng, paradigm = np.random.default_rng(0), np.repeat(["a", "b"], 1000)
    first, second = rng.normal(0.5, 1, 2000), rng.normal(0.6, 1, 2000)
    tables = summarise({n: scored(m, paradigm=paradigm) for n, m in (("x", first), ("y", second))})
    gains = (second > 0).astype(int) - (first > 0)

    (overall,) = tables["differences"].itertuples()
    assert (overall.model, overall.minus_model) == ("y", "x")
    assert overall.difference == pytest.approx(gains.mean())
    mcnemar = [2 * norm.sf(abs(g.sum()) / np.abs(g).sum() ** 0.5) for g in gains.reshape(2, -1)]
    each = tables["paradigm_differences"]
    assert list(each["p_raw"]) == pytest.approx(mcnemar, abs=1e-3)
    assert list(each["p"]) == pytest.approx(multipletests(each["p_raw"], method="holm")[1])


def test_which_pairs_go_together():
    others = [f"w{n} x{n} y{n}" for n in range(12)]
    stem = "The key to the old cabinets"
    good = [f"{stem} is", f"{stem} was", f"{stem} has", f"{stem} is", *others]
    pairs = pd.DataFrame({"good": good, "paradigm": ["a", "a", "b", "c", *"a" * 12]})
    groups, templates = independent(pairs, ["", "", "", "", "1", "1", *[""] * 10])
    assert list(groups[:7]) == [0, 0, 1, 0, 2, 2, 3]
    assert templates == []

    alike = pd.DataFrame({"good": [f"{stem} n{n}" for n in range(9)], "paradigm": "a"})
    groups, templates = independent(alike, [""] * 9)
    assert (len(set(groups)), templates) == (9, ["a"])


@pytest.mark.parametrize(
    ("good", "bad", "words"),
    [
        ("Susan saw herself.", "Susan saw themselves.", ([" herself"], [" themselves"])),
        ("Dogs bark.", "Dog bark.", (["Dogs"], ["Dog"])),
        ("Has she left?", "She left has?", ([], [])),
        ("I saw it.", "I saw it it.", ([], [" it"])),
        ("他们来了", "他们来着", (["了"], ["着"])),
    ],
)
def test_the_words_that_differ(good, bad, words):
    assert differing(good, bad) == words
