"""The probes that stand beside one on erased vectors, and the tables that compare them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.activations import Vectors
from polyseme_analyzer.probing.controls import commonest_by_word, majority
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.journal import Keep, unkept
from polyseme_analyzer.probing.layers import probe_layer
from polyseme_analyzer.probing.remainder import Guessed, guess_erased, halve, verdict
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.scores import HeldOut, Scale
from polyseme_analyzer.probing.splits import Split
from polyseme_analyzer.resampling import Floats

#: The probes that are fitted at each layer and split, besides the one on erased vectors.
CONTROLS = ("unerased", "random", "concept_before", "concept_after")
#: A probe sits at an optimum, where the luck of its training rows hardly moves its accuracy. An
#: eraser does not, so what it costs varies more. The factor was set by simulation.
ESTIMATED_ERASER = 1.6


class Task(NamedTuple):
    """How outcomes for the label to predict are scored."""

    #: Its column.
    score: str
    held: Scale
    #: For what an erasure costs.
    drops: Scale
    baselines: Mapping[str, float]

    @classmethod
    def of_classes(cls, rows: Rows, splits: Sequence[Split]) -> "Task":
        scored = np.concatenate([split.test for split in splits])
        erased, labels = rows.erased, rows.labels
        guesses = {
            "majority": [majority(rows, split) for split in splits],
            "lookup_by_concept": [
                commonest_by_word(erased[train], labels[train], erased[test])
                for train, test, _ in splits
            ],
        }
        right = {name: np.mean(np.concatenate(g) == labels[scored]) for name, g in guesses.items()}
        held, drops = HeldOut.of(rows, scored), HeldOut.of(rows, scored, ESTIMATED_ERASER)
        return cls("accuracy", held, drops, right)


class _Layer(NamedTuple):
    #: For each probe, its outcome on each row.
    outcomes: Mapping[str, Floats]
    #: How many were erased, and of how many.
    directions: int
    width: int


class Erasure:
    """``concept`` is the erased label. Arrays run over the test rows of one split after another."""

    def __init__(
        self, rows: Rows, splits: Sequence[Split], options: ProbeOptions, task: Task, held: HeldOut
    ) -> None:
        """``held`` scores the probes for the concept."""
        self.concept = Concept(rows.erased)
        #: What each control for the task erases.
        self.controls = {"unerased": None, "random": replace(self.concept, shuffle=options.seed)}
        self._rows, self._splits = replace(rows, labels=rows.erased), splits
        self._options = replace(options, control_task=False, description_length=False)
        self._truth = np.concatenate([rows.erased[split.test] for split in splits])
        self._task, self._held = task, held
        self._layers: dict[int, _Layer] = {}
        self._halves = [halve(self._rows, split, options) for split in splits]

    def add(
        self,
        number: int,
        layer: Vectors,
        outcomes: Mapping[str, Floats],
        directions: int,
        device: str,
        advance: Callable[[int], None],
        keep: Keep = unkept,
    ) -> bool:
        """``outcomes`` are the task's: ``erased``, and each of ``controls``.

        Fits the probes for the concept, and returns whether all of them converged.
        """
        rows, options = self._rows, self._options
        before = probe_layer(layer, rows, self._splits, options, device, advance, keep=keep)
        after, converged = [], before.converged
        for split, halves in zip(self._splits, self._halves, strict=True):
            after.append(np.full(len(split.test), np.nan))
            if halves:
                guess = partial(guess_erased, layer, rows.labels, halves, options, device)
                guessed, settled = keep(Guessed, guess)
                after[-1][:] = guessed == rows.labels[split.test]
                converged &= settled
            advance(1)
        own = {
            "concept_before": 1.0 * (before.predicted == self._truth),
            "concept_after": np.concatenate(after),
        }
        self._layers[number] = _Layer({**outcomes, **own}, directions, layer.shape[1])
        return converged

    def tables(self, chosen: Sequence[int], best: int) -> dict[str, pd.DataFrame]:
        """``chosen`` holds the layer that each split chose for its probe on erased vectors."""
        at = np.repeat(chosen, [len(split.test) for split in self._splits])
        layers = self._layers
        pooled = {
            name: np.select(
                [at == n for n in layers], [own.outcomes[name] for own in layers.values()]
            )
            for name in ("erased", *CONTROLS)
        }
        by_layer = [self._row(n, own.outcomes, own.directions) for n, own in layers.items()]
        overall = self._row(best, pooled, max(layers[n].directions for n in chosen))
        return {"erasure": pd.DataFrame(by_layer), "best_erasure": pd.DataFrame([overall])}

    def warnings(self, model: str) -> list[str]:
        _, most, width = max(self._layers.values(), key=lambda own: own.directions)
        if 2 * most < width:
            return []
        return [
            f"{self._options.erase} has so many classes that erasing it takes {most} of the "
            f"{width} directions of {model}. Read the {self._task.score} beside that of random "
            "directions"
        ]

    def _row(
        self, layer: int, outcomes: Mapping[str, Floats], directions: int
    ) -> dict[str, object]:
        task, erased = self._task, outcomes["erased"]
        found = {
            name: (task.held if name in self.controls else self._held).rate(outcomes[name])
            for name in CONTROLS
        }
        found["drop"] = task.drops.gain(outcomes["unerased"], erased)
        found["drop_from_random"] = task.drops.gain(outcomes["random"], erased)
        row: dict[str, object] = {"layer": layer}
        row |= zip((task.score, "low", "high"), task.held.rate(erased), strict=True)
        for name, estimate in found.items():
            row |= estimate.columns(name)
        common = np.concatenate([majority(self._rows, s) for s in self._splits]) == self._truth
        row |= {**task.baselines, "concept_majority": common.mean()}
        row |= {"directions": directions, "n": len(erased)}
        remainder = self._held.gain(outcomes["concept_after"], common)
        return row | remainder.columns("remainder") | {"check": verdict(remainder)}
