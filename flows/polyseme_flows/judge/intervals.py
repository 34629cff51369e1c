"""Rates, means and AUC, each with its 95% interval."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from polyseme_analyzer.resampling import Estimate, Floats, bootstrap

_RESAMPLES = 2000


def rate(outcomes: ArrayLike) -> Estimate:
    """Wilson's interval, which does not shrink to nothing at 0 or 1."""
    hits = np.asarray(outcomes, dtype=bool)
    if not len(hits):
        return Estimate()
    interval = stats.binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return Estimate(float(hits.mean()), float(interval.low), float(interval.high))


def mean(values: ArrayLike, seed: int) -> Estimate:
    """Of independent values, by the bootstrap. Missing ones are left out."""
    given = np.asarray(values, dtype=float)
    known = given[~np.isnan(given)]
    if not len(known):
        return Estimate()
    rng = np.random.default_rng(seed)
    interval = bootstrap(len(known), lambda drawn: known[drawn].mean(axis=1), _RESAMPLES, rng)
    return Estimate(float(known.mean()), *interval)


def auc(scores: ArrayLike, labels: ArrayLike, seed: int) -> Estimate:
    """The chance that a yes outscores a no. Each class is resampled on its own."""
    values, truth = np.asarray(scores, dtype=float), np.asarray(labels, dtype=bool)
    yes, no = values[truth], values[~truth]
    if not len(yes) or not len(no):
        return Estimate()
    rng = np.random.default_rng(seed)

    def resampled(drawn: Any) -> Floats:
        # Indices into all rows are drawn, so that their number bounds the memory.
        others = rng.choice(no, (len(drawn), len(no)))
        return _area(rng.choice(yes, (len(drawn), len(yes))), others)

    return Estimate(float(_area(yes, no)), *bootstrap(len(values), resampled, _RESAMPLES, rng))


def _area(yes: Floats, no: Floats) -> Floats:
    count = yes.shape[-1]
    ranks = stats.rankdata(np.concatenate([yes, no], axis=-1), axis=-1)[..., :count]
    area: Floats = (ranks.mean(axis=-1) - (count + 1) / 2) / no.shape[-1]
    return area
