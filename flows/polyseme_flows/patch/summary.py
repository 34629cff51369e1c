"""From each pair's effects to their means, with intervals over groups of pairs."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from polyseme_analyzer import intervals
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Estimate, Floats, holm, p_value

# A text counts in its own pair and in the one that borrows it, which at most doubles the variance.
_BORROWED = 2.0

Figures = dict[str, float]


class Sample:
    """The pairs that are summarised, with the ``whole`` effect of each: source minus base."""

    def __init__(self, whole: Floats, groups: Integers) -> None:
        self.whole, self._members = whole, np.unique(groups, return_inverse=True)[1]
        sizes = np.bincount(self._members)
        self.groups, self.enough = len(sizes), not intervals.dominated(sizes)
        self._freedom = max(1.0, intervals.effective_count(sizes) - 1)

    def mean(self, values: Floats, inflation: float = 1.0) -> Estimate:
        """A patch that cannot reach the answer has an effect of exactly 0, in any pair."""
        if self.enough and not values.any():
            return Estimate(0.0, 0.0, 0.0)
        return intervals.mean(values, self._members, inflation)

    def mean_of_draws(self, values: Floats) -> Estimate:
        """Of (pairs, draws). Both are samples, and the errors of the two are added."""
        value, low, _ = self.mean(values.mean(axis=1))
        by_draw = intervals.mean(values.mean(axis=0))
        reach = math.hypot(value - low, np.nan_to_num(by_draw.value - by_draw.low))
        return Estimate(value, value - reach, value + reach)

    def share(self, values: Floats) -> Estimate:
        """The ratio of two means, with Fieller's interval. None if the whole effect may be 0."""
        part, whole = float(values.mean()), float(self.whole.mean())
        if not self.enough:
            return Estimate(part / whole) if abs(whole) > 1e-3 else Estimate()
        critical = float(intervals.critical_t(self._freedom)) ** 2
        own, of_whole = (critical * self._variance(each) for each in (values, self.whole))
        both = (critical * self._variance(values + self.whole) - own - of_whole) / 2
        square, linear = whole**2 - of_whole, part * whole - both
        if square <= 1e-6:
            return Estimate()
        reach = math.sqrt(max(0.0, linear**2 - square * (part**2 - own)))
        return Estimate(part / whole, (linear - reach) / square, (linear + reach) / square)

    def p_above(self, values: Floats, inflation: float = 1.0) -> float:
        """Student's two-sided p for a positive mean, and 1 for any other."""
        if not self.enough or not values.any():
            return math.nan
        error = math.sqrt(inflation * self._variance(values))
        return intervals.p_of_t(max(0.0, values.mean()) / max(error, 1e-12), self._freedom)

    def _variance(self, values: Floats) -> float:
        return intervals.jackknife_variance(values, self._members)


def of_state(sample: Sample, rows: pd.DataFrame) -> Figures:
    """``p_raw`` is small only if the effect is above 0 and above both of its controls."""
    effect, unrelated, random = (
        rows[name].to_numpy() for name in ("effect", "unrelated", "random")
    )
    tests = (effect, 1.0), (effect - unrelated, _BORROWED), (effect - random, 1.0)
    return {
        **_effect(sample, effect),
        **sample.mean(unrelated, _BORROWED).columns("unrelated"),
        **sample.mean(random).columns("random"),
        "p_raw": float(np.max([sample.p_above(*test) for test in tests])),
    }


def of_subspace(sample: Sample, rows: pd.DataFrame) -> Figures:
    return {
        **_against_draws(sample, rows["effect"].to_numpy(), draws(rows, "random")),
        **sample.mean(rows["unrelated"].to_numpy(), _BORROWED).columns("unrelated"),
        **sample.mean(rows["state"].to_numpy()).columns("state"),
    }


def of_removal(sample: Sample, rows: pd.DataFrame) -> Figures:
    return _against_draws(sample, rows["removed"].to_numpy(), draws(rows, "removed"))


def draws(rows: pd.DataFrame, name: str) -> Floats:
    """(pairs, draws), from the columns ``NAME_0`` and on."""
    return rows.filter(regex=rf"^{name}_\d+$").to_numpy(float)


def by_cell(
    patches: pd.DataFrame, sample: Sample, summarise: Callable[[Sample, pd.DataFrame], Figures]
) -> pd.DataFrame:
    """A row for each site and layer. ``p`` is corrected for their number."""
    table = pd.DataFrame(
        {"site": site, "layer": layer, **summarise(sample, rows)}
        for (site, layer), rows in patches.groupby(["site", "layer"], sort=False)
    )
    raw = table.pop("p_raw")
    return table.assign(p_raw=raw, p=holm(raw))


def _effect(sample: Sample, effect: Floats) -> Figures:
    value, low, high = sample.mean(effect)
    own = {"effect": value, "low": low, "high": high, "n": len(effect)}
    return own | sample.share(effect).columns("share")


def _against_draws(sample: Sample, effect: Floats, random: Floats) -> Figures:
    """It must stand out among the subspaces, and hold beyond these pairs."""
    rank = p_value(effect.mean(), random.mean(axis=0))
    tests = rank, sample.p_above(effect), sample.p_above(effect - random.mean(axis=1))
    return {
        **_effect(sample, effect),
        **sample.mean_of_draws(random).columns("random"),
        "random_most": random.mean(axis=0).max(),
        "p_raw": float(np.max(tests)),
    }
