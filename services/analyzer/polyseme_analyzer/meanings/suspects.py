"""The uses that look mislabelled."""

import numpy as np

from polyseme_analyzer.meanings.centroids import nearest
from polyseme_analyzer.meanings.uses import Flags, Word
from polyseme_analyzer.resampling import Floats

#: A suspect lies this many robust standard deviations from the usual place of its own sense.
LEAST_DEVIATIONS = 2.5
_LEAST_USES = 3
_MAD_TO_DEVIATION = 1.4826


def suspects(word: Word, cosines: Floats) -> tuple[Floats, Flags]:
    """For each use that is predicted wrongly, where it lies, and whether that is suspect.

    The place is on the line from its own sense's median, 0, to the predicted one's, 1. Being wrong
    is not enough: where two senses overlap, many uses are.
    """
    predicted = nearest(cosines)
    wrong = word.learnable & (predicted != word.senses)
    places, flagged = np.full(len(wrong), np.nan), np.zeros_like(wrong)
    for given, other in {*zip(word.senses[wrong], predicted[wrong], strict=True)}:
        usable = np.isfinite(cosines[:, [given, other]]).all(axis=1)
        leaning = np.zeros(len(wrong))
        leaning[usable] = cosines[usable, other] - cosines[usable, given]
        sides = [leaning[usable & (word.senses == sense)] for sense in (given, other)]
        if min(map(len, sides)) < _LEAST_USES:
            continue
        start, end = (np.median(side) for side in sides)
        if end <= start:
            continue
        spread = _MAD_TO_DEVIATION * np.median(np.abs([*sides[0] - start, *sides[1] - end]))
        own = wrong & (word.senses == given) & (predicted == other)
        places[own] = (leaning[own] - start) / (end - start)
        flagged[own] = (places[own] > 0.5) & (leaning[own] - start > LEAST_DEVIATIONS * spread)
    return places, flagged
