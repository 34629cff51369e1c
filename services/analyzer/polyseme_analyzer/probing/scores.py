"""Accuracies with their intervals, and scores by class."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme_analyzer.probing.groups import LARGEST_SHARE, Integers
from polyseme_analyzer.resampling import Estimate, blocks, central_range, generator

Name = TypeVar("Name")


def estimates(
    values: Mapping[Name, NDArray[Any]], groups: Integers, resamples: int, seed: int
) -> dict[Name, Estimate]:
    """The mean over rows of each array, with a 95% interval from resampling whole groups.

    All arrays share the samples, so dozens of intervals cost hardly more than one.
    """
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    sums = np.column_stack([np.bincount(members, column) for column in values.values()])
    means, count = sums.sum(axis=0) / len(groups), len(sizes)
    if sizes.max() > LARGEST_SHARE * len(groups):
        return {name: Estimate(m, np.nan, np.nan) for name, m in zip(values, means, strict=True)}
    rng, draws = generator(seed, "intervals"), []
    for size in blocks(resamples, count):
        samples = rng.integers(count, size=(size, count))
        times = np.array([np.bincount(sample, minlength=count) for sample in samples], dtype=float)
        draws.append(times @ sums / (times @ sizes)[:, None])
    return {
        name: Estimate(mean, *central_range(own))
        for name, mean, own in zip(values, means, np.concatenate(draws).T, strict=True)
    }


def class_scores(truth: Integers, predicted: Integers, classes: Sequence[str]) -> pd.DataFrame:
    """For each class that occurs or is predicted, from the commonest. 0 of 0 is left empty."""
    n, guessed, right = (
        pd.Series(np.bincount(codes, minlength=len(classes)))
        for codes in (truth, predicted, truth[truth == predicted])
    )
    table = pd.DataFrame(
        {
            "label": classes,
            "precision": right / guessed,
            "recall": right / n,
            "f1": 2 * right / (n + guessed),
            "n": n,
            "n_predicted": guessed,
        }
    )
    return table[n + guessed > 0].sort_values(
        "n", ascending=False, kind="stable", ignore_index=True
    )


def confusion(predictions: pd.DataFrame) -> pd.DataFrame:
    """The matrix's cells that are not zero, from the fullest."""
    cells = predictions.groupby(["label", "predicted"]).size().reset_index(name="n")
    return cells.sort_values("n", ascending=False, kind="stable", ignore_index=True)
