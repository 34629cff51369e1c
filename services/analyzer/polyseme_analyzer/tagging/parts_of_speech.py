"""Noun, verb, adjective or adverb, for text that does not say."""

import numpy as np
import pandas as pd
import torch
from scipy.special import log_softmax

from polyseme.activations import Vectors
from polyseme_analyzer.linear import solver
from polyseme_analyzer.linear.objective import Targets
from polyseme_analyzer.linear.rows import PrincipalRows
from polyseme_analyzer.senses.splits import Split

_MOST_ROWS = 60_000
# On the summed loss.
_PENALTIES = (1.0, 0.1, 0.01)


def fit_parts_of_speech(
    entries: pd.Series, vectors: Vectors, split: Split
) -> tuple[list[str], Vectors, Vectors]:
    """Those that occur, and a softmax over them, under the penalty that validates best."""
    parts = entries.str[-1].to_numpy(str)
    rows = split.development[:: 1 + len(split.development) // _MOST_ROWS]
    names, codes = np.unique(parts[rows], return_inverse=True)
    if len(names) == 1:
        return names.tolist(), np.zeros((1, vectors.shape[1]), np.float32), np.zeros(1, np.float32)
    principal, targets = (
        PrincipalRows(vectors[rows], torch.device("cpu")),
        Targets.of_classes(codes),
    )
    truths = parts[split.validation, None] == names

    def likelihood(fit: solver.Fit) -> float:
        logits = vectors[split.validation] @ fit.coefficients.T + fit.intercepts
        return float(log_softmax(logits, axis=1)[truths].sum())

    settings = (solver.FitSettings(l2 / len(rows), "lbfgs", tol=1e-4) for l2 in _PENALTIES)
    best = max((solver.fit(principal, targets, own) for own in settings), key=likelihood)
    return names.tolist(), best.coefficients, best.intercepts
