"""The finding of a study in parts: how they differ, and then each one's own."""

import pandas as pd

from polyseme_flows.parts import DIFFERENCES, PARTS
from polyseme_flows.report.phrases import aside, interval
from polyseme_flows.steps.tables import Tables, of

MOST_SHOWN = 12


def prefix(column: str, value: str) -> str:
    """What stands before a line that is about one part."""
    return f"{column} = {' '.join(value.split())}: "


def leading(differences: pd.DataFrame) -> pd.DataFrame:
    """Those of the study's first measure, without the keys that only others have."""
    table, measure = differences[["table", "measure"]].iloc[0]
    own = of(differences, table=table, measure=measure)
    keys = own.columns[: list(own.columns).index("part_a")]
    own = own.drop(columns=[key for key in keys if own[key].isna().all()])
    # Beside another measure's gaps, a saved table's layers are read as fractions.
    return own.assign(**{key: own[key].convert_dtypes() for key in keys.intersection(own.columns)})


def state_finding(tables: Tables) -> str:
    parts = tables[PARTS]
    studied = parts[parts["reason"] == ""]
    column = parts["by"].iloc[0]
    lines = [_compared(column, leading(tables[DIFFERENCES]))] if len(tables[DIFFERENCES]) else []
    for value, finding in studied[["part", "finding"]].head(MOST_SHOWN).itertuples(index=False):
        lines += [prefix(column, value) + line for line in finding.splitlines()]
    if len(studied) > MOST_SHOWN:
        lines.append(f"The table {PARTS} has the findings of {len(studied) - MOST_SHOWN} more.")
    if len(studied) < len(parts):
        lines.append(
            f"Of {len(parts)} parts, {len(parts) - len(studied)} could not be studied: "
            "the warnings say why."
        )
    return "\n".join(lines)


def _compared(column: str, differences: pd.DataFrame) -> str:
    """Of several it names none: the largest would be chosen by its own error."""
    first = differences.iloc[0]
    measure = first["measure"].replace("_", " ")
    if len(differences) == 1:
        bounds = aside(interval(first["low"], first["high"], "+.3f", "no interval"))
        return (
            f"By {column}, {measure} is {first['value_a']:.3f} for {first['part_a']} and "
            f"{first['value_b']:.3f} for {first['part_b']}, a difference of "
            f"{first['difference']:+.3f}{bounds}."
        )
    bounded = differences.dropna(subset=["low", "high"])
    if bounded.empty:
        return f"By {column}, the differences in {measure} have no intervals."
    clear = int(((bounded["low"] > 0) | (bounded["high"] < 0)).sum())
    return (
        f"By {column}, {clear:,} of {len(bounded):,} differences in {measure} have a 95% interval "
        "that leaves out 0. Chance alone can give one in twenty."
    )
