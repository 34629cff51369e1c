"""How much better one model tells the senses apart than another, on the same uses."""

from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from polyseme_analyzer import intervals
from polyseme_analyzer.meanings.means import mean_of_words

_TYPES = {"model": "str", "minus_model": "str"}
_TYPES |= dict.fromkeys(("difference", "low", "high"), "float64") | {"n": "int64"}


def differences(uses: Mapping[str, pd.DataFrame], tested: bool) -> pd.DataFrame:
    """Of the accuracy averaged over words, each word at its chosen layer in each model."""
    scored = {model: own[own["role"] == "scored"] for model, own in uses.items()}
    right = {model: own["sense"] == own["predicted"] for model, own in scored.items()}
    rows = []
    for first, second in combinations(scored, 2):
        by_word = pd.DataFrame(
            intervals.difference(
                right[second][groups.index],
                right[first][groups.index],
                groups,
                1.0 if tested else intervals.cross_validated(groups),
            ).columns("difference")
            for _, groups in scored[first].groupby("word")["group"]
        )
        rows.append((second, first, *mean_of_words(by_word, "difference"), len(scored[first])))
    return pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES)
