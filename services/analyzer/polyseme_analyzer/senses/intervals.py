"""Rates and their differences, with 95% intervals that take only documents to be independent."""

from collections.abc import Mapping

import pandas as pd

from polyseme_analyzer.senses.tasks import Tally
from polyseme_analyzer.senses.units import independent_unit, paired, score


class Intervals:
    """For tallies over the rows of ``targets``."""

    def __init__(self, targets: pd.DataFrame, split: str) -> None:
        self.unit = independent_unit(targets, split)
        self._units = pd.factorize(targets[self.unit])[0]

    def of(self, tally: Tally, minus: Tally | None = None) -> dict[str, float]:
        """``value``, ``low``, ``high`` and ``n``. A difference is paired."""
        if minus:
            _, low, high = paired(tally.outcomes, minus.outcomes, self._units)
        else:
            _, low, high = score(tally.outcomes, self._units)
        value = tally.rate - (minus.rate if minus else 0)
        return {"value": value, "low": low, "high": high, "n": len(self._units)}

    def over(self, tally: Tally, baselines: Mapping[str, Tally]) -> dict[str, float]:
        """The gains over the two lookups, as ``over_NAME`` with ``_low`` and ``_high``."""
        gains = {name: self.of(tally, baselines[name]) for name in ("lookup", "frequent_sense")}
        return {
            f"over_{name}{ending}": gain[part]
            for name, gain in gains.items()
            for part, ending in (("value", ""), ("low", "_low"), ("high", "_high"))
        }
