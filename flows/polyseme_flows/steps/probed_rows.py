"""The rows that a study gives to the analyzer's probes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from polyseme.corpus import Corpus, Example
from polyseme.errors import InputError
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Unused, select_rows
from polyseme_analyzer.probing.splits import make_splits
from polyseme_analyzer.regression.splits import split_numbers


def unused_rows(
    corpora: Sequence[Corpus], options: ProbeOptions, numbers: bool = False
) -> Sequence[Unused]:
    """Divide the rows as the analyzer will, so that bad input fails before any model runs.

    A second corpus is the test file, and its examples are counted on from the first's.
    """
    train, *test = (corpus.examples for corpus in corpora)
    try:
        rows = select_rows(train, test[0] if test else [], options, numbers=numbers)
        (split_numbers if numbers else make_splits)(rows, options)
    except InputError as error:
        raise InputError(f"{' and '.join(c.source for c in corpora)}: {error}") from error
    return rows.unused


def blanked(examples: Sequence[Example], numbers: Collection[int], label: str) -> list[Example]:
    """Those of these numbers lose the label, and so keep their vectors and enter no fold."""
    return [
        replace(example, labels={**example.labels, label: ""}) if number in numbers else example
        for number, example in enumerate(examples)
    ]
