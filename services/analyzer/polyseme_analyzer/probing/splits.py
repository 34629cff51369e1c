"""Training, validation and test rows. No group is ever on two sides."""

from typing import NamedTuple

import numpy as np

from polyseme.errors import InputError
from polyseme_analyzer.intervals import dominated
from polyseme_analyzer.probing.folds import stratified
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.resampling import generator

_INNER_FOLDS = 3
# Further inner folds are tried only until this many rows have been validated.
_ENOUGH_VALIDATION_ROWS = 300
_FEW_GROUPS = 20


class Trial(NamedTuple):
    """Two parts of the training rows, on which a strength and a layer are tried."""

    fit: Integers
    validation: Integers


class Split(NamedTuple):
    train: Integers
    test: Integers
    trials: list[Trial]


def make_splits(rows: Rows, options: ProbeOptions) -> list[Split]:
    """The one split that the test rows give, or else the folds of a cross-validation."""
    train, given = np.flatnonzero(~rows.is_test), bool(rows.is_test.any())
    sizes = np.unique(rows.groups[train], return_counts=True)[1]
    groups, least = len(sizes), 2 if given else max(3, options.folds)
    tie = f"one text or one {options.group}" if options.group else "one text"
    if groups < least:
        purpose = "validation" if given else f"cross-validation in {options.folds} folds"
        remedy = "" if given or groups < 3 else f". Try --folds {groups}"
        raise InputError(
            f"too few groups: rows of {tie} stay together, which leaves {groups}, and {purpose} "
            f"needs {least}{remedy}"
        )
    if given:
        return [Split(train, np.flatnonzero(rows.is_test), make_trials(rows, train, options))]
    if dominated(sizes):
        raise InputError(
            f"rows of {tie} stay together, which chains {sizes.max()} of the {len(train)} rows "
            "into one group and leaves too few to cross-validate with. Use --test, a narrower "
            "--group, or one target a text"
        )
    rng = generator(options.seed, "folds")
    folds = stratified(rows.groups, rows.words, rows.labels, options.folds, rng)
    parts = [(train[folds != fold], train[folds == fold]) for fold in range(options.folds)]
    for _, test in parts:
        # Two folds can leave a single group to train on.
        if groups - len(np.unique(rows.groups[test])) < 2:
            raise InputError(f"too few groups for {options.folds} folds: try --folds 3")
    return [Split(rest, test, make_trials(rows, rest, options)) for rest, test in parts]


def make_trials(rows: Rows, train: Integers, options: ProbeOptions) -> list[Trial]:
    """``train`` must hold at least two groups."""
    rng = generator(options.seed, "trials")
    folds = stratified(rows.groups[train], rows.words[train], rows.labels[train], _INNER_FOLDS, rng)

    def sample(part: Integers) -> Integers:
        return np.sort(rng.permutation(part)[: options.tuning_rows])

    trials: list[Trial] = []
    # A fold with most of the rows is better learned from than validated on.
    for fold in np.unique(folds)[::-1]:
        validated = sum(len(trial.validation) for trial in trials)
        if validated < _ENOUGH_VALIDATION_ROWS and np.mean(folds == fold) <= 0.5:
            trials.append(Trial(sample(train[folds != fold]), sample(train[folds == fold])))
    return trials


def group_warnings(rows: Rows, splits: list[Split]) -> list[str]:
    scored = np.concatenate([split.test for split in splits])
    sizes = np.unique(rows.groups[scored], return_counts=True)[1]
    warnings = []
    if len(sizes) < _FEW_GROUPS:
        warnings.append(
            f"the scored rows form few independent groups ({len(sizes)}), so the intervals are "
            "wide, and only a very large gain could be shown"
        )
    elif sizes.max() > len(scored) / 4:
        warnings.append(
            f"shared texts and groups join {sizes.max()} of the {len(scored)} scored rows into "
            "one group, so the intervals are wide or missing"
        )
    return warnings


def split_warnings(rows: Rows, splits: list[Split]) -> list[str]:
    warnings, scored = group_warnings(rows, splits), sum(len(split.test) for split in splits)
    if len(splits) > 1:
        unseen = sum(
            np.isin(rows.labels[s.test], rows.labels[s.train], invert=True).sum() for s in splits
        )
        if unseen:
            warnings.append(
                f"{unseen} of {scored} rows have a class that occurs in no other fold, so "
                "they count as errors"
            )
    return warnings
