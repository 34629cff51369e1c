"""What can be predicted of a number without the model, for one split's rows after another's."""

from collections.abc import Sequence

import numpy as np

from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.splits import Split
from polyseme_analyzer.resampling import Floats


def training_mean(numbers: Floats, splits: Sequence[Split]) -> Floats:
    return np.concatenate([np.full(len(test), numbers[train].mean()) for train, test, _ in splits])


def mean_by(keys: Integers, numbers: Floats, splits: Sequence[Split]) -> Floats:
    """That of the training rows with the same key, such as a word, or else of all of them."""
    found = []
    for train, test, _ in splits:
        counts = np.bincount(keys[train], minlength=keys.max() + 1)
        means = np.bincount(keys[train], numbers[train], len(counts)) / counts.clip(min=1)
        found.append(np.where(counts, means, numbers[train].mean())[keys[test]])
    return np.concatenate(found)
