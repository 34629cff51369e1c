"""Which pairs are independent, for the intervals."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from polyseme_analyzer.near_copies import near_copies


def linked(firsts: Iterable[str], seconds: Iterable[str]) -> NDArray[np.int64]:
    """A group for each pair. A shared sentence or a near copy joins two pairs, and so do chains."""
    first, second = near_copies([*firsts, *seconds]).reshape(2, -1)
    graph = sparse.coo_array((np.ones(len(first)), (first, second)), shape=(2 * len(first),) * 2)
    components = sparse.csgraph.connected_components(graph, directed=False)[1]
    return np.asarray(components[first], dtype=np.int64)
