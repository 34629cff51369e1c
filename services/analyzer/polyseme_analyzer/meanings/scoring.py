"""One word, layer after layer: its predictions, its test, and the choice of its layer."""

from functools import cached_property

import numpy as np

from polyseme_analyzer import intervals
from polyseme_analyzer.meanings.centroids import Centroids, merit, nearest
from polyseme_analyzer.meanings.shuffles import Shuffles, Singles
from polyseme_analyzer.meanings.uses import Flags, Word
from polyseme_analyzer.probing.groups import Integers, deal
from polyseme_analyzer.probing.scores import HeldOut
from polyseme_analyzer.resampling import Floats, generator

#: The layer for the uses of one fold is chosen on the others.
FOLDS = 5


class Scoring:
    """Give it each layer with ``add``, and then ask. Layers are counted in that order."""

    def __init__(self, word: Word, seed: int) -> None:
        self.word, rng = word, generator(seed, word.name)
        self.shuffles = Shuffles(word, rng)
        #: Of each use. The last fold has those that are not both taught and scored.
        self._folds = np.full(len(word.senses), 0 if word.tested else FOLDS)
        self._choosers = [word.teaches]
        if not word.tested:
            own = word.scored
            self._folds[own] = deal(word.groups[own], word.senses[own], FOLDS, rng)
            self._choosers = [own & (self._folds != fold) for fold in range(FOLDS + 1)]
        self._centroids = [Centroids(word, teaches) for teaches in self._choosers]
        self._merits: list[list[float]] = []
        self._products: list[Singles] = []
        #: Of each layer, (uses, senses).
        self.cosines: list[Floats] = []
        groups = word.groups[word.scored]
        self.held = HeldOut(groups, 1.0 if word.tested else intervals.cross_validated(groups))

    def add(self, vectors: Floats) -> None:
        each = [centroids.cosines(vectors) for centroids in self._centroids]
        self.cosines.append(each[-1])
        self._merits.append(
            [
                merit(cosines[own], self.word.senses[own])
                for cosines, own in zip(each, self._choosers, strict=True)
            ]
        )
        if not self.word.tested:
            self._products.append(self.shuffles.products(vectors))

    @cached_property
    def predicted(self) -> Integers:
        """(layers, uses)"""
        return nearest(np.array(self.cosines))

    @cached_property
    def _choices(self) -> Integers:
        """For each fold. Where the other uses are too few to tell, it is the deepest layer."""
        return np.asarray(len(self._merits) - 1 - np.argmax(self._merits[::-1], axis=0))

    @property
    def best(self) -> int:
        """On all uses that teach."""
        return int(self._choices[-1])

    @cached_property
    def chosen(self) -> Integers:
        """For each use, the best layer in a study from which it is absent, if it is scored."""
        return np.take(self._choices, self._folds)

    @cached_property
    def answers(self) -> Integers:
        """Each use's prediction at its chosen layer."""
        return self.predicted[self.chosen, np.arange(len(self.chosen))]

    def p_values(self, most: int) -> Floats:
        """For each layer and, last, for the best of them."""
        if self.word.tested:
            return self.shuffles.against(self.predicted, most)
        return self.shuffles.refitted(self._products, most)

    def right(self, predicted: Integers) -> Flags:
        """For each scored use."""
        return np.asarray(predicted == self.word.senses)[self.word.scored]

    def balanced(self, predicted: Integers) -> float:
        """The mean recall of the senses that can be learnt."""
        own = self.word.scored & self.word.learnable
        senses = self.word.senses[own]
        sizes, hits = np.bincount(senses), np.bincount(senses, predicted[own] == senses)
        return float(np.mean(hits[sizes > 0] / sizes[sizes > 0])) if own.any() else np.nan

    def shortfall(self, predicted: Integers) -> float:
        """What holding out may cost: the errors, each by the share of its sense that was held out.

        The held-out use's own centroid is the noisier for it. With three uses a sense and no
        signal, the accuracy is therefore well below chance.
        """
        word = self.word
        wrong = word.teaches & word.scored & word.learnable & (predicted != word.senses)
        return float(np.sum(1 / word.sources[word.senses[wrong]]) / word.scored.sum())

    @cached_property
    def by_form(self) -> Integers:
        """The commonest sense of each use's form, or of the word if no other group has the form.

        The use itself is counted. Without it, the commoner of two equal senses is always the other.
        """
        word, teaches = self.word, self.word.teaches
        counts = np.zeros((word.forms.max() + 1, len(word.names)))
        np.add.at(counts, (word.forms[teaches], word.senses[teaches]), 1)
        seen = np.unique(np.column_stack([word.forms, word.groups])[teaches], axis=0)[:, 0]
        known = np.bincount(seen, minlength=len(counts))[word.forms] > teaches
        return np.where(known, counts.argmax(axis=1)[word.forms], 0)
