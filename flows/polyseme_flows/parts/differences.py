"""Differences between parts, with intervals that are made of the parts' own."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from polyseme_flows.steps.tables import Tables, stack
from polyseme_flows.study import Measure

_FIGURES = ("part_a", "part_b", "value_a", "value_b", "difference", "low", "high")


def differences(parts: Mapping[str, Tables], measures: Sequence[Measure]) -> pd.DataFrame:
    """``part_b`` minus ``part_a``, for each pair of parts and each row that both of them have."""
    found = [pairs for measure in measures if len(pairs := _pairs(parts, measure))]
    keys = [key for pair in found for key in pair if key not in ("table", "measure", *_FIGURES)]
    columns = ["table", "measure", *dict.fromkeys(keys), *_FIGURES]
    if not found:
        return pd.DataFrame(columns=columns)
    table = pd.concat(found, ignore_index=True)[columns]
    whole = {key for pair in found for key in pair if pair[key].dtype.kind == "i"} & set(keys)
    return table.astype(dict.fromkeys(whole, "Int64"))


def estimates(parts: Mapping[str, Tables], measure: Measure) -> pd.DataFrame:
    """``part``, the keys, ``value``, ``low`` and ``high``, of each part that has the measure."""
    each = {}
    for part, tables in parts.items():
        if measure.column in (table := tables.get(measure.table, pd.DataFrame())):
            low, high = (table.get(name, np.nan) for name in measure.interval or (None, None))
            own = table.filter(measure.keys).assign(value=table[measure.column], low=low, high=high)
            each[part,] = own.astype(dict.fromkeys(("value", "low", "high"), float))
    return stack(each, ["part"]).dropna(subset="value") if each else pd.DataFrame()


def _pairs(parts: Mapping[str, Tables], measure: Measure) -> pd.DataFrame:
    if (each := estimates(parts, measure)).empty:
        return each
    keys = [key for key in measure.keys if key in each]
    if each.duplicated(["part", *keys]).any():
        raise ValueError(f"the keys of {measure} do not tell its table's rows apart")
    each = each.assign(table=measure.table, measure=measure.column, at=each["part"].factorize()[0])
    both = each.merge(each, on=["table", "measure", *keys], suffixes=("_a", "_b"))
    both = both[both["at_a"] < both["at_b"]].sort_values(["at_a", "at_b"], kind="stable")
    return both[["table", "measure", *keys, "part_a", "part_b"]].join(_subtracted(both))


def _subtracted(both: pd.DataFrame) -> pd.DataFrame:
    """Zou and Donner's recovery of variances, for independent estimates.

    Each interval's arms stand for the errors on its two sides, so that a skewed one, such as a
    rate's near 1, is not taken for symmetric.
    """
    below_a, below_b = (both[f"value_{side}"] - both[f"low_{side}"] for side in "ab")
    above_a, above_b = (both[f"high_{side}"] - both[f"value_{side}"] for side in "ab")
    difference = both["value_b"] - both["value_a"]
    return both[["value_a", "value_b"]].assign(
        difference=difference,
        low=difference - np.hypot(below_b, above_a),
        high=difference + np.hypot(above_b, below_a),
    )
