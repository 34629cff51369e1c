"""The one way in for every table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from os import F_OK, PathLike, access
from pathlib import Path

import pandas as pd

from polyseme.errors import InputError
from polyseme.files.repeats import restore_repeats
from polyseme.readers import limits
from polyseme.readers.columns import text_names
from polyseme.readers.delimited import read_delimited
from polyseme.readers.frames import frame_table, read_parquet
from polyseme.readers.json_rows import looks_like_json, read_json
from polyseme.readers.labels import label_key
from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions
from polyseme.readers.records import Table
from polyseme.readers.rows import require_usable
from polyseme.readers.text import format_suffix

__all__ = ["Table", "read_table", "source_path"]

_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".rds", ".zip")


def read_table(
    source: str | PathLike[str] | pd.DataFrame,
    options: ReadOptions = DEFAULT_OPTIONS,
    *,
    expected: Iterable[str] = (),
) -> Table:
    """Read delimited text, JSON, xlsx, Parquet or a DataFrame into columns of text.

    ``expected`` names columns that tell the header from a title above it; by default, those of
    the text. Malformed rows keep their place and are listed in ``faults``: leave them out.
    """
    if isinstance(source, pd.DataFrame):
        table = frame_table(source)
    else:
        names = {label_key(name) for name in expected} or set(text_names(options))
        table = _with_repeats(_read_file(source_path(source), options, names))
    require_usable(table.source, len(table) - len(table.faults), table.skipped, options.strict)
    return table


def source_path(source: object) -> Path:
    if not isinstance(source, str | PathLike):
        raise InputError(f"a corpus is a path or a DataFrame, not a {type(source).__name__}")
    path = Path(source).expanduser()
    if isinstance(source, str) and "[[" in source and not access(path, F_OK):
        raise InputError("a string names a file. Put a sentence in a list: ['The [[bank]] shut.']")
    return path


def _with_repeats(table: Table) -> Table:
    """polyseme's own tables spell a long text once for all its targets."""
    columns = {name: restore_repeats(cells) for name, cells in table.columns.items()}
    restored = [cells for name, cells in columns.items() if cells is not table.columns[name]]
    size = sum(len(cell) for cells in restored for cell in cells)
    limits.check(table.source, size, limits.UNPACKED_BYTES, "bytes unpacked")
    return replace(table, columns=columns)


def _read_file(path: Path, options: ReadOptions, expected: set[str]) -> Table:
    suffix = format_suffix(path)
    if suffix in (".xlsx", ".xlsm"):
        # openpyxl is slow to import, and most files do not need it.
        from polyseme.readers.workbooks import read_workbook

        return read_workbook(path, options.sheet, expected)
    if suffix in (".parquet", ".pq"):
        return read_parquet(path)
    if suffix in _UNREAD:
        raise InputError(f"{path}: {suffix} files cannot be read. Save the table as xlsx or CSV")
    if suffix in (".json", ".jsonl", ".ndjson") or looks_like_json(path, options.encoding):
        return read_json(path, options.encoding)
    return read_delimited(path, options.encoding, expected)
