"""Whether a word's clusters are only the ways in which it is written."""

from collections.abc import Sequence

import numpy as np

from polyseme_analyzer.probing.groups import Integers


def told_by_form(forms: Sequence[str], clusters: Integers) -> float:
    """The share of the errors of guessing the largest cluster that knowing the form removes.

    This is Goodman and Kruskal's lambda, with each use guessed from the others of its form, so
    that forms that occur once tell nothing. NaN for one cluster.
    """
    sizes = np.bincount(clusters)
    if len(sizes) == 1:
        return np.nan
    numbers = np.unique(forms, return_inverse=True)[1]
    counts = np.zeros((numbers.max() + 1, len(sizes)))
    np.add.at(counts, (numbers, clusters), 1)
    # The last term is below 1, so it only breaks ties.
    votes = counts[numbers] - np.eye(len(sizes))[clusters] + sizes / sizes.sum()
    errors = np.count_nonzero(votes.argmax(axis=1) != clusters)
    return max(0.0, float(1 - errors / (sizes.sum() - sizes.max())))
