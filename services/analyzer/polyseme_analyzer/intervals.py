"""95% intervals of rates, paired differences and means, for rows that may come in groups.

``groups`` has a number for each row, or is None if the rows are independent. ``inflation``
multiplies the variance. Bounds are NaN where the rows cannot support an interval.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, special

from polyseme_analyzer.resampling import Estimate, Floats

#: With more of the rows than this in one group, neither folds nor an interval mean anything.
LARGEST_SHARE = 0.75
# A few groups cannot show that no further group would be wrong as a whole. So the design effect
# is estimated as if this much of such a group had been seen.
_UNSEEN_GROUP = 0.5


def rate(outcomes: ArrayLike, groups: ArrayLike | None = None, inflation: float = 1.0) -> Estimate:
    """Korn and Graubard's interval: Clopper and Pearson's, at the effective number of rows."""
    values = np.asarray(outcomes, dtype=float)
    if not (sample := _sample(values, groups)):
        return _bare(values)
    share = sample.mean
    rows = sample.effective_rows(share * (1 - share)) / inflation
    rows *= (critical_t(len(values) - 1) / critical_t(sample.freedom)) ** 2
    hits, misses = share * rows, (1 - share) * rows
    low = special.betaincinv(hits, misses + 1, 0.025) if hits else 0.0
    high = special.betaincinv(hits + 1, misses, 0.975) if misses else 1.0
    return Estimate(share, float(low), float(high))


def difference(
    first: ArrayLike, second: ArrayLike, groups: ArrayLike | None = None, inflation: float = 1.0
) -> Estimate:
    """Of two rates on the same rows: Tango's score interval, at the effective number of rows."""
    values = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    if not (pairs := _discordance(values, groups, inflation)):
        return _bare(values)
    value, critical, edge = float(values.mean()), critical_t(pairs.freedom), 1 - 1e-9

    def bound(side: float) -> float:
        if side * value >= edge:
            return side
        return float(
            optimize.brentq(lambda d: side * pairs.score(d) + critical, value, side * edge)
        )

    return Estimate(value, bound(-1.0), bound(1.0))


def difference_p(
    first: ArrayLike, second: ArrayLike, groups: ArrayLike | None = None, inflation: float = 1.0
) -> float:
    """McNemar's test, two-sided. It is below 0.05 just where ``difference`` leaves out 0."""
    pairs = _discordance(
        np.asarray(first, dtype=float) - np.asarray(second, dtype=float), groups, inflation
    )
    return p_of_t(pairs.score(0.0), pairs.freedom) if pairs else math.nan


def mean(values: ArrayLike, groups: ArrayLike | None = None, inflation: float = 1.0) -> Estimate:
    """Student's interval, with the variance of a jackknife over the groups."""
    given = np.asarray(values, dtype=float)
    if not (sample := _sample(given, groups)) or not np.ptp(given):
        return _bare(given)
    reach = float(critical_t(sample.freedom)) * math.sqrt(inflation * sample.variance)
    return Estimate(sample.mean, sample.mean - reach, sample.mean + reach)


def cross_validated(groups: ArrayLike) -> float:
    """The inflation for outcomes that are pooled over the folds of a cross-validation.

    Each row helps to predict the rows that predict it, so their errors go together. Without a
    signal, that multiplies the variance of a linear classifier's accuracy by up to 1 + 2 / pi,
    however many rows there are. With few groups, what is learned also varies with the sample.
    The constants were set by simulation: 1.5, and 1.5 over the root of the number of groups.
    """
    sizes = np.unique(np.asarray(groups), return_counts=True)[1]
    return 1.5 + 1.5 / math.sqrt(effective_count(sizes))


def jackknife_variance(values: Floats, members: NDArray[Any]) -> float:
    """Of the mean, from leaving out each group. ``members`` numbers them from 0, with no gap."""
    sizes = np.bincount(members)
    shifts = np.bincount(members, values - float(values.mean())) / np.maximum(
        len(values) - sizes, 1
    )
    return float(shifts @ shifts) * (len(sizes) - 1) / len(sizes)


def effective_count(sizes: NDArray[Any]) -> float:
    """Kish's: as how many of equal size these count."""
    return float(sizes.sum() ** 2 / np.square(sizes).sum())


def dominated(sizes: NDArray[Any]) -> bool:
    """Whether one of the groups of these sizes holds too many of the rows."""
    return bool(sizes.max() > LARGEST_SHARE * sizes.sum())


def critical_t(freedom: float) -> np.float64:
    """How many standard errors Student's 95% interval reaches to each side."""
    return np.float64(special.stdtrit(freedom, 0.975))


def p_of_t(ratio: float, freedom: float) -> float:
    """Student's two-sided test of an estimate that is so many standard errors from 0."""
    return float(2 * special.stdtr(freedom, -abs(ratio)))


class _Sample(NamedTuple):
    rows: int
    mean: float
    #: Of the mean.
    variance: float
    #: The size of the group that the average row is in.
    size: float

    @property
    def freedom(self) -> float:
        return max(1.0, self.rows / self.size - 1)

    def effective_rows(self, spread: float) -> float:
        """How many independent rows, each of variance ``spread``, would tell as much."""
        unseen = _UNSEEN_GROUP * self.size
        effect = (self.variance * self.rows**2 + unseen * self.size) / (spread * self.rows + unseen)
        return self.rows / (max(1.0, effect) if self.size > 1 else 1.0)


def _sample(values: Floats, groups: ArrayLike | None) -> _Sample | None:
    count = len(values)
    if count < 2 or np.isnan(values).any():
        return None
    members = np.arange(count) if groups is None else np.unique(groups, return_inverse=True)[1]
    sizes, centre = np.bincount(members), float(values.mean())
    if dominated(sizes):
        return None
    return _Sample(count, centre, jackknife_variance(values, members), float(sizes @ sizes) / count)


class _Discordance(NamedTuple):
    #: The shares of the rows on which the first does better, and worse.
    won: float
    lost: float
    rows: float
    freedom: float

    def score(self, truth: float) -> float:
        """The standardised distance from a true difference, by the likeliest share of losses."""
        linear = (2 - self.won + self.lost) * truth - self.won - self.lost
        root = math.sqrt(max(0.0, linear**2 + 8 * self.lost * truth * (1 - truth)))
        variance = (root - linear) / 2 + truth * (1 - truth)
        return (self.won - self.lost - truth) * math.sqrt(self.rows / max(variance, 1e-15))


def _discordance(values: Floats, groups: ArrayLike | None, inflation: float) -> _Discordance | None:
    if not (sample := _sample(values, groups)):
        return None
    won, lost = float(values.clip(min=0).mean()), float(-values.clip(max=0).mean())
    rows = sample.effective_rows(won + lost - sample.mean**2) / inflation
    return _Discordance(won, lost, rows, sample.freedom)


def _bare(values: Floats) -> Estimate:
    return Estimate(float(values.mean())) if len(values) else Estimate()
