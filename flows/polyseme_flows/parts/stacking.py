"""The parts' tables as one of each name, and the way back."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from polyseme.corpus import name_aside
from polyseme.readers.condition_syntax import equals
from polyseme.readers.records import cell_text
from polyseme.results import Result
from polyseme.results.tables import column_types
from polyseme_flows.parts import COLUMNS, PARTS
from polyseme_flows.parts.finding import prefix
from polyseme_flows.steps.tables import Tables, of, stack_runs
from polyseme_flows.study import Study


def stack_parts(parts: Mapping[str, Tables], column: str) -> tuple[str, dict[str, pd.DataFrame]]:
    """Each table's first column names the part. Returns that column's name too.

    It is the input's own, unless the study has another use for that.
    """
    every = [(value, table) for value, tables in parts.items() for table in tables.values()]
    key = column
    while key == "model" or any(
        key in table and set(map(cell_text, table[key].unique())) - {value}
        for value, table in every
    ):
        key = name_aside(key, ())
    runs = {
        (value,): {name: table.drop(columns=key, errors="ignore") for name, table in own.items()}
        for value, own in parts.items()
    }
    tables = {name: _in_input_order(table) for name, table in stack_runs(runs, [key]).items()}
    tables[COLUMNS] = pd.DataFrame(
        [
            (value, name, *typed)
            for value, own in parts.items()
            for name, table in own.items()
            for typed in column_types(table).items()
        ],
        columns=["part", "table", "column", "type"],
    )
    return key, tables


def _in_input_order(table: pd.DataFrame) -> pd.DataFrame:
    """A table of rows, within the fewest of its columns that each part has them in order by."""
    if "row" not in table.columns[1:]:
        return table
    key, *leading = table.columns[: list(table.columns).index("row")]
    before = list(dict.fromkeys([*table.filter(["model"]), *leading]))
    for count in range(len(before) + 1):
        within = before[:count]
        if not (table.groupby([key, *within], dropna=False)["row"].diff() < 0).any():
            blocks = table.groupby(within, sort=False, dropna=False).ngroup() if within else 0
            order = pd.DataFrame({"block": blocks, "row": table["row"]})
            return table.loc[order.sort_values(["block", "row"]).index].reset_index(drop=True)
    return table


def stack_skipped(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row whose part cannot be told is skipped in each, and listed once with no ``part``."""
    (table,) = stack_runs({(v,): {"": own} for v, own in parts.items()}, ["part"]).values()
    own = list(table.columns[1:])
    table.loc[table.duplicated(own, keep=False), "part"] = ""
    ordered = table.drop_duplicates().sort_values("row", kind="stable", ignore_index=True)
    return ordered[[*own, "part"]]


def part_of(study: Study[Any], whole: Result, value: str) -> Result:
    """The result that the study gave for one value."""
    (part,) = of(whole.tables[PARTS], part=value).to_dict("records")
    key, tables = part["by"], {}
    for name, columns in of(whole.tables[COLUMNS], part=value).groupby("table", sort=False):
        table = whole.tables[str(name)]
        rows = table[table[key] == value].reindex(columns=columns["column"].tolist())
        typed = zip(rows.items(), columns["type"], strict=True)
        own = {column: _typed(cells, kind) for (column, cells), kind in typed}
        tables[str(name)] = pd.DataFrame(own).reset_index(drop=True)
    reading = whole.settings[study.reading]
    reading = reading | {"by": "", "where": [*reading["where"], equals(reading["by"], value)]}
    mark = prefix(key, value)
    others = tuple(prefix(key, other) for other in whole.tables[PARTS]["part"] if other != value)
    return replace(
        whole,
        finding=part["finding"],
        tables=tables,
        skipped=whole.skipped[whole.skipped["part"].isin([value, ""])].drop(columns="part"),
        warnings=[
            each.removeprefix(mark) for each in whole.warnings if not each.startswith(others)
        ],
        signature=part["signature"],
        settings=whole.settings | {study.reading: reading},
        render=study.report,
    )


def _typed(cells: pd.Series, kind: str) -> pd.Series:
    """A column that another part lacks, or has otherwise, lost its type when they were stacked."""
    if kind == "str":
        return cells
    if kind == "bool":
        return cells.astype(str) == "True"
    numbers = cells if cells.dtype.kind in "if" else pd.to_numeric(cells, errors="coerce")
    return numbers if numbers.isna().any() else numbers.astype(np.dtype(kind))
