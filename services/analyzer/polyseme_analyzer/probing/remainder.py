"""The check of an erasure: what a probe still finds in rows that the eraser never saw.

On the eraser's own rows the classes have one mean, so a probe fitted there has no weights and
scores the majority class, whatever is left in other rows.
"""

from typing import NamedTuple

import numpy as np

from polyseme.activations import Vectors
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.fitting import Trainer
from polyseme_analyzer.probing.folds import stratified
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.requests import TOLERATED, ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.splits import Split, make_trials
from polyseme_analyzer.probing.tuning import tune
from polyseme_analyzer.resampling import Estimate, generator


class Halves(NamedTuple):
    """Of a split's training rows."""

    eraser: Integers
    probe: Split


class Guessed(NamedTuple):
    #: The erased label of a split's test rows.
    labels: Integers
    converged: bool


def halve(rows: Rows, split: Split, options: ProbeOptions) -> Halves | None:
    """``rows`` have the erased label as theirs. None if the groups are too few."""
    train, rng = split.train, generator(options.seed, "halves")
    side = stratified(rows.groups[train], rows.words[train], rows.labels[train], 2, rng)
    first, second = train[side == 0], train[side == 1]
    if min(len(np.unique(rows.groups[half])) for half in (first, second)) < 2:
        return None
    return Halves(first, Split(second, split.test, make_trials(rows, second, options)))


def guess_erased(
    layer: Vectors, labels: Integers, halves: Halves, options: ProbeOptions, device: str
) -> Guessed:
    erased = Trainer(layer, halves.eraser, options, device, concept=Concept(labels)).erased(layer)
    train, test, trials = halves.probe
    strength = tune(erased, labels, trials, options, device).strength
    readout = Trainer(erased, train, options, device).fit(labels[train], strength)
    return Guessed(readout.guess(erased[test], device).labels, readout.converged)


def verdict(remainder: Estimate) -> str:
    if remainder.low > TOLERATED:
        return "failed"
    return "passed" if remainder.high <= TOLERATED else "undecided"
