"""Differences between parts, from the intervals that the studies give for each part alone.

Each part's interval is the product's own: of a rate, a paired gain, a mean, an AUC or a probe.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr

from benchmarks.calibration.cells import Cell, Interval, Test
from benchmarks.calibration.labelled import Design
from polyseme_analyzer.auc import auc
from polyseme_analyzer.intervals import difference, mean, rate
from polyseme_analyzer.probing.analysis import analyse
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.resampling import Estimate
from polyseme_flows.parts.differences import differences
from polyseme_flows.study import Measure

#: An estimate, and what it estimates.
Drawn = tuple[Estimate, float]
Draw = Callable[[np.random.Generator], Drawn]


def _subtracted(name: str, a: Drawn, b: Drawn) -> Iterator[Interval | Test]:
    parts = {part: {"t": pd.DataFrame([own[0]])} for part, own in (("a", a), ("b", b))}
    ((low, high),) = differences(parts, [Measure("t", "value", ())])[["low", "high"]].to_numpy()
    yield Interval(f"difference in {name}", low, high, b[1] - a[1])
    yield Test("two parts differ", None if np.isnan(low) else low > 0 or high < 0, a[1] == b[1])


def apart(name: str, a: Draw, b: Draw, rng: np.random.Generator) -> Iterator[Interval | Test]:
    return _subtracted(name, a(rng), b(rng))


def sharing_items(rng: np.random.Generator) -> Iterator[Interval | Test]:
    """Half of a row's variance is its item's, and each item is in both parts."""
    items = rng.normal(size=60)
    a, b = ((rate(items + rng.normal(size=60) < 1), ndtr(0.5**0.5)) for _ in "ab")
    return _subtracted("a rate", a, b)


def _rate(rows: int, cut: float, size: int, rng: np.random.Generator) -> Drawn:
    groups = np.arange(rows) // size
    ease = (rng.normal(size=rows)[groups] + rng.normal(size=rows)) / 2**0.5
    return rate(ease < cut, groups), ndtr(cut)


def _gain(rows: int, cut: float, rng: np.random.Generator) -> Drawn:
    first, second = (rng.normal(size=rows) + rng.normal(size=(2, rows))) / 2**0.5
    return difference(first < cut, second < 0), ndtr(cut) - 0.5


def _mean(rows: int, spread: float, rng: np.random.Generator) -> Drawn:
    return mean(spread * (rng.gamma(4, size=rows) - 4)), 0.0


def _auc(rows: int, gap: float, rng: np.random.Generator) -> Drawn:
    labels = np.arange(rows) % 2 == 0
    scores = rng.normal(size=rows) + gap * labels
    return auc(scores, labels, np.arange(rows)), ndtr(gap / 2**0.5)


def _probe(rows: int, rng: np.random.Generator) -> Drawn:
    drawn, layers = Design(rows).draw(rng)
    seed = int(rng.integers(2**31))
    options = ProbeOptions("y", strengths=(10.0,), control_task=False, seed=seed)
    table = analyse(drawn, layers.__getitem__, [1], options, "simulated").tables["probe"]
    return Estimate(*table[["accuracy", "low", "high"]].iloc[0]), 0.5


def _cell(design: str, name: str, draw: Callable, a: tuple, b: tuple, quick: bool = False) -> Cell:
    return Cell(design, partial(apart, name, partial(draw, *a), partial(draw, *b)), quick)


CELLS = [
    _cell("20 and 20 rows, 50% each", "a rate", _rate, (20, 0, 1), (20, 0, 1)),
    _cell("15 and 300 rows, 95% each", "a rate", _rate, (15, 1.645, 1), (300, 1.645, 1), True),
    _cell("40 and 40 rows, 60% and 98%", "a rate", _rate, (40, 0.25, 1), (40, 2.05, 1)),
    _cell("6 and 20 groups of 10 rows, 80% each", "a rate", _rate, (60, 0.84, 10), (200, 0.84, 10)),
    _cell("2,000 and 2,000 rows, 80% each", "a rate", _rate, (2000, 0.84, 1), (2000, 0.84, 1)),
    Cell("60 items in both parts, 76% each", sharing_items),
    _cell("40 and 200 rows, equal gains", "a gain", _gain, (40, 0.5), (200, 0.5)),
    _cell("10 and 60 skewed values, unequal spread", "a mean", _mean, (10, 2), (60, 1)),
    _cell("30 and 120 pairs, AUC 0.92 each", "an AUC", _auc, (30, 2), (120, 2)),
    _cell("40 and 120 rows, no signal", "a probe's accuracy", _probe, (40,), (120,)),
]
