"""Fit a probe on scaled training rows, and fold the scaling and erasing into its weights."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from polyseme.activations import Vectors
from polyseme.models.devices import choose_device
from polyseme_analyzer.linear.newton import SmallRows, is_small
from polyseme_analyzer.linear.objective import Targets
from polyseme_analyzer.linear.predictions import logit_blocks
from polyseme_analyzer.linear.rows import PrincipalRows
from polyseme_analyzer.linear.solver import Fit, FitSettings, fit
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_analyzer.probing.scaling import Scaled

#: In nats a row. A fit this close to its optimum changes hardly a prediction by going on.
TOLERANCE = 1e-4


class Guesses(NamedTuple):
    labels: Integers
    probabilities: NDArray[np.float32]
    #: Of the true class; minus infinity for one that the probe does not know.
    log_likelihoods: NDArray[np.float64]


class Readout(NamedTuple):
    """A fitted probe. Its logits are ``vectors @ weight.T + bias``, on vectors as stored."""

    #: In ascending order.
    classes: Integers
    weight: Vectors
    bias: Vectors
    converged: bool = True

    def guess(self, vectors: Vectors, device: str, truth: Integers | None = None) -> Guesses:
        count = len(vectors)
        truth = np.full(count, -1) if truth is None else truth
        columns = np.searchsorted(self.classes, truth).clip(max=len(self.classes) - 1)
        found = Guesses(np.empty(count, np.int64), np.empty(count, np.float32), np.empty(count))
        for rows, logits in logit_blocks(vectors, self.weight, self.bias, choose_device(device)):
            scores = logits.log_softmax(dim=1)
            best, true = scores.max(dim=1), torch.from_numpy(columns[rows, None]).to(scores.device)
            found.labels[rows] = self.classes[best.indices.cpu().numpy()]
            found.probabilities[rows] = best.values.exp().cpu().numpy()
            found.log_likelihoods[rows] = scores.gather(1, true)[:, 0].cpu().numpy()
        found.log_likelihoods[self.classes[columns] != truth] = -np.inf
        return found


class Trainer(Scaled):
    """Each fit starts where the last one ended, if it has the same labels."""

    def __init__(
        self,
        layer: Vectors,
        rows: Integers,
        options: ProbeOptions,
        device: str,
        tolerance: float = TOLERANCE,
        concept: Concept | None = None,
    ) -> None:
        super().__init__(layer, rows, options.whiten, concept)
        self._labels = np.empty(0, dtype=np.int64)
        self._last: Fit | None = None
        self._device = device
        self._settings = FitSettings(
            1.0, "auto", options.passes, options.max_iterations, tolerance, options.seed
        )

    def fit(self, labels: Integers, strength: float) -> Readout:
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) == 1:
            flat = np.zeros((1, self.values.shape[1]), np.float32)
            return Readout(classes, flat, np.zeros(1, np.float32))
        # A penalty on the summed loss is one prior on the weights, however many rows there are.
        # So a strength that was chosen on a sample suits the whole.
        settings = replace(self._settings, l2=strength / len(labels))
        last = self._last if np.array_equal(labels, self._labels) else None
        if len(classes) == 2 and is_small(*self.values.shape):
            found = self._small.fit(codes == 1, settings, last)
        else:
            start = (last.coefficients, last.intercepts) if last else None
            found = fit(self._principal, Targets.of_labels(codes), settings, start=start)
        self._labels, self._last = labels, found
        weight, bias = found.coefficients.astype(np.float64), found.intercepts.astype(np.float64)
        if len(classes) == 2:
            weight, bias = np.vstack([-weight, weight]) / 2, np.hstack([-bias, bias]) / 2
        weight, bias = self.folded(weight, bias)
        return Readout(classes, weight.astype(np.float32), bias.astype(np.float32), found.converged)

    @cached_property
    def _small(self) -> SmallRows:
        return SmallRows(self.values)

    @cached_property
    def _principal(self) -> PrincipalRows:
        return PrincipalRows(self.values, choose_device(self._device))
