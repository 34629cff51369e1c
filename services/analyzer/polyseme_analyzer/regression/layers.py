"""Fit the regressions of one layer, and predict the held-out rows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from polyseme.activations import Vectors
from polyseme_analyzer.probing.controls import control_labels
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.journal import Keep, unkept
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.shuffling import shuffled
from polyseme_analyzer.probing.splits import Split
from polyseme_analyzer.probing.tuning import Tuned
from polyseme_analyzer.regression.ridge import Ridge, tune
from polyseme_analyzer.resampling import Floats, generator


class Regressed(NamedTuple):
    """Each array runs over the test rows of one split after another."""

    #: For each split.
    tuned: list[Tuned]
    #: (rows, 1 + draws): for each column of ``Targets``.
    predicted: Floats
    #: The most that any split erased.
    directions: int


class _Fitted(NamedTuple):
    """One split's part of ``Regressed``."""

    strength: float
    accuracy: float
    loss: float
    predicted: Floats
    directions: int


class Targets(NamedTuple):
    """What one split's probes learn, and are scored by: the label, then each draw of a control."""

    train: Floats
    test: Floats


def make_targets(rows: Rows, split: Split, options: ProbeOptions, by_word: bool = False) -> Targets:
    """The control task gives each word one number. ``by_word`` shuffles within words instead."""
    values, draws = np.array(rows.classes, dtype=np.float64), range(options.control_draws)
    columns = [rows.labels]
    if options.control_task:
        columns += [control_labels(rows, split, options.seed, draw) for draw in draws]
    elif by_word:
        rng = generator(options.seed, f"shuffled {split.test[0]}")
        for _ in draws:
            columns.append(rows.labels.copy())
            columns[-1][split.train] = shuffled(rows, split.train, True, rng)
    numbers = values[np.column_stack(columns)]
    return Targets(numbers[split.train], numbers[split.test])


def regress_layer(
    layer: Vectors,
    numbers: Floats,
    splits: Sequence[Split],
    options: ProbeOptions,
    advance: Callable[[int], None],
    concept: Concept | None = None,
    targets: Sequence[Targets] = (),
    keep: Keep = unkept,
) -> Regressed:
    """Without ``targets``, of the numbers alone. A control gets their strength."""

    def fit(fold: int, split: Split) -> _Fitted:
        tuned = tune(layer, numbers, split.trials, options, concept)
        ridge = Ridge(layer, split.train, options.whiten, concept)
        learned = targets[fold].train if targets else numbers[split.train, None]
        predicted = ridge.fit(learned, tuned.strength).predict(layer[split.test])
        return _Fitted(*tuned, predicted, ridge.eraser.directions if ridge.eraser else 0)

    fits = []
    for fold, split in enumerate(splits):
        fits.append(keep(_Fitted, partial(fit, fold, split)))
        advance(1)
    return Regressed(
        [Tuned(own.strength, own.accuracy, own.loss) for own in fits],
        np.concatenate([own.predicted for own in fits]),
        max(own.directions for own in fits),
    )


def of_chosen(
    found: dict[int, Regressed], chosen: Sequence[int], splits: Sequence[Split]
) -> Floats:
    """The predictions, with each split's taken from the layer that it chose."""
    ends = np.cumsum([0, *(len(split.test) for split in splits)])
    return np.concatenate([found[n].predicted[ends[k] : ends[k + 1]] for k, n in enumerate(chosen)])
