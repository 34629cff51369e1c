"""Pairs of a good and a bad sentence: a table, one of BLiMP's files, or a folder of those."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Skipped, place
from polyseme.errors import InputError
from polyseme.readers.folders import check_size, files_under
from polyseme.readers.labels import label_key, merge_spellings
from polyseme.readers.marks import remove_marks
from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions
from polyseme.readers.pairs import LabelledPair, Pairs, check_columns, kept_pairs
from polyseme.readers.records import Table
from polyseme.readers.rows import RowError, first_and_count, quoted
from polyseme.readers.saved import with_saved
from polyseme.readers.tables import read_table, source_path
from polyseme.readers.text import format_stem, format_suffix

_USUAL = (
    ("good", "bad"),
    ("sentence_good", "sentence_bad"),
    ("good_sentence", "bad_sentence"),
    ("grammatical", "ungrammatical"),
)
_PARADIGMS = ("paradigm", "uid")
_TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet")
#: How linguists mark a sentence as bad. It would make any sentence unlikely.
_JUDGEMENT = re.compile(r"[*∗?#%]+\s*")


class Columns(NamedTuple):
    """Each is found by its usual names if it is empty, but for ``group``."""

    sentences: Sequence[str] = ()
    paradigm: str = ""
    group: str = ""


class MinimalPairs(NamedTuple):
    #: The first sentence of each is the good one.
    read: Pairs
    #: By row, as ``read.table`` is.
    paradigms: list[str]
    groups: list[str]


def read_minimal_pairs(
    source: str | PathLike[str] | pd.DataFrame,
    columns: Columns,
    options: ReadOptions = DEFAULT_OPTIONS,
) -> MinimalPairs:
    """Without a column of paradigms, each file of a folder is one, and a table is ``all``."""
    if columns.sentences:
        check_columns(columns.sentences)
    options, notes = with_saved(source, options)
    # A malformed row may lie outside the filter, or in a file that is left out.
    lenient = replace(options, strict=False)
    if not isinstance(source, pd.DataFrame) and (root := source_path(source)).is_dir():
        read, paradigms, groups = _of_folder(root, columns, lenient)
    else:
        read, paradigms, groups = _of_table(_table(source, columns, lenient), columns, "all")
    table = source if isinstance(source, pd.DataFrame) else read.table
    paradigms, merged = merge_spellings(columns.paradigm or "paradigm", paradigms)
    if "paradigm" not in {label_key(str(name)) for name in table.columns}:
        table = table.assign(paradigm=paradigms)
    warnings = [*notes, *read.warnings, *filter(None, [merged])]
    read = kept_pairs(replace(read, table=table, warnings=warnings), options)
    return MinimalPairs(read, paradigms, groups)


def _table(
    source: str | PathLike[str] | pd.DataFrame, columns: Columns, options: ReadOptions
) -> Table:
    expected = columns.sentences or [name for pair in _USUAL for name in pair]
    return read_table(source, options, expected=expected)


def _sentence_columns(table: Table, given: Sequence[str]) -> Sequence[str]:
    for names in [given] if given else _USUAL:
        if all(label_key(name) in table.columns for name in names):
            return names
    good, bad = given or _USUAL[0]
    raise InputError(
        f"{table.source} needs the columns {good!r} and {bad!r}"
        + ", or BLiMP's, or others named by --columns GOOD,BAD" * (not given)
        + f". {table.describe_columns()}"
    )


def _of_table(table: Table, columns: Columns, unnamed: str) -> MinimalPairs:
    names = _sentence_columns(table, columns.sentences)
    pairs, skipped, starred = [], [], []
    for row, (line, *cells) in enumerate(zip(table.lines, *map(table.column, names), strict=True)):
        try:
            if row in table.faults:
                raise RowError(table.faults[row])
            good, bad = (remove_marks(cell)[0].strip() for cell in cells)
            if (mark := _JUDGEMENT.match(bad)) and not good.startswith(bad[: mark.end()].strip()):
                bad = bad[mark.end() :]
                starred.append(place(row, line))
            for name, sentence in zip(names, (good, bad), strict=True):
                if not sentence:
                    raise RowError(f"the column {name!r} is empty")
            pairs.append(LabelledPair(row, line, good, bad, None))
        except RowError as error:
            skipped.append(Skipped(row, line, str(error), cells[0]))
    warnings = list(table.warnings)
    if starred:
        warnings.append(
            f"{table.source}, {first_and_count(starred[0], len(starred))}: a mark such as * before "
            "the bad sentence is not scored"
        )
    paradigm = columns.paradigm or next((own for own in _PARADIGMS if own in table.columns), "")
    paradigms = table.column(paradigm) if paradigm else [unnamed] * len(table)
    return MinimalPairs(
        Pairs(table.source, pairs, skipped, warnings, table.frame, set(table.faults)),
        [name.strip() or "(none)" for name in paradigms],
        table.column(columns.group) if columns.group else [""] * len(table),
    )


def _of_folder(root: Path, columns: Columns, options: ReadOptions) -> MinimalPairs:
    files = _files(root)
    check_size(root, files)
    parts, left_out = {}, []
    for file in files:
        table = _table(file, columns, options)
        try:
            _sentence_columns(table, columns.sentences)
        except InputError as error:
            left_out.append(error)
        else:
            name = file.relative_to(root).as_posix().encode(errors="replace").decode()
            stem = Path(name).with_name(format_stem(Path(name))).as_posix()
            parts[name] = _of_table(table, columns, stem)
    if not parts:
        cause = left_out[0] if left_out else f"None ends in {', '.join(map(quoted, _TABLES))}"
        raise InputError(f"{root} holds no file of pairs. {cause}")
    return _joined(root, parts, [f"a file is left out: {error}" for error in left_out])


def _files(root: Path) -> list[Path]:
    """BLiMP's repository has its pairs in ``data``, and a saved result has them once more."""
    every = files_under(root / "data" if any(root.glob("data/*.jsonl")) else root)
    results = {file.parent for file in every if file.name == "run.json"}
    return [
        file
        for file in every
        if format_suffix(file) in _TABLES and results.isdisjoint(file.parents)
    ]


def _joined(root: Path, parts: dict[str, MinimalPairs], warnings: list[str]) -> MinimalPairs:
    """Rows are numbered through the files, and the column ``file`` says whose line a line is."""
    pairs, skipped, malformed = list[LabelledPair](), list[Skipped](), set[int]()
    tables, paradigms, groups = list[pd.DataFrame](), list[str](), list[str]()
    for name, (read, own_paradigms, own_groups) in parts.items():
        shift = len(paradigms)
        pairs += [pair._replace(row=pair.row + shift) for pair in read.pairs]
        skipped += [
            each._replace(row=each.row + shift, reason=f"{each.reason} ({name})")
            for each in read.skipped
        ]
        malformed |= {row + shift for row in read.malformed}
        warnings += read.warnings
        named = {"file": name, "paradigm": own_paradigms}
        tables.append(read.table.assign(**{k: v for k, v in named.items() if k not in read.table}))
        paradigms += own_paradigms
        groups += own_groups
    table = pd.concat(tables, ignore_index=True).fillna("")
    return MinimalPairs(
        Pairs(str(root), pairs, skipped, warnings, table, malformed), paradigms, groups
    )
