"""A table's columns as a paper words them: rounded, and each interval with its figure."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.errors import InputError
from polyseme_flows.report.phrases import listed, with_short_names

_CAPITALS = {"ari", "auc", "cka", "f1", "mfs", "rsa"}
_P_VALUE = re.compile(r"p|p_.*|.*_p")
_LONGEST = 400


class Column(NamedTuple):
    head: str
    cells: list[str]
    #: One for each cell, which may be empty.
    intervals: list[str]
    is_number: bool
    #: Whether it says what a row is, and so stands in every part of a table that is split.
    names_rows: bool


def columns_of(table: pd.DataFrame) -> list[Column]:
    table = with_short_names(table).rename(columns=str)
    names = list(table.columns)
    bounds = _bounds(names)
    folded = {name for pair in bounds.values() for name in pair}
    columns, naming = [], True
    for name, values in table.items():
        if name in folded:
            continue
        naming &= values.dtype.kind != "f"
        intervals = [""] * len(table)
        if name in bounds:
            low, high = (table[own] for own in bounds[str(name)])
            words = zip(_cells(low, values), _cells(high, values), low.notna(), strict=True)
            intervals = [_interval(one, other) * known for one, other, known in words]
        is_number = values.dtype.kind in "iuf"
        columns.append(Column(_head(str(name)), _cells(values), intervals, is_number, naming))
    return columns


def without_constants(columns: list[Column], caption: str) -> tuple[list[Column], str]:
    """What names every row alike, such as the only model, goes into the caption."""
    kept = []
    for column in columns:
        is_constant = len(column.cells) > 1 and len(set(column.cells)) == 1
        if column.names_rows and is_constant and column is not columns[-1]:
            caption += f" {column.head}: {column.cells[0]}."
        else:
            kept.append(column)
    return kept, caption


def under_headings(columns: list[Column]) -> tuple[list[Column], list[str]]:
    """Words that name whole runs of rows, such as each model, become each row's heading."""
    rows = len(columns[0].cells)
    headings = [""] * rows
    while len(columns) > 2 and columns[1].names_rows and not columns[0].is_number:
        pairs = zip(headings, columns[0].cells, strict=True)
        longer = [", ".join(filter(None, pair)) for pair in pairs]
        if not all(longer) or 3 * len(list(groupby(longer))) > rows:
            break
        columns, headings = columns[1:], longer
    return columns, headings


def with_intervals(table: pd.DataFrame, columns: Sequence[str] | None) -> pd.DataFrame:
    """These columns, each followed by those of its interval."""
    if not columns:
        return table
    names = list(table.columns)
    if unknown := [name for name in columns if name not in names]:
        raise InputError(f"the table has no column {unknown[0]!r}: it has {listed(names)}")
    bounds = _bounds(names)
    return table[list(dict.fromkeys(c for own in columns for c in (own, *bounds.get(own, ()))))]


def _bounds(names: list[str]) -> dict[str, tuple[str, str]]:
    """From each figure's column to those of its interval."""
    bounds = {name: (f"{name}_low", f"{name}_high") for name in names}
    if "low" in names[1:]:
        bounds[names[names.index("low") - 1]] = "low", "high"
    return {name: pair for name, pair in bounds.items() if set(pair) <= set(names)}


def _interval(low: str, high: str) -> str:
    """Without leading zeros, which lets two intervals stand in one column of a page."""
    return re.sub(r"(?<![\d,])0\.", ".", f"[{low}, {high}]")


def _head(name: str) -> str:
    words = " ".join(own.upper() if own in _CAPITALS else own for own in name.split("_"))
    return words if re.match(r"[a-z]\b", words) else re.sub("^[a-z]", lambda c: c[0].upper(), words)


def _cells(values: pd.Series, like: pd.Series | None = None) -> list[str]:
    """``like`` decides the number of decimals."""
    if values.dtype.kind not in "iuf":
        return list(map(_word, values))
    known = (values if like is None else like).dropna().astype(float)
    largest = known[np.isfinite(known)].abs().max()
    is_whole = values.dtype.kind != "f" or (largest > 1 and (values.dropna() % 1 == 0).all())
    decimals = 0 if is_whole else 1 if largest >= 100 else 2 if largest >= 10 else 3
    is_p = bool(_P_VALUE.fullmatch(str(values.name)))
    form = ".1e" if 0 < largest < 0.001 else f"z{',' * bool(largest >= 10_000)}.{decimals}f"
    return ["–" if pd.isna(value) else _number(value, form, is_p) for value in values]


def _number(value: float, form: str, is_p: bool) -> str:
    if is_p and value < 0.001:
        return "<0.001"
    return format(value, form).replace("-", "−")


def _word(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if value is None or value is pd.NA or (isinstance(value, float) and np.isnan(value)):
        return "–"
    text = f"{value:.3f}" if isinstance(value, float) else " ".join(str(value).split())
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
