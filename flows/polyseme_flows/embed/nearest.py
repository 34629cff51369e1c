"""The nearest vectors by cosine, in blocks, so that memory does not grow with all the pairs."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme.activations import Vectors

_BLOCK_CELLS = 2**24


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def nearest(queries: Vectors, among: Vectors, count: int, own: NDArray[np.intp]) -> pd.DataFrame:
    """``own`` has each query's place in ``among``, or -1. A row is not its own neighbour."""
    queries, among = unit(queries), unit(among)
    count, step = min(count, len(among)), max(1, _BLOCK_CELLS // max(1, len(among)))
    places, cosines = np.zeros((2, len(queries), count))
    for start in range(0, len(queries) if count else 0, step):
        block = slice(start, start + step)
        found = queries[block] @ among.T
        found[own[block, None] == np.arange(len(among))] = -np.inf
        best = np.sort(np.argpartition(-found, count - 1, axis=1)[:, :count], axis=1)
        order = np.argsort(-np.take_along_axis(found, best, axis=1), axis=1, kind="stable")
        places[block] = best = np.take_along_axis(best, order, axis=1)
        cosines[block] = np.take_along_axis(found, best, axis=1)
    columns = {
        "query": np.repeat(np.arange(len(queries)), count),
        "rank": np.tile(np.arange(1, count + 1), len(queries)),
        "neighbour": places.ravel().astype(np.intp),
        "cosine": cosines.ravel(),
    }
    return pd.DataFrame(columns)[np.isfinite(cosines.ravel())].reset_index(drop=True)
