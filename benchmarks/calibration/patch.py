"""The intervals and tests of patching, from simulated effects.

A text has a value, skewed as real log odds are. A patch carries a share of the difference between
two texts, so a text that is lent as a control counts in two pairs.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.calibration.cells import Cell, Interval, Test
from polyseme_flows.patch import summary
from polyseme_flows.patch.pairs import lenders

_DRAWS = 49
_MEAN = 3.0


def _texts(rng: np.random.Generator, sizes: tuple[int, ...]) -> tuple[np.ndarray, ...]:
    """The groups, and the values of each pair's base, source and unrelated text."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    strength = (rng.gamma(4, 0.25, len(sizes))[groups] + rng.gamma(4, 0.25, len(groups))) / 2
    values = _MEAN * strength[:, None] * [-1, 1] + rng.normal(0, 0.3, (len(groups), 2))
    lent = [values[next(offers)] for offers in lenders(groups, rng)]
    return groups, *values.T, np.array(lent)


def _interval(name: str, row: pd.Series, column: str, truth: float) -> Interval:
    own = f"{column}_" * (column != "effect")
    return Interval(name, row[f"{own}low"], row[f"{own}high"], truth)


def states(rng: np.random.Generator, sizes: tuple[int, ...]) -> Iterator[Interval | Test]:
    groups, base, source, lent = _texts(rng, sizes)
    count = len(groups)

    def noise() -> np.ndarray:
        return 0.2 * rng.standard_t(4, count)

    carried = rng.beta(2, 3, count)
    cells = [
        (carried * (source - base), carried * (lent - base), noise()),
        # Any other text does what the source does, and then any change at all.
        (noise() - base, noise() - base, noise()),
        (noise() - base, noise(), noise() - base),
        (noise(), noise(), noise()),
    ]
    patches = pd.concat(
        pd.DataFrame({"site": "target", "layer": n, "effect": a, "unrelated": b, "random": c})
        for n, (a, b, c) in enumerate(cells)
    )
    sample = summary.Sample(source - base, groups)
    found = summary.by_cell(patches, sample, summary.of_state)
    first = found.iloc[0]
    yield Interval("the whole effect", *sample.mean(sample.whole)[1:], 2 * _MEAN)
    yield _interval("an effect", first, "effect", 0.4 * 2 * _MEAN)
    yield _interval("its share of the whole", first, "share", 0.4)
    yield _interval("an unrelated source", first, "unrelated", 0.4 * _MEAN)
    yield _interval("a random change", first, "random", 0)
    yield Test("beyond both controls, anywhere", first["p"] < 0.05, False)
    yield Test("beyond both controls, anywhere", (found["p"][1:] < 0.05).any(), True)


def subspaces(rng: np.random.Generator, sizes: tuple[int, ...]) -> Iterator[Interval | Test]:
    """Each subspace has an effect of its own, which no number of pairs averages away."""
    groups, base, source, _ = _texts(rng, sizes)
    whole = source - base
    sample = summary.Sample(whole, groups)
    shares = rng.normal(0.02, 0.05, _DRAWS + 1)
    effects = whole[:, None] * shares + rng.normal(0, 0.2, (len(groups), _DRAWS + 1))
    rows = pd.DataFrame(effects, columns=["removed", *(f"removed_{n}" for n in range(_DRAWS))])
    idle = pd.Series(summary.of_removal(sample, rows))
    used = summary.of_removal(sample, rows.assign(removed=rows["removed"] + 0.2 * whole))
    yield _interval("random subspaces", idle, "random", 0.02 * 2 * _MEAN)
    yield Test("beyond random subspaces", idle["p_raw"] < 0.05, True)
    yield Test("beyond random subspaces", used["p_raw"] < 0.05, False)


_DESIGNS = {
    "20 pairs": (1,) * 20,
    "40 pairs in 10 items": (4,) * 10,
    "120 pairs in 6 items": (20,) * 6,
    "200 pairs in items of 2 or 18": (2, 18) * 10,
    "500 pairs": (1,) * 500,
}
CELLS = [
    Cell(f"{design}, {simulate.__name__}", partial(simulate, sizes=sizes), design == "20 pairs")
    for simulate in (states, subspaces)
    for design, sizes in _DESIGNS.items()
]
