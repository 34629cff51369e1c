"""From the cells that people filled in to the single ratings of each pair."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from polyseme.corpus import Corpus, Example, place
from polyseme.errors import InputError
from polyseme.readers.matching import fold
from polyseme.readers.numbers import as_number, is_missing, mostly_numbers, read_numbers
from polyseme.readers.rows import quoted

_LABELS = {
    **dict.fromkeys(("t", "true", "y", "yes", "same", "1"), 1.0),
    **dict.fromkeys(("f", "false", "n", "no", "different", "0"), 0.0),
}
_USAGE_GRAPH = "judgments of a word usage graph"


def single_ratings(corpus: Corpus, columns: Sequence[str], same: str) -> list[list[float]]:
    """For each pair, one for each column that is filled, or for each annotator of a usage graph."""
    firsts = corpus.examples[::2]
    if list(columns) == ["rating"] and _USAGE_GRAPH in corpus.reading.get("format", ""):
        return [by_rater(json.loads(use.labels["judgments"])) for use in firsts]
    read = [_column(corpus, column, same) for column in columns]
    return [[value for value in row if not math.isnan(value)] for row in zip(*read, strict=True)]


def by_rater(ratings: Iterable[tuple[str, float]]) -> list[float]:
    """Someone who rated a pair twice counts once. Ratings with no name are of different people."""
    given = defaultdict(list)
    for number, (rater, value) in enumerate(ratings):
        given[fold(rater).strip() or number].append(value)
    return [fmean(values) for values in given.values()]


def in_file(corpus: Corpus, use: Example) -> str:
    """In a folder, whose line its line is."""
    return f" ({use.labels['file']})" if "files" in corpus.reading else ""


def _column(corpus: Corpus, column: str, same: str) -> list[float]:
    firsts = corpus.examples[::2]
    cells = [use.labels[column] for use in firsts]

    def where(number: int) -> str:
        use = firsts[number]
        return f"{corpus.source}, {place(use.row, use.line)}{in_file(corpus, use)}"

    for number, second in enumerate(corpus.examples[1::2]):
        if second.labels[column] != cells[number]:
            raise InputError(
                f"{where(number)}: each side has its own {quoted(column)}, and a rating is of the "
                f"pair. If these are two raters, give --rating for each column, with its number"
            )
    if not same and mostly_numbers(cells):
        return read_numbers(column, cells, where)
    labels = _two_labels(corpus.source, column, cells, same) if same else _LABELS
    for number, cell in enumerate(cells):
        if not is_missing(cell) and _key(cell) not in labels:
            remedy = (
                "is a third label, and --same allows two"
                if same
                else "is no number, and none of T, F, yes, no, same and different. If there are "
                "two labels, say with --same which means the same sense"
            )
            raise InputError(f"{where(number)}: the {column} {quoted(cell)} {remedy}")
    return [labels.get(_key(cell), math.nan) for cell in cells]


def _two_labels(source: str, column: str, cells: Sequence[str], same: str) -> dict[str, float]:
    keys = [_key(cell) for cell in cells if not is_missing(cell)]
    if _key(same) not in keys:
        raise InputError(f"{source}: no pair has the {column} {quoted(same)}, which --same names")
    other = max(sorted(set(keys) - {_key(same)}), key=keys.count, default="")
    return {other: 0.0, _key(same): 1.0} if other else {_key(same): 1.0}


def _key(cell: str) -> str:
    return fold(cell).strip() if (number := as_number(cell)) is None else f"{number:g}"
