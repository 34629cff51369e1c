"""Mean cosine distances between and within two periods. All vectors have length 1."""

import math

import numpy as np

from polyseme_analyzer.change.units import Numbers, Uses
from polyseme_analyzer.intervals import critical_t, effective_count, jackknife_variance
from polyseme_analyzer.resampling import Estimate, Floats

#: With fewer units in a period, a rare sense is too often missing for an interval to hold.
LEAST_FOR_INTERVAL = 8


def between(vectors: Floats, uses: Uses) -> Estimate:
    """Over all pairs of a use from each period, with Welch's interval by a jackknife of units."""
    sides = ~uses.later, uses.later
    centres = [vectors[side].mean(axis=0) for side in sides]
    value = float(1 - centres[0] @ centres[1])
    variances, counts = np.transpose(
        [
            _jackknife(vectors[side] @ other, uses.units[side])
            for side, other in zip(sides, centres[::-1], strict=True)
        ]
    )
    if counts.min() < LEAST_FOR_INTERVAL or not variances.sum():
        return Estimate(value)
    freedom = variances.sum() ** 2 / np.sum(variances**2 / (counts - 1))
    reach = float(critical_t(freedom)) * math.sqrt(variances.sum())
    return Estimate(value, max(0.0, value - reach), value + reach)


def _jackknife(values: Floats, units: Numbers) -> tuple[float, float]:
    """The variance of their mean, and as how many equal units they count."""
    members = np.unique(units, return_inverse=True)[1]
    return jackknife_variance(values, members), effective_count(np.bincount(members))


def within(means: Floats) -> float:
    """Over all pairs of different units."""
    count, total = len(means), means.sum(axis=0)
    if count < 2:
        return math.nan
    return float(1 - (total @ total - np.vdot(means, means)) / (count * (count - 1)))


def spreads(means: Floats, uses: Uses) -> dict[str, float]:
    """``excess`` is what the distance between periods has beyond those within them.

    Its expectation is half the squared distance of the periods' centres: 0 without a change,
    however many senses the word has.
    """
    first, second = means[~uses.later_units], means[uses.later_units]
    inside = within(first), within(second)
    across = float(1 - first.mean(axis=0) @ second.mean(axis=0))
    return {
        "within_first": inside[0],
        "within_second": inside[1],
        "excess": across - sum(inside) / 2,
    }


def distinctness(vectors: Floats, uses: Uses) -> Floats:
    """How much closer each use is to the other units of its period than to the other period."""
    means, later = uses.means(vectors), uses.later_units
    totals = np.stack([means[~later].sum(axis=0), means[later].sum(axis=0)])
    counts, own = np.bincount(later), uses.later.astype(int)
    to_periods, each = vectors @ totals.T, np.arange(len(own))
    to_unit = np.einsum("ij,ij->i", vectors, means[uses.units])
    same = (to_periods[each, own] - to_unit) / (counts[own] - 1)
    return np.asarray(same - to_periods[each, 1 - own] / counts[1 - own])
