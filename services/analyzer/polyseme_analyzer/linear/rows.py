"""Training rows, centred and turned onto their principal axes."""

from collections.abc import Iterable
from copy import copy
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.utils import gen_batches
from torch import Tensor

_BLOCK = 8192
_ALIGNMENT = 16


class PrincipalRows:
    """Rows in the coordinates where the solvers work. One of these serves any number of fits.

    Neither step changes the optimum: the intercept is not penalised, and a rotation keeps the
    L2 norm. But uncorrelated columns make a diagonal preconditioner effective.
    """

    def __init__(self, vectors: NDArray[Any], device: torch.device) -> None:
        count, width = vectors.shape
        blocks = list(gen_batches(count, _BLOCK))
        mean = vectors.mean(axis=0, dtype=np.float64).astype(vectors.dtype)
        self.mean = torch.tensor(mean, device=device)

        def centred(block: slice) -> Tensor:
            return torch.from_numpy(vectors[block] - mean).to(device)

        if count < width:
            # The optimum lies in the span of the rows, so the other axes can go.
            self.axes = torch.linalg.qr(centred(slice(None)).T).Q
            self.axes = self.axes @ _eigenvectors([centred(slice(None)) @ self.axes])
        else:
            self.axes = _eigenvectors(map(centred, blocks))
        if self.axes.shape[1] > _ALIGNMENT**2:
            # Empty axes fill each row to whole cache lines. With 769 columns, the product that
            # gives the gradient is a third slower than with 784.
            empty = -(self.axes.shape[1] + 1) % _ALIGNMENT
            self.axes = torch.nn.functional.pad(self.axes, (0, empty))
        #: (rows, axes + 1). The last column is 1, and carries the intercept.
        self.values = self.mean.new_ones(count, self.axes.shape[1] + 1)
        #: Each column's mean square.
        self.variances = self.mean.new_zeros(self.values.shape[1])
        for block in blocks:
            self.values[block, :-1] = centred(block) @ self.axes
            self.variances += self.values[block].square().sum(dim=0) / count

    def __len__(self) -> int:
        return len(self.values)

    def take(self, chosen: NDArray[np.int64]) -> Self:
        """Some of the rows, in ascending order. The axes of the whole serve them well enough."""
        part = copy(self)
        if len(chosen) < len(self):
            part.values = self.values[torch.from_numpy(chosen)]
        return part

    def to_original(self, weights: Tensor) -> tuple[NDArray[Any], NDArray[Any]]:
        """Coefficients (classes, width) and intercepts for the vectors as they were given."""
        coefficients = weights[:, :-1] @ self.axes.T
        intercepts = weights[:, -1] - coefficients @ self.mean
        return coefficients.cpu().numpy(), intercepts.cpu().numpy()

    def from_original(self, coefficients: NDArray[Any], intercepts: NDArray[Any]) -> Tensor:
        given = self.mean.new_tensor(coefficients)
        centred = self.mean.new_tensor(intercepts) + given @ self.mean
        return torch.column_stack([given @ self.axes, centred])


class GivenRows(PrincipalRows):
    """Neither centred nor turned."""

    def __init__(self, vectors: NDArray[Any], device: torch.device) -> None:
        self.values = torch.from_numpy(np.insert(vectors, vectors.shape[1], 1, axis=1)).to(device)
        self.variances = torch.linalg.vector_norm(self.values, dim=0).square() / len(vectors)
        self.mean = self.values.new_zeros(vectors.shape[1])
        self.axes = torch.diag(self.mean + 1)


def _eigenvectors(blocks: Iterable[Tensor]) -> Tensor:
    """Of the scatter matrix, which is summed and decomposed in float64."""
    scatter = None
    for block in blocks:
        part = (block.T @ block).double()
        scatter = part if scatter is None else scatter.add_(part)
    axes: Tensor = torch.linalg.eigh(scatter).eigenvectors
    return axes.to(block.dtype)
