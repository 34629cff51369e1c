"""Train one classifier by one method, and get its answers for the test rows."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.activations import EmbedSettings, Selection
from polyseme.corpus import Example, Span
from polyseme.progress import in_words
from polyseme.requests.tuning import Classification, FineTuning
from polyseme_analyzer.probing import APPLY_PROBE, FIT_PROBE
from polyseme_analyzer.probing.requests import ApplyProbeRequest, FitProbeRequest
from polyseme_flows.aspect.settings import AspectSettings
from polyseme_flows.aspect.splits import Splits
from polyseme_flows.services import Services
from polyseme_flows.steps.predictions import likeliest


class Trained(NamedTuple):
    #: ``predicted``, ``probability`` and ``verb_only``, for the rows of all test sets in turn.
    answers: pd.DataFrame
    #: How the training went.
    tables: dict[str, pd.DataFrame]
    warnings: list[str]


class Classifiers:
    """No test row reaches a classifier before it is finished."""

    def __init__(self, settings: AspectSettings, splits: Splits, services: Services) -> None:
        self._settings, self._splits, self._services = settings, splits, services
        #: How each set that a probe has read was made.
        self.embedded: list[EmbedSettings] = []
        #: The corpora's names in the store.
        self.train, self.val, *self.tests = (
            services.embedder.upload(corpus.examples) for corpus in splits.corpora
        )

    def announce_time(self) -> None:
        settings = self._settings
        estimates = [
            self._services.embedder.estimate_tuning(self._tuning(model, method, seed))
            for model in settings.models
            for method in settings.methods
            for seed in settings.seeds
            if method != "probe"
        ]
        if left := [estimate for estimate in estimates if estimate.steps_left]:
            steps, runs = sum(estimate.steps_left for estimate in left), len(left)
            # With the progress bars, which a notebook shows and its log does not.
            print(
                f"Fine-tuning will take about {in_words(sum(e.seconds_left for e in left))}: "
                f"{steps:,} steps in {runs} run{'s' * (runs > 1)}. If it is interrupted, the same "
                "command resumes",
                file=sys.stderr,
            )

    def probe(self, model: str, seed: int) -> Trained:
        services, settings, warnings = self._services, self._settings, list[str]()
        masked = settings.reading.mask_token

        def embed(corpus: str, layers: tuple[int, ...]) -> Selection:
            wanted = settings.embedding(model, layers=layers, mask_token=masked)
            extraction = services.embedder.extract(corpus, wanted, services.on_progress)
            warnings.extend(extraction.warnings)
            self.embedded.append(extraction.info.settings)
            return extraction.selection

        train, val = (embed(corpus, settings.layers) for corpus in (self.train, self.val))
        request = FitProbeRequest(train, val, self._splits.label, seed)
        tables = services.analyzer.run(FIT_PROBE, request, services.on_progress).tables
        probe, layer, converged = tables["saved"][["probe", "layer", "converged"]].iloc[0]
        if not converged:
            warnings.append(f"the fit of the probe on {model} did not converge")

        def answer(corpus: str) -> pd.DataFrame:
            applying = ApplyProbeRequest(probe, embed(corpus, (int(layer),)))
            found = services.analyzer.run(APPLY_PROBE, applying, services.on_progress)
            return found.tables["predictions"].set_index("example")

        # A probe has no attention to mask, so its model is given the verb as the whole text.
        alone = [
            services.embedder.upload(list(map(_alone, c.examples)))
            for c in self._splits.tests.values()
        ]
        answers = self._join(list(map(answer, self.tests)), list(map(answer, alone)))
        tables["probes"] = tables.pop("saved")
        return Trained(answers, tables, warnings)

    def fine_tune(self, model: str, method: str, seed: int) -> Trained:
        embedder, on_progress = self._services.embedder, self._services.on_progress
        info = embedder.fine_tune(self._tuning(model, method, seed), on_progress)
        whole, masked = (
            [
                likeliest(embedder.classify(Classification(info.name, test, only), on_progress))
                for test in self.tests
            ]
            for only in (False, True)
        )
        epochs = pd.DataFrame(map(asdict, info.epochs))
        epochs.insert(0, "epoch", epochs.index + 1)
        steps = np.arange(1, len(info.losses) + 1)
        record = {
            "checkpoint": info.name,
            "marking": info.marking,
            "precision": info.request.recipe.precision,
            "epochs": len(info.epochs),
            "best_epoch": info.best_epoch,
            "n_train": info.training_rows,
        }
        tables = {
            "checkpoints": pd.DataFrame([record]),
            "epochs": epochs.assign(chosen=epochs["epoch"] == info.best_epoch),
            "steps": pd.DataFrame(
                {"step": steps, "epoch": steps * len(epochs) / len(steps), "loss": info.losses}
            ),
        }
        return Trained(self._join(whole, masked), tables, [])

    def _tuning(self, model: str, method: str, seed: int) -> FineTuning:
        label, recipe = self._splits.label, self._settings.recipe
        return FineTuning(model, self.train, self.val, label, method == "unmarked", recipe, seed)

    def _join(self, whole: Sequence[pd.DataFrame], verb: Sequence[pd.DataFrame]) -> pd.DataFrame:
        """A row without an answer, whose verb has no token once it stands alone, gets none."""
        parts = [
            own.assign(verb_only=masked["predicted"]).reindex(range(len(corpus.examples)))
            for own, masked, corpus in zip(whole, verb, self._splits.tests.values(), strict=True)
        ]
        return pd.concat(parts, ignore_index=True).fillna({"predicted": "", "verb_only": ""})


def _alone(example: Example) -> Example:
    """A space before the target stays, since it is part of a byte-level tokenizer's token."""
    space = " " * example.text[: example.extent.start].endswith(" ")
    text = space + example.surface
    return replace(example, text=text, spans=(Span(len(space), len(text)),), sentence=None)
