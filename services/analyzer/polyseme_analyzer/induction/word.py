"""One word's clusters, found on a sample of its uses and given to all of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.corpus import Example
from polyseme_analyzer.induction.clustering import cluster
from polyseme_analyzer.induction.distances import Distances
from polyseme_analyzer.induction.requests import MOST_USES
from polyseme_analyzer.probing.groups import (
    Integers,
    connected_groups,
    is_template,
    ties,
    with_near_copies,
)
from polyseme_analyzer.resampling import Floats


class Induced(NamedTuple):
    #: Of every use, counted from 0 and from the largest cluster.
    clusters: Integers
    separation: float
    #: The uses that the clusters were found on, and their distances.
    sample: Integers
    distances: Distances


def induce_word(
    units: Floats,
    uses: Sequence[Example],
    group: str,
    least_separation: float,
    rng: np.random.Generator,
) -> Induced:
    sample = np.sort(rng.permutation(len(uses))[:MOST_USES])
    distances = Distances.of(units[sample], _groups([uses[n] for n in sample], group))
    found, separation = cluster(distances, least_separation)
    clusters = (units @ means(units[sample], found).T).argmax(axis=1)
    clusters[sample] = found
    # Clusters of one size are in order of appearance.
    _, firsts, sizes = np.unique(clusters, return_index=True, return_counts=True)
    ranks = np.argsort(np.lexsort((firsts, -sizes)))
    return Induced(ranks[clusters], separation, sample, distances)


def means(units: Floats, clusters: Integers) -> Floats:
    """(clusters, width). A product with one is the mean cosine with that cluster's uses."""
    return np.array([units[clusters == n].mean(axis=0) for n in range(clusters.max() + 1)])


def _groups(uses: Sequence[Example], group: str) -> Integers:
    """Sentences from one template are no copies: the few words that differ carry the sense."""
    known = connected_groups(ties(uses, group))
    joined = with_near_copies(uses, known)
    return known if is_template(known, joined) else joined
