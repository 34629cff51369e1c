"""Hold one similarity against the ratings. Whatever is fitted never sees the pairs it scores."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler

from polyseme_analyzer import intervals
from polyseme_analyzer.auc import auc
from polyseme_analyzer.correlation import Against
from polyseme_analyzer.probing.groups import Integers, deal
from polyseme_analyzer.relatedness.pairs import Pairs
from polyseme_analyzer.resampling import Estimate, Floats, generator

Flags = NDArray[np.bool_]

FOLDS = 10
#: The combination is fitted only on so many pairs, and as many words as there are folds.
LEAST_TO_COMBINE = 50
_PENALTIES = np.logspace(0, 4, 9)
# Weights that are fitted to noise tie the folds' errors closer than a threshold does. This further
# factor for the variance was set by simulation.
_REFITTED = 1.4


class Score(NamedTuple):
    #: For each scored pair.
    values: Floats
    #: See ``Against``.
    replicates: Floats
    #: What it reaches on the pairs that it was fitted on, by which a layer is chosen: accuracy
    #: for labels, and otherwise Spearman's correlation.
    fitted: float
    #: For labels alone: the verdict on each scored pair, and the threshold from all fitted pairs.
    same: Flags | None = None
    threshold: float = np.nan
    #: Of the variance of every figure, where the values themselves are cross-validated.
    inflation: float = 1.0


class Scorer:
    """Scores the test pairs if there are any. Otherwise it cross-validates, by word if it can."""

    def __init__(self, files: Sequence[Pairs], seed: int) -> None:
        self.fitted, self.scored, self.tested = files[0], files[-1], len(files) > 1
        self.labelled = all(set(file.ratings) <= {0, 1} for file in files)
        self.against = Against(self.scored.ratings, self.scored.groups)
        #: Of an accuracy's variance.
        self.inflation = 1.0 if self.tested else intervals.cross_validated(self.fitted.groups)
        groups, sizes = self.fitted.groups, np.bincount(self.fitted.groups)
        by_word = not intervals.dominated(sizes)
        self.combines = by_word and len(groups) >= LEAST_TO_COMBINE and len(sizes) >= FOLDS
        units = groups if by_word else np.arange(len(groups))
        self._folds = deal(units, np.zeros_like(units), FOLDS, generator(seed, "folds"))
        self._fitted = Against(self.fitted.ratings, np.zeros_like(groups))

    def score(self, values: Sequence[Floats]) -> Score:
        """``values`` has one similarity's for each file."""
        if not self.labelled:
            return self._score(values[0], values[-1])
        truth = self.fitted.ratings == 1
        threshold = best_threshold(values[0], truth)
        same = values[-1] > threshold
        # A constant gives the most frequent label, which folds would push below one half.
        for train, held in self._splits() if np.ptp(values[0]) else ():
            same[held] = values[-1][held] > best_threshold(values[0][train], truth[train])
        return self._score(values[0], values[-1], same, threshold)

    def combine(self, features: Sequence[Floats]) -> Score:
        """Of a ridge regression of the ratings' ranks. Each file's array is (features, pairs)."""
        truth, rows = self.fitted.ratings == 1, features[-1].shape[1]
        scaler = StandardScaler().fit(features[0].T)
        known, scored = (scaler.transform(own.T) for own in (features[0], features[-1]))
        ranks = rankdata(self.fitted.ratings) / len(known)

        def fit(train: Integers | slice) -> tuple[Floats, float]:
            """Without the intercept, which would move each fold against its own ratings."""
            weights = RidgeCV(_PENALTIES).fit(known[train], ranks[train]).coef_
            # Each fold finds its own penalty, and its scores must be on the others' scale.
            weights /= np.std(known[train] @ weights) or 1
            return weights, _cut(known[train] @ weights, truth[train])

        values, same = np.empty(rows), np.empty(rows, bool)
        for train, held in self._splits():
            weights, threshold = fit(train)
            values[held] = scored[held] @ weights
            same[held] = values[held] > threshold
        weights, threshold = fit(slice(None))
        found = self._score(known @ weights, values, same if self.labelled else None, threshold)
        return found._replace(inflation=1.0 if self.tested else _REFITTED * self.inflation)

    def right(self, score: Score) -> Flags:
        return np.asarray(score.same == (self.scored.ratings == 1))

    def spearman(self, score: Score) -> Estimate:
        return self.against.estimate(score.replicates, score.inflation)

    def columns(self, score: Score, suffix: str = "") -> dict[str, float]:
        """All that is reported of it but Spearman's correlation."""
        ratings, groups = self.scored.ratings, self.scored.groups
        if not self.labelled:
            pearson = np.corrcoef(score.values, ratings)[0, 1] if np.ptp(score.values) else np.nan
            return {f"pearson{suffix}": float(pearson), f"spearman_fitted{suffix}": score.fitted}
        area = auc(score.values, ratings, groups, score.inflation)
        return {
            **area.columns(f"auc{suffix}"),
            **intervals.rate(
                self.right(score), groups, max(self.inflation, score.inflation)
            ).columns(f"accuracy{suffix}"),
            f"accuracy_fitted{suffix}": score.fitted,
            f"threshold{suffix}": score.threshold,
        }

    def _score(
        self, known: Floats, scored: Floats, same: Flags | None = None, threshold: float = np.nan
    ) -> Score:
        if self.labelled:
            fitted = np.mean((known > threshold) == (self.fitted.ratings == 1))
        else:
            fitted = self._fitted.replicates(known)[0]
        return Score(scored, self.against.replicates(scored), float(fitted), same, threshold)

    def _splits(self) -> Iterator[tuple[Integers | slice, Integers | slice]]:
        """Which fitted pairs to learn from, and which scored pairs to answer."""
        if self.tested:
            yield slice(None), slice(None)
            return
        for fold in np.unique(self._folds):
            yield np.flatnonzero(self._folds != fold), np.flatnonzero(self._folds == fold)


def best_threshold(values: Floats, same: Flags) -> float:
    """Halfway between two values, where most pairs are told right. Of several, the middle one."""
    levels, level = np.unique(values, return_inverse=True)
    gains = np.concatenate([[0], np.bincount(level, np.where(same, -1, 1)).cumsum()])
    best = np.flatnonzero(gains == gains.max())
    cuts = np.concatenate([[-np.inf], (levels[1:] + levels[:-1]) / 2, [np.inf]])
    return float(cuts[best[(len(best) - 1) // 2]])


def _cut(values: Floats, same: Flags) -> float:
    """As many pairs lie above it as are the same. That varies less than the best threshold."""
    return float(np.quantile(values, 1 - same.mean()))
