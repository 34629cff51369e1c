"""What is asked of the embedder to replace a state.

Each names a corpus with three examples for every pair: its base, its source and an unrelated text.
All have the label ``answer``. That goes where a text has ``___``, or else after it and a space.
"""

import re
from dataclasses import dataclass
from typing import ClassVar

from polyseme.errors import InputError
from polyseme.requests.prediction import Prediction

ANSWER = "answer"
BLANK = re.compile("_{3,}")
#: The target's tokens, and the positions at which the answer is read.
SITES = ("target", "last")
MOST_DRAWS = 999


@dataclass(frozen=True, kw_only=True)
class PlacePairs(Prediction):
    """``placed``: each pair's tokens, or the ``reason`` that it has none. No weights are loaded."""

    kind: ClassVar[str] = "place_pairs"


@dataclass(frozen=True, kw_only=True)
class SiteMeans(Prediction):
    """``means``: a column for each site, with its mean vector over the bases and the sources.

    The last layer is taken after the final norm, as a probe sees it.
    """

    kind: ClassVar[str] = "site_means"

    layer: int


@dataclass(frozen=True)
class Subspace:
    """Of one layer's vectors as a probe sees them: at the last layer, after the final norm."""

    #: Orthonormal rows.
    basis: tuple[tuple[float, ...], ...]
    #: What a removal leaves in it, for each of ``SITES``.
    means: tuple[tuple[float, ...], ...]
    #: How many random subspaces stand beside it.
    draws: int

    def __post_init__(self) -> None:
        widths = {len(row) for row in (*self.basis, *self.means)}
        if not self.basis or len(self.means) != len(SITES) or len(widths) > 1:
            raise InputError("a subspace needs a basis, and a mean of its width for each site")
        check_draws(self.draws)


@dataclass(frozen=True, kw_only=True)
class PatchPairs(Prediction):
    """``pairs``: the log odds after each text. ``patches``: their change by site and layer.

    The latter has the columns ``effect``, ``unrelated`` and ``random``. In a subspace it has
    ``state``, ``effect``, ``unrelated``, ``removed``, and ``random_N`` and ``removed_N`` by draw.
    """

    kind: ClassVar[str] = "patch_pairs"

    #: Empty for all.
    layers: tuple[int, ...] = ()
    seed: int = 0
    subspace: Subspace | None = None

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"the seed must be at least 0, not {self.seed}")
        if self.subspace and len(self.layers) != 1:
            raise InputError("a subspace belongs to one layer")


def check_draws(draws: int) -> None:
    if not 2 <= draws <= MOST_DRAWS:
        raise InputError(f"there can be 2 to {MOST_DRAWS} random subspaces, not {draws}")
