"""The area under the ROC curve with its 95% interval, for rows that may come in groups."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special, stats

from polyseme_analyzer.intervals import critical_t, effective_count
from polyseme_analyzer.resampling import Estimate


def auc(
    scores: ArrayLike, labels: ArrayLike, groups: ArrayLike | None = None, inflation: float = 1.0
) -> Estimate:
    """The chance that a yes outscores a no, with a logit interval. Each needs two groups.

    The variance is DeLong's, summed within groups as Obuchowski does, times ``inflation``.
    """
    values, truth = np.asarray(scores, dtype=float), np.asarray(labels, dtype=bool)
    if truth.all() or not truth.any():
        return Estimate()
    members = np.arange(len(values)) if groups is None else pd.factorize(np.asarray(groups))[0]
    ranks = stats.rankdata(values)
    # For each row, the share of the other label's rows that it outscores.
    yes, no = ((ranks[own] - stats.rankdata(values[own])) / np.sum(~own) for own in (truth, ~truth))
    area, shifts, fewest = float(yes.mean()), np.zeros(members.max() + 1), math.inf
    for own, placements in ((truth, yes), (~truth, 1 - no)):
        sizes = np.bincount(members[own], minlength=len(shifts))
        if np.count_nonzero(sizes) < 2:
            return Estimate(area)
        shifts += np.bincount(members[own], placements - area, len(shifts)) / (own.sum() - sizes)
        fewest = min(fewest, effective_count(sizes))

    # No variance shows a kind of pair that the sample lacks, and at perfect separation there is
    # no variance at all. So the bounds allow for the largest share that so many groups can miss.
    seen = 0.025 ** (1 / fewest)
    low, high = area * seen, 1 - (1 - area) * seen
    if 0 < area < 1:
        error = math.sqrt(inflation * shifts @ shifts) / (area * (1 - area))
        reach = critical_t(max(1.0, fewest - 1)) * error
        below, above = special.expit(special.logit(area) + np.array([-reach, reach]))
        low, high = min(low, below), max(high, above)
    return Estimate(area, float(low), float(high))
