"""Each target's candidate senses, laid end to end, and a softmax over each target's own."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.activations import Vectors

Numbers = NDArray[np.int64]
_BLOCK = 8192


class Choices(NamedTuple):
    """A pair for each target and candidate. Every target has at least one."""

    #: For each pair, the target's position and the sense's number.
    target: Numbers
    sense: Numbers
    #: Where each target's pairs begin.
    starts: Numbers

    @staticmethod
    def of_runs(first: Numbers, counts: Numbers) -> "Choices":
        """Each target has ``counts`` senses in a row, from ``first``."""
        starts = np.cumsum(counts) - counts
        target = np.repeat(np.arange(len(counts)), counts)
        return Choices(target, np.arange(len(target)) + (first - starts)[target], starts)

    def dots(self, targets: Vectors, senses: Vectors) -> Vectors:
        """For each pair, the product of the two rows."""
        dots = np.empty(len(self.target), dtype=np.float32)
        for start in range(0, len(dots), _BLOCK):
            at = slice(start, start + _BLOCK)
            dots[at] = np.einsum("pd,pd->p", targets[self.target[at]], senses[self.sense[at]])
        return dots

    def log_softmax(self, scores: NDArray[Any]) -> NDArray[np.float64]:
        shifted = scores.astype(np.float64) - np.maximum.reduceat(scores, self.starts)[self.target]
        totals = np.add.reduceat(np.exp(shifted), self.starts)
        return np.asarray(shifted - np.log(totals)[self.target])

    def best(self, scores: NDArray[Any]) -> Numbers:
        """The pair that wins for each target. Of equals it is the first."""
        return np.lexsort((-scores, self.target))[self.starts]
