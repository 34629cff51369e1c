"""The few paraphrases that differ most from their source and from each other."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from polyseme.readers.languages import stemmer
from polyseme_flows.paraphrase.distances import jaccard
from polyseme_flows.steps.wording import words

#: About one word in ten replaced. What is nearer than this to an offer adds nothing to it.
_LEAST_GAP = 0.1


def reordering(first: str, second: str, language: str) -> float:
    """Of the pairs of stems that both have once, the share that stand in the other order.

    This is Kendall's distance, doubled, since swapping two halves turns only half of the pairs.
    """
    stem = stemmer(language) or str
    one, other = ([stem(word) for word in words(text)] for text in (first, second))
    places = [other.index(s) for s in one if one.count(s) == other.count(s) == 1]
    if len(places) < 2:
        return 0.0
    turned = sum(earlier > later for earlier, later in combinations(places, 2))
    return min(1.0, 2 * turned / math.comb(len(places), 2))


def difference(first: str, second: str, language: str) -> float:
    """In words and in their order, equally."""
    return (jaccard(first, second, language) + reordering(first, second, language)) / 2


def most_varied(source: str, texts: Sequence[str], language: str, most: int) -> list[int]:
    """Each next one is the farthest from the nearest of the source and those before it."""
    gaps = {at: difference(source, text, language) for at, text in enumerate(texts)}
    chosen: list[int] = []
    while gaps and len(chosen) < most:
        farthest = max(gaps, key=gaps.__getitem__)
        if gaps.pop(farthest) < _LEAST_GAP and chosen:
            break
        chosen.append(farthest)
        gaps = {
            at: min(gap, difference(texts[farthest], texts[at], language))
            for at, gap in gaps.items()
        }
    return chosen


def offers(candidates: pd.DataFrame, most: int) -> "pd.Series[int]":
    """Each candidate's place among its source's offers, from 1. It is 0 if it is not offered.

    With ``most`` at 0, every wording that was kept is offered, by its Levenshtein distance.
    """
    kept = candidates[candidates["status"] == "kept"]
    kept = kept[~kept.assign(text=kept["text"].map(words)).duplicated(["sentence", "text"])]
    places = pd.Series(0, candidates.index)
    for _, rows in kept.groupby("sentence"):
        if most:
            source, language = rows[["source", "language"]].iloc[0]
            chosen = rows.index[most_varied(source, list(rows["text"]), language, most)]
        else:
            chosen = rows.sort_values("levenshtein", ascending=False, kind="stable").index
        places[chosen] = np.arange(len(chosen)) + 1
    return places
