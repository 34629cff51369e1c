"""A corpus with its targets marked and its doubts listed, to correct in a spreadsheet."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from polyseme.corpus import Corpus, Example, Skipped, Span, name_aside
from polyseme.errors import InputError
from polyseme.files import publish
from polyseme.files.formulas import guard
from polyseme.readers.labels import label_key
from polyseme.readers.marks import DOUBTS, SKIPPED, remove_marks
from polyseme.readers.records import cell_text
from polyseme.readers.rows import RowError

#: Under these names a label would be read as the text, or as offsets, which overrule marks.
ROLES = (
    DOUBTS,
    "text",
    "sentence",
    "before",
    "after",
    "start",
    "end",
    "spans",
    "indexes_target_token",
)
_LONGEST_CELL = 32_767
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_Row = dict[str, str]


def marked_table(
    corpus: Corpus, skipped: Iterable[Skipped], doubts: Mapping[int, Sequence[str]]
) -> pd.DataFrame:
    """A row for each target or pair, and one for each row of the input that gave none."""
    by_row = defaultdict(list)
    for example in corpus.examples:
        by_row[example.row].append(_cells(example))
    if corpus.paired:
        by_row.update(zip(by_row, ([row] for row in _paired(list(by_row.values()))), strict=True))
    columns = dict.fromkeys(name for rows in by_row.values() for row in rows for name in row)
    notes = defaultdict(list, {row: list(said) for row, said in doubts.items()})
    for each in skipped:
        notes[each.row].append(SKIPPED + each.reason)
        if each.row not in by_row:
            by_row[each.row].append(_as_given(corpus, each, columns))
    rows = [
        {DOUBTS: "; ".join(notes[number]), **row}
        for number in sorted(by_row)
        for row in by_row[number]
    ]
    order = dict.fromkeys([DOUBTS, *columns, *(name for row in rows for name in row)])
    return pd.DataFrame(rows, columns=list(order), dtype=object).fillna("")


def _cells(example: Example) -> _Row:
    text = example.text
    first, last = example.sentence or (0, len(text))
    spans = tuple(Span(start - first, end - first) for start, end in example.spans)
    cells = _marked(text[first:last], spans)
    if example.sentence:
        cells = {"before": text[: max(first - 1, 0)], **cells, "after": text[last + 1 :]}
    labels = example.labels
    return cells | {
        name_aside(n, labels) if n in ROLES else n: value for n, value in labels.items()
    }


def _marked(sentence: str, spans: tuple[Span, ...]) -> _Row:
    marked = sentence
    for start, end in reversed(spans):
        marked = f"{marked[:start]}[[{marked[start:end]}]]{marked[end:]}"
    with suppress(RowError):
        if remove_marks(marked) == (sentence, spans):
            return {"sentence": marked}
    # Its own brackets would be taken for marks. Several spans then get no offsets, and are skipped.
    (start, end), *more = spans
    return {"sentence": sentence, "start": "?" if more else str(start), "end": str(end)}


def _paired(pairs: Sequence[Sequence[_Row]]) -> list[_Row]:
    """What the two sides never differ in stands once."""
    names = dict.fromkeys(name for pair in pairs for side in pair for name in side)
    own = {name for name in names if any(a.get(name) != b.get(name) for a, b in pairs)}
    own |= {"sentence", "before", "after", "start", "end"}
    kept = [name for name in names if name not in ("pair", "side")]
    return [
        {
            name + str(number) * (name in own): side.get(name, "")
            for name in kept
            for number, side in enumerate(pair, 1)
        }
        for pair in pairs
    ]


def _as_given(corpus: Corpus, skipped: Skipped, columns: Mapping[str, None]) -> _Row:
    """Its offsets stand apart, so that marks which are added later count."""
    row = {} if corpus.paired else {"sentence": skipped.text}
    given = {} if corpus.table is None else corpus.table.iloc[skipped.row].to_dict()
    cells = {label_key(str(title)): cell_text(value) for title, value in given.items()}
    for name, cell in cells.items():
        if name in columns and name.rstrip("12") not in ("start", "end") and name not in row:
            row[name] = cell
        elif cell and cell != row.get("sentence"):
            row[name_aside(name, cells)] = cell
    return row


def check_marked_path(path: Path, source: object) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: the marked copy's name must end in .csv or .xlsx")
    if path.exists():
        what = "the corpus itself" if str(source) == str(path) else "there already"
        raise InputError(f"{path} is {what}, and may hold corrections: choose another name")


def write_marked(table: pd.DataFrame, path: Path) -> None:
    publish(path, _workbook(table, path) if path.suffix.lower() == ".xlsx" else marked_csv(table))


def marked_csv(table: pd.DataFrame, first: bool = True) -> bytes:
    """A file, or with ``first`` false, further rows for one."""
    safe = table.map(guard).rename(columns=guard)
    text = safe.to_csv(index=False, header=first, lineterminator="\r\n")
    # Without the byte-order mark, Excel takes UTF-8 for a code page.
    return text.encode("utf-8-sig" if first else "utf-8")


def _workbook(table: pd.DataFrame, path: Path) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import PatternFill

    book, flagged = Workbook(write_only=True), PatternFill("solid", fgColor="FFF2CC")
    sheet = book.create_sheet("marked")
    sheet.freeze_panes = "A2"
    for number, row in enumerate([list(table.columns), *table.to_numpy().tolist()], 1):
        texts = [_ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text) for text in row]
        if number > 2**20 or max(map(len, texts)) > _LONGEST_CELL:
            raise InputError(f"{path}: row {number} is more than a workbook holds. Write a .csv")
        cells = [WriteOnlyCell(sheet, text or None) for text in texts]
        for cell in cells:
            # Text stays text, also where it looks like a formula or an error.
            cell.data_type, cell.number_format = "s", "@"
        if number > 1 and texts[0]:
            cells[0].fill = flagged
        sheet.append(cells)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
