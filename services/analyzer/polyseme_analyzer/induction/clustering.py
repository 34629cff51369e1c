"""Cut a word's uses into too many pieces, and merge those that no gap separates.

The uses of one sense are no Gaussian cloud: they have topics and set phrases, which any test
against such a null finds. So a gap must be large, and not merely significant. It is measured
against the looser of two clusters, since a set phrase is tight and lies at the edge of its sense.
As a ratio of distances it does not depend on how narrow a cone the model's vectors fill.
"""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from polyseme_analyzer.induction.distances import Distances
from polyseme_analyzer.induction.requests import LEAST_CONTRAST, LEAST_SHARE, LEAST_USES
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Floats

# These, and the default separation, were chosen on the training files of CoarseWSD-20.
_MOST_PIECES, _USES_IN_PIECE = 10, 4
_MOVES = 2
# A few uses stand apart by chance. This, over the smallest cluster's size, is taken off a gap.
_CHANCE = 0.3
# The least of many gaps is smaller than a single one, so it is scaled by this power of half the
# clusters' number. Else two close senses of five merge into a loose cluster that takes in the rest.
_CROWDING = 0.25


class Clustering(NamedTuple):
    #: Of each use, counted from 0.
    clusters: Integers
    #: Of the closest two clusters. With one cluster, of the best split that was refused, if any.
    separation: float


def cluster(distances: Distances, least_separation: float) -> Clustering:
    least_size = max(LEAST_USES, LEAST_SHARE * distances.group_count)
    clusters, refused = _pieces(distances), []
    while clusters.max() > 0:
        sizes, between = distances.sizes(clusters), distances.between(clusters)
        spreads = between.diagonal().copy()
        np.fill_diagonal(between, np.inf)
        if sizes.min() < least_size:
            merged = int(sizes.argmin())
            others = np.delete(np.arange(len(sizes)), merged)
            into = int(others[between[merged, others].argmin()])
        elif (contrasts := _contrasts(distances, clusters)).min() < LEAST_CONTRAST:
            into, merged = divmod(int(contrasts.argmin()), len(sizes))
        else:
            gaps = between / np.maximum.outer(spreads, spreads) - 1
            separation = (gaps.min() - _CHANCE / sizes.min()) * (len(sizes) / 2) ** _CROWDING
            if separation >= least_separation:
                return Clustering(clusters, float(separation))
            refused.append(float(separation))
            into, merged = divmod(int(gaps.argmin()), len(sizes))
        clusters = _settled(distances, np.where(clusters == merged, into, clusters))
    return Clustering(clusters, max(refused, default=np.nan))


def _contrasts(distances: Distances, clusters: Integers) -> Floats:
    """Cohen's d of each two clusters, along the line through their centres."""
    to_each, count = distances.to_clusters(clusters), clusters.max() + 1
    leanings = [to_each[clusters == n] - to_each[clusters == n, n, None] for n in range(count)]
    centres = np.array([own.mean(axis=0) for own in leanings])
    variances = np.array([own.var(axis=0, ddof=1) for own in leanings])
    contrasts = (centres + centres.T) / np.sqrt((variances + variances.T) / 2).clip(min=1e-12)
    np.fill_diagonal(contrasts, np.inf)
    return np.asarray(contrasts)


def _pieces(distances: Distances) -> Integers:
    uses = len(distances.groups)
    if distances.group_count < 2 * LEAST_USES:
        return np.zeros(uses, np.int64)
    # Between unit vectors, the root of the cosine distance is in proportion to the Euclidean one.
    tree = linkage(np.sqrt(squareform(distances.pairs, checks=False)), "ward")
    count = max(2, min(_MOST_PIECES, uses // _USES_IN_PIECE))
    return _settled(distances, fcluster(tree, count, "maxclust"))


def _settled(distances: Distances, clusters: Integers) -> Integers:
    """Each use moves to the cluster that is nearest on average."""
    clusters = _renumbered(clusters)
    for _ in range(_MOVES):
        moved = _renumbered(distances.to_clusters(clusters).argmin(axis=1))
        if np.array_equal(moved, clusters):
            break
        clusters = moved
    return clusters


def _renumbered(clusters: Integers) -> Integers:
    return np.asarray(np.unique(clusters, return_inverse=True)[1], np.int64)
