"""The excess of a word's distance when its units are dealt to the periods at random."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from polyseme_analyzer.change.units import Numbers
from polyseme_analyzer.resampling import Floats, blocks

_LEAST_SHUFFLES = 1999
#: With so many for each word, a word that no shuffle reaches has a corrected p of 0.01.
_FOR_EACH_WORD = 100
_MOST_BY_DEFAULT = 200_000
_FEW_UNITS = 100
_FIRST_LOOK = 200
#: Besag and Clifford's rule: once so many shuffles have reached a value, its p is known well.
_ENOUGH = 50


def default_shuffles(words: int, units: int) -> int:
    """Shuffles of a few units are cheap, and more of them steady a p near the threshold."""
    each = _FOR_EACH_WORD * (5 if units <= _FEW_UNITS else 1)
    return min(max(_LEAST_SHUFFLES, each * words - 1), _MOST_BY_DEFAULT)


def shuffled_p(
    means: Floats, later: NDArray[np.bool_], strata: Numbers, most: int, rng: np.random.Generator
) -> float:
    """The chance of this much excess, if periods are shuffled among the units of each stratum."""
    centred = means - means.mean(axis=0)
    scale = math.sqrt(np.vdot(centred, centred) / len(centred))
    # Uses that differ by rounding alone, as a decoder's first words do.
    if scale < 1e-5:
        return 1.0
    points = _narrowed(centred / scale)
    observed = _excess(points, later[None].astype(float))[0]
    reached = done = 0
    for dealt in _deals(later, strata, most, rng):
        counts = reached + np.cumsum(_excess(points, dealt) >= observed - 1e-9)
        if counts[-1] >= _ENOUGH:
            return _ENOUGH / (done + 1 + int(np.argmax(counts >= _ENOUGH)))
        reached, done = int(counts[-1]), done + len(dealt)
    return (1 + reached) / (1 + done)


def _narrowed(points: Floats) -> Floats:
    """With the same inner products, in no more dimensions than there are points."""
    if points.shape[1] <= len(points):
        return points
    values, vectors = np.linalg.eigh(points @ points.T)
    return np.asarray(vectors * np.sqrt(values.clip(min=0)))


def _excess(points: Floats, dealt: Floats) -> Floats:
    """For each row of ``dealt``, which marks the later units. The points sum to 0."""
    second = dealt[0].sum()
    first = len(points) - second
    totals = dealt @ points
    length, squares = np.einsum("ij,ij->i", totals, totals), np.einsum("ij,ij->i", points, points)
    own = dealt @ squares
    inside = (length - own) / (second * (second - 1))
    inside += (length - squares.sum() + own) / (first * (first - 1))
    return np.asarray(inside / 2 + length / (first * second))


def _deals(
    later: NDArray[np.bool_], strata: Numbers, most: int, rng: np.random.Generator
) -> Iterator[Floats]:
    order = np.argsort(strata, kind="stable")
    done = 0
    while done < most:
        step = min(most - done, max(_FIRST_LOOK, 3 * done))
        for size in blocks(step, len(later)):
            mixed = np.argsort(strata + rng.random((size, len(later))), axis=1)
            dealt = np.empty((size, len(later)))
            np.put_along_axis(dealt, mixed, later[order], axis=1)
            yield dealt
        done += step
