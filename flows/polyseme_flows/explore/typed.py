"""A sentence that was typed on the page: its vectors, where they land, and what is said of them."""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from polyseme.activations import EmbedSettings, InlineVectors, SetInfo
from polyseme.corpus import Example
from polyseme.errors import InputError, ModelError
from polyseme.progress import OnProgress, silent
from polyseme.readers.marks import remove_marks
from polyseme.readers.rows import RowError
from polyseme_analyzer.mapping import PLACING
from polyseme_analyzer.mapping.requests import PlacingRequest
from polyseme_analyzer.probing.origins import difference
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_flows.explore.jobs import Jobs
from polyseme_flows.explore.library import Library, Offer
from polyseme_flows.explore.view import Pane, View
from polyseme_flows.steps.models import pinned_model
from polyseme_flows.steps.substitutes import top_words

_WORDS = 10
_CLASSES_SHOWN = 3


def marked(sentence: str) -> Example:
    try:
        text, spans = remove_marks(sentence)
    except RowError as error:
        raise InputError(str(error)) from None
    if not spans:
        raise InputError("no word is marked. Choose one below, or put it between [[ and ]]")
    return Example(text, spans)


def suits(probe: SavedProbe, info: SetInfo) -> bool:
    return not difference((probe.info.model, probe.info.settings), (info.model, info.settings))


class Typed:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._vectors = Jobs[InlineVectors]("Running the model", 16)
        self._words = Jobs[list[dict[str, Any]]]("Finding substitutes", 16)
        #: Two calls at once would only share the cores, or load a model twice.
        self._turn = threading.Lock()
        #: Both hold names of sets.
        self._loaded: set[str] = set()
        self._headless: set[str] = set()

    def vectors(self, sentence: str, pane: Pane) -> InlineVectors:
        """Made as the set's own were, at its layers and at the probe's."""
        example, offer = marked(sentence), self._library.offer(pane.set)
        probe = self._probe(offer)
        layers = (*offer.layers, *(probe.info.settings.layers if probe else ()))

        def embed(_: OnProgress) -> InlineVectors:
            with self._turn:
                if offer.info.name not in self._loaded:
                    self._load_with_head(offer)
                settings = replace(self._settings(offer), layers=layers)
                found = self._library.embedder.embed([example], settings)
                self._loaded.add(offer.info.name)
            if reason := found.alignments[0].reason:
                raise InputError(reason)
            return found

        return self._vectors.result((sentence, pane.set), embed)

    def landings(self, view: View, pane: Pane) -> dict[int, tuple[float, float]]:
        """By layer, on the projection that the pane shows."""
        vectors, layers = self.vectors(view.sentence, pane), self._library.offer(pane.set).layers
        values = tuple(tuple(vectors.layers[layer][0].tolist()) for layer in layers)
        projection = self._library.plane(view, pane).projection
        request = PlacingRequest(pane.set, projection, layers, values)
        found = self._library.analyse(PLACING, request, silent)["landings"]
        return {int(n): (float(x), float(y)) for n, x, y in found.itertuples(index=False)}

    def verdict(self, sentence: str, pane: Pane) -> dict[str, Any] | None:
        """The likeliest classes, or the number, by the saved probe if it is this model's."""
        if not (probe := self._probe(self._library.offer(pane.set))):
            return None
        info = probe.info
        logits = probe.weight @ self.vectors(sentence, pane).layers[info.layer][0] + probe.bias
        shares = np.exp(logits - logits.max())
        shares /= shares.sum()
        classes = sorted(zip(info.classes, shares.tolist(), strict=False), key=lambda own: -own[1])
        number = None if info.classes else float(logits[0])
        best = classes[:_CLASSES_SHOWN]
        return {"label": info.label, "layer": info.layer, "classes": best, "number": number}

    def substitutes(self, sentence: str, pane: Pane) -> list[dict[str, Any]]:
        example, offer = marked(sentence), self._library.offer(pane.set)

        def predict(_: OnProgress) -> list[dict[str, Any]]:
            with self._turn:
                return self._predicted(example, offer)

        return self._words.result((sentence, pane.set), predict)

    def _load_with_head(self, offer: Offer) -> None:
        """Or the weights would be loaded twice. No stored answer can stand in for a new text."""
        with suppress(InputError):
            self._predicted(marked(f"{time.time_ns()} [[words]]"), offer)

    def _predicted(self, example: Example, offer: Offer) -> list[dict[str, Any]]:
        if offer.info.settings.random_weights is not None:
            raise InputError("an untrained model has no substitutes")
        headless = InputError("this model has no head that predicts words, and so no substitutes")
        if offer.info.name in self._headless:
            raise headless
        embedder, made = self._library.embedder, self._settings(offer)
        try:
            found = top_words(embedder, [example], made.model, precision=made.precision, top=_WORDS)
        except ModelError as error:
            if "no head" not in str(error):
                raise
            # The embedder reads the weights to find that out.
            self._headless.add(offer.info.name)
            raise headless from error
        if reason := found.targets["reason"].item():
            raise InputError(reason)
        words = found.words[["word", "probability"]].itertuples(index=False)
        return [{"word": word, "probability": probability} for word, probability in words]

    def _probe(self, offer: Offer) -> SavedProbe | None:
        probe = self._library.opened.probe
        return probe if probe and suits(probe, offer.info) else None

    def _settings(self, offer: Offer) -> EmbedSettings:
        info, name = offer.info, pinned_model(offer.info.model)
        if info.name not in self._loaded:
            now = self._library.embedder.describe(name)
            if other := difference((info.model, info.settings), (now, info.settings)):
                raise InputError(f"{name} now has {other} than when this set was made")
        return replace(info.settings, model=name)
