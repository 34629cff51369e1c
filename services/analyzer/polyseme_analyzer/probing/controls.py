"""What can be predicted without the model, and the control task. All learn from training rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.shuffling import varies_within_words
from polyseme_analyzer.probing.splits import Split
from polyseme_analyzer.resampling import Floats, generator

# Any probe memorises fewer words than this, so its control task says nothing of the probe.
_FEWEST_WORDS = 20


def chance(rows: Rows, split: Split) -> Floats:
    """How often each test row is got by guessing each label as often as it occurs in training."""
    counts = np.bincount(rows.labels[split.train], minlength=len(rows.classes))
    return np.asarray(counts[rows.labels[split.test]] / len(split.train))


def majority(rows: Rows, split: Split) -> Integers:
    return np.full(len(split.test), np.bincount(rows.labels[split.train]).argmax())


def lookup(rows: Rows, split: Split) -> Integers:
    words = rows.words
    return commonest_by_word(words[split.train], rows.labels[split.train], words[split.test])


def commonest_by_word(words: Integers, labels: Integers, asked: Integers) -> Integers:
    """The word's commonest label. Ties, and new words, go to the commonest label overall."""
    overall = np.bincount(labels)
    cells, counts = np.unique(words * len(overall) + labels, return_counts=True)
    word, label = np.divmod(cells, len(overall))
    order = np.lexsort((label, overall[label], counts, word))
    best = order[np.append(np.diff(word[order]) != 0, True)]
    table = np.full(max(words.max(), asked.max()) + 1, overall.argmax())
    table[word[best]] = label[best]
    return table[asked]


def new_words(rows: Rows, splits: Sequence[Split]) -> NDArray[np.bool_]:
    """For the test rows of one split after another, whether training lacks the word."""
    words = rows.words
    return np.concatenate([np.isin(words[s.test], words[s.train], invert=True) for s in splits])


def choose_control(
    rows: Rows, splits: Sequence[Split], options: ProbeOptions
) -> tuple[ProbeOptions, bool, list[str]]:
    """The options without a control task that would mislead, whether labels that are shuffled
    within each word stand in for it, and a warning."""
    if not (options.control_task and (reason := against_control_task(rows, splits))):
        return options, False, []
    by_word = varies_within_words(rows)
    warning = (
        f"there is no selectivity: the control task gives each word one label, and {reason}"
        + ". The control shuffles the labels within each word instead" * by_word
    )
    return replace(options, control_task=False), by_word, [warning]


def against_control_task(rows: Rows, splits: Sequence[Split]) -> str:
    """Why selectivity would mislead, if it would."""
    if (count := len(np.unique(rows.words[~rows.is_test]))) < _FEWEST_WORDS:
        return f"the training rows have too few different words for it ({count})"
    if new_words(rows, splits).mean() > 0.5:
        return "most of the scored rows have a word that training lacks"
    return ""


def control_labels(rows: Rows, split: Split, seed: int, draw: int = 0) -> Integers:
    """For every row, its word's one random label. Each is about as common as it really is.

    Only memorising the words can predict these (Hewitt and Liang, "Designing and Interpreting
    Probes with Control Tasks"). Independent draws would leave the classes more lopsided than the
    real ones, and so easier to guess.
    """
    counts = np.bincount(rows.words)
    order = generator(seed, f"control task {draw}").permutation(len(counts))
    places = np.empty(len(counts))
    places[order] = (np.cumsum(counts[order]) - counts[order] / 2) / len(rows.words)
    pool = np.sort(rows.labels[split.train])
    return np.asarray(pool[(places[rows.words] * len(pool)).astype(np.int64)])
