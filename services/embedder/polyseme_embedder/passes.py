"""A kind of forward pass: all that the shared machinery knows of what the model is run for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from torch import Tensor

    from polyseme_embedder.backends.encoder import Encoder, Input

Arrays = list[NDArray[np.floating]]
#: Takes results where they were computed, and the function that is to have them on the host.
Deliver = Callable[[Sequence["Tensor"], Callable[[Arrays], None]], None]


class Pass(Protocol):
    """One trip through the model. A kind adds what it wants of the trip, and where that goes."""

    @property
    def tokens(self) -> Input: ...


Own = TypeVar("Own", bound=Pass)


class Kind(Protocol[Own]):
    """Made for some aligned texts, it plans passes from their views, and holds the results."""

    passes: list[Own]

    def compute(self, batch: Sequence[Own], encoder: Encoder, deliver: Deliver) -> None:
        """Run some of the passes, and deliver their results in one part or several.

        Nothing is kept but through ``deliver``: a batch that runs out of memory is run again.
        """
