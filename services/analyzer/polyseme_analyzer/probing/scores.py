"""Accuracies with their intervals, and scores by class."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from polyseme_analyzer import intervals
from polyseme_analyzer.probing.folds import word_inflation
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.resampling import Estimate


class Scale(Protocol):
    """Turns each held-out row's outcome into a score, for classes or for numbers."""

    @property
    def groups(self) -> Integers: ...

    def rate(self, outcomes: ArrayLike, /) -> Estimate: ...

    def gain(self, outcomes: ArrayLike, over: ArrayLike, /) -> Estimate: ...

    def p(self, outcomes: ArrayLike, other: ArrayLike, /) -> float: ...


class HeldOut(NamedTuple):
    """Intervals of outcomes on held-out rows. ``inflation`` multiplies their variance."""

    groups: Integers
    inflation: float = 1.0

    @classmethod
    def of(cls, rows: Rows, scored: Integers, further: float = 1.0) -> "HeldOut":
        """``further`` is a factor that only cross-validation needs."""
        groups = rows.groups[scored]
        if rows.is_test.any():
            return cls(groups)
        by_word = word_inflation(rows.groups, rows.words, rows.labels)
        return cls(groups, further * by_word * intervals.cross_validated(groups))

    def rate(self, right: ArrayLike) -> Estimate:
        return intervals.rate(right, self.groups, self.inflation)

    def gain(self, right: ArrayLike, over: ArrayLike) -> Estimate:
        return intervals.difference(right, over, self.groups, self.inflation)

    def p(self, right: ArrayLike, other: ArrayLike) -> float:
        return intervals.difference_p(right, other, self.groups, self.inflation)

    def rate_of_draws(self, draws: NDArray[np.float64]) -> Estimate:
        """``draws`` is (rows, draws) of a random control. Their spread widens the interval."""
        return widened(self.rate(draws.mean(axis=1)), draws.mean(axis=0), 0, 1)

    def gain_over_draws(self, right: ArrayLike, draws: NDArray[np.float64]) -> Estimate:
        return widened(self.gain(right, draws.mean(axis=1)), draws.mean(axis=0), -1, 1)


def widened(estimate: Estimate, scores: NDArray[np.float64], least: float, most: float) -> Estimate:
    """By the spread of a random control's ``scores``, one for each draw."""
    (value, low, high), count = estimate, len(scores)
    if count < 2:
        return Estimate(value)
    reach = intervals.critical_t(count - 1) * scores.std(ddof=1) / count**0.5
    down, up = np.hypot([value - low, high - value], reach)
    return Estimate(value, *np.clip([value - down, value + up], least, most).tolist())


def headline_gain(controls: pd.DataFrame, score: str = "accuracy") -> dict[str, Any]:
    """Over the best baseline. A gain is shown only if it is over all, so any doubt comes first.

    The shuffled control is no baseline: it reads the very vectors that are being judged.
    """
    baselines = controls[controls["control"] != "shuffled"]
    ranked = baselines.sort_values(score, ascending=False, kind="stable")
    row = ranked.iloc[int(np.argmin(ranked["gain_low"] > 0))]
    return {"baseline": row["control"], **{n: row[n] for n in ("gain", "gain_low", "gain_high")}}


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
