"""The space in which targets and senses are compared."""

from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from polyseme.activations import Vectors

_AXES = 384
# A few hundred axes are well estimated from this many rows.
_MOST_ROWS = 40_000


class Projection(NamedTuple):
    """Onto the leading principal axes, partly whitened, and then to unit length."""

    mean: Vectors
    #: (width, axes)
    matrix: Vectors

    @staticmethod
    def fit(vectors: Vectors, rows: np.ndarray) -> "Projection":
        sample = vectors[rows[:: 1 + len(rows) // _MOST_ROWS]]
        pca = PCA(min(_AXES, *sample.shape), svd_solver="covariance_eigh").fit(sample)
        variances = pca.explained_variance_
        # The strong axes are evened out, and the weak ones, which are mostly noise, not blown up.
        damped = variances + variances.mean() + np.finfo(np.float32).tiny
        return Projection(pca.mean_, np.ascontiguousarray(pca.components_.T / np.sqrt(damped)))

    def __call__(self, vectors: Vectors) -> Vectors:
        projected = vectors @ self.matrix
        projected -= self.mean @ self.matrix
        return np.asarray(normalize(projected, copy=False))
