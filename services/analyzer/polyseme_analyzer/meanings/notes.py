"""What a reader should know of the words that were, and were not, scored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from polyseme.readers.numbers import is_missing
from polyseme.readers.rows import quoted
from polyseme_analyzer.meanings.scoring import Scoring
from polyseme_analyzer.meanings.uses import NONE, Word

_NAMED = 5


def notes(words: Sequence[Word], scorings: Sequence[Scoring], shuffles: int) -> list[str]:
    scored = [scoring.word for scoring in scorings]
    return [*_unscored(words), *_uses(scored), *_tests(scorings, shuffles)]


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)
    return ", ".join(names[:_NAMED]) + more


def _unscored(words: Sequence[Word]) -> Iterator[str]:
    by_obstacle = defaultdict(list)
    for word in words:
        by_obstacle[word.obstacle].append(quoted(word.name))
    for obstacle, names in by_obstacle.items():
        if obstacle:
            yield f"a word is listed but not scored if {obstacle}: {_some(names)}"


def _uses(words: Sequence[Word]) -> Iterator[str]:
    lone = [
        f"{quoted(word.names[sense])} of {quoted(word.name)}"
        for word in words
        for sense in np.unique(word.senses[word.scored & ~word.learnable])
    ]
    if lone:
        cause = "no training row has it" if words[0].tested else "it is in only one text or group"
        yield (
            f"a sense cannot be learnt if {cause}: {_some(lone)}. Its uses count as errors in "
            "the accuracy, and are left out of the balanced accuracy"
        )
    if blanks := sorted({quoted(n) for word in words for n in word.names if is_missing(n)}):
        yield f"only an empty cell has no sense, so these count as senses: {_some(blanks)}"
    if count := sum(np.sum(word.senses == NONE) for word in words):
        yield f"uses without a sense are given a prediction, and are not scored: {count:,}"
    if count := sum(word.overlaps.sum() for word in words):
        yield (
            "training rows that share their text or group with a test row of their word are not "
            f"learnt from: {count:,}. --overlap keep would use them"
        )
    if count := sum(word.shared for word in words):
        yield (
            "test rows that have a near copy, their text or their group among the training rows "
            f"can inflate the accuracy: {count:,}"
        )
    if count := sum(word.near_copies or 0 for word in words if not word.tested):
        yield f"uses that have near copies of their sentence are held out with those: {count:,}"
    if alike := [quoted(word.name) for word in words if word.near_copies is None]:
        yield (
            f"the sentences of {_some(alike)} are so alike that near copies cannot be held out "
            "together. If some derive from one item, name its column with --group, or the "
            "accuracy may be too high"
        )


def _tests(scorings: Sequence[Scoring], shuffles: int) -> Iterator[str]:
    level = 0.05 / len(scorings)
    if 1 / (shuffles + 1) >= level:
        yield (
            f"{shuffles:,} shuffles cannot give a p below 0.05 once it is corrected for the "
            f"number of words: that takes {20 * len(scorings):,}"
        )
    if few := [quoted(own.word.name) for own in scorings if own.shuffles.least_p() >= level]:
        yield (
            f"the scored uses of {_some(few)} can be shuffled in so few ways that even perfect "
            "predictions may not be significant. More uses or groups of the rarer senses would help"
        )
