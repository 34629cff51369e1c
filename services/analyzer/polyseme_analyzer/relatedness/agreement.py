"""How well the raters agree with each other, which is what a model is measured against."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from polyseme_analyzer.correlation import spearman


def agreement(singles: Sequence[Sequence[float]], groups: ArrayLike) -> dict[str, float] | None:
    """Over the pairs that have two ratings or more, if any has.

    ``spearman`` is between each single rating and the mean of the same pair's others.
    ``alpha`` is Krippendorff's, for ordinal ratings.
    """
    several = [number for number, own in enumerate(singles) if len(own) > 1]
    if not several:
        return None
    sizes = np.array([len(singles[number]) for number in several])
    pair = np.repeat(np.arange(len(several)), sizes)
    values = np.concatenate([singles[number] for number in several])
    # Rounded, so that equal means are tied.
    others = np.round((np.bincount(pair, values)[pair] - values) / (sizes[pair] - 1), 10)
    found = spearman(values, others, np.asarray(groups)[several][pair])

    # The ordinal distance of two ratings is the difference of their mean ranks.
    ranks = rankdata(values)
    within = np.square(ranks - (np.bincount(pair, ranks) / sizes)[pair])
    observed, expected = np.mean(within * sizes[pair] / (sizes[pair] - 1)), ranks.var(ddof=1)
    return {
        "spearman": found.value,
        "low": found.low,
        "high": found.high,
        "alpha": float(1 - observed / expected) if expected else np.nan,
        "n": len(several),
        "ratings": len(values),
    }
