"""How far apart the uses of one word lie, and its clusters of uses."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from polyseme.activations import Vectors
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Floats

# Equal vectors differ by rounding, and a ratio of two such errors must not look like a gap.
_LEAST_DISTANCE = 1e-5


def directions(vectors: Vectors) -> Floats:
    """Unit vectors of the signed square roots, which keep a few huge dimensions from deciding."""
    roots = np.sign(vectors) * np.sqrt(np.abs(vectors), dtype=np.float64)
    lengths = np.linalg.norm(roots, axis=1, keepdims=True)
    return np.asarray(roots / np.where(lengths > 0, lengths, 1))


class Distances:
    """Cosine distances. Means leave out pairs in one group, which are close whatever they mean."""

    def __init__(self, pairs: Floats, groups: Integers) -> None:
        self.pairs, self.groups = pairs, np.unique(groups, return_inverse=True)[1]
        self.group_count = int(self.groups.max()) + 1

    @classmethod
    def of(cls, units: Floats, groups: Integers) -> "Distances":
        return cls((1 - units @ units.T).clip(min=_LEAST_DISTANCE), groups)

    def subset(self, kept: NDArray[np.bool_]) -> "Distances":
        return Distances(self.pairs[np.ix_(kept, kept)], self.groups[kept])

    def sizes(self, clusters: Integers) -> Integers:
        """How many groups each cluster has uses from."""
        return np.asarray(np.count_nonzero(self._by_group(clusters), axis=0))

    def to_clusters(self, clusters: Integers) -> Floats:
        """(uses, clusters): the mean distance, or infinity where there is no pair."""
        return _means(*self._sums(clusters))

    def between(self, clusters: Integers) -> Floats:
        """(clusters, clusters), likewise. The diagonal is each cluster's own spread."""
        members = _members(clusters)
        totals, counts = self._sums(clusters)
        return _means(members.T @ totals, members.T @ counts)

    @cached_property
    def _across_groups(self) -> Floats:
        return np.where(self.groups[:, None] == self.groups, 0, self.pairs)

    def _by_group(self, clusters: Integers) -> Floats:
        counts = np.zeros((self.group_count, clusters.max() + 1))
        np.add.at(counts, (self.groups, clusters), 1)
        return counts

    def _sums(self, clusters: Integers) -> tuple[Floats, Floats]:
        counts = self._by_group(clusters)
        return self._across_groups @ _members(clusters), counts.sum(axis=0) - counts[self.groups]


def _members(clusters: Integers) -> Floats:
    return np.asarray(np.eye(clusters.max() + 1)[clusters])


def _means(totals: Floats, counts: Floats) -> Floats:
    return np.asarray(np.divide(totals, counts, out=np.full_like(totals, np.inf), where=counts > 0))
