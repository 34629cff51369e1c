"""The folds of a probe for classes, with the upper and the lower half of the numbers as classes."""

from dataclasses import replace

import numpy as np

from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.splits import Split, make_splits


def halved(rows: Rows) -> Rows:
    """Cut where the training rows are most evenly divided. No test row has a say."""
    numbers = rows.numbers
    values, counts = np.unique(numbers[~rows.is_test], return_counts=True)
    cut = values[np.argmin(np.abs(2 * np.cumsum(counts)[:-1] - counts.sum()))]
    return replace(rows, classes=["low", "high"], labels=(numbers > cut).astype(np.int64))


def split_numbers(rows: Rows, options: ProbeOptions) -> list[Split]:
    return make_splits(halved(rows), options)
