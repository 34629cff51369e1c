"""Whether a column holds classes or numbers, and when the user may have meant something else."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from polyseme.corpus import Corpus, place
from polyseme.errors import InputError
from polyseme.readers.numbers import as_number, is_missing, mostly_numbers, read_numbers
from polyseme.readers.rows import quoted
from polyseme_flows.steps.words import words_of

_SENSE_COLUMN = re.compile(r"(?<![^\W_])(word)?(senses?|meanings?|sens|bedeutung)(id|no)?(?![a-z])")
_NUMBERED = re.compile(r"(?:[^\W\d]{1,5}[ _#.-]?)??(\d{1,2})(?:\.0)?|[a-z]")
# The shortest usual rating scale.
_SCALE_POINTS = 5
_FEW_VALUES = 10
_ROWS_FOR_OUTLIER = 20


def cells_of(corpora: Sequence[Corpus], label: str) -> list[str]:
    return [e.labels.get(label, "") for corpus in corpora for e in corpus.examples]


def has_fractions(cells: Sequence[str]) -> bool:
    """Whether most are numbers and one is not whole. ``3.0`` is, and ``1,000`` may not be."""
    return mostly_numbers(cells) and any(
        (number := as_number(cell)) is not None
        and (not number.is_integer() or bool(re.fullmatch(r"\s*[1-9]\d{0,2},000\s*", cell)))
        for cell in set(cells)
    )


def as_numbers(corpora: Sequence[Corpus], label: str, guessed: bool) -> list[Corpus]:
    """With each label written as Python writes it, or empty. The files share one notation."""
    places = [f"{c.source}, {place(e.row, e.line)}" for c in corpora for e in c.examples]
    try:
        numbers = read_numbers(label, cells_of(corpora, label), places.__getitem__)
    except InputError as error:
        raise InputError(f"{error}. If {label} holds classes, give --label-as classes") from error
    written = iter("" if np.isnan(number) else repr(number) for number in numbers)
    first, *rest = (
        replace(
            c, examples=[replace(e, labels={**e.labels, label: next(written)}) for e in c.examples]
        )
        for c in corpora
    )
    values = np.array(numbers)
    warnings = _outlier(values, label, places)
    if guessed and (count := len(np.unique(values[~np.isnan(values)]))) <= _FEW_VALUES:
        warnings.append(
            f"{label} is read as numbers, though it has only {count} values. If they are codes, "
            "such as the senses 1.1 and 1.2, give --label-as classes"
        )
    return [replace(first, warnings=[*first.warnings, *warnings]), *rest]


def _outlier(values: np.ndarray, label: str, places: Sequence[str]) -> list[str]:
    known = ~np.isnan(values)
    if known.sum() < _ROWS_FOR_OUTLIER:
        return []
    distances = np.abs(np.where(known, values - values[known].mean(), 0))
    far = int(distances.argmax())
    if not distances[far] or np.sum((distances / distances[far]) ** 2) > 2:
        return []
    return [
        f"{places[far]}: the {label} {values[far]:g} alone makes up most of the variance, and so "
        "decides R². If it is a slip, or a code for no answer, correct it or empty the cell"
    ]


def scale_hint(cells: Sequence[str], label: str) -> list[str]:
    """For whole numbers that are taken as classes without the user's word."""
    values = {cell for cell in cells if not is_missing(cell)}
    if len(values) < _SCALE_POINTS or not mostly_numbers(cells):
        return []
    return [
        f"{label} holds whole numbers, which are taken as {len(values):,} classes in no order. "
        "For a rating or a count, --label-as numbers fits a regression"
    ]


def pooled_senses(corpora: Sequence[Corpus], label: str) -> list[str]:
    """For senses of several words: by the column's name, or as each word counts 1, 2, 3."""
    senses: defaultdict[str, set[str]] = defaultdict(set)
    words = (word for own in words_of(corpora) for word in own)
    for word, cell in zip(words, cells_of(corpora, label), strict=True):
        if cell.strip():
            senses[word].add(cell.strip())
    several = [word for word, own in senses.items() if len(own) > 1]
    if len(several) < 2:
        return []
    named = bool(_SENSE_COLUMN.search(label))
    advice = f"`polyseme meanings --sense {label}` tells each word's senses apart by themselves"
    first, *others = several
    shared = ((word, senses[first] & senses[word]) for word in others)
    other, common = next(((word, both) for word, both in shared if both), ("", set[str]()))
    numbered = all(_NUMBERED.fullmatch(s.lower()) for own in senses.values() for s in own)
    if common and numbered and (named or _counts_up([senses[word] for word in several])):
        code, doubt = quoted(min(common)), f"if {label} numbers each word's senses, " * (not named)
        return [
            f"{doubt}`probe` pools different words' senses: {code} of {quoted(first)} and {code} "
            f"of {quoted(other)} are one class. {advice}"
        ]
    return [
        f"`probe` pools the senses of {len(senses):,} words, so it also earns credit for telling "
        f"the words apart. {advice}"
    ] * named


def _counts_up(senses: Sequence[set[str]]) -> bool:
    """Whether most words have 1 to n, or 0 to n, with no gap. 0 and 1 alone are a yes or no."""
    found = [{as_number(sense) for sense in own} for own in senses]
    every = set().union(*found)
    start = 0 if 0 in every else 1
    whole = sum(own == set(range(start, start + len(own))) for own in found)
    return every != {0, 1} and 2 * whole > len(found)
