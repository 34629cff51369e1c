"""Means and contrasts, against SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from polyseme_flows.surprisal.contrasts import contrasts, means


def rows_of(bits, conditions, groups="", texts=None, targets="w"):
    texts = range(len(bits)) if texts is None else texts
    own = {"bits": bits, "bits_corrected": 2 * np.asarray(bits), "n_tokens": 1, "target": targets}
    return pd.DataFrame(own | {"condition": list(conditions), "group": groups, "text_id": texts})


def assert_is(row, test):
    assert (row["low"], row["high"]) == pytest.approx(tuple(test.confidence_interval()))
    assert row["p_raw"] == pytest.approx(test.pvalue)
    assert row["corrected_low"] == pytest.approx(2 * row["low"])


def test_within_items_it_is_the_paired_t_test_of_their_means():
    bits = np.random.default_rng(0).gamma(3, 2, (3, 9, 2))
    items = [str(n) for n in range(9) for _ in range(2)] * 3
    rows = rows_of(
        bits.ravel(), np.repeat([*"abc"], 18), items, targets=["W"] + ["w"] * 51 + [*"xx"]
    )
    # The first item lacks b.
    found = contrasts(rows.drop(index=[18, 19]).sample(frac=1, random_state=0), "abc")
    a, b, c = bits.mean(axis=2)
    tests = [stats.ttest_rel(b[1:], a[1:]), stats.ttest_rel(c, a), stats.ttest_rel(c[1:], b[1:])]
    for row, test in zip(found.to_dict("records"), tests, strict=True):
        assert_is(row, test)
    assert (list(found["n"]), list(found["unpaired_items"])) == ([8, 9, 8], [1, 0, 1])
    assert list(found["same_target"]) == [1, 8 / 9, 7 / 8]
    assert found["value_a"][0] == pytest.approx(a[1:].mean())
    assert found["p"].min() == pytest.approx(min(1, 3 * found["p_raw"].min()))


@pytest.mark.parametrize("groups", ["", [str(n) for n in range(19)]])
def test_between_single_targets_it_is_welchs_test(groups):
    bits = np.random.default_rng(1).gamma(3, 2, 19)
    rows = rows_of(bits, "a" * 7 + "b" * 12, groups)
    (row,) = contrasts(rows, "ab").to_dict("records")
    assert_is(row, stats.ttest_ind(bits[7:], bits[:7], equal_var=False))
    assert not row["paired"]
    mean = bits[:7].mean()
    expected = np.exp(stats.t.interval(0.95, 6, np.log(mean), stats.sem(bits[:7]) / mean))
    assert tuple(means(rows, "ab")[["low", "high"]].iloc[0]) == pytest.approx(tuple(expected))


def test_the_words_of_one_text_count_as_one_piece_of_evidence():
    bits = np.random.default_rng(2).gamma(3, 2, 12)
    rows = rows_of(bits, "ab" * 6)
    once, copied = contrasts(rows, "ab"), contrasts(pd.concat([rows] * 5), "ab")
    pd.testing.assert_frame_equal(once, copied)


@pytest.mark.parametrize("groups", ["", "1"])
def test_one_item_has_a_difference_and_no_test(groups):
    (row,) = contrasts(rows_of([3.0, 5.0], "ab", groups), "ab").to_dict("records")
    assert row["difference"] == 2
    assert np.isnan([row["low"], row["high"], row["p"]]).all()
