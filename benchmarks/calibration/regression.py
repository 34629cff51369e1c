"""The probe study on numbers: R², Spearman's correlation, gains, differences and tests.

The truths are found as for the probe for classes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd

from benchmarks.calibration.cells import Cell, Interval, Test
from benchmarks.calibration.labelled import Design
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.regression.analysis import analyse
from polyseme_flows.probe.differences import differences

PILOTS, FRESH = 80, 800
_SHAPES = {
    "normal": lambda z: z,
    "skewed": lambda z: np.exp(0.6 * z),
    "five points": lambda z: np.round(z).clip(-2, 2),
}


@dataclass(frozen=True)
class Rated:
    """Layers 1 and 2 have an axis for what the word leaves open of the number."""

    #: Its rows, words, groups and noise. Its classes are not used.
    corpus: Design
    #: How far the axis moves, in standard deviations of the noise.
    signal: float = 0.0
    #: The spread of the words' own numbers, against 1 within a word.
    lexical: float = 0.0
    shape: str = "normal"
    #: The rows of a test file, for which the training rows are always the same.
    tested: int = 0
    #: Whether a class that tells something of the number is erased.
    erased: bool = False

    def draw(self, rng: np.random.Generator, tested: int) -> tuple[Rows, np.ndarray]:
        training, corpus = np.random.default_rng(0) if self.tested else rng, self.corpus
        rows, layers = corpus.join(training, rng, tested)
        # An interval over rows holds for these words, so every run has the same.
        of_word = self.lexical * np.random.default_rng(0).normal(size=corpus.words)
        own = np.concatenate([self._own(corpus.rows, training), self._own(tested, rng)])
        layers[1:, :, 0] += self.signal * own
        if self.erased:
            rows = replace(rows, erased=1 * (own + rng.normal(size=len(own)) > 0))
            layers[1:, :, -1] += 3 * rows.erased
        numbers = _SHAPES[self.shape](own + of_word[rows.words])
        # The training rows' numbers come first, as they do when rows are selected.
        classes = pd.Index(np.unique(numbers[~rows.is_test])).union(np.unique(numbers), sort=False)
        labels = classes.get_indexer(numbers)
        return replace(rows, classes=list(map(str, classes)), labels=labels), layers

    def _own(self, count: int, rng: np.random.Generator) -> np.ndarray:
        size, alike = self.corpus.size, self.corpus.alike
        shared, alone = rng.normal(size=(2, count))
        return alike**0.5 * shared[np.arange(count) // size] + (1 - alike) ** 0.5 * alone


def _figures(design: Rated, rng: np.random.Generator, tested: int) -> dict[str, list[tuple]]:
    """Each statistic's estimates, as value, low, high and perhaps p."""
    rows, layers = design.draw(rng, tested)
    options = ProbeOptions("y", seed=0 if design.tested else int(rng.integers(2**31)))
    if design.erased:
        options = replace(options, strengths=(10.0,), control_task=False, erase="concept")
        tables = analyse(rows, layers[1:].__getitem__, [0], options, "simulated").tables
        erasure = tables["best_erasure"]
        return {
            "R² after erasure": _estimates(erasure, "r2", ""),
            **{name: _estimates(erasure, name) for name in ("drop", "drop_from_random")},
        }
    tables = analyse(rows, layers.__getitem__, [1, 2], options, "simulated").tables
    pair = differences({"": tables["outcomes"]}, {})[["difference", "low", "high", "p"]]
    found = {
        "R² at a layer": _estimates(tables["probe"], "r2", ""),
        "R² at the chosen layer": _estimates(tables["best"], "r2", ""),
        "Spearman's correlation": _estimates(tables["probe"], "spearman"),
        "selectivity": _estimates(tables["best"], "selectivity"),
        "difference of layers or models": list(pair.itertuples(index=False)),
        "verdict": _estimates(tables["best"], "gain"),
    }
    for row in tables["controls"].itertuples():
        found[f"R² of {row.control}"] = [(row.r2, row.low, row.high)]
        found[f"gain over {row.control}"] = [(row.gain, row.gain_low, row.gain_high)]
    return found


def _estimates(table: pd.DataFrame, column: str, prefix: str | None = None) -> list[tuple]:
    prefix = f"{column}_" if prefix is None else prefix
    return list(zip(table[column], table[f"{prefix}low"], table[f"{prefix}high"], strict=True))


@cache
def _truth(design: Rated) -> pd.DataFrame:
    """A row for each of a statistic's estimates."""
    rng, corpus = np.random.default_rng(1), design.corpus
    fold = replace(corpus, rows=round(0.8 * corpus.rows / corpus.size) * corpus.size)
    pilots = [
        _figures(design, rng, 20 * FRESH)
        if design.tested
        else _figures(replace(design, corpus=fold), rng, FRESH)
        for _ in range(2 if design.tested else PILOTS)
    ]
    values = [
        (name, number, own[0])
        for pilot in pilots
        for name, every in pilot.items()
        for number, own in enumerate(every)
    ]
    return pd.DataFrame(values).groupby([1, 0])[2].mean().unstack()


def simulate(design: Rated, rng: np.random.Generator) -> Iterator[Interval | Test]:
    found, truth = _figures(design, rng, design.tested), _truth(design)
    for _, least, _ in found.pop("verdict", ()):
        yield Test("beats its baselines", None if np.isnan(least) else least > 0, not design.signal)
    for name, every in found.items():
        for number, (value, low, high, *p) in enumerate(every):
            if not np.isnan(value) and name in truth:
                yield Interval(name, low, high, truth[name][number])
            if p and not design.tested:
                yield Test(name, None if np.isnan(p[0]) else p[0] < 0.05, null=True)


def permute(design: Rated, rng: np.random.Generator) -> Iterator[Test]:
    """With the fewest shuffles that can give a p of 0.05, and a small analysis to repeat."""
    rows, layers = design.draw(rng, 24)
    seed = int(rng.integers(2**31))
    options = ProbeOptions("y", control_task=False, permutations=19, seed=seed)
    best = analyse(rows, layers[1:].__getitem__, [0], options, "simulated").tables["best"]
    yield Test("permutation test", best["p"].item() <= 0.05, not design.signal)


_DESIGNS = {
    "20 rows, no signal": Rated(Design(20)),
    "40 skewed numbers in 64 dimensions, a signal": Rated(Design(40, width=64), 4, shape="skewed"),
    "200 rows of 25 words that tell the number, no more": Rated(
        Design(200, words=25, width=32), lexical=1
    ),
    "120 rows in 12 groups, five points, a signal": Rated(
        Design(120, size=10, alike=0.6), 1.5, shape="five points"
    ),
    "1,000 rows, a weak signal": Rated(Design(1000), 0.3),
    "30 test rows, a strong signal": Rated(Design(200), 3, tested=30),
    "100 rows, a class erased": Rated(Design(100), 1, erased=True),
}
CELLS = [
    *(Cell(name, partial(simulate, own), own.tested > 0) for name, own in _DESIGNS.items()),
    Cell(
        "permuted, 72 rows of 6 words that tell the number, no more",
        partial(permute, Rated(Design(48, words=6), lexical=1)),
    ),
]
