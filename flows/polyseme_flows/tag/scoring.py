"""Tags against the right senses, beside WordNet's first sense."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from polyseme_analyzer.intervals import difference, rate
from polyseme_analyzer.tagging.reliability import reliability
from polyseme_flows.tag.gold import Gold

_KINDS = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


def judge(tags: pd.DataFrame, gold: Gold) -> pd.DataFrame:
    """A row for each answer in ``gold``, tagged or not. ``tags`` has the column ``first_sense``."""
    rows = tags.set_index("row").reindex(list(gold))
    keys = list(gold.values())
    return rows.assign(
        right=[key in own for key, own in zip(rows["sense_key"], keys, strict=True)],
        first_right=[key in own for key, own in zip(rows["first_sense"], keys, strict=True)],
        answered=rows["sense_key"].notna(),
        kind=[min(own).partition("%")[2][:1] for own in keys],
    )


def score_tables(judged: pd.DataFrame) -> dict[str, pd.DataFrame]:
    answered = judged[judged["answered"] & (judged["candidates"] > 1)]
    return {
        "scores": pd.DataFrame(_subsets(judged)),
        "confidence": reliability(answered["confidence"], answered["right"]),
    }


def _subsets(judged: pd.DataFrame) -> Iterator[dict[str, object]]:
    kinds = judged["kind"].map(dict(zip("12345", [*_KINDS.values(), "adjectives"], strict=True)))
    subsets = {"all": judged, "ambiguous": judged[judged["candidates"] > 1]}
    for name, rows in (subsets | {kind: judged[kinds == kind] for kind in _KINDS.values()}).items():
        if len(rows):
            yield {"targets": name, **scores(rows)}


def scores(judged: pd.DataFrame) -> dict[str, float]:
    """F1 is recall times a factor that the tagger does not decide: how many rows it can answer.

    Intervals take lemmas to be independent, since a tagger errs alike on all uses of one.
    """
    right, first = (judged[name].to_numpy(float) for name in ("right", "first_right"))
    answered = int(judged["answered"].sum())
    factor = 2 * len(judged) / (len(judged) + answered)
    lemmas = pd.factorize(judged["lemma"], use_na_sentinel=False)[0]
    f1, low, high = np.minimum(1, factor * np.array(rate(right, lemmas)))
    gain, gain_low, gain_high = np.clip(factor * np.array(difference(right, first, lemmas)), -1, 1)
    return {
        "f1": f1,
        "low": low,
        "high": high,
        "n": len(judged),
        "precision": right.sum() / answered if answered else np.nan,
        "recall": right.mean(),
        "first_sense": factor * first.mean(),
        "gain": gain,
        "gain_low": gain_low,
        "gain_high": gain_high,
    }
