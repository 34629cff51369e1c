"""Turn the rows of a table into examples."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from polyseme.corpus import Corpus, Example, Skipped, Span
from polyseme.readers import aspect
from polyseme.readers.columns import Columns, assign_columns
from polyseme.readers.labels import label_key, merge_spellings, near_duplicate
from polyseme.readers.options import ReadOptions
from polyseme.readers.records import Table
from polyseme.readers.rows import RowError
from polyseme.readers.segmenters import WordFinder
from polyseme.readers.targets import Located, Locator


def table_corpus(
    table: Table, options: ReadOptions, *, sentences: bool, frame: pd.DataFrame | None
) -> Corpus:
    """``sentences`` makes each sentence its own target. ``frame`` is the DataFrame given."""
    named = not (sentences or options.all_words)
    columns = assign_columns(table, options, targets=named)
    locator = Locator(table, columns, options)
    finder = WordFinder(() if named or sentences else table.columns[columns.text], options)
    whole = (
        partial(_whole_sentence, locator) if sentences else partial(_every_word, locator, finder)
    )
    locate: Callable[[int], Located] = locator.locate if named else whole
    labels, merges = _labels(table, columns, options)

    examples: list[Example] = []
    skipped = []
    for row, sentence in enumerate(table.columns[columns.text]):
        try:
            if row in table.faults:
                raise RowError(table.faults[row])
            if not sentence.strip():
                raise RowError(f"the column {columns.text!r} is empty")
            row_labels = {name: values[row] for name, values in labels.items()}
            examples.extend(_in_context(table, columns, row, locate(row), row_labels))
        except RowError as error:
            locator.doubts.forget(row)
            skipped.append(Skipped(row, table.lines[row], str(error), sentence))

    warnings = [*table.warnings, *(f"{table.source}: {note}" for note in finder.warnings)]
    warnings += [
        f"{table.source}: {note}" for note in (*columns.warnings, *locator.warnings, *merges)
    ]
    for name in filter(None, (columns.before, columns.after)):
        for row in dict.fromkeys(example.row for example in examples):
            if table.columns[name][row] == "NA":
                locator.doubts.add(row, f"{name!r} is NA, which the model reads as text: empty it")
    warnings += locator.doubts.warnings(table.source, table.lines)
    whole_units = "whole sentences" if sentences else "every word"
    reading = {
        **table.reading,
        "text": " + ".join(filter(None, (columns.before, columns.text, columns.after))),
        **(locator.describe() if named else {"targets": whole_units}),
        "labels": ", ".join(columns.labels) or "none",
    }
    if frame is None:
        frame = replace(table, columns={**table.columns, **labels}).frame
    else:
        frame = _with_merged_labels(frame, table, labels)
    target = None if columns.lemma_aside else columns.target
    corpus = Corpus(examples, table.source, skipped, warnings, reading, target, frame)
    return replace(corpus, doubts=locator.doubts.by_row())


def _with_merged_labels(
    frame: pd.DataFrame, table: Table, labels: Mapping[str, list[str]]
) -> pd.DataFrame:
    """The user's frame or, if labels were merged, a copy in which only they have changed."""
    for at, name in enumerate(label_key(str(title)) for title in frame.columns):
        if name in labels and labels[name] != table.columns[name]:
            cells = zip(frame.iloc[:, at], table.columns[name], labels[name], strict=True)
            frame = frame.copy(deep=False)
            frame.isetitem(at, [given if old == new else new for given, old, new in cells])
    return frame


def _labels(
    table: Table, columns: Columns, options: ReadOptions
) -> tuple[dict[str, list[str]], list[str]]:
    labels = {name: table.columns[name] for name in columns.labels}
    if options.exact_labels:
        return labels, []
    warnings: list[str] = []
    for name, values in labels.items():
        # An aspect file's verb is a copy of the word in the sentence, not a label that was typed.
        if (name, table.reading.get("format")) == ("verb", aspect.FORMAT):
            continue
        labels[name], merged = merge_spellings(name, values)
        warnings += filter(None, (merged, near_duplicate(name, labels[name])))
    return labels, warnings


def _whole_sentence(locator: Locator, row: int) -> Located:
    sentence, _ = locator.unmarked(row)
    return sentence, [(Span(0, len(sentence)),)]


def _every_word(locator: Locator, finder: WordFinder, row: int) -> Located:
    sentence, _ = locator.unmarked(row)
    if not (words := finder.words(sentence)):
        raise RowError("the text has no word")
    return sentence, [(word,) for word in words]


def _in_context(
    table: Table, columns: Columns, row: int, located: Located, labels: Mapping[str, str]
) -> Iterator[Example]:
    sentence, targets = located
    if not (columns.before or columns.after):
        yield from (Example(sentence, spans, labels, row, table.lines[row]) for spans in targets)
        return
    before, after = (
        cell if name and (cell := table.columns[name][row]).strip() else ""
        for name in (columns.before, columns.after)
    )
    text = " ".join(filter(None, (before, sentence, after)))
    shift = len(before) + 1 if before else 0
    extent = Span(shift, shift + len(sentence))
    for spans in targets:
        moved = tuple(Span(start + shift, end + shift) for start, end in spans)
        yield Example(text, moved, labels, row, table.lines[row], extent)
