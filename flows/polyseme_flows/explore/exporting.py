"""The corpus with its edits, as a table with marked targets that every command reads."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from polyseme.corpus import Corpus
from polyseme.readers.marked_copy import marked_csv, marked_table
from polyseme.readers.marks import DOUBTS
from polyseme_flows.explore.labelled import Labelled

#: The input's rows that are held as objects at a time.
_ROWS = 5000


def export(labelled: Labelled, read: Corpus | None) -> Iterator[bytes]:
    """As CSV. Given the corpus as it was ``read``, its skipped rows are not lost."""
    corpus = replace(read or Corpus(()), paired=_is_paired(labelled))
    parts = list(_tables(labelled, corpus))
    names = dict.fromkeys(name for part in parts for name in part)
    columns = [name for name in names if corpus.skipped or name != DOUBTS]
    return (
        marked_csv(part.reindex(columns=columns, fill_value=""), first=not number)
        for number, part in enumerate(parts)
    )


def _is_paired(labelled: Labelled) -> bool:
    """Pairs whose sides were relabelled are written use by use."""
    labels, rows = labelled.labels, labelled.uses.rows
    if "pair" not in labels or "side" not in labels:
        return False
    pairs = len(rows) // 2
    return labels["side"].tolist() == ["1", "2"] * pairs and len(set(rows)) == pairs


def _tables(labelled: Labelled, corpus: Corpus) -> Iterator[pd.DataFrame]:
    uses = labelled.uses
    # Which columns a pair's sides share is decided over all pairs.
    edges = [] if corpus.paired else np.unique(uses.rows)[_ROWS::_ROWS].tolist()
    for low, high in pairwise([-np.inf, *edges, np.inf]):
        numbers = np.flatnonzero((low <= uses.rows) & (uses.rows < high))
        cells = {str(name): own.iloc[numbers].tolist() for name, own in labelled.labels.items()}
        examples = [
            uses.example(number, {name: own[at] for name, own in cells.items()})
            for at, number in enumerate(numbers.tolist())
        ]
        skipped = [own for own in corpus.skipped if low <= own.row < high]
        yield marked_table(replace(corpus, examples=examples), skipped, {})
