"""Adam as most papers run it, with nothing that evens out the axes of the vectors.

The other solvers nearly whiten whatever they are given, so only this one can show a gain from
whitening that is the optimiser's.
"""

import math
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from polyseme.progress import OnProgress, Progress, silent
from polyseme_analyzer.linear.objective import Objective, Targets
from polyseme_analyzer.linear.rows import GivenRows
from polyseme_analyzer.linear.solver import Fit, FitSettings

BATCH_ROWS = 512


def fit_plainly(
    vectors: NDArray[Any],
    targets: Targets,
    settings: FitSettings,
    rate: float,
    device: torch.device,
    on_progress: OnProgress = silent,
) -> Fit:
    """From zero weights, at a constant rate, for ``settings.passes``. It aims at no optimum."""
    rows = GivenRows(vectors, device)
    objective = Objective(rows, targets, settings.l2)
    weights = torch.zeros_like(objective.prior())
    weights.grad = gradient = torch.zeros_like(weights)
    optimiser = torch.optim.Adam([weights], lr=rate, fused=True)
    steps = math.ceil(len(rows) / BATCH_ROWS)
    for number in range(settings.passes):
        order = np.random.default_rng([settings.seed, number]).permutation(len(rows))
        for done, batch in enumerate(np.array_split(order, steps), number * steps + 1):
            objective.value(weights, gradient, list(objective.blocks(batch)))
            optimiser.step()
            on_progress(Progress("Fitting", done, settings.passes * steps, "steps"))
    return Fit(*rows.to_original(weights), "plain adam", settings.passes, converged=False)
