"""The rows of a request for probes, training and test together, and their vectors."""

from dataclasses import replace

import numpy as np

from polyseme.activations import Vectors
from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme.store import Store
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.fitting import Trainer
from polyseme_analyzer.probing.origins import difference
from polyseme_analyzer.probing.requests import ProbeOptions, ProbeRequest
from polyseme_analyzer.probing.rows import select_rows
from polyseme_analyzer.probing.saved import ProbeInfo, SavedProbe


class Data:
    def __init__(self, store: Store, request: ProbeRequest, numbers: bool = False) -> None:
        stored, train = store.open_selection(request.selection)
        self.info, self._sets, self._kept = stored.info, [stored], stored.kept
        test: list[Example] = []
        if request.test:
            tested, test = store.open_selection(request.test)
            origins = [(info.model, info.settings) for info in (stored.info, tested.info)]
            if other := difference(*origins):
                raise InputError(f"the test rows were embedded with {other}, unlike the others")
            self._sets.append(tested)
            self._kept = np.concatenate([stored.kept, tested.kept + len(train)])
        missing = set(range(len(train) + len(test))) - set(self._kept.tolist())
        self.rows = select_rows(train, test, request.options, missing, numbers)

    @property
    def model(self) -> str:
        """For messages."""
        untrained = self.info.settings.random_weights is not None
        return "the untrained " * untrained + self.info.model.name

    def layer(self, number: int) -> Vectors:
        vectors = np.concatenate([stored.layer(number) for stored in self._sets])
        return vectors[np.searchsorted(self._kept, self.rows.examples)]

    def fit_probe(
        self, options: ProbeOptions, layer: int, strength: float, device: str
    ) -> SavedProbe:
        """On every training row: with test rows, it is the very probe that they scored."""
        rows = self.rows
        train = np.flatnonzero(~rows.is_test)
        concept = Concept(rows.erased) if options.erase else None
        trainer = Trainer(self.layer(layer), train, options, device, concept=concept)
        readout = trainer.fit(rows.labels[train], strength)
        classes = tuple(rows.classes[code] for code in readout.classes)
        info = self.describe(options, layer, strength, classes, readout.converged)
        return SavedProbe(info, readout.weight, readout.bias)

    def describe(
        self,
        options: ProbeOptions,
        layer: int,
        strength: float,
        classes: tuple[str, ...] = (),
        converged: bool = True,
    ) -> ProbeInfo:
        """A probe that was fitted on every training row."""
        return ProbeInfo(
            label=options.label,
            classes=classes,
            model=self.info.model,
            settings=replace(
                self.info.settings, layers=(layer,), token_sums=False, token_layers=()
            ),
            strength=strength,
            whitened=options.whiten,
            training_rows=int(np.sum(~self.rows.is_test)),
            converged=converged,
            erased=options.erase,
        )
