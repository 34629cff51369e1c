"""R² and Spearman's correlation on held-out rows, with intervals from a jackknife over groups."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from polyseme_analyzer import intervals
from polyseme_analyzer.correlation import Against
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.scores import widened
from polyseme_analyzer.resampling import Estimate, Floats

# A probe that finds nothing predicts nearly the mean, so that its R² hardly differs from row to
# row. It still differs from sample to sample, by a multiple of one over the number of groups,
# which no jackknife of fixed predictions sees. The multiple was set by simulation.
_UNSEEN = 5.0
_LEAST_GROUPS = 4


class Explained:
    """Scores of squared errors. ``inflation`` multiplies their variance. See ``Scale``."""

    def __init__(self, truth: Floats, groups: Integers, inflation: float = 1.0) -> None:
        self.truth, self.groups, self.inflation = truth, groups, inflation
        _, self._members, self._sizes = np.unique(groups, return_inverse=True, return_counts=True)
        self._count = intervals.effective_count(self._sizes)
        self._freedom = max(1.0, self._count - 1)
        self._critical = float(intervals.critical_t(self._freedom))

    def errors(self, predicted: Floats) -> Floats:
        return np.asarray((predicted - self.truth) ** 2)

    def rate(self, errors: ArrayLike) -> Estimate:
        """R². The interval is symmetric in the logarithm of the share that is not explained."""
        shares = self._unexplained(errors)
        if not shares.min() > 0:
            return Estimate(1 - float(shares[0]))
        reach = self._critical * self._standard_error(np.log(shares), 1.0)
        return Estimate(*(1 - shares[0] * np.exp([0, min(reach, 50), -reach])).tolist())

    def gain(self, errors: ArrayLike, over: ArrayLike) -> Estimate:
        value, error = self._difference(errors, over)
        return Estimate(value, value - self._critical * error, value + self._critical * error)

    def p(self, errors: ArrayLike, other: ArrayLike) -> float:
        """It is below 0.05 just where ``gain`` leaves out 0."""
        value, error = self._difference(errors, other)
        return intervals.p_of_t(value / error, self._freedom) if error else 1.0

    def rate_of_draws(self, draws: Floats) -> Estimate:
        """``draws`` is (rows, draws) of a random control. Their spread widens the interval."""
        return widened(self.rate(draws.mean(axis=1)), self._of_draws(draws), -math.inf, 1)

    def gain_over_draws(self, errors: ArrayLike, draws: Floats) -> Estimate:
        gain = self.gain(errors, draws.mean(axis=1))
        return widened(gain, self._of_draws(draws), -math.inf, math.inf)

    def spearman(self, predicted: Floats, offsets: Floats) -> Estimate:
        """``offsets`` has the mean of each row's training rows.

        A fold with high numbers leaves low ones to train on, which pulls the pooled correlation
        of a weak probe below 0. So the interval also covers that without the offsets.
        """
        plain, centred = (
            self._ranks.estimate(self._ranks.replicates(own), self.inflation)
            for own in (predicted, predicted - offsets)
        )
        bounds = [*plain[1:], *centred[1:]]
        return Estimate(plain.value, float(np.min(bounds)), float(np.max(bounds)))

    def _difference(self, errors: ArrayLike, over: ArrayLike) -> tuple[float, float]:
        own, other = self._unexplained(errors), self._unexplained(over)
        return float(other[0] - own[0]), self._standard_error(other - own, min(own[0], other[0]))

    def _standard_error(self, replicates: Floats, scale: float) -> float:
        if len(self._sizes) < _LEAST_GROUPS or intervals.dominated(self._sizes):
            return math.nan
        variance = self.inflation * (len(self._sizes) - 1) * replicates[1:].var()
        return math.hypot(math.sqrt(variance), scale * _UNSEEN / 2 / self._count)

    def _of_draws(self, draws: Floats) -> Floats:
        return np.asarray(1 - draws.mean(axis=0) / self.truth.var())

    def _unexplained(self, errors: ArrayLike) -> Floats:
        return self._sums(np.asarray(errors, dtype=np.float64)) / self._total

    @cached_property
    def _total(self) -> Floats:
        """The sum of squares. NaN where the rows that are left all have one value."""
        values = self.truth - self.truth.mean()
        rows = self._sums(np.ones(len(values))).clip(min=1)
        squares = self._sums(values**2) - self._sums(values) ** 2 / rows
        return np.where(squares > 1e-12 * squares[0], squares, np.nan)

    @cached_property
    def _ranks(self) -> Against:
        return Against(self.truth, self.groups)

    def _sums(self, values: Floats) -> Floats:
        """Over all rows, and then without each group."""
        return np.asarray(values.sum() - np.append(0, np.bincount(self._members, values)))


def r2(truth: Floats, predicted: Floats) -> float:
    """NaN for rows that have one value, or none."""
    if not len(truth) or not np.ptp(truth):
        return math.nan
    return 1 - float(np.mean((predicted - truth) ** 2) / truth.var())
