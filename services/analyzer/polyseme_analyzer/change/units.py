"""One word's uses, in the units that can be taken as independent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from polyseme.corpus import Example
from polyseme_analyzer.probing.groups import connected_groups
from polyseme_analyzer.resampling import Floats

Numbers = NDArray[np.intp]

#: A period needs this many units for a distance within it.
LEAST_UNITS = 2


@dataclass(frozen=True)
class Uses:
    """Uses of one period are one unit if they share a text or a group."""

    #: Their rows in a layer.
    rows: Numbers
    #: For each use, whether it is of the second period.
    later: NDArray[np.bool_]
    units: Numbers
    forms: Numbers

    @staticmethod
    def of(
        rows: Numbers, examples: Sequence[Example], later: NDArray[np.bool_], group: str
    ) -> "Uses":
        def firsts(keys: list[object]) -> Numbers:
            seen: dict[object, int] = {}
            return np.array([seen.setdefault((later[n], k), n) for n, k in enumerate(keys)])

        texts = firsts([" ".join(e.text.casefold().split()) for e in examples])
        groups = firsts([e.labels.get(group) or n for n, e in enumerate(examples)])
        units = connected_groups([texts, groups])
        forms = pd.factorize(np.array([e.surface for e in examples], dtype=object))[0]
        return Uses(rows, later, units, forms)

    @cached_property
    def later_units(self) -> NDArray[np.bool_]:
        return np.bincount(self.units, self.later) > 0

    @cached_property
    def unit_forms(self) -> Numbers:
        """Each unit's commonest."""
        counts = Counter(zip(self.units.tolist(), self.forms.tolist(), strict=True))
        commonest = dict(pair for pair, _ in reversed(counts.most_common()))
        return np.array([commonest[unit] for unit in range(len(commonest))])

    @property
    def testable(self) -> bool:
        return bool(np.bincount(self.later_units, minlength=2).min() >= LEAST_UNITS)

    @cached_property
    def _averaging(self) -> sparse.csr_array:
        weights = 1 / np.bincount(self.units)[self.units]
        return sparse.csr_array((weights, (self.units, np.arange(len(self.units)))))

    def means(self, vectors: Floats) -> Floats:
        """(units, width), from (uses, width)."""
        return np.asarray(self._averaging @ vectors)

    @property
    def form_shift(self) -> float:
        """The share of one period's uses that would need another form to match the other's."""
        first, second = (
            np.bincount(self.forms, side) / side.sum() for side in (~self.later, self.later)
        )
        return float(np.abs(first - second).sum() / 2)
