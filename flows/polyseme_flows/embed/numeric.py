"""A table of text in which numbers are numbers."""

import re

import pandas as pd

from polyseme.errors import InputError
from polyseme.readers.numbers import read_numbers

#: 007 is a name, and so is a number with more digits than a float holds.
_NAME = re.compile(r"\s*(0\d+|\d{16,})\s*")
#: These say what the model read, even where that is a number.
_TEXTS = ("text", "surface")


def with_numbers(rows: pd.DataFrame) -> pd.DataFrame:
    """Columns whose cells are all numbers, or missing, become floats or integers."""
    typed = rows.copy()
    for place, name in enumerate(rows.columns):
        cells = rows.iloc[:, place]
        if name not in _TEXTS and pd.api.types.infer_dtype(cells) == "string":
            typed.isetitem(place, _numbers(cells).array)
    return typed


def _numbers(column: "pd.Series[str]") -> pd.Series:
    cells = column.fillna("").tolist()
    try:
        numbers = pd.Series(read_numbers("", cells, str), dtype=float)
    except InputError:
        return column
    if numbers.isna().all() or any(map(_NAME.fullmatch, cells)):
        return column
    whole = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
    return numbers.astype("int64") if whole else numbers
