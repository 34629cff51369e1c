"""The whole analysis again on shuffled numbers: the folds, strengths and choice of layer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from polyseme.activations import Vectors
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.journal import Keep, unkept
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.shuffling import permuted, permuted_how
from polyseme_analyzer.probing.tuning import Tuned, choose_layers
from polyseme_analyzer.regression.layers import regress_layer
from polyseme_analyzer.regression.splits import split_numbers
from polyseme_analyzer.resampling import Floats, p_value


class Permutations:
    """Layers come one at a time. Each shuffle is drawn again for each, which saves holding it."""

    def __init__(
        self, rows: Rows, options: ProbeOptions, concept: Concept | None, keep: Keep = unkept
    ) -> None:
        self._rows, self._options, self._concept, self._keep = rows, options, concept, keep
        #: For each shuffle and layer: each split's validation, and its part of the unexplained.
        self._found: list[dict[int, tuple[list[Tuned], Floats]]] = [
            {} for _ in range(options.permutations)
        ]

    def add(self, number: int, layer: Vectors, advance: Callable[[int], None]) -> None:
        for draw, found in enumerate(self._found):
            rows = permuted(self._rows, self._options.seed, draw)
            splits, numbers = split_numbers(rows, self._options), rows.numbers
            own = regress_layer(
                layer, numbers, splits, self._options, advance, self._concept, keep=self._keep
            )
            truth = np.concatenate([numbers[split.test] for split in splits])
            folds = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
            errors = np.bincount(folds, (own.predicted[:, 0] - truth) ** 2)
            found[number] = own.tuned, errors / (len(truth) * truth.var())

    def columns(self, r2: float) -> dict[str, Any]:
        null = np.array([self._r2(found) for found in self._found])
        how = permuted_how(self._rows)
        return {"p": p_value(r2, null), "permuted_r2": null.mean(), "permuted": how}

    @staticmethod
    def _r2(found: dict[int, tuple[list[Tuned], Floats]]) -> float:
        chosen = choose_layers({number: tuned for number, (tuned, _) in found.items()})
        return 1 - float(sum(found[layer][1][fold] for fold, layer in enumerate(chosen)))
