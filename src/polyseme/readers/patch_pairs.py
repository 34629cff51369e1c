"""Pairs for patching: a base text and a source text, each with its target and its answer."""

from __future__ import annotations

import re
from dataclasses import replace
from os import PathLike

import pandas as pd

from polyseme.corpus import Corpus, Example, Skipped, Span
from polyseme.errors import InputError
from polyseme.readers.examples import table_corpus
from polyseme.readers.options import DEFAULT_OPTIONS, ReadOptions
from polyseme.readers.parts import kept_rows
from polyseme.readers.records import Table
from polyseme.readers.rows import RowError, quoted, require_usable
from polyseme.readers.tables import read_table
from polyseme.readers.words import word_spans
from polyseme.requests.patching import ANSWER, BLANK

SIDES = ("base", "source")
#: The label that holds the cell of the column that groups the pairs.
GROUP = "pair group"
_NEEDED = (*SIDES, *(f"{side}_{ANSWER}" for side in SIDES))
_NAMING = ("target", "word_index", "occurrence", "start", "end")


def read_patch_pairs(
    source: str | PathLike[str] | pd.DataFrame,
    options: ReadOptions = DEFAULT_OPTIONS,
    group: str = "",
) -> Corpus:
    """Two examples a row, the base's and then the source's, each labelled with its answer.

    Targets are marked, or named as in any table by ``base_target``, ``source_word_index`` and the
    like. In a table that does neither, they are the words in which the two texts differ.
    """
    given = read_table(source, replace(options, strict=False), expected=_NEEDED)
    # A header may have its words apart, as in "Base answer".
    joined = {re.sub("[ -]", "_", name): cells for name, cells in given.columns.items()}
    table = replace(given, columns=joined | dict(given.columns))
    if lacking := [name for name in _NEEDED if name not in table.columns]:
        raise InputError(
            f"{table.source} has no column {lacking[0]!r}: a pair needs {', '.join(_NEEDED)}. "
            + given.describe_columns()
        )
    groups = table.column(group) if group else [""] * len(table)
    sides = [_side(table, name) for name in SIDES]
    named = any(
        len(side.columns) > 1 or any(map(_is_marked, side.column("text"))) for side in sides
    )
    located = [table_corpus(own, options, sentences=not named, frame=None) for own in sides]
    uses, reasons = dict[int, list[Example]](), dict[int, str]()
    for name, side in zip(SIDES, located, strict=True):
        for use in side.examples:
            uses.setdefault(use.row, []).append(use)
        for each in side.skipped:
            reasons.setdefault(each.row, _reworded(name, each))

    examples, skipped = list[Example](), list[Skipped]()
    for row, line in enumerate(table.lines):
        try:
            if row in reasons:
                raise RowError(table.faults.get(row, reasons[row]))
            pair = uses[row] if named else _differing(*uses[row])
            examples += _answered(table, pair, groups[row])
        except RowError as error:
            skipped.append(Skipped(row, line, str(error), table.column("base")[row]))
    warnings = [*table.warnings, *(warning for side in located for warning in side.warnings)]
    if not named:
        warnings.append(
            f"{table.source}: no target is marked with [[ ]], so the words in which base and "
            "source differ are taken"
        )
    corpus = Corpus(
        examples,
        table.source,
        skipped,
        list(dict.fromkeys(warnings)),
        table.reading,
        table=source if isinstance(source, pd.DataFrame) else given.frame,
        paired=True,
        malformed=frozenset(table.faults),
    )
    corpus = kept_rows(corpus, options)
    require_usable(corpus.source, len(corpus.examples), corpus.skipped, options.strict)
    return corpus


def _side(table: Table, side: str) -> Table:
    """A column without a side's name serves both."""
    columns = {"text": table.column(side)}
    for name in _NAMING:
        for key in (name, f"{side}_{name}"):
            if key in table.columns:
                columns[name] = table.columns[key]
    return replace(table, columns=columns, warnings=())


def _reworded(side: str, skipped: Skipped) -> str:
    """The reader of one side knows neither its column's name nor this study's options."""
    if not skipped.text.strip():
        return f"the column {side!r} is empty"
    if skipped.reason.startswith("no target"):
        return f"{side}: no target. Mark it as [[this]], or add a column '{side}_target'"
    return f"{side}: {skipped.reason}"


def _is_marked(text: str) -> bool:
    return "[[" in text or "</" in text


def _differing(base: Example, source: Example) -> list[Example]:
    """From the first word that differs to the last."""
    spans = [word_spans(use.text) for use in (base, source)]
    first, second = (
        [use.text[slice(*span)] for span in own]
        for use, own in zip((base, source), spans, strict=True)
    )
    before = _shared(first, second)
    after = _shared(first[before:][::-1], second[before:][::-1])
    if before + after == min(len(first), len(second)):
        raise RowError("no word of the base is replaced in the source: mark the targets with [[ ]]")
    return [
        replace(use, spans=(Span(own[before].start, own[-1 - after].end),))
        for use, own in zip((base, source), spans, strict=True)
    ]


def _shared(first: list[str], second: list[str]) -> int:
    unequal = (
        at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other
    )
    return next(unequal, min(len(first), len(second)))


def _answered(table: Table, pair: list[Example], group: str) -> list[Example]:
    answered = []
    for side, use in zip(SIDES, pair, strict=True):
        if not (answer := table.column(f"{side}_{ANSWER}")[use.row].strip()):
            raise RowError(f"the column '{side}_{ANSWER}' is empty")
        blanks = list(BLANK.finditer(use.text))
        if len(blanks) > 1:
            raise RowError(f"{side}: it has {len(blanks)} blanks, and the answer goes in one")
        if any(b.start() < end and start < b.end() for b in blanks for start, end in use.spans):
            raise RowError(f"{side}: its target {quoted(use.surface)} holds the blank")
        answered.append(replace(use, labels={ANSWER: answer, GROUP: group}))
    return answered
