"""Paired differences between predictors that were scored on the same rows."""

from collections.abc import Iterable, Sequence

import pandas as pd
from numpy.typing import ArrayLike

from polyseme_analyzer.probing.scores import Scale
from polyseme_analyzer.resampling import holm

_TYPES = {**dict.fromkeys(("difference", "low", "high", "p", "p_raw"), "float64"), "n": "int64"}

#: What names a comparison, and each side's outcome on each row, such as whether it is right.
Comparison = tuple[Sequence[str], ArrayLike, ArrayLike]


def paired(
    keys: Sequence[str], families: Iterable[tuple[Scale, Iterable[Comparison]]]
) -> pd.DataFrame:
    """The second side minus the first. Holm's method corrects ``p`` within each family."""
    rows = []
    for held, comparisons in families:
        found = [(names, held.gain(b, a), held.p(b, a)) for names, a, b in comparisons]
        rows += [
            (*names, *gain, p, raw, len(held.groups))
            for (names, gain, raw), p in zip(found, holm([own[2] for own in found]), strict=True)
        ]
    types = dict.fromkeys(keys, "str") | _TYPES
    return pd.DataFrame(rows, columns=list(types)).astype(types)
