"""Labels that are shuffled within each word, or over all rows, with groups kept in mind."""

from dataclasses import replace

import numpy as np

from polyseme_analyzer.probing.groups import Integers, uniform
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.resampling import generator


def varies_within_words(rows: Rows) -> bool:
    """Whether most training rows are of words with several labels, so that a shuffle tells."""
    words, labels = rows.words[~rows.is_test], rows.labels[~rows.is_test]
    return bool(np.mean(~uniform(words, labels)) >= 0.5)


def permuted(rows: Rows, seed: int, draw: int) -> Rows:
    """For a permutation test. Training rows and test rows each keep their own labels."""
    rng, labels = generator(seed, f"permutation {draw}"), rows.labels.copy()
    within_words = varies_within_words(rows)
    for part in filter(len, map(np.flatnonzero, (~rows.is_test, rows.is_test))):
        labels[part] = shuffled(rows, part, within_words, rng)
    return replace(rows, labels=labels)


def permuted_how(rows: Rows) -> str:
    return "within each word" if varies_within_words(rows) else "over all rows"


def shuffled(rows: Rows, part: Integers, within_words: bool, rng: np.random.Generator) -> Integers:
    """The labels of these rows. Rows that share a group and a label are not independent draws.

    So a group with one label trades it whole with another. Failing that, so do a word's rows in
    one group. Any that are left are shuffled among themselves.
    """
    labels, groups = rows.labels[part], rows.groups[part]
    words = rows.words[part] if within_words else np.zeros_like(part)
    if uniform(groups, labels).all():
        words = np.where(uniform(groups, words), words, -1)
    cells = np.unique(groups * (words.max() + 2) + words + 1, return_inverse=True)[1]
    whole = uniform(cells, labels)
    units = np.where(whole, cells, len(part) + np.arange(len(part)))
    _, first, members = np.unique(units, return_index=True, return_inverse=True)
    strata = np.where(whole, words, -2 - cells)[first]
    drawn = np.empty(len(first), dtype=np.int64)
    drawn[np.argsort(strata, kind="stable")] = np.lexsort((rng.random(len(first)), strata))
    return np.asarray(labels[first][drawn][members])
