"""Senses told apart by simulated substitutes. The truth is how their centroids do on new uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.preprocessing import normalize

from benchmarks.calibration.cells import Cell, Interval, Test
from polyseme.corpus import Example, Span
from polyseme.errors import InputError
from polyseme.progress import silent
from polyseme_analyzer.meanings.requests import MeaningsOptions
from polyseme_analyzer.meanings.uses import gather
from polyseme_flows.substitutes.separation import separate

VOCABULARY, TOP, FRESH = 60, 10, 1000
_ZIPF = -np.log(np.arange(1, VOCABULARY + 1))
_LABELS = MeaningsOptions("w", "s", "g")


@dataclass(frozen=True)
class Design:
    uses: int
    words: int = 1
    shares: tuple[float, ...] = (0.5, 0.5)
    #: By how many nats a sense raises its own words.
    signal: float = 0.0
    #: The uses of a group, which have one sense and half of their noise's variance in common.
    size: int = 1
    #: How often a word of the context names the sense. Otherwise it names the other.
    cue: float = 0.0

    def senses(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(len(self.shares), count, p=self.shares)

    def lists(self, senses: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
        """(uses, vocabulary), with 0 outside each use's list."""
        own, shared = rng.normal(size=(2, len(senses), VOCABULARY))
        favoured = np.arange(VOCABULARY) % 4 == senses[:, None]
        logits = _ZIPF + self.signal * favoured + own + shared[np.arange(len(senses)) // size]
        return softmax(logits, axis=1) * (logits >= np.sort(logits, axis=1)[:, [-TOP]])

    def truth(self, lists: np.ndarray, senses: np.ndarray, rng: np.random.Generator) -> float:
        known, new = np.unique(senses), self.senses(FRESH, rng)
        vectors = normalize(np.sqrt(lists))
        centroids = normalize([vectors[senses == sense].sum(axis=0) for sense in known])
        cosines = np.sqrt(self.lists(new, 1, rng)) @ centroids.T
        return float(np.mean(known[cosines.argmax(axis=1)] == new))


def simulate(design: Design, rng: np.random.Generator) -> Iterator[Interval | Test]:
    count, null = design.uses * design.words, not design.signal
    groups = np.arange(count) // design.size
    senses = design.senses(count, rng)[groups]
    cues = np.where(rng.random(count) < design.cue, senses, 1 - senses) * bool(design.cue)
    examples = [
        Example(
            f"w n{n} c{cues[n]}",
            (Span(0, 1),),
            {"w": str(n // design.uses), "s": str(senses[n]), "g": str(groups[n])},
        )
        for n in range(count)
    ]
    try:
        words = gather(examples, [], _LABELS)
    except InputError:
        yield Test("any word, corrected", None, null)
        return
    lists = design.lists(senses, design.size, rng)
    rows, columns = lists.nonzero()
    listed = pd.DataFrame(
        {"example": rows, "word": columns.astype(str), "probability": lists[rows, columns]}
    )
    found = separate(words, examples, listed, 200, int(rng.integers(2**31)), silent).words

    first = found.iloc[0]
    own = np.arange(count) // design.uses == int(first["word"])
    truth = design.truth(lists[own], senses[own], rng)
    gain = truth - max(*design.shares, design.cue)
    yield Interval("a word's accuracy", first["low"], first["high"], truth)
    yield Interval("a word's gain", first["gain_low"], first["gain_high"], gain)
    yield Test("any word, corrected", (found["p"] < 0.05).any(), null)


_DESIGNS = {
    "20 uses, no signal": Design(20),
    "80 uses in groups of 4, no signal": Design(80, size=4),
    "3 words of 30 uses of unequal senses, no signal": Design(30, 3, (0.75, 0.25)),
    "60 uses of three unequal senses": Design(60, shares=(0.6, 0.3, 0.1), signal=1.5),
    "100 uses whose context words do about as well": Design(100, signal=1.0, cue=0.8),
}

CELLS = [Cell(name, partial(simulate, own), "groups" in name) for name, own in _DESIGNS.items()]
