"""The corpus with its edits, as a table with marked targets that every command reads."""

import tempfile
from dataclasses import replace
from pathlib import Path

from polyseme.corpus import Corpus
from polyseme.readers.marked_copy import marked_table, write_marked
from polyseme.readers.marks import DOUBTS
from polyseme_flows.explore.labelled import Labelled


def export(labelled: Labelled, read: Corpus | None) -> bytes:
    """As CSV. Given the corpus as it was ``read``, its skipped rows are not lost."""
    columns = {str(name): cells.tolist() for name, cells in labelled.labels.items()}
    examples = [
        labelled.uses.example(number, {name: cells[number] for name, cells in columns.items()})
        for number in range(len(labelled.uses))
    ]
    paired = "pair" in columns and columns.get("side") == ["1", "2"] * (len(examples) // 2)
    # Pairs whose rows are not known, or whose sides were relabelled, are written use by use.
    paired = paired and len({example.row for example in examples}) == len(examples) // 2
    corpus = replace(read or Corpus(()), examples=examples, paired=paired)
    table = marked_table(corpus, corpus.skipped, {})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.csv")
        write_marked(table if corpus.skipped else table.drop(columns=DOUBTS), path)
        return path.read_bytes()
