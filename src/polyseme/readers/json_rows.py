"""JSON Lines, and JSON files: a list of objects, or AStitch's own format."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from polyseme.errors import InputError
from polyseme.readers import limits
from polyseme.readers.astitch import astitch_table, is_astitch
from polyseme.readers.delimited import split_lines
from polyseme.readers.json_outline import check_outline
from polyseme.readers.labels import label_key
from polyseme.readers.previews import beginning, check_cells, check_lines, text_blocks
from polyseme.readers.records import Record, Table, build_table, cell_text
from polyseme.readers.text import check_noted_size, decode, format_suffix

#: A row's line, and its value or the error that stands in for it.
_Parsed = tuple[int, object]
_OPENING = re.compile(r'(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*+"\s*:')
#: One that opens an object, and whether the next does too.
_FIRST_LINE = re.compile(r"\s*+(\{.*+)(\s*\n\{)?")


def looks_like_json(path: Path, encoding: str | None) -> bool:
    """Whether a file begins with an object or a list of them, as no table or sentence does."""
    start = next(text_blocks(path, encoding), "").lstrip("\ufeff").lstrip()
    first, more, _ = start.partition("\n")
    return bool(_OPENING.match(start)) and (not more or first.rstrip()[-1] in "[]{},")


def read_json(path: Path, encoding: str | None) -> Table:
    source, named_json = str(path), format_suffix(path) == ".json"
    _preview(path, encoding, named_json)
    text, encoding, warnings = decode(path, encoding)
    reading = {"encoding": encoding}
    if not text or text.isspace():
        raise InputError(f"{source} is empty")
    lines = {"format": "JSON Lines", **reading}
    if _has_a_row_a_line(source, text, named_json):
        return _table(source, *_lines(source, text), lines, warnings)
    document = _parse(source, text)
    if is_astitch(document) and isinstance(document, dict):
        return astitch_table(source, document, reading, warnings)
    if isinstance(document, list):
        rows = ((0, row) for row in document)
        return _table(source, rows, len(document), {"format": "JSON", **reading}, warnings)
    if format_suffix(path) in (".jsonl", ".ndjson"):
        return _table(source, *_lines(source, text), lines, warnings)
    if isinstance(document, ValueError):
        raise InputError(f"{source}, line {getattr(document, 'lineno', 1)}: {_not_json(document)}")
    raise InputError(f"{source} is neither a list of objects nor AStitch's own JSON")


def _preview(path: Path, encoding: str | None, named_json: bool) -> None:
    """Refuse a large file that is past a limit, before it is held."""
    source, start = str(path), beginning(path, encoding).lstrip()
    by_line = not start.startswith(("[", "{")) or _has_a_row_a_line(source, start, named_json)
    columns = _first_row_width(start) if by_line or start[0] == "[" else 0
    limits.check(source, columns, limits.COLUMNS, "columns")
    if not by_line:
        check_noted_size(path)
        # In AStitch's JSON, the rows are in the expressions of the splits.
        check_outline(source, text_blocks(path, encoding), 1 if start[0] == "[" else 3)
    elif check_lines(path, encoding) * columns > limits.CELLS:
        check_cells(path, encoding, columns, above=0, quotes=False)


def _first_row_width(start: str) -> int:
    try:
        row, _ = json.JSONDecoder().raw_decode(start.removeprefix("[").lstrip())
    except (ValueError, RecursionError):
        return 0
    return len(row) if isinstance(row, dict) else 0


def _has_a_row_a_line(source: str, text: str, named_json: bool) -> bool:
    """Suffixes mislead: Hugging Face's datasets and Spark give JSON Lines the suffix .json."""
    if not (first := _FIRST_LINE.match(text)):
        return False
    return bool(first[2] and not named_json) or _is_flat_object(_parse(source, first[1]))


def _is_flat_object(value: object) -> bool:
    return isinstance(value, dict) and any(isinstance(cell, str) for cell in value.values())


def _lines(source: str, text: str) -> tuple[Iterator[_Parsed], int]:
    """The rows, parsed as they are asked for, and their number."""
    lines = split_lines(source, text)
    rows = (
        (number, _parse(f"{source}, line {number}", line.lstrip("\ufeff")))
        for number, line in enumerate(lines, 1)
        if line.strip()
    )
    return rows, sum(1 for line in lines if line.strip())


def _parse(where: str, text: str) -> object:
    try:
        value = json.loads(text)
        depth = _depth(value) if text.count("[") + text.count("{") > limits.NESTING else 0
    except ValueError as error:
        return error
    except RecursionError:
        value, depth = None, limits.NESTING + 1
    limits.check(where, depth, limits.NESTING, "levels of nesting")
    return value


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while nested := [each for each in level if isinstance(each, list | dict)]:
        depth += 1
        level = [
            inner
            for each in nested
            for inner in (each.values() if isinstance(each, dict) else each)
        ]
    return depth


def _not_json(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON at column {error.colno} ({error.msg})"
    return "not valid JSON (a number has too many digits)"


def _table(
    source: str,
    rows: Iterable[_Parsed],
    count: int,
    reading: Mapping[str, str],
    warnings: Sequence[str],
) -> Table:
    """The columns are the keys of all rows, in the order in which they first appear."""
    header: dict[str, None] = {}
    read: list[tuple[int, dict[str, str], str | None]] = []
    key = cache(label_key)
    for line, row in rows:
        cells, fault = {}, None
        if isinstance(row, dict):
            limits.check_table(source, count, len(row))
            cells = {key(name): cell_text(value) for name, value in row.items()}
            if len(cells) < len(row):
                fault = "two of its keys differ only in case or spaces"
        else:
            fault = _not_json(row) if isinstance(row, ValueError) else "not a JSON object"
        if not cells.keys() <= header.keys():
            header.update(dict.fromkeys(cells))
            limits.check_table(source, count, len(header))
        read.append((line, cells, fault))
    records = (
        Record(line, [cells.get(name, "") for name in header], fault) for line, cells, fault in read
    )
    return build_table(source, list(header), records, reading, warnings)
