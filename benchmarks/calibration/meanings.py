"""Senses that are given. A word's truth is how its centroids do on new uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd

from benchmarks.calibration.cells import Cell, Interval, Test
from polyseme.corpus import Example, Span
from polyseme.errors import InputError
from polyseme.progress import silent
from polyseme_analyzer import intervals
from polyseme_analyzer.meanings.analysis import score
from polyseme_analyzer.meanings.means import mean_of_words
from polyseme_analyzer.meanings.requests import MeaningsOptions
from polyseme_analyzer.meanings.uses import gather
from polyseme_flows.meanings.given.differences import differences

WIDTH, LAYERS, FRESH = 16, 3, 1500


@dataclass(frozen=True)
class Design:
    """All layers know the senses equally well, so that the best of them is best by luck."""

    uses: int
    words: int = 1
    shares: tuple[float, ...] = (0.5, 0.5)
    #: The distance between two senses, in standard deviations of the noise.
    signal: float = 0.0
    #: The uses of a group. Those of one sense share half of their noise's variance.
    size: int = 1
    #: A group's uses have senses of their own.
    mixed: bool = False
    #: The senses take turns, as in a list of items, and are not drawn.
    balanced: bool = False
    #: Further uses of each word, which alone are scored.
    tested: int = 0
    models: int = 1

    def senses(self, count: int, rng: np.random.Generator) -> np.ndarray:
        drawn = rng.choice(len(self.shares), count, p=self.shares)
        drawn = np.arange(count) % len(self.shares) if self.balanced else drawn
        return drawn if self.mixed else drawn[np.arange(count) // self.size]

    def vectors(self, senses: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
        """(layers, uses, width), around a common offset as a model's are."""
        cells = np.unique(np.arange(len(senses)) // size * 9 + senses, return_inverse=True)[1]
        own, shared = rng.standard_normal((2, LAYERS, len(senses), WIDTH), np.float32)
        noise = (own + shared[:, cells]) / 2**0.5
        return 1.5 + noise + self.signal / 2**0.5 * np.eye(WIDTH)[senses]


def _truths(taught: np.ndarray, senses: np.ndarray, fresh: tuple) -> np.ndarray:
    """For each layer."""
    known = np.unique(senses)
    centroids = np.stack([taught[:, senses == sense].mean(axis=1) for sense in known], axis=2)
    cosines = fresh[1] @ (centroids / np.linalg.norm(centroids, axis=1, keepdims=True))
    return np.mean(known[cosines.argmax(axis=2)] == fresh[0], axis=1)


def simulate(design: Design, rng: np.random.Generator) -> Iterator[Interval | Test]:
    count, null = design.uses + design.tested, not design.signal
    senses = np.array([design.senses(count, rng) for _ in range(design.words)])
    examples = [
        Example(
            f"w n{n}",
            (Span(0, 1),),
            {"w": str(word), "s": str(sense), "g": str(n // design.size)}
            | {"split": "test" if n >= design.uses else ""},
        )
        for (word, n), sense in np.ndenumerate(senses)
    ]
    split, seed = "split" * bool(design.tested), int(rng.integers(2**31))
    options = MeaningsOptions("w", "s", "g", split, shuffles=200, seed=seed)
    try:
        words = gather(examples, [], options)
    except InputError:
        yield Test("any word, at its best layer", None, null)
        return
    new = np.repeat(
        np.arange(len(design.shares)), np.round(FRESH * np.array(design.shares)).astype(int)
    )
    fresh = new, design.vectors(new, 1, rng)
    uses, means = {}, []
    for model in range(design.models):
        vectors = np.array([design.vectors(own, design.size, rng) for own in senses])

        def read(layer: int, vectors: np.ndarray = vectors):
            return lambda word: vectors[int(word.name), layer]

        tables = score(words, read, range(LAYERS), options, silent).tables
        scored = tables["words"][tables["words"]["note"] == ""]
        numbers, taught = scored["word"].astype(int), slice(design.uses)
        truths = np.array(
            [_truths(vectors[n][:, taught], senses[n, taught], fresh) for n in numbers]
        )
        chosen = truths[np.arange(len(truths)), scored["layer"].astype(int)]
        uses[str(model)] = tables["uses"]
        means.append(chosen.mean())

    cell, word, summary = tables["meanings"].iloc[0], scored.iloc[0], tables["summary"].iloc[0]
    # With no test rows, the baseline is the commonest sense of the population.
    usual = [np.bincount(senses[n, taught]).argmax() for n in numbers]
    baselines = np.array(design.shares)[usual] if design.tested else max(design.shares)
    gains = chosen - baselines
    yield Interval("a word's accuracy at a layer", cell["low"], cell["high"], truths[0, 0])
    yield Interval("a word's accuracy at its best layer", word["low"], word["high"], chosen[0])
    yield Interval("a word's gain", word["gain_low"], word["gain_high"], gains[0])
    if design.words > 1:
        layer = tables["layers"].iloc[0]
        yield Interval("mean accuracy at a layer", layer["low"], layer["high"], truths[:, 0].mean())
        yield Interval("mean accuracy at best layers", summary["low"], summary["high"], means[-1])
    if design.models > 1:
        (row,) = differences(uses, bool(design.tested)).itertuples()
        yield Interval("difference of models", row.low, row.high, means[1] - means[0])
    yield Test("any word, at a layer", bool(tables["layers"]["n_significant"].iloc[0]), null)
    yield Test("any word, at its best layer", bool(summary["n_significant"]), null)


@cache
def _word(right: int) -> dict[str, float]:
    return intervals.rate(np.arange(50) < right).columns("accuracy")


def nearly_perfect(rng: np.random.Generator) -> Iterator[Interval]:
    """The mean alone, where most words have no error and so no room above."""
    words = pd.DataFrame(map(_word, rng.binomial(50, 0.99, 100).tolist()))
    yield Interval("mean accuracy at a layer", *mean_of_words(words, "accuracy")[1:], 0.99)


_DESIGNS = {
    "20 uses in turn, no signal": Design(20, balanced=True),
    "60 uses of three unequal senses": Design(60, shares=(0.6, 0.3, 0.1), signal=2.5),
    "80 uses in groups of 4, no signal": Design(80, size=4),
    "80 uses in groups of 8 with both senses, no signal": Design(80, size=8, mixed=True),
    "5 words of 20 uses in turn, no signal": Design(20, words=5, balanced=True),
    "15 words of 6 uses in turn, no signal": Design(6, words=15, balanced=True),
    "4 words of 30 uses, two models": Design(30, 4, (0.7, 0.3), signal=2.5, models=2),
    "4 words of 40 test uses in pairs, no signal": Design(30, 4, (0.7, 0.3), size=2, tested=40),
}

CELLS = [
    Cell(name, partial(simulate, design), quick=name == "80 uses in groups of 4, no signal")
    for name, design in _DESIGNS.items()
]
CELLS.append(Cell("100 words of 50 test uses, 99% right", nearly_perfect, quick=True))
