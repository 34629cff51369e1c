"""A part of a corpus: the rows that ``where`` keeps, under the numbers that their file has."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme.corpus import Corpus, Example, Skipped, place
from polyseme.errors import InputError
from polyseme.readers.conditions import Filter, columns_named, listed
from polyseme.readers.labels import label_key
from polyseme.readers.options import PartOptions, ReadOptions
from polyseme.readers.rows import first_and_count, quoted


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


def filtered_columns(corpus: Corpus) -> pd.DataFrame:
    """All that a filter can name: the input's columns, the labels, and where each target is."""
    table, examples = own_columns(corpus), corpus.examples
    taken = {label_key(str(name)) for name in table.columns}
    added: dict[str, list[object]] = {
        name: [example.labels.get(name, "") for example in examples]
        for name in corpus.label_names
        if name not in taken
    }
    for name in ("surface", "row", "line"):
        if name not in taken and name not in added:
            added[name] = [getattr(example, name) for example in examples]
    return pd.concat([table, pd.DataFrame(added)], axis=1)


def kept_rows(corpus: Corpus, options: PartOptions) -> Corpus:
    """The examples that ``options.where`` keeps. A pair is kept if both its sides are."""
    if not options.where or not corpus.examples:
        return corpus
    exact = isinstance(options, ReadOptions) and options.exact_labels
    kept, warnings = choose(filtered_columns(corpus), corpus.source, options.where, exact)
    if corpus.paired:
        sides = kept.reshape(-1, 2)
        kept = np.repeat(sides.all(axis=1), 2)
        if len(halves := np.flatnonzero(sides[:, 0] != sides[:, 1])):
            first = corpus.examples[2 * halves[0]]
            at = first_and_count(place(first.row, first.line), len(halves))
            warnings.append(
                f"{corpus.source}, {at}: the filter is true of one side only, so the pair is "
                "left out"
            )
        if not kept.any():
            raise InputError(f"{corpus.source}: the filter is true of both sides of no pair")
    examples = [example for example, keep in zip(corpus.examples, kept, strict=True) if keep]
    rows = {example.row for example in examples}
    return replace(
        corpus,
        examples=examples,
        skipped=still_skipped(corpus.skipped, corpus.table, corpus.malformed, options.where, exact),
        warnings=[*corpus.warnings, *warnings],
        doubts={row: doubts for row, doubts in corpus.doubts.items() if row in rows},
    )


def choose(
    rows: pd.DataFrame, source: str, where: Sequence[str], exact: bool
) -> tuple[NDArray[np.bool_], list[str]]:
    """Which rows are kept, and the warnings. It is an error if none is."""
    chooser = Filter(rows, source, exact)
    kept = chooser.keeps(where)
    if not kept.any():
        held = "; ".join(
            f"{quoted(name)} holds {listed(chooser.cells(name))}"
            for name in sorted(set().union(*map(columns_named, where)))
        )
        raise InputError(f"{source}: the filter keeps no usable row: {describe(where)}. {held}")
    return kept, chooser.warnings


def still_skipped(
    skipped: Sequence[Skipped],
    table: pd.DataFrame | None,
    malformed: Collection[int],
    where: Sequence[str],
    exact: bool,
) -> list[Skipped]:
    """A row that the filter leaves out is no fault. That cannot be told of a malformed one."""
    if table is None or not skipped:
        return list(skipped)
    rows = table_rows(table, [each.row for each in skipped])
    names = {label_key(str(name)) for name in rows.columns}
    places = {name: [getattr(each, name) for each in skipped] for name in {"row", "line"} - names}
    known = [each for each in where if columns_named(each) <= names | set(places)]
    kept = Filter(rows.assign(**places), "", exact, careful=False).keeps(known)
    return [each for each, keep in zip(skipped, kept, strict=True) if keep or each.row in malformed]


def describe(where: Sequence[str]) -> str:
    """As one filter."""
    return " and ".join(f"({each})" if len(where) > 1 else each for each in where)
