"""Fit and score the probes of one layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.activations import Vectors
from polyseme_analyzer.probing.controls import control_labels
from polyseme_analyzer.probing.description_length import Code, online_code
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.fitting import Trainer
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.journal import Keep, unkept
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.shuffling import shuffled
from polyseme_analyzer.probing.splits import Split
from polyseme_analyzer.probing.tuning import Tuned, tune
from polyseme_analyzer.resampling import generator


@dataclass(frozen=True)
class Probed:
    """Each array runs over the test rows of one split after another."""

    #: For each split.
    tuned: list[Tuned]
    predicted: Integers
    probabilities: NDArray[np.float32]
    #: (rows, draws): whether the control task's probe was right; NaN without one.
    control: NDArray[np.float64]
    code: Code | None
    converged: bool
    #: The most that any split erased.
    directions: int


class _Fitted(NamedTuple):
    """One split's probe and its control task's, as ``Probed`` and ``Tuned`` describe them."""

    strength: float
    accuracy: float
    loss: float
    predicted: Integers
    probabilities: NDArray[np.float32]
    control: NDArray[np.float64]
    converged: bool
    directions: int


class Shuffled(NamedTuple):
    #: (test rows, draws).
    right: NDArray[np.float64]


def probe_layer(
    layer: Vectors,
    rows: Rows,
    splits: Sequence[Split],
    options: ProbeOptions,
    device: str,
    advance: Callable[[int], None],
    concept: Concept | None = None,
    keep: Keep = unkept,
) -> Probed:
    """``advance`` is called between fits, with the number of splits finished since it last was."""

    def fit(split: Split) -> _Fitted:
        tuned = tune(layer, rows.labels, split.trials, options, device, concept)
        advance(0)
        trainer = Trainer(layer, split.train, options, device, concept=concept)
        held, directions = layer[split.test], trainer.eraser.directions if trainer.eraser else 0
        readout = trainer.fit(rows.labels[split.train], tuned.strength)
        guesses, converged = readout.guess(held, device), readout.converged
        control = np.full((len(held), options.control_draws), np.nan)
        for draw in range(options.control_draws * options.control_task):
            advance(0)
            # Selectivity describes one probe, so the control task gets the same strength.
            by_word = control_labels(rows, split, options.seed, draw)
            readout = trainer.fit(by_word[split.train], tuned.strength)
            control[:, draw] = readout.guess(held, device).labels == by_word[split.test]
            converged &= readout.converged
        found = guesses.labels, guesses.probabilities, control
        return _Fitted(*tuned, *found, converged, directions)

    fits, code = [], None
    for split in splits:
        fits.append(keep(_Fitted, partial(fit, split)))
        advance(1)
    if options.description_length:
        on_block = partial(advance, 0)
        code = keep(Code, partial(online_code, layer, rows, options, device, on_block, concept))
        advance(1)
    return Probed(
        [Tuned(own.strength, own.accuracy, own.loss) for own in fits],
        np.concatenate([own.predicted for own in fits]),
        np.concatenate([own.probabilities for own in fits]),
        np.concatenate([own.control for own in fits]),
        code,
        all(own.converged for own in fits) and (code is None or code.converged),
        max(own.directions for own in fits),
    )


def probe_shuffled(
    layer: Vectors,
    rows: Rows,
    split: Split,
    strength: float,
    options: ProbeOptions,
    device: str,
    concept: Concept | None = None,
) -> Shuffled:
    """Whether the probe is right with its training labels shuffled by word.

    It can then learn only from which labels each word tends to have.
    """
    trainer = Trainer(layer, split.train, options, device, concept=concept)
    rng, held = generator(options.seed, f"shuffled {split.test[0]}"), layer[split.test]
    readouts = (
        trainer.fit(shuffled(rows, split.train, True, rng), strength)
        for _ in range(options.control_draws)
    )
    guesses = np.column_stack([readout.guess(held, device).labels for readout in readouts])
    return Shuffled(np.asarray(guesses == rows.labels[split.test, None], dtype=np.float64))
