"""Do a word's senses have different substitutes? If so, those tell the sense of a held-out use."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from polyseme.corpus import Example
from polyseme.progress import OnProgress, Progress
from polyseme.readers.matching import fold
from polyseme.readers.words import word_spans
from polyseme_analyzer import intervals
from polyseme_analyzer.meanings.centroids import Centroids, nearest
from polyseme_analyzer.meanings.shuffles import Shuffles, default_shuffles
from polyseme_analyzer.meanings.uses import Word
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.scores import HeldOut
from polyseme_analyzer.resampling import Floats, generator, holm

#: A word's uses are compared on at most so many substitutes or context words, the most widespread.
WIDEST = 2000
_CONTROLS = 10
#: Characters to each side, so that the many targets of one long text have contexts of their own.
_CONTEXT = 300


class Separation(NamedTuple):
    #: A row for each word that can be scored.
    words: pd.DataFrame
    #: The sense that its substitutes speak for, by the example's number.
    predicted: dict[int, str]


def separate(
    words: Sequence[Word],
    examples: Sequence[Example],
    substitutes: pd.DataFrame,
    shuffles: int,
    seed: int,
    on_progress: OnProgress,
) -> Separation:
    """``substitutes`` has ``example``, ``word`` and ``probability``."""
    scored = [word for word in words if not word.obstacle]
    most, listed = shuffles or default_shuffles(len(scored)), substitutes.set_index("example")
    rows, predicted = [], dict[int, str]()
    for done, word in enumerate(scored):
        on_progress(Progress("Comparing senses", done, len(scored), "words"))
        own = listed.loc[word.examples[np.isin(word.examples, listed.index)]]
        # With roots, the cosine of two uses is the overlap of their distributions.
        vectors = _matrix(word, own.index, own["word"].map(fold), np.sqrt(own["probability"]))
        answers = _held_out(word, vectors)
        context = _held_out(word, _context_words(word, examples))
        rng = generator(seed, word.name)
        test = Shuffles(word, rng)
        p = test.refitted([test.products(vectors)], most)[0]
        figures = _figures(word, answers, context, _shuffled(word, vectors, rng))
        rows.append({"word": word.name, **figures, "p_raw": p, "n": word.scored.sum()})
        names = np.array([*word.names, ""], dtype=object)
        predicted |= zip(word.examples.tolist(), names[answers], strict=True)
    on_progress(Progress("Comparing senses", len(scored), len(scored), "words"))
    table = pd.DataFrame(rows)
    table.insert(len(table.columns) - 2, "p", holm(table["p_raw"]))
    return Separation(table, predicted)


def _figures(word: Word, answers: Integers, context: Integers, shuffled: float) -> dict[str, Any]:
    groups = word.groups[word.scored]
    held = HeldOut(groups, intervals.cross_validated(groups))
    right, commonest, by_context = (
        (own == word.senses)[word.scored] for own in (answers, np.zeros_like(answers), context)
    )
    accuracy, low, high = held.rate(right)
    return {
        **{"accuracy": accuracy, "low": low, "high": high},
        "baseline": commonest.mean(),
        "context_baseline": by_context.mean(),
        "shuffled": shuffled,
        **held.gain(right, max(commonest, by_context, key=np.sum)).columns("gain"),
    }


def _held_out(word: Word, vectors: Floats) -> Integers:
    return nearest(Centroids(word, word.teaches).cosines(vectors))


def _shuffled(word: Word, vectors: Floats, rng: np.random.Generator) -> float:
    """The accuracy where there is nothing to find. With unequal senses it is below the baseline."""
    scores = []
    for _ in range(_CONTROLS):
        senses = word.senses.copy()
        senses[word.scored] = rng.permutation(senses[word.scored])
        scores.append((_held_out(replace(word, senses=senses), vectors) == senses)[word.scored])
    return float(np.mean(scores))


def _context_words(word: Word, examples: Sequence[Example]) -> Floats:
    """What needs no model: the words on both sides of each use, weighted by their rarity."""
    found = []
    for number in word.examples:
        (start, end), text = examples[number].extent, examples[number].text
        around = fold(f"{text[max(0, start - _CONTEXT) : start]} {text[end : end + _CONTEXT]}")
        found += [(number, own) for own in sorted({around[a:b] for a, b in word_spans(around)})]
    seen = pd.DataFrame(found, columns=["example", "word"])
    rarity = np.log((1 + len(word.examples)) / seen["word"].map(seen["word"].value_counts()))
    return _matrix(word, seen["example"], seen["word"], rarity)


def _matrix(word: Word, examples: Any, features: "pd.Series[str]", weights: Any) -> Floats:
    """(uses, features), with rows of length 1. No sense has a say in it."""
    kept = features.value_counts().index[:WIDEST]
    rows, columns = np.searchsorted(word.examples, examples), kept.get_indexer(pd.Index(features))
    # The last column takes the rest, and is dropped.
    matrix = np.zeros((len(word.examples), max(1, len(kept)) + 1))
    matrix[rows, columns] = weights
    return np.asarray(normalize(matrix[:, :-1]))
