"""A table of text cells, whatever file it came from."""

from __future__ import annotations

import datetime
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.corpus import Skipped, place
from polyseme.errors import InputError
from polyseme.readers import limits
from polyseme.readers.labels import label_key
from polyseme.readers.rows import quoted

_SURROGATE = re.compile("[\ud800-\udfff]")
_LISTED = 20


class Record(NamedTuple):
    """One row as its file has it."""

    #: Where it starts, from 1; 0 in a source without lines.
    line: int
    cells: list[str]
    #: Why its cells cannot be trusted, if they cannot.
    fault: str | None = None


@dataclass(frozen=True)
class Table:
    """Every cell is text: ``NA`` and ``007`` stay as they are, and a missing value is empty."""

    source: str
    #: The cells of each column, under the :func:`label_key` of its header.
    columns: Mapping[str, list[str]]
    #: The line where each row starts; 0 in a source without lines.
    lines: Sequence[int]
    #: Rows that keep their place but must not be used, each with its reason.
    faults: Mapping[int, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    reading: Mapping[str, str] = field(default_factory=dict)
    #: Whether [[ ]] and tags in its texts are text, as in a corpus that has its own indices.
    verbatim: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    def key(self, name: str) -> str:
        """The name under which a column is held, or an error that lists the columns."""
        if label_key(name) not in self.columns:
            raise InputError(f"{self.source} has no column {name!r}. {self.describe_columns()}")
        return label_key(name)

    def column(self, name: str) -> list[str]:
        return self.columns[self.key(name)]

    def describe_columns(self) -> str:
        names = [quoted(name) for name in self.columns]
        return f"Its columns are {', '.join(names[:_LISTED])}{', …' * (len(names) > _LISTED)}"

    @property
    def skipped(self) -> list[Skipped]:
        return [Skipped(row, self.lines[row], reason) for row, reason in self.faults.items()]

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(dict(self.columns), dtype=str)


def build_table(
    source: str,
    header: Sequence[str],
    records: Iterable[Record],
    reading: Mapping[str, str],
    warnings: Sequence[str] = (),
) -> Table:
    """Check the limits and turn records, none wider than ``header``, into columns."""
    limits.check(source, len(header), limits.COLUMNS, "columns")
    rows, lines, faults = [], [], {}
    for row, (line, cells, fault) in enumerate(records):
        limits.check_table(source, row + 1, len(header))
        whole = "".join(cells)
        where = f"{source}, {place(row, line)}"
        limits.check(where, len(whole), limits.ROW_CHARACTERS, "characters in a row")
        if not whole.isascii() and _SURROGATE.search(whole):
            fault = "it holds half of a surrogate pair, which is no character"
            cells = [_SURROGATE.sub("\ufffd", cell) for cell in cells]
        if fault:
            faults[row] = fault
        rows.append(cells + [""] * (len(header) - len(cells)))
        lines.append(line)
    columns: dict[str, list[str]] = {}
    for index, title in enumerate(header):
        name, values = label_key(_SURROGATE.sub("\ufffd", title)), [cells[index] for cells in rows]
        if name in columns and columns[name] != values:
            raise InputError(f"{source} has two columns named {quoted(name)}. Rename one")
        if name or any(map(str.strip, values)):
            columns[name or f"column_{index + 1}"] = values
    return Table(source, columns, lines, faults, tuple(warnings), reading)


def cell_text(value: object) -> str:
    """A typed value as a CSV file would hold it, so that every format gives the same labels."""
    if isinstance(value, str | int):
        return str(value)
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        # One missing value turns a column of integers into floats.
        return "" if np.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return str(value)
