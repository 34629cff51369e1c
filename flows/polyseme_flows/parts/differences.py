"""Differences between parts, with intervals that are made of the parts' own."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from polyseme_flows.steps.tables import Tables
from polyseme_flows.study import Measure

_FIGURES = ("part_a", "part_b", "value_a", "value_b", "difference", "low", "high")


def differences(parts: Mapping[str, Tables], measures: Sequence[Measure]) -> pd.DataFrame:
    """``part_b`` minus ``part_a``, for each pair of parts and each row that both of them have."""
    found = [pair for measure in measures for pair in _pairs(parts, measure) if len(pair)]
    keys = [key for pair in found for key in pair if key not in ("table", "measure", *_FIGURES)]
    columns = ["table", "measure", *dict.fromkeys(keys), *_FIGURES]
    if not found:
        return pd.DataFrame(columns=columns)
    table = pd.concat(found, ignore_index=True)[columns]
    whole = {key for pair in found for key in pair if pair[key].dtype.kind == "i"} & set(keys)
    return table.astype(dict.fromkeys(whole, "Int64"))


def estimates(tables: Tables, measure: Measure) -> pd.DataFrame | None:
    """Its keys, ``value``, ``low`` and ``high``. None if these tables lack the measure."""
    table = tables.get(measure.table)
    if table is None or measure.column not in table:
        return None
    bounds = table.reindex(columns=measure.interval or ("", " ")).to_numpy(float).T
    value = table[measure.column].astype(float)
    found = table.filter(measure.keys).assign(value=value, low=bounds[0], high=bounds[1])
    return found[value.notna()]


def _pairs(parts: Mapping[str, Tables], measure: Measure) -> Iterator[pd.DataFrame]:
    each = {
        v: own for v, tables in parts.items() if (own := estimates(tables, measure)) is not None
    }
    for (first, a), (second, b) in combinations(each.items(), 2):
        named = [own.assign(table=measure.table, measure=measure.column) for own in (a, b)]
        keys = ["table", "measure", *(key for key in measure.keys if key in a and key in b)]
        both = named[0].merge(named[1], on=keys, suffixes=("_a", "_b"), validate="one_to_one")
        yield both[keys].assign(part_a=first, part_b=second).join(_subtracted(both))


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
