"""Finding senses: how often one sense is split, and how often two are found."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.calibration.cells import Cell, Test
from polyseme.corpus import Example, Span
from polyseme_analyzer.induction.distances import directions
from polyseme_analyzer.induction.requests import InductionOptions
from polyseme_analyzer.induction.word import induce_word

WIDTH = 128
AXES = np.linalg.qr(np.random.default_rng(0).normal(size=(WIDTH, WIDTH)))[0]


@dataclass(frozen=True)
class Word:
    """A use is the sum of the word's vector, its sense's and its context's, each about 1 long."""

    #: How many different sentences each sense has.
    senses: tuple[int, ...]
    #: How fast the contexts' spread falls from axis to axis. At 0.5 the first has 18% of the
    #: variance, and at 0.75 it has 41%.
    decay: float = 0.5
    #: The degrees of freedom of the contexts, which follow Student's distribution.
    freedom: int = 1000
    #: The share of a context's variance that comes from one of four topics.
    topics: float = 0
    #: How often a sentence occurs, with one word changed.
    copies: int = 1

    def __call__(self, rng: np.random.Generator) -> Iterator[Test]:
        senses = np.repeat(np.arange(len(self.senses)), self.senses)
        spread = np.arange(1, WIDTH + 1) ** -self.decay
        contexts = (rng.normal(size=(len(senses), WIDTH)) * spread / np.linalg.norm(spread)) @ AXES
        contexts *= np.sqrt(self.freedom / rng.chisquare(self.freedom, (len(senses), 1)))
        topics = _vectors(4, rng)[rng.integers(4, size=len(senses))]
        vectors = _vectors(1, rng) + _vectors(len(self.senses), rng)[senses]
        vectors += np.sqrt(1 - self.topics) * contexts + np.sqrt(self.topics) * topics
        sentences = np.repeat(np.arange(len(senses)), self.copies)
        vectors = vectors[sentences] + 0.1 * _vectors(len(sentences), rng)
        uses = [
            Example(f"word a{n} b{n} c{n} d{row}", (Span(0, 4),)) for row, n in enumerate(sentences)
        ]
        found = induce_word(directions(vectors), uses, "", InductionOptions().separation, rng)
        if len(self.senses) == 1:
            yield Test("one sense is split", bool(found.clusters.any()), null=True)
        else:
            agreement = adjusted_rand_score(senses[sentences], found.clusters)
            yield Test("the senses are found, with an ARI over 0.8", agreement > 0.8, null=False)


def _vectors(count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(size=(count, WIDTH)) / np.sqrt(WIDTH)


_DESIGNS = {
    "8 uses of one sense": Word((8,)),
    "20 uses of one sense": Word((20,)),
    "20 uses of one sense, in a long cloud": Word((20,), decay=0.75),
    "100 uses of one sense, in a long cloud": Word((100,), decay=0.75),
    "60 uses of one sense, with outliers": Word((60,), freedom=3),
    "200 uses of one sense, in four topics": Word((200,), topics=0.15),
    "40 uses of one sense, in near copies of 10 sentences": Word((10,), copies=4),
    "20 uses of two senses, 14 and 6": Word((14, 6)),
    "200 uses of three senses, 150, 40 and 10": Word((150, 40, 10)),
}

CELLS = [Cell(design, word, quick="near copies" in design) for design, word in _DESIGNS.items()]
