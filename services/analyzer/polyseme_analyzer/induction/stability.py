"""Whether the clusters come back when some of the sentences are left out."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score

from polyseme_analyzer.induction.clustering import cluster
from polyseme_analyzer.induction.distances import Distances
from polyseme_analyzer.induction.requests import RESAMPLED_SHARE, RESAMPLES
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Floats


class Stability(NamedTuple):
    #: The mean adjusted Rand index. Of one cluster, that is the share of runs that find one.
    whole: float
    #: The share of runs that find as many clusters.
    same_number: float
    #: Of each cluster, the mean Jaccard index with its best match, as in Hennig's "Cluster-wise
    #: assessment of cluster stability".
    each: Floats


def stability(
    distances: Distances, clusters: Integers, least_separation: float, rng: np.random.Generator
) -> Stability:
    """Each run draws whole groups, and chooses the number of clusters anew."""
    count, groups = clusters.max() + 1, distances.group_count
    agreements, numbers, matches = [], [], []
    for _ in range(RESAMPLES):
        kept = (rng.permutation(groups) < round(RESAMPLED_SHARE * groups))[distances.groups]
        again = cluster(distances.subset(kept), least_separation).clusters
        shared = np.zeros((count, again.max() + 1))
        np.add.at(shared, (clusters[kept], again), 1)
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        matches.append((shared / either).max(axis=1))
        numbers.append(again.max() + 1)
        agreements.append(adjusted_rand_score(clusters[kept], again))
    same = np.mean(np.equal(numbers, count))
    return Stability(float(np.mean(agreements)), float(same), np.mean(matches, axis=0))
