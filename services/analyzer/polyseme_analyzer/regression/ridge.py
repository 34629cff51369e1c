"""Ridge regression on scaled rows. One decomposition serves every strength and every target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import gen_batches

from polyseme.activations import Vectors
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.requests import RIDGE_STRENGTHS, ProbeOptions
from polyseme_analyzer.probing.scaling import Scaled
from polyseme_analyzer.probing.splits import Trial
from polyseme_analyzer.probing.tuning import Tuned
from polyseme_analyzer.resampling import Floats

_BLOCK = 4096


class Lines(NamedTuple):
    """Fitted regressions, a row of ``weight`` each, for vectors as stored."""

    weight: Floats
    bias: Floats

    def predict(self, vectors: Vectors) -> Floats:
        """(rows, regressions)"""
        blocks = gen_batches(len(vectors), _BLOCK)
        return np.concatenate([vectors[block] @ self.weight.T + self.bias for block in blocks])


class Ridge(Scaled):
    """scikit-learn's, which would decompose the rows again for each fit, and copy all of them."""

    def __init__(
        self, layer: Vectors, rows: Integers, whiten: bool, concept: Concept | None = None
    ) -> None:
        super().__init__(layer, rows, whiten, concept)
        count, width = self.values.shape
        self._blocks = list(gen_batches(count, _BLOCK))
        # The smaller of the two Gram matrices has all the eigenvalues that are not 0.
        self._by_rows = count < width
        parts = [self.values.T] if self._by_rows else [self.values[b] for b in self._blocks]
        gram = sum(own.T @ own for own in (part.astype(np.float64) for part in parts))
        variances, self._axes = np.linalg.eigh(np.asarray(gram))
        self._variances = variances.clip(min=0)[:, None]

    def fit(self, targets: Floats, strengths: ArrayLike) -> Lines:
        """``targets`` is (rows, regressions). Either it or ``strengths`` may be one for all."""
        means = targets.mean(axis=0)

        def solved(right: Floats) -> Floats:
            shrunk = self._axes.T @ right / (self._variances + np.asarray(strengths))
            return np.asarray(self._axes @ shrunk)

        def over_rows(right: Floats) -> Floats:
            return np.asarray(sum(self.values[block].T @ right[block] for block in self._blocks))

        centred = targets - means
        weight = over_rows(solved(centred)) if self._by_rows else solved(over_rows(centred))
        return Lines(*self.folded(weight.T, means))


def tune(
    layer: Vectors,
    numbers: Floats,
    trials: Sequence[Trial],
    options: ProbeOptions,
    concept: Concept | None = None,
) -> Tuned:
    """The strongest penalty with the least validation error. ``accuracy`` is R² there."""
    strengths = sorted(set(options.strengths or RIDGE_STRENGTHS), reverse=True)
    predicted = np.concatenate(
        [
            Ridge(layer, fit, options.whiten, concept)
            .fit(numbers[fit, None], strengths)
            .predict(layer[held])
            for fit, held in trials
        ]
    )
    truth = np.concatenate([numbers[trial.validation] for trial in trials])
    losses = np.mean((predicted - truth[:, None]) ** 2, axis=0)
    loss = float(losses.min())
    explained = 1 - loss / float(truth.var()) if np.ptp(truth) else 0.0
    return Tuned(strengths[int(losses.argmin())], explained, loss)
