"""A colour for each use by any column, for the page and for its figure alike."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme.errors import InputError
from polyseme.readers.numbers import as_number, is_missing
from polyseme_flows.explore.labelled import Mask

#: Okabe and Ito's, and then Paul Tol's, chosen for readers with a common colour blindness.
_CLASSES = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#56B4E9", "#332288", "#999933", "#882255", "#663300"),
)
#: From viridis.
_STEPS = ("#46327E", "#365C8D", "#277F8E", "#1FA187", "#4AC16D", "#A0DA39")
_REST = "#B4B4B4"
#: The code of a use that is not shown.
HIDDEN = 255
#: Columns that most likely hold what a corpus was made to study.
_TELLING = ("sense", "usage", "label", "cluster", "supersense", "period", "grouping")


class Entry(NamedTuple):
    """One of the legend's."""

    label: str
    colour: str
    n: int
    #: The filter that keeps its uses. Empty if there is none.
    where: str


class Colouring(NamedTuple):
    #: For each use, its place in the legend.
    codes: NDArray[np.uint8]
    legend: list[Entry]


def first_choice(labels: pd.DataFrame) -> str:
    sizes = {str(name): cells.nunique() for name, cells in labels.items()}
    varying = [name for name, size in sizes.items() if size > 1]
    few = [name for name in varying if sizes[name] <= len(_CLASSES)]
    return next(iter([*(name for name in _TELLING if name in varying), *few]), "")


def colouring(columns: pd.DataFrame, column: str, shown: Mask) -> Colouring:
    """A column of many numbers gets ranges. Of many other values, the commonest get colours."""
    if not column:
        return _counted(np.zeros(len(shown), np.uint8), [("all", _CLASSES[0], "")], shown)
    if column not in columns:
        raise InputError(f"the corpus has no column {column!r} to colour by")
    cells = pd.Categorical(columns[column])
    values: list[str] = cells.categories.tolist()
    numeric = all(as_number(value) is not None or is_missing(value) for value in values)
    by = _by_range if numeric and len(values) > len(_CLASSES) else _by_value
    codes, entries = by(column, values, cells.codes, shown)
    rest = np.flatnonzero(codes == len(entries))
    only_empty = not any(values[at] for at in np.intersect1d(rest, cells.codes[shown]))
    last = ("no value", _REST, _equals(column, "")) if only_empty else ("other", _REST, "")
    return _counted(codes[cells.codes], [*entries, last], shown)


_Coded = tuple[NDArray[np.uint8], list[tuple[str, str, str]]]


def _by_value(column: str, values: list[str], cells: np.ndarray, shown: Mask) -> _Coded:
    # As long as all values have colours, a filter changes none of them.
    among = cells if sum(map(bool, values)) <= len(_CLASSES) else cells[shown]
    counts = np.bincount(among, minlength=len(values)) * np.array(list(map(bool, values)))
    commonest = np.argsort(-counts, kind="stable")[: min(len(_CLASSES), np.count_nonzero(counts))]
    codes = np.full(len(values), len(commonest), np.uint8)
    codes[commonest] = range(len(commonest))
    named = zip((values[at] for at in commonest), _CLASSES, strict=False)
    return codes, [(value, colour, _equals(column, value)) for value, colour in named]


def _by_range(column: str, values: list[str], cells: np.ndarray, shown: Mask) -> _Coded:
    numbers = np.array([as_number(value) for value in values], float)
    known = numbers[cells][shown & ~np.isnan(numbers[cells])]
    if not len(known):
        return np.zeros(len(values), np.uint8), []
    shares = np.arange(len(_STEPS)) / len(_STEPS)
    edges = [*np.unique(np.quantile(known, shares, method="lower")).tolist(), np.inf]
    colours = (_STEPS[round(at)] for at in np.linspace(0, len(_STEPS) - 1, len(edges) - 1))
    name, entries = _written(column), []
    for (low, high), colour in zip(pairwise(edges), colours, strict=True):
        where = f"{name} >= {low!r}" + f" and {name} < {high!r}" * (high < np.inf)
        entries.append((f"{low:.4g} to {known[known < high].max():.4g}", colour, where))
    codes = (np.searchsorted(edges, numbers, side="right") - 1).clip(0, len(entries))
    return codes.astype(np.uint8), entries


def _equals(column: str, value: str) -> str:
    return "{} = '{}'".format(_written(column), value.replace("'", "''"))


def _written(column: str) -> str:
    """As a person would type it in a filter: between backticks only if it must be."""
    plain = column.isidentifier() and column not in ("and", "or", "not", "in")
    return column if plain else "`{}`".format(column.replace("`", "``"))


def _counted(
    codes: NDArray[np.uint8], entries: list[tuple[str, str, str]], shown: Mask
) -> Colouring:
    counts = np.bincount(codes[shown], minlength=len(entries)).tolist()
    legend = [
        Entry(label, colour, n, where)
        for (label, colour, where), n in zip(entries, counts, strict=True)
    ]
    return Colouring(np.where(shown, codes, HIDDEN).astype(np.uint8), legend)
