"""People's scores of how much each word changed."""

import math
from collections.abc import Callable, Sequence

from polyseme.corpus import Corpus, describe_skipped, place
from polyseme.errors import InputError
from polyseme.readers.matching import fold
from polyseme.readers.numbers import as_number, read_numbers
from polyseme.readers.records import Table
from polyseme.readers.rows import quoted
from polyseme.readers.tables import read_table
from polyseme_flows.settings import Source
from polyseme_flows.steps.words import WORD

_WORDS = ("word", "lemma", "target")
_SCORES = ("change_graded", "graded", "score", "gold", "change")
#: No rank correlation of fewer words has an interval.
LEAST_WORDS = 5


def read_gold(file: Source, corpus: Corpus) -> tuple[dict[str, float], list[str]]:
    """The scores of the corpus's words, and warnings. Without a file, the corpus's own, if any."""
    words = sorted({use.labels[WORD] for use in corpus.examples})
    source = ""
    if not isinstance(file, str) or file:
        table = read_table(file, expected=_WORDS + _SCORES)
        source = table.source
        given, warnings = _of_table(table), list(table.warnings)
    elif _SCORES[0] in corpus.label_names:
        given, warnings = _of_corpus(corpus), []
    else:
        return {}, []
    folded = {fold(word): score for word, score in given.items()}
    found = {word: given.get(word, folded.get(fold(word), math.nan)) for word in words}
    scores = {word: score for word, score in found.items() if not math.isnan(score)}
    if len(scores) < LEAST_WORDS:
        cause = (
            f"{source or corpus.source} has scores for {len(scores)} of the corpus's {len(words)} "
            f"words, and a rank correlation needs {LEAST_WORDS}"
        )
        if source:
            raise InputError(f"{cause}. The corpus spells its first word {quoted(words[0])}")
        return {}, [cause]
    if lacking := [word for word in words if word not in scores]:
        warnings.append(
            f"{len(lacking)} of {len(words)} words have no gold score, such as {quoted(lacking[0])}"
        )
    return scores, warnings


def _of_table(table: Table) -> dict[str, float]:
    if table.faults:
        raise InputError(describe_skipped(table.source, table.skipped[0]))
    headers, lines = list(table.columns), list(table.lines)
    word, score = (next((n for n in own if n in headers), "") for own in (_WORDS, _SCORES))
    if len(headers) == 2 and as_number(headers[1]) is not None:
        # SemEval's files have no header.
        words, cells = ([name, *table.columns[name]] for name in headers)
        lines = [max(0, lines[0] - 1), *lines]
    elif word and score:
        words, cells = table.columns[word], table.columns[score]
    else:
        raise InputError(
            f"{table.source} needs the columns 'word' and 'score'. {table.describe_columns()}"
        )
    return _scores(words, cells, lambda n: f"{table.source}, {place(n, lines[n])}")


def _of_corpus(corpus: Corpus) -> dict[str, float]:
    uses = corpus.examples
    return _scores(
        [use.labels[WORD] for use in uses],
        [use.labels.get(_SCORES[0], "") for use in uses],
        lambda n: f"{corpus.source}, {place(uses[n].row, uses[n].line)}",
    )


def _scores(
    words: Sequence[str], cells: Sequence[str], where: Callable[[int], str]
) -> dict[str, float]:
    scores: dict[str, float] = {}
    for n, score in enumerate(read_numbers("score", cells, where)):
        if not math.isnan(score) and not words[n].strip():
            raise InputError(f"{where(n)}: this score has no word")
        if not math.isnan(score) and scores.setdefault(words[n].strip(), score) != score:
            raise InputError(f"{where(n)}: {quoted(words[n])} has another score above")
    return scores
