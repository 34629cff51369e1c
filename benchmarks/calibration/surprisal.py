"""Surprisal: the mean of a condition, and contrasts within items and between groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.calibration.cells import Cell, Interval, Test
from polyseme_flows.surprisal.contrasts import contrasts, means

#: Of a word's own bits, which have a gamma distribution.
MEAN = 7.5


@dataclass(frozen=True)
class Design:
    #: In each condition.
    units: tuple[int, ...]
    #: ``items`` are in all conditions, ``texts`` hold words of all, and ``nested`` groups of one.
    kind: str
    #: The mean number of targets of a unit in a condition.
    size: int = 1
    effect: float = 0
    #: The share of an item's conditions that are lost.
    missing: float = 0
    #: At 1, most words are all but certain and a few are not, as for a masked model.
    shape: float = 3


def draw(design: Design, rng: np.random.Generator) -> pd.DataFrame:
    own = rng.gamma(design.shape, MEAN / design.shape, sum(design.units))
    parts = []
    for number, count in enumerate(design.units):
        units = np.arange(count) + sum(design.units[:number]) * (design.kind == "nested")
        # An effect differs between items, and is skewed too.
        factors = rng.gamma(36, (1 + design.effect / MEAN * (number == 1)) / 36, count)
        sizes = (1 + rng.poisson(design.size - 1, count)) * (rng.random(count) >= design.missing)
        bits = np.repeat(own[units] * factors, sizes)
        bits *= rng.gamma(3, 1 / 3, len(bits)) if design.size > 1 else 1
        parts.append((np.repeat(units, sizes), np.full(len(bits), str(number)), bits))
    units, conditions, bits = map(np.concatenate, zip(*parts, strict=True))
    grouped = design.kind == "items" or (design.kind == "nested" and design.size > 1)
    labels = {"condition": conditions, "group": units.astype(str) if grouped else "", "target": "w"}
    return pd.DataFrame(
        {"bits": bits, "bits_corrected": bits, "n_tokens": 1, "text_id": units, **labels}
    )


def simulate(design: Design, rng: np.random.Generator) -> Iterator[Interval | Test]:
    rows, conditions = draw(design, rng), list(map(str, range(len(design.units))))
    mean, pairs = means(rows, conditions).iloc[0], contrasts(rows, conditions)
    first, name = pairs.iloc[0], "within items" if design.kind == "items" else "unpaired"
    yield Interval("mean", mean["low"], mean["high"], MEAN)
    yield Interval(f"contrast, {name}", first["low"], first["high"], design.effect)
    yield Test(f"any pair differs, {name}", (pairs["p"] < 0.05).any(), not design.effect)


_DESIGNS = {
    "12 items in 2 conditions, no effect": Design((12, 12), "items"),
    "20 items in 2 conditions, very skewed, no effect": Design((20, 20), "items", shape=1),
    "24 items in 2 conditions, 1 bit": Design((24, 24), "items", effect=1),
    "24 items in 4 conditions, a tenth lost, no effect": Design((24,) * 4, "items", missing=0.1),
    "16 items of 8 words in 2 conditions, no effect": Design((16, 16), "items", 8),
    "12 and 60 single targets, no effect": Design((12, 60), "nested"),
    "40 and 40 single targets, 3 bits": Design((40, 40), "nested", effect=3),
    "10 and 20 documents of 30 words, no effect": Design((10, 20), "nested", 30),
    "20 texts with words of both conditions, no effect": Design((20, 20), "texts", 4),
}

CELLS = [
    Cell(name, partial(simulate, own), quick=name.startswith("12 items"))
    for name, own in _DESIGNS.items()
]
