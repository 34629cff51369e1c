"""Fit a linear probe: to the optimum when the problem is small, in a few passes when it is not."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import torch
from numpy.typing import NDArray
from torch import Tensor

from polyseme.errors import InputError
from polyseme.progress import OnProgress, Progress, silent
from polyseme_analyzer.linear import descent
from polyseme_analyzer.linear.checkpoints import Checkpoint
from polyseme_analyzer.linear.objective import Objective, Targets
from polyseme_analyzer.linear.rows import PrincipalRows

Method = Literal["auto", "lbfgs", "adam"]

#: Part of the name of every stored fit. Raise it when the same settings give other weights.
RECIPE = 1
# Rows times weights. Up to here, an iteration of L-BFGS takes a tenth of a second or so.
_SMALL = 2 * 10**9
# L-BFGS holds some thirty copies of the weights.
_MOST_LBFGS_WEIGHTS = 10**6
# Weights that the last pass moved by more than this share have not settled.
_SETTLED = 0.02


@dataclass(frozen=True)
class FitSettings:
    #: The objective is the mean loss plus ``l2 / 2`` times the squared weights.
    l2: float
    method: Method = "auto"
    #: For Adam.
    passes: int = 10
    #: For L-BFGS.
    max_iter: int = 1000
    #: Converged means that the objective is estimated to lie within this of its minimum.
    tol: float = 1e-6
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.l2 < float("inf"):
            raise InputError(f"the L2 penalty must be above 0, not {self.l2}")
        if self.method not in get_args(Method):
            raise InputError(f"the method is auto, lbfgs or adam, not {self.method!r}")
        if min(self.passes, self.max_iter) < 1 or not self.tol >= 0:
            raise InputError("passes and max_iter must be at least 1, and tol at least 0")


class Fit(NamedTuple):
    #: (classes, width)
    coefficients: NDArray[Any]
    intercepts: NDArray[Any]
    method: Method | Literal["newton", "plain adam"]
    #: Iterations, or passes of Adam.
    iterations: int
    converged: bool


def fit(
    rows: PrincipalRows,
    targets: Targets,
    settings: FitSettings,
    *,
    start: tuple[NDArray[Any], NDArray[Any]] | None = None,
    checkpoint: Checkpoint | None = None,
    on_progress: OnProgress = silent,
) -> Fit:
    """Minimise the objective, from ``checkpoint`` if it holds anything, or else from ``start``.

    The caller removes the checkpoint, once it has kept what it needs of the fit.
    """
    objective = Objective(rows, targets, settings.l2)
    method = settings.method
    if method == "auto":
        size = objective.classes * rows.values.shape[1]
        method = "lbfgs" if size <= _MOST_LBFGS_WEIGHTS and size * len(rows) <= _SMALL else "adam"
    given = None if start is None else rows.from_original(*start)
    solve = _by_lbfgs if method == "lbfgs" else _by_adam
    weights, iterations, settled = solve(objective, given, settings, checkpoint, on_progress)
    # The test costs a pass over the rows, which is spared when the answer is plainly no.
    converged = settled and descent.excess(objective, weights) <= settings.tol
    return Fit(*rows.to_original(weights), method, iterations, converged)


def _by_lbfgs(
    objective: Objective,
    start: Tensor | None,
    settings: FitSettings,
    checkpoint: Checkpoint | None,
    on_progress: OnProgress,
) -> tuple[Tensor, int, bool]:
    state = {"weights": objective.prior() if start is None else start}
    done = earlier = checkpoint.restore(state) if checkpoint else 0
    left = settings.max_iter - earlier
    for count in descent.full_batch(objective, state["weights"], settings.tol, left):
        done = earlier + count
        if checkpoint:
            checkpoint.offer(state, done)
        on_progress(Progress("Fitting", done, settings.max_iter, "iterations"))
    return state["weights"], done, True


def _by_adam(
    objective: Objective,
    start: Tensor | None,
    settings: FitSettings,
    checkpoint: Checkpoint | None,
    on_progress: OnProgress,
) -> tuple[Tensor, int, bool]:
    scale, _ = descent.preconditioner(objective)
    weights = descent.centroid_start(objective, settings.seed) if start is None else start
    weights /= scale
    state = {name: torch.zeros_like(weights) for name in ("mean", "square")} | {"weights": weights}
    done = checkpoint.restore(state) if checkpoint else 0
    steps = descent.steps_a_pass(objective)
    total, earlier = settings.passes * steps, weights.clone()
    for count in descent.minibatch(objective, state, settings.passes, settings.seed, done):
        if count == total - steps:
            earlier.copy_(weights)
        if checkpoint:
            checkpoint.offer(state, count)
        on_progress(Progress("Fitting", count, total, "steps"))
    moved = earlier.sub_(weights)[:, :-1].norm()
    settled = bool(moved <= _SETTLED * weights[:, :-1].norm())
    return objective.centre(weights.mul_(scale)), settings.passes, settled
