"""From a study's settings to those of each of its parts."""

from collections import Counter
from dataclasses import fields, replace
from typing import Any, NamedTuple

import pandas as pd

from polyseme.errors import InputError
from polyseme.readers import ReadOptions, read_corpus
from polyseme.readers.condition_syntax import equals
from polyseme.readers.conditions import Filter
from polyseme.readers.labels import label_key
from polyseme.readers.numbers import as_number
from polyseme.readers.parts import filtered_columns
from polyseme.readers.rows import quoted
from polyseme.readers.saved import with_saved
from polyseme_flows.study import Study

MOST_PARTS = 50


class Part(NamedTuple):
    value: str
    n: int
    settings: Any


class Division(NamedTuple):
    #: As the input spells it.
    column: str
    parts: list[Part]
    warnings: list[str]


def divide(study: Study[Any], settings: Any) -> Division:
    """A part's settings are those of a run with one more filter. Numbers come in their order."""
    reading, source = getattr(settings, study.reading), getattr(settings, study.corpus_setting)
    for own in fields(settings):
        if own.name.startswith("save_") and getattr(settings, own.name):
            raise InputError(
                f"--{own.name.replace('_', '-')} writes one file, and --by has several results. "
                "Choose one part with --where"
            )
    rows = _rows(study, settings)
    exact = isinstance(reading, ReadOptions) and with_saved(source, reading)[0].exact_labels
    chooser = Filter(rows, source if isinstance(source, str) else "the corpus", exact)
    spellings: dict[str, Counter[str]] = {}
    for cell, count in Counter(chooser.cells(reading.by)).items():
        spellings.setdefault(chooser.key(cell) if cell.strip() else "", Counter())[cell] += count
    empty = spellings.pop("", Counter()).total()
    counts = {own.most_common(1)[0][0]: own.total() for own in spellings.values()}
    column = next(str(c) for c in rows.columns if label_key(str(c)) == label_key(reading.by))
    if not 0 < len(counts) <= MOST_PARTS:
        raise InputError(
            f"--by needs 1 to {MOST_PARTS} values, and {quoted(column)} has {len(counts):,}"
            + ". Keep some with --where" * bool(counts)
        )
    warnings = [f"rows that have no {column}, and so are in no part: {empty:,}"] * bool(empty)
    if warnings and getattr(reading, "strict", False):
        raise InputError(warnings[0])

    def part(value: str) -> Part:
        own = replace(reading, by="", where=(*reading.where, equals(column, value)))
        return Part(value, counts[value], replace(settings, **{study.reading: own}))

    return Division(column, list(map(part, sorted(counts, key=value_order))), warnings)


def _rows(study: Study[Any], settings: Any) -> pd.DataFrame:
    if study.parts.rows:
        return study.parts.rows(settings)
    source, reading = getattr(settings, study.corpus_setting), getattr(settings, study.reading)
    return filtered_columns(read_corpus(source, reading))


def value_order(value: str) -> tuple[bool, float, str]:
    number = as_number(value)
    return number is None, number or 0, value.casefold()
