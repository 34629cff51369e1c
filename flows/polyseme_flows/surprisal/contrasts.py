"""Mean surprisal by condition, and the differences between conditions.

Each function takes a row for each target, with its ``bits``, ``bits_corrected``, ``n_tokens``,
``target``, ``condition``, ``group`` and ``text_id``.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polyseme_analyzer import intervals
from polyseme_analyzer.resampling import Estimate, holm

MEASURES = ["bits", "bits_corrected", "n_tokens"]
_CONTRAST = {
    **dict.fromkeys(("condition_a", "condition_b"), "str"),
    **dict.fromkeys(("value_a", "value_b", "difference", "low", "high", "p", "p_raw"), "float64"),
    **{"n": "int64", "paired": "bool", "unpaired_items": "int64"},
    **dict.fromkeys(("corrected", "corrected_low", "corrected_high"), "float64"),
    **dict.fromkeys(("tokens_difference", "same_target"), "float64"),
}


class _Tested(NamedTuple):
    estimate: Estimate
    p: float = math.nan


def means(rows: pd.DataFrame, conditions: Sequence[str]) -> pd.DataFrame:
    found = []
    for condition, own in _sides(rows, conditions).items():
        bits, corrected = (_mean(own[name], own["unit"]) for name in MEASURES[:2])
        found.append(
            {"condition": condition, "bits": bits.value, "low": bits.low, "high": bits.high}
            | {"n": len(own), "n_groups": own["unit"].nunique()}
            | corrected.columns("bits_corrected")
            | {"n_tokens": own["n_tokens"].mean()}
        )
    return pd.DataFrame(found)


def items(rows: pd.DataFrame) -> pd.DataFrame:
    """Each group's mean in each condition."""
    known = rows[(rows["group"] != "") & (rows["condition"] != "")]
    each = known.groupby(["group", "condition"], sort=False)
    return each[MEASURES].mean().assign(n=each.size()).reset_index()


def contrasts(rows: pd.DataFrame, conditions: Sequence[str]) -> pd.DataFrame:
    """The later condition minus the earlier. ``p`` is corrected for the number of pairs."""
    sides = _sides(rows, conditions)
    by_item = {name: _by_item(own) for name, own in sides.items()}
    found = [
        {"condition_a": a, "condition_b": b}
        | (_within_items(by_item[a], by_item[b]) or _between_groups(sides[a], sides[b]))
        for a, b in combinations(sides, 2)
    ]
    table = pd.DataFrame(found, columns=list(_CONTRAST)).astype(_CONTRAST)
    return table.assign(p=holm(table["p_raw"]))


def _mean(bits: "pd.Series[float]", units: "pd.Series[int]") -> Estimate:
    """On the log scale: bits are skewed and never negative, so Student's own is too short above."""
    value, _, high = intervals.mean(bits, units)
    factor = math.exp((high - value) / value) if value else math.nan
    return Estimate(value, value / factor, value * factor)


def _sides(rows: pd.DataFrame, conditions: Sequence[str]) -> dict[str, pd.DataFrame]:
    """With each row's ``unit``: a number for its group, or else for its text."""
    units = np.where(rows["group"] != "", -1 - rows["group"].factorize()[0], rows["text_id"])
    each = dict(iter(rows.assign(unit=units).groupby("condition")))
    return {name: each[name] for name in conditions if name in each}


def _by_item(side: pd.DataFrame) -> pd.DataFrame:
    each = side[side["group"] != ""].groupby("unit")
    words = each["target"].agg(lambda own: "\n".join(sorted({word.lower() for word in own})))
    return each[MEASURES].mean().assign(words=words)


def _within_items(first: pd.DataFrame, second: pd.DataFrame) -> dict[str, Any]:
    """Student's paired test of the items' means. Empty unless the two share most of one's items."""
    a, b = first.align(second, join="inner", axis=0)
    if 2 * len(a) <= min(len(first), len(second)):
        return {}

    def tested(name: str) -> _Tested:
        estimate = intervals.mean(b[name] - a[name])
        error = (estimate.high - estimate.value) / intervals.critical_t(len(a) - 1)
        return _Tested(estimate, intervals.p_of_t(estimate.value / error, len(a) - 1))

    return _row(a, b, tested("bits"), tested("bits_corrected")) | {
        "n": len(a),
        "paired": True,
        "unpaired_items": len(first) + len(second) - 2 * len(a),
        "same_target": (a["words"] == b["words"]).mean(),
    }


def _between_groups(a: pd.DataFrame, b: pd.DataFrame) -> dict[str, Any]:
    units = len({*a["unit"], *b["unit"]})
    found = _row(a, b, _welch(a, b, "bits"), _welch(a, b, "bits_corrected"))
    return found | {"n": units, "paired": False, "unpaired_items": 0}


def _welch(a: pd.DataFrame, b: pd.DataFrame, name: str) -> _Tested:
    """Welch's test, with a jackknife over the units. One may have targets on both sides."""
    difference = b[name].mean() - a[name].mean()
    shifts, shares = [], []
    for side in (a, b):
        each = (side[name] - side[name].mean()).groupby(side["unit"])
        sizes = each.size()
        if intervals.dominated(sizes.to_numpy()):
            return _Tested(Estimate(difference))
        shifts.append(each.sum() / (len(side) - sizes) * math.sqrt(1 - 1 / len(sizes)))
        shares.append(max(1.0, intervals.effective_count(sizes.to_numpy()) - 1))
    error = float(np.linalg.norm(shifts[1].sub(shifts[0], fill_value=0)))
    if not error > 1e-9:
        return _Tested(Estimate(difference))
    variances = np.array([own @ own for own in shifts])
    freedom = variances.sum() ** 2 / (variances**2 / shares).sum()
    reach = float(intervals.critical_t(freedom)) * error
    estimate = Estimate(difference, difference - reach, difference + reach)
    return _Tested(estimate, intervals.p_of_t(difference / error, freedom))


def _row(a: pd.DataFrame, b: pd.DataFrame, bits: _Tested, corrected: _Tested) -> dict[str, Any]:
    return {
        "value_a": a["bits"].mean(),
        "value_b": b["bits"].mean(),
        **dict(zip(("difference", "low", "high"), bits.estimate, strict=True)),
        "p_raw": bits.p,
        **corrected.estimate.columns("corrected"),
        "tokens_difference": b["n_tokens"].mean() - a["n_tokens"].mean(),
    }
