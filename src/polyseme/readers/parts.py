"""A part of a corpus: the rows that ``where`` keeps, under the numbers that their file has."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme.corpus import Corpus, Example, Skipped, describe_skipped, place
from polyseme.errors import InputError
from polyseme.readers.conditions import Filter, columns_named, listed
from polyseme.readers.labels import label_key
from polyseme.readers.options import PartOptions, ReadOptions
from polyseme.readers.rows import first_and_count, quoted


class Rows(NamedTuple):
    """What a filter is applied to."""

    source: str
    #: All that it can name, for each target or pair that can be used.
    usable: pd.DataFrame
    skipped: Sequence[Skipped]
    #: The input's own columns, by row, and the rows in which those cannot be trusted.
    table: pd.DataFrame | None
    malformed: Collection[int]

    @property
    def every(self) -> pd.DataFrame:
        """With the skipped rows too, so that a part that has no other is not overlooked."""
        sound = [each for each in self.skipped if each.row not in self.malformed]
        if self.table is None or not sound:
            return self.usable
        return pd.concat([self.usable, placed(self.table, sound)], ignore_index=True)

    def choose(self, options: PartOptions) -> tuple[NDArray[np.bool_], list[Skipped], list[str]]:
        """Which usable rows are kept, the skipped ones that still count, and any warnings."""
        exact = isinstance(options, ReadOptions) and options.exact_labels
        chooser = Filter(self.usable, self.source, exact)
        kept, skipped = chooser.keeps(options.where), self._still_skipped(options.where, exact)
        if not kept.any():
            names = sorted(set().union(*map(columns_named, options.where)))
            notes = [f"{quoted(name)} holds {listed(chooser.cells(name))}" for name in names]
            notes += [f"skipped is {describe_skipped(self.source, each)}" for each in skipped[:1]]
            raise InputError(
                f"{self.source}: the filter {options.condition} keeps no usable row: "
                + "; ".join(notes)
            )
        return kept, skipped, chooser.warnings

    def _still_skipped(self, where: Sequence[str], exact: bool) -> list[Skipped]:
        """A row that the filter leaves out is no fault. That cannot be told of a malformed one."""
        if self.table is None or not self.skipped:
            return list(self.skipped)
        rows = placed(self.table, self.skipped)
        known = [each for each in where if columns_named(each) <= _names(rows)]
        kept = Filter(rows, self.source, exact, careful=False).keeps(known)
        return list(compress(self.skipped, kept | [s.row in self.malformed for s in self.skipped]))


def own_columns(corpus: Corpus, examples: Sequence[Example] | None = None) -> pd.DataFrame:
    """The input's columns, with a row for each of these examples, or else of the corpus's."""
    examples = corpus.examples if examples is None else examples
    if corpus.table is None:
        labels = [example.labels for example in examples]
        return pd.DataFrame(labels, columns=corpus.label_names, index=range(len(labels))).fillna("")
    return table_rows(corpus.table, [example.row for example in examples])


def table_rows(table: pd.DataFrame, rows: Sequence[int]) -> pd.DataFrame:
    """An index that has a name becomes a column."""
    if len(set(rows)) < len(rows):
        # pandas' own strings would hold a copy of a text for each of its targets.
        texts = [name for name, dtype in table.dtypes.items() if isinstance(dtype, pd.StringDtype)]
        table = table.astype(dict.fromkeys(texts, object))
    named = any(table.index.names) and not set(table.index.names) & set(table.columns)
    return table.iloc[list(rows)].reset_index(drop=not named)


def placed(
    table: pd.DataFrame, rows: Sequence[tuple[int, int, *tuple[object, ...]]]
) -> pd.DataFrame:
    """These rows of the table, each of which begins with its ``row`` and ``line``."""
    own = table_rows(table, [each[0] for each in rows])
    free = [(at, name) for at, name in enumerate(("row", "line")) if name not in _names(own)]
    return own.assign(**{name: np.array([each[at] for each in rows]) for at, name in free})


def filtered_columns(corpus: Corpus) -> pd.DataFrame:
    """All that ``where`` and ``by`` can name, with a row for each target or pair.

    A pair has no value in a label on which its two sides differ.
    """
    rows = _rows(corpus)
    if corpus.paired:
        first, second = (rows.usable.iloc[side::2].reset_index(drop=True) for side in range(2))
        rows = rows._replace(usable=first.where(first.astype(str) == second.astype(str)))
    return rows.every


def kept_rows(corpus: Corpus, options: PartOptions) -> Corpus:
    """The examples that ``options.where`` keeps. A pair is kept if both its sides are."""
    if not options.where or not corpus.examples:
        return corpus
    kept, skipped, warnings = _rows(corpus).choose(options)
    if corpus.paired:
        sides = kept.reshape(-1, 2)
        kept = np.repeat(sides.all(axis=1), 2)
        if not kept.any():
            raise InputError(f"{corpus.source}: the filter is true of both sides of no pair")
        if len(halves := np.flatnonzero(sides[:, 0] != sides[:, 1])):
            first = corpus.examples[2 * halves[0]]
            at = first_and_count(place(first.row, first.line), len(halves))
            warnings.append(
                f"{corpus.source}, {at}: the filter is true of one side only, so the pair is "
                "left out"
            )
    examples = list(compress(corpus.examples, kept))
    rows = {example.row for example in examples}
    return replace(
        corpus,
        examples=examples,
        skipped=skipped,
        warnings=[*corpus.warnings, *warnings],
        doubts={row: doubts for row, doubts in corpus.doubts.items() if row in rows},
        whole=corpus.whole or corpus.examples,
    )


def _rows(corpus: Corpus) -> Rows:
    table, examples = own_columns(corpus), corpus.examples
    taken = _names(table)
    added: dict[str, list[object]] = {
        name: [example.labels.get(name, "") for example in examples]
        for name in corpus.label_names
        if name not in taken
    }
    for name in ("surface", "row", "line"):
        if name not in taken and name not in added:
            added[name] = [getattr(example, name) for example in examples]
    usable = pd.concat([table, pd.DataFrame(added)], axis=1)
    return Rows(corpus.source, usable, corpus.skipped, corpus.table, corpus.malformed)


def _names(table: pd.DataFrame) -> set[str]:
    return {label_key(str(name)) for name in table.columns}
