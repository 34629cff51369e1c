"""Apply a stored probe to stored vectors."""

import numpy as np
import pandas as pd

from polyseme.analyses import Findings
from polyseme.errors import InputError
from polyseme.store import Store
from polyseme_analyzer.probing.fitting import Readout
from polyseme_analyzer.probing.requests import ApplyProbeRequest
from polyseme_analyzer.probing.saved import SavedProbe, probe_path


def predict(store: Store, request: ApplyProbeRequest, device: str) -> Findings:
    """The table ``predictions``, with a row for each example that has a vector."""
    probe = SavedProbe.read(probe_path(store, request.probe))
    stored, _ = store.open_selection(request.selection)
    probe.info.require(stored.info.model, stored.info.settings)
    if probe.info.layer not in request.selection.layers:
        raise InputError(f"the probe reads layer {probe.info.layer}, which was not selected")
    layer = stored.layer(probe.info.layer)
    if not probe.info.classes:
        numbers = np.einsum("ij,j->i", layer, probe.weight[0], dtype=np.float64) + probe.bias[0]
        return Findings(
            {"predictions": pd.DataFrame({"example": stored.kept, "predicted": numbers})}
        )
    readout = Readout(np.arange(len(probe.bias)), probe.weight, probe.bias)
    guesses = readout.guess(layer, device)
    columns = {
        "example": stored.kept,
        "predicted": [probe.info.classes[code] for code in guesses.labels],
        "probability": guesses.probabilities.astype(np.float64),
    }
    return Findings({"predictions": pd.DataFrame(columns)})
