"""Pairs of sentences, which may be labelled as paraphrases or not."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from os import PathLike
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Skipped
from polyseme.errors import InputError
from polyseme.readers.options import DEFAULT_OPTIONS, PAIR_COLUMNS, ReadOptions
from polyseme.readers.parts import Rows, placed
from polyseme.readers.rows import RowError, quoted, require_usable
from polyseme.readers.saved import with_saved
from polyseme.readers.tables import read_table

_LABELS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "t", "yes", "y", "paraphrase"), True),
    **dict.fromkeys(("false", "f", "no", "n", "not paraphrase"), False),
    **dict.fromkeys(("", "na", "n/a"), None),
}
# GLUE's test files say -1.
_NUMBERS: dict[float, bool | None] = {1: True, 0: False, -1: None}


class LabelledPair(NamedTuple):
    row: int
    line: int
    first: str
    second: str
    label: bool | None


@dataclass(frozen=True)
class Pairs:
    source: str
    pairs: Sequence[LabelledPair]
    skipped: Sequence[Skipped]
    warnings: Sequence[str]
    #: The input's own columns: ``table.iloc[pair.row]`` is the row.
    table: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False, repr=False)
    #: The skipped rows whose cells cannot be trusted.
    malformed: Collection[int] = ()


def read_pairs(
    source: str | PathLike[str] | pd.DataFrame,
    options: ReadOptions = DEFAULT_OPTIONS,
    columns: Sequence[str] = PAIR_COLUMNS,
    label: str | None = None,
) -> Pairs:
    """Without ``label``, the labels are in the column ``label`` if there is one."""
    check_columns(columns)
    options, notes = with_saved(source, options)
    table = read_table(source, options, expected=columns)
    firsts, seconds = map(table.column, columns)
    labels = table.column(label) if label else table.columns.get("label", [""] * len(table))
    pairs, skipped = [], []
    for row, (line, first, second, cell) in enumerate(
        zip(table.lines, firsts, seconds, labels, strict=True)
    ):
        try:
            if row in table.faults:
                raise RowError(table.faults[row])
            for name, sentence in zip(columns, (first, second), strict=True):
                if not sentence.strip():
                    raise RowError(f"the column {name!r} is empty")
            pairs.append(LabelledPair(row, line, first, second, _label(cell)))
        except RowError as error:
            skipped.append(Skipped(row, line, str(error), first))
    frame = source if isinstance(source, pd.DataFrame) else table.frame
    read = Pairs(table.source, pairs, skipped, [*notes, *table.warnings], frame, set(table.faults))
    return kept_pairs(read, options)


def check_columns(columns: Sequence[str]) -> None:
    if len(set(columns)) != 2 or len(columns) != 2:
        raise InputError(f"a pair has two different columns, not {', '.join(columns)}")


def kept_pairs(read: Pairs, options: ReadOptions) -> Pairs:
    """Those that ``where`` keeps. Raises if that is none or, if ``strict``, any was skipped."""
    if options.where and read.pairs:
        kept, skipped, warnings = _rows(read).choose(options)
        pairs, warnings = list(compress(read.pairs, kept)), [*read.warnings, *warnings]
        read = replace(read, pairs=pairs, skipped=skipped, warnings=warnings)
    require_usable(read.source, len(read.pairs), read.skipped, options.strict)
    return read


def pair_columns(read: Pairs) -> pd.DataFrame:
    """All that ``where`` and ``by`` can name, with a row for each pair."""
    return _rows(read).every


def _rows(read: Pairs) -> Rows:
    usable = placed(read.table, read.pairs)
    return Rows(read.source, usable, read.skipped, read.table, read.malformed)


def _label(cell: str) -> bool | None:
    name = cell.strip().lower().replace("_", " ")
    try:
        # A spreadsheet may save 1 as 1.0, 1,00 or 1E+00.
        return _LABELS[name] if name in _LABELS else _NUMBERS[float(name.replace(",", "."))]
    except (KeyError, ValueError):
        raise RowError(f"its label is {quoted(cell)}, and not 1, 0, yes, no or empty") from None
