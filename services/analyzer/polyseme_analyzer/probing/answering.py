"""What a request for probes gets, whether they predict classes or numbers."""

from collections.abc import Callable

import pandas as pd

from polyseme.analyses import Findings
from polyseme.progress import OnProgress, Progress
from polyseme.store import Store
from polyseme_analyzer.probing.saved import SavedProbe, put_probe


def save_best(store: Store, found: Findings, fit: Callable[[int, float], SavedProbe]) -> None:
    """``fit`` takes the best layer and its strength. The table ``saved`` names the probe."""
    layer = int(found.tables["best"]["layer"].item())
    probe = fit(layer, float(found.tables["probe"].set_index("layer")["strength"][layer]))
    saved = {"probe": put_probe(store, probe.encode()), "layer": layer}
    found.tables["saved"] = pd.DataFrame([saved | {"converged": probe.info.converged}])


def counting(model: str, total: int, on_progress: OnProgress) -> Callable[[int], None]:
    """A function to call with the number of probes that have just been fitted."""
    done = 0

    def advance(steps: int) -> None:
        nonlocal done
        done += steps
        if steps or done < total:
            on_progress(Progress(f"Probing {model}", done, total, "probes"))

    return advance
