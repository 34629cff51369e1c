"""Answers, as a table beside the rows that they are about."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from polyseme.activations import Alignment
from polyseme.corpus import Corpus, Example, Skipped, describe_skipped, name_aside
from polyseme.readers.parts import own_columns
from polyseme.readers.records import cell_text
from polyseme.requests.tuning import Classified
from polyseme.results import skipped_table
from polyseme.results.target_rows import describe_rows, making_room

log = logging.getLogger(__name__)

_OWN = ("predicted", "probability", "reason")


def with_own_columns(
    table: pd.DataFrame, corpus: Corpus, examples: Iterable[Example]
) -> pd.DataFrame:
    """With the input's columns after its own. It has a row for each of these examples."""
    return beside(table, own_columns(corpus, list(examples)))


def beside(table: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """An input's column whose name is taken is ``input_NAME``, unless it only repeats ours.

    The name ``model`` is always taken, since tables are stacked under it.
    """
    given = own.set_axis(table.index).rename(columns=str)
    given = given.loc[:, ~given.columns.duplicated()]
    repeated = [
        name
        for name in given.columns.intersection(table.columns)
        if list(map(cell_text, given[name].array)) == list(map(cell_text, table[name].array))
    ]
    given = given.drop(columns=repeated)
    for name in given.columns.intersection([*table.columns, "model"]):
        given = given.rename(columns={name: name_aside(name, {*table.columns, *given.columns})})
    return pd.concat([table, given], axis=1)


def likeliest(answer: Classified) -> pd.DataFrame:
    """Indexed by the numbers of the examples that have an answer."""
    columns = {
        "predicted": [answer.labels[code] for code in answer.probabilities.argmax(axis=1)],
        "probability": answer.probabilities.max(axis=1).astype(np.float64),
    }
    return pd.DataFrame(columns, [n for n, a in enumerate(answer.alignments) if not a.reason])


def beside_input(
    corpus: Corpus,
    alignments: Sequence[Alignment],
    predictions: pd.DataFrame,
    unaligned: Iterable[Skipped],
    warnings: Iterable[str],
) -> pd.DataFrame:
    """Every input row, in order. One without a prediction has a ``reason``, and is announced."""
    table = describe_rows(corpus, alignments)
    table = table.drop(columns=["spans", "tokens", "window_start", "window_end"])
    table = making_room(table, _OWN).join(predictions).assign(reason="")
    for warning in (*corpus.warnings, *warnings):
        log.warning("%s", warning)
    if skipped := sorted([*corpus.skipped, *unaligned]):
        first = describe_skipped(corpus.source, skipped[0])
        log.warning("rows without a prediction: %d. The first is %s", len(skipped), first)
        table = table.astype({"start": "Int64", "end": "Int64"})
        table = pd.concat([table, skipped_table(skipped)])
        if predictions["predicted"].dtype.kind != "f":
            table = table.fillna({"predicted": ""})
    return table.sort_values("row", kind="stable", ignore_index=True)
