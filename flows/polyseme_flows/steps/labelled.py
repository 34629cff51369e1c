"""Labelled corpora, for the studies that train on one file and score another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from polyseme.corpus import Corpus, Example
from polyseme.errors import InputError
from polyseme.readers.matching import fold
from polyseme.readers.rows import quoted

_CONTEXT = 80


@dataclass(frozen=True)
class Narrowed(Corpus):
    """A study uses some of its labels. The others go to the store too, for exports."""

    used: tuple[str, ...] = ()


def narrowed(corpus: Corpus, columns: Sequence[str]) -> Corpus:
    """For a study of these labels alone, which every example then has."""
    for column in columns:
        if column not in corpus.label_names:
            raise InputError(
                f"{corpus.source} has no label column {column!r}. "
                f"Its labels are: {', '.join(corpus.label_names) or 'none'}"
            )
    examples = [
        replace(e, labels={**e.labels, **{column: e.labels.get(column, "") for column in columns}})
        for e in corpus.examples
    ]
    return replace(Narrowed(**vars(corpus)), examples=examples, used=tuple(columns))


def used_labels(corpus: Corpus) -> Iterator[dict[str, str]]:
    """Of each example, those that can decide a figure, and so belong in a signature."""
    for example in corpus.examples:
        names = corpus.used if isinstance(corpus, Narrowed) else example.labels
        yield {name: example.labels[name] for name in names}


def respelled(test: Corpus, train: Corpus, label: str) -> Corpus:
    """A reader merges spellings within one file. ``Noun`` here must be ``noun`` there, too."""
    trained = {e.labels[label] for e in train.examples}
    spellings = {fold(value).strip(): value for value in sorted(trained)}
    changes = {
        value: spellings[key]
        for value in sorted({e.labels[label] for e in test.examples} - trained)
        if (key := fold(value).strip()) in spellings
    }
    if not changes:
        return test
    examples = [
        replace(e, labels={**e.labels, label: changes.get(e.labels[label], e.labels[label])})
        for e in test.examples
    ]
    old, new = next(iter(changes.items()))
    warning = (
        f"{test.source}: labels are spelled as in {train.source}, such as {quoted(old)} as "
        f"{quoted(new)}. --exact-labels keeps them apart"
    )
    return replace(test, examples=examples, warnings=[*test.warnings, warning])


def concordance(examples: Iterable[Example], context: int = _CONTEXT) -> pd.DataFrame:
    """Each target between its neighbours. Whole texts would repeat for each of their words."""
    lines = []
    for example in examples:
        (start, end), text = example.extent, example.text
        left = "…" * (start > context) + text[max(0, start - context) : start]
        right = text[end : end + context] + "…" * (end + context < len(text))
        lines.append((example.row, example.line, left, text[start:end], right))
    return pd.DataFrame(lines, columns=["row", "line", "left", "target", "right"])


def with_marks(lines: pd.DataFrame) -> "pd.Series[str]":
    """Each line of a concordance as one text, with its target in ``[[ ]]``."""
    return lines["left"] + "[[" + lines["target"] + "]]" + lines["right"]
