"""Which rows of a table a filter keeps."""

from __future__ import annotations

import logging
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme.errors import InputError
from polyseme.readers.condition_syntax import Comparison, Condition, comparisons, parse
from polyseme.readers.labels import label_key
from polyseme.readers.matching import fold
from polyseme.readers.numbers import IN_DOUBT, as_number, in_doubt, is_missing
from polyseme.readers.records import cell_text
from polyseme.readers.rows import quoted

log = logging.getLogger(__name__)

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("=", "=="), operator.eq),
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ORDERING = ("<", "<=", ">", ">=")
_LONG = re.compile(r"[0-9]{16,100}")
_LISTED = 12
#: Kleene's logic, in which ``and`` is the least, ``or`` the most, and ``not`` the opposite.
_NO, _UNKNOWN, _YES = -1, 0, 1


def matching(frame: pd.DataFrame, where: str, *, exact: bool = False) -> NDArray[np.bool_]:
    """For each row, whether a filter such as ``rating >= 3 and pos in (noun, verb)`` keeps it."""
    chooser = Filter(frame, "the table", exact)
    kept = chooser.keeps([where])
    for warning in chooser.warnings:
        log.warning("%s", warning)
    return kept


def _number(cell: str) -> float | None:
    """A long whole number stays exact, since it may be an identifier."""
    return int(cell) if _LONG.fullmatch(cell) else as_number(cell)


def columns_named(where: str) -> set[str]:
    found = comparisons(parse(where))
    others = (each.term.text for each in found if each.term.kind == "column")
    return set(map(label_key, [*(each.column for each in found), *others]))


def listed(values: Iterable[str]) -> str:
    every = [quoted(value) for value in dict.fromkeys(values)]
    return ", ".join(every[:_LISTED]) + ", …" * (len(every) > _LISTED)


class Filter:
    """Unless ``exact``, letter case and stray spaces do not count, as they do not in labels."""

    def __init__(
        self, frame: pd.DataFrame, source: str, exact: bool = False, *, careful: bool = True
    ) -> None:
        self._frame, self._source, self._careful = frame, source, careful
        self._places = {label_key(str(name)): at for at, name in enumerate(frame.columns)}
        self._cells: dict[str, list[str]] = {}
        self.key: Callable[[str], str] = str if exact else lambda text: fold(text).strip()
        #: What may be a slip, in the filters that were applied. Only a ``careful`` one looks.
        self.warnings: list[str] = []

    def keeps(self, where: Sequence[str]) -> NDArray[np.bool_]:
        """The rows of which every filter is true."""
        truths = (self._truth(parse(each)) for each in where)
        kept: NDArray[np.bool_] = reduce(np.minimum, truths, np.full(len(self._frame), _YES)) > 0
        return kept

    def cells(self, column: str) -> list[str]:
        name = label_key(column)
        if name not in self._places:
            names = ", ".join(map(quoted, self._places))
            raise InputError(f"{self._source} has no column {quoted(column)}. It has {names}")
        if name not in self._cells:
            self._cells[name] = list(map(cell_text, self._frame.iloc[:, self._places[name]].array))
        return self._cells[name]

    def _truth(self, condition: Condition) -> NDArray[np.int8]:
        if isinstance(condition, Comparison):
            return self._compared(condition)
        truths = np.array([self._truth(operand) for operand in condition.operands])
        joined: NDArray[np.int8] = truths.min(0) if condition.word == "and" else truths.max(0)
        return -joined if condition.word == "not" else joined

    def _compared(self, comparison: Comparison) -> NDArray[np.int8]:
        cells, term = self.cells(comparison.column), comparison.term
        others = self.cells(term.text) if term.kind == "column" else [term.text] * len(cells)
        pairs = list(zip(cells, others, strict=True))
        truths = {pair: self._holds(comparison, *pair) for pair in dict.fromkeys(pairs)}
        if self._careful:
            self._look_at_numbers(comparison, truths)
            self._look_for_slips(comparison, truths)
        return np.array([truths[pair] for pair in pairs], dtype=np.int8)

    def _holds(self, comparison: Comparison, cell: str, other: str) -> int:
        holds, kind = _OPERATORS[comparison.operator], comparison.term.kind
        numbers = _number(cell), None if kind == "text" else _number(other)
        if None not in numbers:
            return _YES if holds(*numbers) else _NO
        if comparison.operator in _ORDERING and (kind != "text" or not cell.strip()):
            return _UNKNOWN
        return _YES if holds(self.key(cell), self.key(other)) else _NO

    def _look_at_numbers(self, comparison: Comparison, truths: dict[tuple[str, str], int]) -> None:
        """For a number whose other reading would keep other rows."""
        column, term = quoted(comparison.column), comparison.term
        if term.kind == "text":
            bare = replace(comparison, term=replace(term, kind="bare"))
            if comparison.operator in _ORDERING and any(
                self._holds(bare, *pair) not in (truth, _UNKNOWN) for pair, truth in truths.items()
            ):
                self.warnings.append(
                    f"{self._source}: {quoted(term.text)} is in quotes, so {column} is ordered by "
                    "its characters, and 10 is less than 9. Write a number bare, with a point"
                )
            return
        doubtful = [in_doubt(side) for side in zip(*truths, strict=True)]
        for pair, truth in truths.items():
            sides = zip(pair, doubtful, strict=True)
            cells = [re.sub("[.,]", "", cell) if cell in own else cell for cell, own in sides]
            if cells != list(pair) and self._holds(comparison, *cells) != truth:
                cell = pair[pair[0] not in doubtful[0]]
                raise InputError(
                    f"{self._source}: the filter compares {column}, and {quoted(cell)} {IN_DOUBT}"
                )

    def _look_for_slips(self, comparison: Comparison, truths: dict[tuple[str, str], int]) -> None:
        column, term = quoted(comparison.column), comparison.term
        if comparison.operator in _ORDERING:
            if term.kind == "bare" and as_number(term.text) is None:
                raise InputError(
                    f"the filter orders {column} by {quoted(term.text)}, which is no number. "
                    "Write a text between 'quotes', and a column between `backticks`"
                )
            unknown = (pair for pair, truth in truths.items() if truth == _UNKNOWN)
            cells = (cell for pair in unknown for cell in pair if not is_missing(cell))
            if odd := listed(cell for cell in cells if as_number(cell) is None):
                self.warnings.append(
                    f"{self._source}: the filter cannot order what is no number in {column}: {odd}"
                )
        elif term.kind != "column":
            equal = _NO if comparison.operator == "!=" else _YES
            if equal in truths.values() or not term.text:
                return
            if term.kind == "bare" and label_key(term.text) in self._places:
                raise InputError(
                    f"in the filter, {quoted(term.text)} is no value of {column} but a column. "
                    "Write a column between `backticks`, and a text between 'quotes'"
                )
            self.warnings.append(
                f"{self._source}: no row has {quoted(term.text)} in {column}, which holds "
                f"{listed(cell for cell, _ in truths)}"
            )
