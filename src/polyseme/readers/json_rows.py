"""JSON Lines, and JSON files: a list of objects, or AStitch's own format."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from polyseme.errors import InputError
from polyseme.readers import limits
from polyseme.readers.astitch import astitch_table, is_astitch
from polyseme.readers.delimited import split_lines
from polyseme.readers.labels import label_key
from polyseme.readers.records import Record, Table, build_table, cell_text
from polyseme.readers.text import decode, format_suffix

#: A row's line, and its value or the error that stands in for it.
_Parsed = tuple[int, object]


def read_json(path: Path, encoding: str | None) -> Table:
    source = str(path)
    text, encoding, warnings = decode(path, encoding)
    reading = {"encoding": encoding}
    if not text.strip():
        raise InputError(f"{source} is empty")
    lines = {"format": "JSON Lines", **reading}
    named_json = format_suffix(path) == ".json"
    # Suffixes mislead: Hugging Face's datasets and Spark give JSON Lines the suffix .json.
    first = text.lstrip().partition("\n")[0]
    if first.startswith("{") and _is_flat_object(_parse(source, first)):
        return _table(source, _lines(source, text), lines, warnings)
    document = _parse(source, text)
    if is_astitch(document) and isinstance(document, dict):
        return astitch_table(source, document, reading, warnings)
    if isinstance(document, list):
        rows = ((0, row) for row in document)
        return _table(source, rows, {"format": "JSON", **reading}, warnings)
    if named_json and isinstance(document, ValueError):
        raise InputError(f"{source}, line {getattr(document, 'lineno', 1)}: {_not_json(document)}")
    if named_json:
        raise InputError(f"{source} is neither a list of objects nor AStitch's own JSON")
    return _table(source, _lines(source, text), lines, warnings)


def _is_flat_object(value: object) -> bool:
    return isinstance(value, dict) and any(isinstance(cell, str) for cell in value.values())


def _lines(source: str, text: str) -> Iterator[_Parsed]:
    for number, line in enumerate(split_lines(source, text), 1):
        if line.strip():
            yield number, _parse(f"{source}, line {number}", line.lstrip("\ufeff"))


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
    source: str, rows: Iterable[_Parsed], reading: Mapping[str, str], warnings: Sequence[str]
) -> Table:
    """The columns are the keys of all rows, in the order in which they first appear."""
    header: dict[str, None] = {}
    read: list[tuple[int, dict[str, str], str | None]] = []
    key = cache(label_key)
    for line, row in rows:
        cells, fault = {}, None
        if isinstance(row, dict):
            cells = {key(name): cell_text(value) for name, value in row.items()}
            if len(cells) < len(row):
                fault = "two of its keys differ only in case or spaces"
        else:
            fault = _not_json(row) if isinstance(row, ValueError) else "not a JSON object"
        header.update(dict.fromkeys(cells))
        read.append((line, cells, fault))
    records = (
        Record(line, [cells.get(name, "") for name in header], fault) for line, cells, fault in read
    )
    return build_table(source, list(header), records, reading, warnings)
