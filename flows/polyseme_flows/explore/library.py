"""The sets that the explorer offers, and what it has asked the services about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.activations import SetInfo, Vectors
from polyseme.analyses import Analysis, Request
from polyseme.corpus import Corpus
from polyseme.errors import InputError, NotFoundError
from polyseme.progress import OnProgress
from polyseme.protocols import Embedder
from polyseme_analyzer.mapping import NEIGHBOURS, PROJECTION, USES
from polyseme_analyzer.mapping.requests import NeighboursRequest, ProjectionRequest, UsesRequest
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_flows.explore.edits import Edits
from polyseme_flows.explore.jobs import Jobs
from polyseme_flows.explore.labelled import Labelled, Shown
from polyseme_flows.explore.uses import Uses
from polyseme_flows.explore.view import Pane, View
from polyseme_flows.services import analyzer_at, embedder_at
from polyseme_flows.settings import Endpoints


class Offer(NamedTuple):
    info: SetInfo
    layers: tuple[int, ...]


@dataclass(frozen=True)
class Opened:
    """What the command named. With no offers, the page chooses among all of the store's sets."""

    title: str = ""
    offers: Sequence[Offer] = ()
    #: The name in the store of the corpus with the labels, and that corpus if it was read here.
    corpus: str = ""
    read: Corpus | None = field(default=None, repr=False)
    probe: SavedProbe | None = None


class Plane(NamedTuple):
    """One layer of a projection."""

    projection: str
    #: (uses, 2). NaN for one that is not on it.
    points: Vectors
    caption: str


class Library:
    """A service is greeted anew for each call, so that one that is lost is reported at once."""

    def __init__(self, opened: Opened, endpoints: Endpoints, edits: Path) -> None:
        self.opened, self._endpoints, self._edits = opened, endpoints, edits
        self._offers = {offer.info.name: offer for offer in opened.offers}
        self._uses = Jobs[Uses]("Reading the sentences", 2)
        self._planes = Jobs[dict[int, Plane]]("Projecting", 6)
        self._neighbours = Jobs[pd.DataFrame]("Finding neighbours", 16)
        self._labelled = lru_cache(2)(self._with_edits)

    @property
    def embedder(self) -> Embedder:
        return embedder_at(self._endpoints)

    def analyse(
        self, analysis: Analysis[Request], request: Request, on_progress: OnProgress
    ) -> dict[str, pd.DataFrame]:
        return analyzer_at(self._endpoints).run(analysis, request, on_progress).tables

    def offers(self) -> list[Offer]:
        """Beside what was opened, only other models' sets of the same targets."""
        own = {offer.info.name: offer for offer in self.opened.offers}
        targets = {offer.info.targets_digest for offer in own.values()}
        self._offers = own | {
            info.name: Offer(info, info.settings.layers)
            for info in self.embedder.list_sets()
            if info.complete and info.name not in own
            if not targets or info.targets_digest in targets
        }
        return list(self._offers.values())

    def offer(self, name: str) -> Offer:
        if name not in self._offers:
            self.offers()
        if name not in self._offers:
            raise NotFoundError(f"this explorer has no set {name[:100]}")
        return self._offers[name]

    def edits(self, view: View) -> Edits:
        first, *others = (self.offer(pane.set).info.targets_digest for pane in view.panes)
        if set(others) - {first}:
            raise InputError("these two sets are not of the same sentences and targets")
        return Edits(self._edits, first)

    def labelled(self, view: View) -> Labelled:
        edits, request = self.edits(view), UsesRequest(view.panes[0].set, view.corpus)
        uses = self._uses.result(request, lambda show: Uses(self.analyse(USES, request, show)))
        if not view.corpus:
            # The page asks by name from now on.
            self._uses.result(UsesRequest(request.activation_set, uses.corpus), lambda _: uses)
        return self._labelled(uses, edits, edits.names())

    def _with_edits(self, uses: Uses, edits: Edits, names: tuple[str, ...]) -> Labelled:
        return Labelled(uses, {name: edits.read(name) for name in names})

    def shown(self, view: View) -> Shown:
        return self.labelled(view).shown(view.search, view.where)

    def plane(self, view: View, pane: Pane) -> Plane:
        offer, examples = self.offer(pane.set), tuple[int, ...]()
        if pane.layer not in offer.layers:
            raise InputError(f"layer {pane.layer} of {offer.info.model.name} was not opened")
        if view.fitted and (mask := self.shown(view).mask).any() and not mask.all():
            examples = tuple(np.flatnonzero(mask).tolist())
        request = ProjectionRequest(pane.set, offer.layers, view.method, examples)

        def project(on_progress: OnProgress) -> dict[int, Plane]:
            return _planes(self.analyse(PROJECTION, request, on_progress), offer.info.examples)

        return self._planes.result(request, project)[pane.layer]

    def neighbours(self, request: NeighboursRequest) -> pd.DataFrame:
        return self._neighbours.result(
            request, lambda show: self.analyse(NEIGHBOURS, request, show)["neighbours"]
        )


def _planes(tables: dict[str, pd.DataFrame], size: int) -> dict[int, Plane]:
    planes, found = {}, tables["points"]
    for layer, projection, n, variance, anchors in tables["layers"].itertuples(index=False):
        own, points = found[found["layer"] == layer], np.full((size, 2), np.nan, np.float32)
        points[own["example"].to_numpy()] = own[["x", "y"]].to_numpy()
        caption = f"PCA keeps {variance:.0%} of the variance"
        if anchors:
            sampled = f"t-SNE of {anchors:,} uses, the rest by their neighbours"
            caption = sampled if anchors < n else "t-SNE"
        planes[layer] = Plane(projection, points, caption)
    return planes
