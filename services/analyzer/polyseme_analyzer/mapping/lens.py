"""What takes a layer's vectors to its plane, so that a new use is placed as the stored were."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from polyseme.activations import Vectors
from polyseme_analyzer.mapping.compact import unit

#: The nearest anchors that have a say in where a use lies.
_VOICES = 10
#: On a map that runs from -1 to 1. Anchors much farther from the nearest lie in another cluster.
_REACH = 0.04
_BLOCK_ROWS = 1024


def _none() -> Vectors:
    return np.empty((0, 2), np.float32)


@dataclass(frozen=True)
class Lens:
    """Without anchors it is linear. With them, a use lies among its nearest anchors."""

    mean: Vectors
    #: (width, 2), or (width, any) with anchors.
    axes: Vectors
    #: The share of the variance that the axes keep.
    variance: NDArray[np.float64]
    #: (anchors, axes): unit vectors, centred and taken along the axes.
    anchors: Vectors = field(default_factory=_none)
    #: (anchors, 2).
    positions: Vectors = field(default_factory=_none)

    def place(self, vectors: Vectors) -> Vectors:
        if not len(self.anchors):
            return (vectors - self.mean) @ self.axes
        reduced = (unit(vectors) - self.mean) @ self.axes
        blocks = np.split(reduced, range(_BLOCK_ROWS, len(reduced), _BLOCK_ROWS))
        return np.concatenate([self._among_anchors(block) for block in blocks])

    def _among_anchors(self, reduced: Vectors) -> Vectors:
        scores = np.square(self.anchors).sum(axis=1) - 2 * reduced @ self.anchors.T
        voices = min(_VOICES, len(self.anchors))
        near = np.argpartition(scores, voices - 1, axis=1)[:, :voices]
        squares = np.square(self.anchors[near] - reduced[:, None]).sum(axis=2)
        positions = self.positions[near]
        nearest = positions[np.arange(len(near)), squares.argmin(axis=1), None]
        apart = np.square((positions - nearest) / _REACH).sum(axis=2)
        # A plain mean would put a use between two clusters, where nothing is like it.
        weights = 1 / ((squares + 1e-12) * np.square(1 + apart))
        weights /= weights.sum(axis=1, keepdims=True)
        return np.asarray((weights[:, :, None] * positions).sum(axis=1), np.float32)

    def turned(self, matrix: Vectors) -> "Lens":
        """The lens whose points are this one's, times a matrix of two by two."""
        if len(self.anchors):
            return replace(self, positions=self.positions @ matrix)
        return replace(self, axes=self.axes @ matrix)

    def save(self, path: Path) -> None:
        np.savez(path, **asdict(self))

    @staticmethod
    def load(path: Path) -> "Lens":
        with np.load(path) as arrays:
            return Lens(**arrays)
