"""A word's test: is it as easy to predict its senses once they are shuffled among its uses?"""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from polyseme_analyzer.meanings.uses import Word
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Floats

Singles = NDArray[np.float32]

#: Each shuffle fits all centroids again, so the test of a word with more uses takes a sample.
MOST_USES = 200
#: A word's shuffling stops once this many have done as well as its senses, at every layer.
_ENOUGH = 50
# As many values as stay in the processor's cache.
_BLOCK = 2**16
_TIE = np.float32(1e-6)


def default_shuffles(words: int) -> int:
    """Enough for a p of 0.02 after the correction."""
    return max(2000, 50 * words)


class Shuffles:
    """A *cell* is the uses of one sense in one group, and takes its new sense as a whole.

    Groups of one sense trade senses with each other. In a group with several, its cells do.
    """

    def __init__(self, word: Word, rng: np.random.Generator) -> None:
        self._rng, self._count, self._tested = rng, len(word.names), word.tested
        #: Positions among the word's uses.
        self.uses = np.flatnonzero(word.scored)
        if not word.tested:
            self.uses = _from_each_in_turn(self.uses, word.senses, rng)[:MOST_USES]
        keys = word.groups[self.uses] * self._count + word.senses[self.uses]
        self.uses = self.uses[np.argsort(keys, kind="stable")]
        keys, self._cells = np.unique(np.sort(keys), return_inverse=True)
        groups, self._senses = np.divmod(keys, self._count)
        self._groups = np.unique(groups, return_inverse=True)[1]
        #: Cells trade senses within a pool. Pool 0 has the groups of one sense.
        self._pools = np.where(np.bincount(self._groups)[self._groups] > 1, self._groups + 1, 0)
        every = np.arange(len(self.uses))
        self._by_cell = csr_array((np.ones(len(every), np.float32), (self._cells, every)))

    def least_p(self) -> float:
        """No p can be smaller than the chance of drawing the true senses.

        Centroids that are fitted again do as well if equally large senses trade their names.
        """
        pools = Counter(self._pools.tolist())
        alike = Counter(zip(self._pools.tolist(), self._senses.tolist(), strict=True))
        twins = Counter(
            tuple(alike[pool, sense] for pool in pools)
            for sense in ([] if self._tested else set(self._senses.tolist()))
        )
        ways = [sum(math.lgamma(n + 1) for n in own.values()) for own in (alike, twins, pools)]
        return math.exp(ways[0] + ways[1] - ways[2])

    def products(self, vectors: Floats) -> Singles:
        """All that ``refitted`` needs of a layer: its Gram matrix, summed to (cells, uses)."""
        own = vectors[self.uses]
        own = own / (np.linalg.norm(own, axis=1).mean() or 1)
        return np.asarray(self._by_cell @ (own @ own.T), dtype=np.float32)

    def refitted(self, layers: Sequence[Singles], most: int) -> Floats:
        """The p of each layer and, last, of the best, with the centroids fitted to each shuffle."""
        return self._p_values(lambda senses: self.hits(layers, senses), most)

    def against(self, predicted: Integers, most: int) -> Floats:
        """The same for test rows, whose (layers, uses) predictions no shuffle can change."""
        answers = predicted[:, self.uses]
        return self._p_values(
            lambda senses: np.sum(senses[:, self._cells] == answers[:, None], axis=2), most
        )

    def hits(self, layers: Sequence[Singles], senses: Integers) -> Integers:
        """(layers, shuffles): how many held-out uses are right, for (shuffles, cells) senses."""
        cells, grouped = self._cells, self._groups[self._cells]
        plain = len(cells) == grouped.max() + 1
        member = (senses == np.arange(self._count)[:, None, None]).astype(np.float32)
        truth = member if plain else member[..., cells]
        apart = self._groups[:, None] != grouped
        summing = self._by_cell.toarray().T
        sources = np.bincount(self._senses, minlength=self._count)
        # A tie goes to the earlier sense, and a sense that no other group teaches never wins.
        handicap = _TIE * np.arange(self._count, dtype=np.float32) + 4 * (sources == 0)
        within = (~apart).astype(np.float32)
        held = member if plain else member @ within
        handicap = handicap[:, None, None] + 4 * (sources == 1)[:, None, None] * held
        handicap = handicap.astype(np.float32)
        found = []
        for products in layers:
            flat = member.reshape(-1, member.shape[2]) @ (products * apart)
            dots = flat.reshape(truth.shape)
            # The squared length of a sense's sum, less the part that involves the held-out cell.
            own = np.einsum("cu,uc->c", products, summing)
            across = dots if plain else dots @ summing
            across = across * member
            whole = across + member * own
            lengths = whole.sum(axis=2, keepdims=True)
            whole += across
            lengths = lengths - (whole if plain else whole @ within)
            dots /= np.sqrt(np.maximum(lengths, 1e-12, out=lengths), out=lengths)
            dots -= handicap
            best = dots.max(axis=0)
            dots *= truth
            found.append(np.count_nonzero(dots.sum(axis=0) >= best, axis=1))
        return np.array(found)

    def _p_values(self, hits: Callable[[Integers], Integers], most: int) -> Floats:
        def with_best(senses: Integers) -> Integers:
            found = hits(senses)
            return np.vstack([found, found.max(axis=0)])

        observed = with_best(self._senses[None])
        matched, done = np.zeros(len(observed)), 0
        size = max(16, _BLOCK // (len(self.uses) * self._count))
        while done < most and matched.min() < _ENOUGH:
            drawn = self._draw(min(size, most - done, max(128, done)))
            matched += np.sum(with_best(drawn) >= observed, axis=1)
            done += len(drawn)
        return (1 + matched) / (1 + done)

    def _draw(self, count: int) -> Integers:
        drawn = np.empty((count, len(self._pools)), dtype=np.int64)
        order = np.argsort(self._pools + self._rng.random(drawn.shape), axis=1)
        drawn[:, np.argsort(self._pools, kind="stable")] = self._senses[order]
        return drawn


def _from_each_in_turn(uses: Integers, senses: Integers, rng: np.random.Generator) -> Integers:
    """At random, so that the first of them hold the rare senses too."""
    mixed = rng.permutation(uses)
    turns = pd.Series(mixed).groupby(senses[mixed]).cumcount().to_numpy()
    return mixed[np.argsort(turns, kind="stable")]
