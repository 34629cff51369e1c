"""Whether a confidence means what it says."""

import numpy as np
import pandas as pd

_BINS = 10


def reliability(confidence: pd.Series, right: pd.Series) -> pd.DataFrame:
    """For each tenth of the scale that has answers: their mean confidence, and the share right."""
    answers = pd.DataFrame({"confidence": confidence, "accuracy": right}, dtype=float)
    groups = answers.groupby((confidence * _BINS // 1).clip(upper=_BINS - 1).to_numpy())
    return groups.mean().assign(n=groups.size()).reset_index(drop=True)


def calibration_error(bins: pd.DataFrame) -> float:
    """The mean distance of confidence from accuracy, over the answers."""
    return float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["n"]))
