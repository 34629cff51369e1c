"""The intervals of tagging, from simulated answers."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.calibration.cells import Cell, Interval
from polyseme_flows.tag.scoring import scores


def f1(
    rng: np.random.Generator, sizes: tuple[int, ...], first: float, tagger: float, answered: float
) -> Iterator[Interval]:
    """Both accuracies vary widely with the lemma, and a hard use is mostly hard for both."""
    lemmas = np.repeat(np.arange(len(sizes)), sizes)
    hardness, known = rng.random(len(lemmas)), rng.random(len(lemmas)) < answered
    judged = pd.DataFrame({"lemma": lemmas, "answered": known}).astype({"lemma": "Int64"})
    for name, accuracy in (("right", tagger), ("first_right", first)):
        chances = rng.beta(3 * accuracy, 3 * (1 - accuracy), len(sizes))[lemmas]
        own = np.where(rng.random(len(lemmas)) < 0.8, hardness, rng.random(len(lemmas)))
        judged[name] = known & (own < chances)
    found = scores(judged.assign(lemma=judged["lemma"].where(known)))
    factor = 2 * answered / (1 + answered)
    yield Interval("F1", found["low"], found["high"], factor * tagger)
    gain = factor * (tagger - first)
    yield Interval("the gain over the first sense", found["gain_low"], found["gain_high"], gain)


def _cell(
    design: str,
    sizes: tuple[int, ...],
    first: float,
    tagger: float,
    answered: float = 1.0,
    quick: bool = False,
) -> Cell:
    return Cell(
        design, partial(f1, sizes=sizes, first=first, tagger=tagger, answered=answered), quick
    )


_ZIPF = tuple(max(1, 60 // rank) for rank in range(1, 400))

CELLS = [
    _cell("20 targets of 20 lemmas, 90% right", (1,) * 20, 0.6, 0.9, quick=True),
    _cell("4 lemmas of 100 targets", (100,) * 4, 0.55, 0.8),
    _cell("12 lemmas of 20 or 200 targets, no gain", (20, 200) * 6, 0.7, 0.7),
    _cell("600 targets of running text", _ZIPF, 0.65, 0.75),
    _cell("600 targets of running text, a tenth unanswered", _ZIPF, 0.65, 0.75, 0.9),
]
