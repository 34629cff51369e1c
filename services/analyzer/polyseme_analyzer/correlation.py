"""Spearman's correlation, with 95% intervals from leaving out one group of rows at a time.

``groups`` has a number for each row, or is None if the rows are independent. ``inflation``
multiplies the variance. Bounds are NaN where the rows cannot support an interval.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from polyseme_analyzer.intervals import critical_t, dominated, effective_count, p_of_t
from polyseme_analyzer.resampling import Estimate, Floats

#: More groups than this are dealt into so many blocks, and a block is left out at a time.
BLOCKS = 60
_LEAST_BLOCKS = 3
_LEAST_ROWS = 5


class Difference(NamedTuple):
    estimate: Estimate
    #: Two-sided, and below 0.05 just where the interval leaves out 0.
    p: float


def spearman(
    x: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, inflation: float = 1.0
) -> Estimate:
    """NaN if either side is constant or holds a NaN."""
    against = Against(y, groups)
    return against.estimate(against.replicates(x), inflation)


class Against:
    """One variable, such as people's ratings, with which several others are correlated."""

    def __init__(self, y: ArrayLike, groups: ArrayLike | None = None) -> None:
        values = np.asarray(y, dtype=float)
        self._rows = len(values)
        members = (
            np.arange(self._rows) if groups is None else np.unique(groups, return_inverse=True)[1]
        )
        # Dealt in order of size, so that the blocks come out alike.
        blocks = np.argsort(np.argsort(np.bincount(members), kind="stable"))[members] % BLOCKS
        sizes = np.bincount(blocks)
        enough = len(sizes) >= _LEAST_BLOCKS and self._rows >= _LEAST_ROWS and not dominated(sizes)
        self._kept = blocks != np.arange(-1, len(sizes) * enough)[:, None]
        self._freedom = max(1.0, effective_count(sizes) - 1) if enough else math.nan
        self._ranks = self._unit_ranks(values)

    def replicates(self, x: ArrayLike) -> Floats:
        """The correlation over all rows, and then without each block, each time ranked anew."""
        ranks = self._unit_ranks(np.asarray(x, dtype=float))
        return np.asarray(np.einsum("ri,ri->r", ranks, self._ranks).clip(-1, 1))

    def estimate(self, replicates: Floats, inflation: float = 1.0) -> Estimate:
        """On Fisher's scale, and never narrower than Fieller's interval for independent rows."""
        value = float(replicates[0])
        if len(replicates) == 1 or np.isnan(replicates).any():
            return Estimate(value)
        # A perfect order counts as one with a single swap, which Fisher's scale can hold.
        edge = 1 - 12 / (self._rows**3 - self._rows)
        scaled = np.arctanh(replicates.clip(-edge, edge))
        variance = max(_variance(scaled), 1.06 / (self._rows - 3))
        reach = critical_t(self._freedom) * math.sqrt(inflation * variance)
        low, high = math.tanh(scaled[0] - reach), math.tanh(scaled[0] + reach)
        return Estimate(value, min(low, value), max(high, value))

    def difference(self, first: Floats, second: Floats, inflation: float = 1.0) -> Difference:
        """The first correlation minus the second, from their replicates."""
        gaps = first - second
        value = float(gaps[0])
        if len(gaps) == 1 or not (error := math.sqrt(inflation * _variance(gaps))) > 0:
            return Difference(Estimate(value), math.nan)
        reach = float(critical_t(self._freedom)) * error
        bounded = Estimate(value, max(-2.0, value - reach), min(2.0, value + reach))
        return Difference(bounded, p_of_t(value / error, self._freedom))

    def _unit_ranks(self, values: Floats) -> Floats:
        """(replicates, rows): mean ranks among the kept rows, centred, of length 1; 0 elsewhere."""
        if not len(values) or np.isnan(values).any():
            return np.full((len(self._kept), 1), math.nan)
        _, level, sizes = np.unique(values, return_inverse=True, return_counts=True)
        in_order = self._kept[:, np.argsort(level)]
        counts = np.add.reduceat(in_order, np.cumsum(sizes) - sizes, axis=1, dtype=float)
        up_to = counts.cumsum(axis=1)
        ranks = (up_to - counts / 2 - up_to[:, -1:] / 2)[:, level] * self._kept
        lengths = np.linalg.norm(ranks, axis=1, keepdims=True)
        return np.asarray(ranks / np.where(lengths > 0, lengths, math.nan))


def _variance(replicates: Floats) -> float:
    others = replicates[1:]
    return float((len(others) - 1) * others.var())
