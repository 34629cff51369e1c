"""The whole analysis again on shuffled labels: the folds, the strengths and the choice of layer."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from polyseme.activations import Vectors
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.journal import Keep, unkept
from polyseme_analyzer.probing.layers import probe_layer
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.shuffling import permuted, permuted_how
from polyseme_analyzer.probing.splits import make_splits
from polyseme_analyzer.probing.tuning import Tuned, choose_layers
from polyseme_analyzer.resampling import p_value


class Permutations:
    """Layers come one at a time. Each shuffle is drawn again for each, which saves holding it."""

    def __init__(
        self, rows: Rows, options: ProbeOptions, concept: Concept | None, keep: Keep = unkept
    ) -> None:
        self._rows, self._concept, self._keep = rows, concept, keep
        self._options = replace(options, control_task=False, description_length=False)
        #: For each shuffle and layer: each split's validation, and how many it got right.
        self._found: list[dict[int, list[tuple[Tuned, int]]]] = [
            {} for _ in range(options.permutations)
        ]

    def add(self, number: int, layer: Vectors, device: str, advance: Callable[[int], None]) -> None:
        for draw, found in enumerate(self._found):
            rows = permuted(self._rows, self._options.seed, draw)
            splits = make_splits(rows, self._options)
            probed = probe_layer(
                layer, rows, splits, self._options, device, advance, self._concept, self._keep
            )
            parts = np.split(probed.predicted, np.cumsum([len(s.test) for s in splits])[:-1])
            right = [
                int(np.sum(p == rows.labels[s.test])) for p, s in zip(parts, splits, strict=True)
            ]
            found[number] = list(zip(probed.tuned, right, strict=True))

    def columns(self, accuracy: float, scored: int) -> dict[str, Any]:
        null = np.array([self._right(found) for found in self._found]) / scored
        return {
            "p": p_value(accuracy, null),
            "permuted_accuracy": null.mean(),
            "permuted": permuted_how(self._rows),
        }

    @staticmethod
    def _right(found: dict[int, list[tuple[Tuned, int]]]) -> int:
        chosen = choose_layers({n: [tuned for tuned, _ in own] for n, own in found.items()})
        return sum(found[layer][fold][1] for fold, layer in enumerate(chosen))
