"""The nearest uses by cosine. Every use is compared, in all of the layer's dimensions."""

import numpy as np
import pandas as pd

from polyseme.activations import Vectors
from polyseme.analyses import Findings
from polyseme.errors import InputError
from polyseme.progress import OnProgress
from polyseme.store import Store
from polyseme_analyzer.mapping.compact import CompactLayer
from polyseme_analyzer.mapping.kept import Kept
from polyseme_analyzer.mapping.requests import NeighboursRequest


def nearest(store: Store, request: NeighboursRequest, on_progress: OnProgress) -> Findings:
    """``neighbours``: rank from 1, example and cosine. A use is not its own neighbour."""
    layer = CompactLayer(Kept(store, request.activation_set), request.layer, on_progress)
    if (own := request.example) is None:
        cosines = layer.cosines(given_vector(request.vector, layer.width))
    else:
        if not (0 <= own < len(layer.present) and layer.present[own]):
            raise InputError(f"example {own} has no vector in set {request.activation_set}")
        cosines = layer.cosines(layer.rows(np.array([own]))[0])
        cosines[own] = -np.inf
    count = min(request.count, int(np.isfinite(cosines).sum()))
    best = np.sort(np.argpartition(-cosines, max(count - 1, 0))[:count])
    best = best[np.argsort(-cosines[best], kind="stable")]
    columns = {
        "rank": np.arange(1, count + 1),
        "example": best,
        "cosine": cosines[best].clip(-1, 1).astype(np.float64),
    }
    return Findings({"neighbours": pd.DataFrame(columns)})


def given_vector(values: tuple[float, ...], width: int) -> Vectors:
    vector = np.array(values, np.float32)
    if vector.shape != (width,) or not np.isfinite(vector).all():
        raise InputError(f"a vector of this set is {width} finite numbers")
    return vector
