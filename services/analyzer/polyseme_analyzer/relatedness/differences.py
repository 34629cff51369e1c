"""Paired differences between two similarities on the same pairs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from polyseme_analyzer import intervals
from polyseme_analyzer.relatedness.pairs import Cosines
from polyseme_analyzer.relatedness.scoring import Score, Scorer
from polyseme_analyzer.resampling import holm


class Key(NamedTuple):
    """Names a similarity. A baseline has no model, and neither it nor a combination has a layer."""

    model: int | None
    #: ``plain``, ``standardised``, ``combined``, or a baseline's label.
    similarity: str
    layer: int | None = None


_COLUMNS = [
    *("comparison", "measure", *Key._fields, *(f"minus_{name}" for name in Key._fields)),
    *("difference", "low", "high", "p_raw"),
]


def differences(scorer: Scorer, scores: Mapping[Key, Score], best: Sequence[int]) -> pd.DataFrame:
    """``best`` has each model's chosen layer.

    Holm's method corrects ``p`` within each kind of comparison, measure and first model.
    """
    rows, groups = [], scorer.scored.groups
    for comparison, *keys in _comparisons(scorer, best):
        if not all(key in scores for key in keys):
            continue
        first, second = (scores[key] for key in keys)
        names = (*keys[0], *keys[1])
        inflation = max(first.inflation, second.inflation)
        gap, p = scorer.against.difference(first.replicates, second.replicates, inflation)
        rows.append((comparison, "spearman", *names, *gap, p))
        if scorer.labelled:
            given = (
                scorer.right(first),
                scorer.right(second),
                groups,
                max(inflation, scorer.inflation),
            )
            found = *intervals.difference(*given), intervals.difference_p(*given)
            rows.append((comparison, "accuracy", *names, *found))
    numbers = ("model", "layer", "minus_model", "minus_layer")
    types = dict.fromkeys(numbers, "Int64") | dict.fromkeys(_COLUMNS[-4:], "float64")
    table = pd.DataFrame(rows, columns=_COLUMNS).astype(types)
    families = table.groupby(["comparison", "measure", "model"])["p_raw"]
    table.insert(len(_COLUMNS) - 1, "p", families.transform(holm))
    return table.assign(n=len(groups))


def _comparisons(scorer: Scorer, best: Sequence[int]) -> Iterator[tuple[str, Key, Key]]:
    models = scorer.scored.models
    for model, own in enumerate(models):
        # Every two layers, so that the correction also covers the choice of the best.
        for lower, higher in combinations(own.layers, 2):
            yield "layers", Key(model, "plain", higher), Key(model, "plain", lower)
        for layer in own.layers:
            plain = Key(model, "plain", layer)
            yield "standardising", Key(model, "standardised", layer), plain
            for name in scorer.scored.baselines:
                yield "baselines", plain, Key(None, name)
        yield "combining", Key(model, "combined"), Key(model, "plain", best[model])
    for first, second in combinations(range(len(models)), 2):
        for layer in models[second].layers:
            matching = _as_deep(layer, models[second], models[first])
            yield "models", Key(second, "plain", layer), Key(first, "plain", matching)
        yield "best layers", Key(second, "plain", best[second]), Key(first, "plain", best[first])
        yield "combinations", Key(second, "combined"), Key(first, "combined")


def _as_deep(layer: int, own: Cosines, other: Cosines) -> int:
    """The other model's layer that lies as far, in proportion, from its input."""
    return min(other.layers, key=lambda theirs: abs(theirs * own.depth - layer * other.depth))
