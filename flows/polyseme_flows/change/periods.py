"""The two periods, and the uses that can be compared between them."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers.labels import label_key
from polyseme.readers.matching import fold
from polyseme.readers.rows import quoted, refuse_skipped
from polyseme_flows.change.settings import ChangeSettings
from polyseme_flows.steps.aligning import skip
from polyseme_flows.steps.words import WORD, with_words

_USUAL = ("period", "grouping")
_LISTED = 8


class Periods(NamedTuple):
    column: str
    first: str
    second: str


def comparable(corpus: Corpus, settings: ChangeSettings) -> tuple[Corpus, Periods]:
    """Without the uses of any third period. The other rows that go are listed as skipped."""
    column = _column(corpus, settings.period)
    (corpus,) = with_words([corpus], settings.word, [column, label_key(settings.group)])
    periods = Periods(column, *_two(corpus, column, settings.periods))
    seen = defaultdict(set)
    for use in corpus.examples:
        seen[use.labels[WORD]].add(use.labels[column])
    kept, skipped = [], []
    for use in corpus.examples:
        word, period = use.labels[WORD], use.labels[column]
        if not period.strip():
            skipped.append(skip(use, f"its {column} is empty"))
        elif period in periods[1:]:
            if lacking := set(periods[1:]) - seen[word]:
                skipped.append(skip(use, f"{quoted(word)} has no use in {quoted(lacking.pop())}"))
            else:
                kept.append(use)
    if not kept:
        raise InputError(
            f"{corpus.source}: no word has uses in both {quoted(periods.first)} and "
            f"{quoted(periods.second)}. If the targets are forms of one word, name its column "
            "with --word"
        )
    if settings.reading.strict:
        refuse_skipped(corpus.source, skipped)
    return replace(corpus, examples=kept, skipped=sorted([*corpus.skipped, *skipped])), periods


def _column(corpus: Corpus, given: str) -> str:
    names = corpus.label_names
    if column := label_key(given) or next((name for name in _USUAL if name in names), ""):
        return column
    raise InputError(
        f"{corpus.source}: say with --period which column holds each use's period, genre or "
        f"group. Its labels are: {', '.join(names) or 'none'}"
    )


def _two(corpus: Corpus, column: str, given: tuple[str, ...]) -> list[str]:
    values = sorted(filter(str.strip, {e.labels[column] for e in corpus.examples}), key=_naturally)
    listed = ", ".join(map(quoted, values[:_LISTED])) + ", …" * (len(values) > _LISTED)
    has = f"{corpus.source}: the column {column!r} has {listed or 'no values'}"
    spelled = {fold(value).strip(): value for value in values}
    chosen = [name if name in values else spelled.get(fold(name).strip(), name) for name in given]
    for name in chosen:
        if name not in values:
            raise InputError(f"{has}, and not {quoted(name)}")
    if len(set(chosen or values)) != 2:
        advice = "Choose two with --periods A B" if len(values) > 2 else "It needs two periods"
        raise InputError(f"{has}. {advice}")
    return chosen or values


def _naturally(value: str) -> list[str]:
    """900 comes before 1900."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", value)]
