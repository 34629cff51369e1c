"""The mean of the words' figures, in which each word counts once."""

import numpy as np
import pandas as pd

from polyseme_analyzer.resampling import Estimate


def mean_of_words(table: pd.DataFrame, column: str) -> Estimate:
    """Its interval is for new uses of these same words, and adds up theirs (Zou and Donner).

    A word's bounds are ``COLUMN_low`` and ``_high``, or else ``low`` and ``high``. One that has
    none could lie anywhere.
    """
    own = f"{column}_" * (f"{column}_low" in table)
    values, low, high = table[[column, f"{own}low", f"{own}high"]].to_numpy(float).T
    mean = float(values.mean())
    if np.isnan(low).all():
        return Estimate(mean)
    reaches = np.nan_to_num([values - low, high - values], nan=1.0)
    if len(values) > 1:
        # Near 1 a word has little room above, but a mean varies as much upward as downward. The
        # geometric mean of a skewed interval's two reaches is about its symmetric one.
        reaches = np.maximum(reaches, np.sqrt(reaches.clip(min=0).prod(axis=0)))
    down, up = np.linalg.norm(reaches, axis=1) / len(values)
    return Estimate(mean, max(mean - down, -1.0 if own else 0.0), min(mean + up, 1.0))
