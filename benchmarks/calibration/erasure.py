"""Erasure: what the label loses, and the check. The truths are found as for the probe."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, partial
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.calibration.cells import Cell, Interval, Test
from benchmarks.calibration.labelled import Design
from polyseme_analyzer.probing.analysis import analyse
from polyseme_analyzer.probing.erasing import Concept, Eraser
from polyseme_analyzer.probing.requests import TOLERATED, ProbeOptions

OPTIONS = ProbeOptions("y", strengths=(10.0,), control_task=False, erase="concept")
_NAMES = {
    "accuracy": "accuracy after erasure",
    "unerased": "accuracy of a control",
    "random": "accuracy of a control",
    "concept_before": "accuracy of a control",
    "concept_after": "accuracy of the check",
    "drop": "drop",
    "drop_from_random": "drop",
    "remainder": "remainder",
}


def weakened(share: float = 0.5) -> AbstractContextManager[object]:
    """While this holds, an eraser removes only that share of its directions."""
    erase = Concept.erase

    def partly(concept: Concept, values: np.ndarray, rows: np.ndarray) -> Eraser:
        matrix, directions = erase(concept, values.copy(), rows)
        matrix = share * matrix + (1 - share) * np.eye(len(matrix))
        values[:] = values @ matrix
        return Eraser(matrix, directions)

    return patch.object(Concept, "erase", partly)


def _erase(design: Design, rng: np.random.Generator, tested: int = 0) -> pd.Series:
    """The concept is the label in half the groups and a coin in the rest, and has its own axis."""
    rows, layers = design.draw(rng, tested)
    copied, coin = rng.integers(2, size=(2, rows.groups.max() + 1))[:, rows.groups]
    concept = np.where(copied, rows.labels, coin)
    layers[1:, :, -1] += 3 * concept
    options = replace(OPTIONS, seed=int(rng.integers(2**31)))
    found = analyse(replace(rows, erased=concept), layers[1:].__getitem__, [0], options, "")
    row = found.tables["best_erasure"].iloc[0]
    return row.rename({"low": "accuracy_low", "high": "accuracy_high"})


@cache
def _truth(design: Design) -> pd.Series:
    rng, fold = np.random.default_rng(1), replace(design, rows=design.rows * 4 // 5)
    return pd.DataFrame(_erase(fold, rng, 1000)[list(_NAMES)] for _ in range(200)).mean()


def simulate(design: Design, rng: np.random.Generator) -> Iterator[Interval | Test]:
    row, truth = _erase(design, rng), _truth(design)
    for column, name in _NAMES.items():
        yield Interval(name, row[f"{column}_low"], row[f"{column}_high"], truth[column])
    yield Test("the check fails", row["check"] == "failed", truth["remainder"] <= TOLERATED)


def sabotage(design: Design, rng: np.random.Generator) -> Iterator[Test]:
    with weakened():
        check = _erase(design, rng)["check"]
    yield Test("the check fails", check == "failed", null=False)
    yield Test("the check passes", check == "passed", null=True)


CELLS = [
    Cell("40 rows", partial(simulate, Design(40, 2))),
    Cell("200 rows in pairs of near copies", partial(simulate, Design(200, 2, size=2, alike=0.9))),
    Cell("2,000 rows, one in four rare", partial(simulate, Design(2000, 2, shares=(0.75, 0.25)))),
    Cell("200 rows, an eraser of half strength", partial(sabotage, Design(200, 2)), quick=True),
]
