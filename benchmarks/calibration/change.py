"""Change between periods: each word's distance and tests, and the correlation with gold scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.preprocessing import normalize

from benchmarks.calibration.cells import Cell, Interval, Test
from polyseme.activations import Selection
from polyseme.analyses import Selected
from polyseme.corpus import Example, Span
from polyseme.progress import silent
from polyseme_analyzer.change.analysis import measure
from polyseme_analyzer.change.requests import ChangeRequest
from polyseme_analyzer.resampling import Floats
from polyseme_flows.change.agreement import spearman

WIDTH = 24
COMMON, SENSE, PLURAL = np.eye(WIDTH)[:3] * np.array([[6], [5], [4]])


@dataclass(frozen=True)
class Words:
    count: int
    #: The texts or groups of each period, and the uses in each.
    units: tuple[int, int]
    size: int = 1
    #: In each period, the share of the second sense, and that of plurals.
    senses: tuple[float, float] = (0.3, 0.3)
    plurals: tuple[float, float] = (0, 0)

    def draw(self, period: int, units: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """A group has one sense, and half of its uses' noise in common."""
        groups = np.repeat(np.arange(units), self.size)
        sense = (rng.random(units) < self.senses[period])[groups]
        plural = rng.random(len(groups)) < self.plurals[period]
        noise = rng.normal(size=(units, WIDTH))[groups] + rng.normal(size=(len(groups), WIDTH))
        return COMMON + np.outer(sense, SENSE) + np.outer(plural, PLURAL) + 0.6 * noise, plural


@cache
def true_distance(words: Words) -> float:
    rng = np.random.default_rng(0)
    first, second = (normalize(words.draw(n, 100_000, rng)[0]).mean(axis=0) for n in (0, 1))
    return 1 - first @ second


def simulate(words: Words, rng: np.random.Generator) -> Iterator[Interval | Test]:
    vectors, examples = [], []
    for word in range(words.count):
        for period, units in enumerate(words.units):
            drawn, plural = words.draw(period, units, rng)
            vectors.append(drawn)
            for n, more in enumerate(plural):
                labels = {"word": f"w{word}", "period": str(period), "group": str(n // words.size)}
                examples.append(Example(f"ws {len(examples)}", (Span(0, 1 + more),), labels))
    layer, info = np.vstack(vectors), SimpleNamespace(model=SimpleNamespace(width=WIDTH))
    stored = SimpleNamespace(info=info, kept=np.arange(len(examples)), layer=lambda _: layer)
    seed = int(rng.integers(2**31))
    request = ChangeRequest(Selection("", "", (1,)), "word", "period", "0", "1", "group", seed=seed)
    found = measure(Selected(stored, examples), request, silent).tables["words"]

    same_senses, same_forms = len({*words.senses}) == 1, len({*words.plurals}) == 1
    first = found.iloc[0]
    yield Interval("distance", first["low"], first["high"], true_distance(words))
    yield Test("one word", first["p_raw"] < 0.05, same_senses and same_forms)
    yield Test("any word, corrected", (found["p"] < 0.05).any(), same_senses and same_forms)
    yield Test("any word, within forms", (found["p_same_form"] < 0.05).any(), same_senses)


def _scores(count: int, link: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """As in usage graphs, a third of the words have a gold score of 0."""
    change, noise = rng.normal(size=(2, count))
    return np.exp(link * change + np.sqrt(1 - link**2) * noise), np.maximum(change + 0.43, 0)


@cache
def true_correlation(link: float) -> float:
    return spearmanr(*_scores(400_000, link, np.random.default_rng(0))).statistic


def correlate(count: int, link: float, rng: np.random.Generator) -> Iterator[Interval]:
    distances, gold = _scores(count, link, rng)
    found = spearman(pd.Series(distances), dict(enumerate(gold)))
    yield Interval("spearman", found["low"], found["high"], true_correlation(link))


_DESIGNS = {
    "5 words of 11 and 11 uses, no change": Words(5, (11, 11)),
    "2 words of 8 and 80 uses with a rare sense, no change": Words(2, (8, 80), senses=(0.1, 0.1)),
    "2 words in 10 and 15 groups of 5, no change": Words(2, (10, 15), 5),
    "2 words of 40 and 40 uses, only more plurals": Words(2, (40, 40), plurals=(0.1, 0.6)),
    "a word of 25 and 25 uses, a sense from 10% to 50%": Words(1, (25, 25), senses=(0.1, 0.5)),
}

CELLS = [
    *(Cell(name, partial(simulate, own), quick="groups" in name) for name, own in _DESIGNS.items()),
    *(
        Cell(f"gold scores of {count} words, correlation {link}", partial(correlate, count, link))
        for count, link in ((10, 0.5), (40, 0), (40, 0.9))
    ),
]
