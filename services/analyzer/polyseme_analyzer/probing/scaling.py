"""Training rows as a probe sees them, and the way back to weights for vectors as stored."""

import numpy as np

from polyseme.activations import Vectors
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Floats
from polyseme_analyzer.whitening import Whitening

# Equal vectors differ by rounding from batch to batch. Scaling would make a feature of that,
# so a dimension that varies by no more is set to zero.
_LEAST_RELATIVE_SCALE = 1e-5


class Scaled:
    """Rows, standardised, and perhaps rid of a concept and whitened, by their own statistics."""

    def __init__(
        self, layer: Vectors, rows: Integers, whiten: bool, concept: Concept | None = None
    ) -> None:
        self.values = layer[rows]
        self._mean = self.values.mean(axis=0, dtype=np.float64).astype(np.float32)
        self.values -= self._mean
        squares = np.einsum("ij,ij->j", self.values, self.values, dtype=np.float64)
        spread = np.sqrt(squares / len(rows))
        least = _LEAST_RELATIVE_SCALE * np.sqrt(np.mean(self._mean**2))
        self._scale = np.where(spread > least, spread, np.inf).astype(np.float32)
        self.values /= self._scale
        self.eraser = concept.erase(self.values, rows) if concept else None
        self._whitening = Whitening().fit(self.values) if whiten else None
        if self._whitening:
            self.values = self._whitening.transform(self.values)

    def erased(self, vectors: Vectors) -> Vectors:
        """Any vectors, standardised and rid of the concept as these rows were."""
        values: Vectors = (vectors - self._mean) / self._scale
        return values @ self.eraser.matrix.astype(np.float32) if self.eraser else values

    def folded(self, weight: Floats, bias: Floats) -> tuple[Floats, Floats]:
        """From a map ``values @ weight.T + bias`` to the same of the stored vectors."""
        if self._whitening:
            weight = weight @ self._whitening.matrix_.T
            bias = bias - weight @ self._whitening.mean_
        if self.eraser:
            weight = weight @ self.eraser.matrix.T
        weight = weight / self._scale
        return weight, bias - weight @ self._mean
