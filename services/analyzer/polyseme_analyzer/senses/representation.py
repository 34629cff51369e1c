"""One kind of vector for every target, and the probes that are fitted on it."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
import torch

from polyseme.activations import Vectors
from polyseme.corpus import digest
from polyseme.progress import OnProgress
from polyseme_analyzer.linear import solver
from polyseme_analyzer.linear.plain_adam import fit_plainly
from polyseme_analyzer.linear.predictions import logit_blocks
from polyseme_analyzer.linear.rows import PrincipalRows
from polyseme_analyzer.senses.fits import Answers, FitFolder
from polyseme_analyzer.senses.splits import Rows
from polyseme_analyzer.senses.tasks import Task
from polyseme_analyzer.whitening import Whitening


@dataclass
class Representation:
    """Nothing is read or computed until a probe is asked for that the store does not hold."""

    #: The set, the corpus and the layer.
    source: tuple[str, str, int]
    read: Callable[[], Vectors]
    whitened: bool
    #: Whitening sees these rows alone, and every probe is fitted on some of them.
    train: Rows
    fits: FitFolder
    device: torch.device
    #: The learning rate of plain Adam, if that is to fit the probes.
    plain_adam: float = 0.0

    def probe(
        self,
        task: Task,
        fitted: Rows,
        asked: Rows,
        settings: solver.FitSettings,
        on_progress: OnProgress,
    ) -> Answers:
        """Fit a probe on some rows, and give its answers for others."""
        rows = [hashlib.sha256(part.tobytes()).hexdigest() for part in (self.train, fitted, asked)]
        floor = Whitening().floor if self.whitened else None
        recipe = [solver.RECIPE, task.rules, asdict(settings), *filter(None, [self.plain_adam])]
        name = digest([self.source, floor, task.name, rows, recipe])[:32]
        if answers := self.fits.read(name):
            return answers
        targets = task.trainable(fitted)
        if rate := self.plain_adam:
            given = self._vectors[fitted]
            fit = fit_plainly(given, targets, settings, rate, self.device, on_progress)
        else:
            fit = solver.fit(
                self._principal.take(np.searchsorted(self.train, fitted)),
                targets,
                settings,
                checkpoint=self.fits.checkpoint(name),
                on_progress=on_progress,
            )
        logits = logit_blocks(self._vectors[asked], fit.coefficients, fit.intercepts, self.device)
        values = task.answer(fitted, asked, logits)
        answers = Answers(values, fit.method, fit.iterations, fit.converged)
        self.fits.write(name, answers)
        return answers

    @cached_property
    def _vectors(self) -> Vectors:
        vectors = self.read()
        return Whitening().fit(vectors[self.train]).transform(vectors) if self.whitened else vectors

    @cached_property
    def _principal(self) -> PrincipalRows:
        return PrincipalRows(self._vectors[self.train], self.device)
