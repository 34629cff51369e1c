"""How well each measure of change ranks the words as people did, beside those without a model."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from polyseme.corpus import Corpus
from polyseme.readers.matching import fold
from polyseme.readers.words import word_spans
from polyseme_analyzer import correlation
from polyseme_analyzer.resampling import Estimate
from polyseme_flows.change.gold import LEAST_WORDS
from polyseme_flows.change.periods import Periods
from polyseme_flows.steps.words import WORD


def spearman(values: "pd.Series[float]", gold: Mapping[str, float]) -> dict[str, float]:
    """Over the words that have both."""
    both = pd.DataFrame({"ours": values, "gold": pd.Series(gold)}).dropna()
    found = correlation.spearman(*both.to_numpy().T) if len(both) >= LEAST_WORDS else Estimate()
    return {"spearman": found.value, "low": found.low, "high": found.high, "n": len(both)}


def by_layer(change: pd.DataFrame, gold: Mapping[str, float]) -> pd.DataFrame:
    """Of the distance, and beside it of the excess and of the distance within the periods."""
    return pd.DataFrame(
        {"layer": layer, **_measures(own, gold)} for layer, own in change.groupby("layer")
    )


def overall(words: pd.DataFrame, gold: Mapping[str, float]) -> pd.DataFrame:
    return pd.DataFrame([_measures(words, gold)])


def _measures(rows: pd.DataFrame, gold: Mapping[str, float]) -> dict[str, float]:
    own = rows.set_index("word")
    others = {"excess": own["excess"], "within": (own["within_first"] + own["within_second"]) / 2}
    found = spearman(own["distance"], gold)
    for name, values in others.items():
        value, low, high, _ = spearman(values, gold).values()
        found |= Estimate(value, low, high).columns(f"spearman_{name}")
    return found


def baselines(
    corpus: Corpus, periods: Periods, words: pd.DataFrame, gold: Mapping[str, float]
) -> pd.DataFrame:
    own = words.drop_duplicates("word").set_index("word")
    measures = {
        "context words": _context_distances(corpus, periods),
        "forms": own["form_shift"],
        "number of uses": np.log(own["n_second"] / own["n_first"]).abs(),
    }
    return pd.DataFrame({"baseline": name, **spearman(v, gold)} for name, v in measures.items())


def _context_distances(corpus: Corpus, periods: Periods) -> "pd.Series[float]":
    """The cosine distance between the periods' counts of context words, weighted by rarity."""
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for use in corpus.examples:
        start, end = use.extent
        context = fold(f"{use.text[:start]} {use.text[end:]}")
        found = {context[a:b] for a, b in word_spans(context)}
        counts[use.labels[WORD], use.labels[periods.column]].update(found)
    everywhere = sum(counts.values(), Counter[str]())
    weight = {w: math.log((1 + len(corpus.examples)) / n) ** 2 for w, n in everywhere.items()}

    def product(first: Counter[str], second: Counter[str]) -> float:
        return sum(count * second[word] * weight[word] for word, count in first.items())

    def distance(word: str) -> float:
        a, b = counts[word, periods.first], counts[word, periods.second]
        return 1 - product(a, b) / math.sqrt(product(a, a) * product(b, b)) if a and b else math.nan

    return pd.Series({word: distance(word) for word in sorted({word for word, _ in counts})})
