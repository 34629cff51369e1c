"""The nearest sense centroid by cosine, with each use's own group left out of the centroids."""

import numpy as np
from scipy.sparse import csr_array

from polyseme_analyzer.meanings.uses import NONE, Flags, Word
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Floats

# Where uses have one vector, as at layer 0, rounding would decide, and give their senses away.
_TIE = 1e-10


class Centroids:
    """What needs no vectors is worked out once. A *cell* is the uses of one sense in one group."""

    def __init__(self, word: Word, teaches: Flags) -> None:
        count, rows = len(word.names), np.flatnonzero(teaches)
        keys, cells = np.unique(word.groups[rows] * count + word.senses[rows], return_inverse=True)
        groups, self._senses = np.divmod(keys, count)
        self._by_cell = _summing(cells, rows, (len(keys), len(teaches)))
        self._by_sense = _summing(word.senses[rows], rows, (count, len(teaches)))
        # Each use, with each cell of its own group.
        members = _summing(groups, np.arange(len(keys)), (word.groups.max() + 1, len(keys)))
        self._use, self._cell = members[word.groups].nonzero()
        others = np.tile(np.bincount(self._senses, minlength=count), (len(teaches), 1))
        others[self._use, self._senses[self._cell]] -= 1
        self._untaught = others == 0

    def cosines(self, vectors: Floats) -> Floats:
        """(uses, senses). A sense that no other group teaches gets minus infinity."""
        sums = self._by_sense @ vectors
        found = vectors @ sums.T / _lengths(sums)
        rest = sums[self._senses] - self._by_cell @ vectors
        products = np.einsum("ij,ij->i", vectors[self._use], rest[self._cell])
        found[self._use, self._senses[self._cell]] = products / _lengths(rest)[self._cell]
        return np.where(self._untaught, -np.inf, found / _lengths(vectors)[:, None])


def nearest(cosines: Floats) -> Integers:
    """Along the last axis. A tie goes to the earlier sense, which is the commoner."""
    best = cosines.max(axis=-1, keepdims=True)
    return np.where(best[..., 0] > -np.inf, np.argmax(cosines >= best - _TIE, axis=-1), NONE)


def merit(cosines: Floats, senses: Integers) -> float:
    """How many uses are right. A fraction for the margin, over its spread, settles ties."""
    own = np.arange(cosines.shape[1]) == senses[:, None]
    ours, theirs = cosines[own], np.where(own, -np.inf, cosines).max(axis=1)
    contested = np.isfinite(ours) & np.isfinite(theirs)
    margins = ours[contested] - theirs[contested]
    clear = margins.mean() / (margins.std() + _TIE) if len(margins) else 0.0
    return float(np.sum(nearest(cosines) == senses) + np.arctan(clear) / 4)


def _summing(keys: Integers, members: Integers, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(keys)), (keys, members)), shape)


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors) ** 0.5).clip(min=1e-30)
