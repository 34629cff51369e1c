"""A small handle on stored vectors, with the rows that they belong to."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from polyseme.activations import ModelInfo, Vectors, format_layers, parse_layers
from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.protocols import Embedder
from polyseme.readers.conditions import matching
from polyseme.results import skipped_table
from polyseme.results.target_rows import describe_rows, making_room
from polyseme.store import Store
from polyseme_flows.embed.nearest import nearest, unit
from polyseme_flows.embed.numeric import with_numbers
from polyseme_flows.services import embedder_at
from polyseme_flows.settings import Endpoints, PathLike
from polyseme_flows.steps.aligning import unaligned_rows

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False, eq=False)
class Activations:
    """Stored vectors, and a row that describes each. ``acts[mask]`` is a subset of both."""

    #: The set's name in the store.
    name: str
    model: ModelInfo
    layers: tuple[int, ...]
    #: One row for each row of a layer.
    rows: pd.DataFrame
    skipped: pd.DataFrame
    warnings: list[str]
    _embedder: Embedder
    signature: str = ""
    #: The name in the store of the corpus that holds the labels; None for the latest.
    corpus: str | None = None
    _store: PathLike | None = None
    #: A subset's rows among those of the stored set.
    _places: NDArray[np.intp] | None = None

    @property
    def typed(self) -> pd.DataFrame:
        """A copy of ``rows`` in which each column of numbers holds numbers, and not their text."""
        return with_numbers(self.rows)

    def layer(self, layer: int) -> Vectors:
        """(targets, width) in float32, in input order. -1 is the model's last layer."""
        vectors = self._embedder.read_layer(self.name, layer)
        return vectors if self._places is None else vectors[self._places]

    def mean(self, layers: int | Iterable[int] | None = None) -> Vectors:
        """(targets, width): each target's mean over these layers, by default all of ``layers``."""
        chosen = (layers is not None and parse_layers(layers)) or self.layers
        total = np.array(self.layer(chosen[0]))
        for layer in chosen[1:]:
            total += self.layer(layer)
        total /= len(chosen)
        return total

    def similarity(
        self, layers: int | Iterable[int], other: "Activations | None" = None
    ) -> Vectors:
        """The cosine of each target with each of ``other``'s, or with each of its own.

        Several ``layers`` stand for their mean.
        """
        ours, theirs = self._beside(other, layers)
        return unit(ours) @ unit(theirs).T

    def neighbours(
        self, layers: int | Iterable[int], k: int = 5, among: "Activations | None" = None
    ) -> pd.DataFrame:
        """Each target's ``k`` nearest by cosine, ``among`` other targets or among its own.

        The columns are ``query`` and ``neighbour``, which are positions in the two ``rows``,
        ``rank`` from 1, ``cosine``, and the neighbour's own. No target is its own neighbour.
        """
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}")
        pool, own = self if among is None else among, np.full(len(self), -1)
        if pool.name == self.name:
            places = {place: n for n, place in enumerate(pool._stored_places)}
            own = np.array([places.get(place, -1) for place in self._stored_places], np.intp)
        found = nearest(*self._beside(among, layers), k, own)
        described = making_room(pool.rows, found.columns).iloc[found["neighbour"].to_numpy()]
        return pd.concat([found, described.reset_index(drop=True)], axis=1)

    def where(self, condition: str) -> "Activations":
        """The targets whose ``rows`` meet a condition, written as for ``--where``."""
        return self[matching(self.rows, condition)]

    def __getitem__(self, rows: ArrayLike | slice) -> "Activations":
        """A subset: by a truth value for each row, by positions, or by a slice."""
        if isinstance(rows, str):
            raise TypeError(f"for a column, write .rows[{rows!r}]; for a condition, .where(...)")
        if isinstance(rows, pd.Series) and pd.api.types.is_bool_dtype(rows):
            rows = rows.to_numpy(bool, na_value=False)
        if not isinstance(rows, slice):
            rows = np.atleast_1d(rows) if np.size(rows) else slice(0)
        own = np.arange(len(self))[rows]
        subset = self.rows.iloc[own].reset_index(drop=True)
        return replace(self, rows=subset, _places=self._stored_places[own])

    @property
    def _stored_places(self) -> NDArray[np.intp]:
        return np.arange(len(self)) if self._places is None else self._places

    def _beside(
        self, other: "Activations | None", layers: int | Iterable[int]
    ) -> tuple[Vectors, Vectors]:
        if other is not None and other.model.width != self.model.width:
            raise InputError(
                f"{self.model.name} and {other.model.name} have vectors of different widths. "
                "polyseme.compare compares models"
            )
        if other is not None and other.model.weights_digest != self.model.weights_digest:
            log.warning(
                "%s and %s have other weights, so a cosine between their vectors means nothing "
                "unless one was trained from the other. polyseme.compare compares models",
                self.model.name,
                other.model.name,
            )
        chosen = parse_layers(layers) or self.layers
        ours = self.mean(chosen)
        return ours, ours if other is None else other.mean(chosen)

    def export(self, out: PathLike, format: str | None = None) -> list[Path]:
        """Write these layers with these labels. See ``polyseme.export_set``."""
        from polyseme.export import export_set

        if self._places is not None:
            raise InputError(
                "an export holds a whole set. For a part, call embed with where=..., or save "
                "this subset's layer(n) and rows"
            )
        return export_set(
            self.name, out, format, layers=self.layers, corpus=self.corpus, store=self._store
        )

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return (
            f"<Activations {self.name}: {len(self)} targets, layers "
            f"{format_layers(self.layers)} of {self.model.name}, {len(self.skipped)} skipped>"
        )


def open_set(name: str, store: PathLike | None = None, corpus: str | None = None) -> Activations:
    """A stored set, by the name that ``polyseme store list`` shows.

    Its rows have the labels of ``corpus``, by default the latest that asked for it.
    """
    folder = Store(store)
    stored, examples = folder.open_labelled(name, corpus)
    alignments = [target.alignment for target in stored.targets()]
    return Activations(
        name,
        stored.info.model,
        stored.info.settings.layers,
        describe_rows(Corpus(examples), alignments),
        skipped_table(unaligned_rows(Corpus(examples), alignments).values()),
        [],
        embedder_at(Endpoints(str(folder.root))),
        corpus=corpus,
        _store=folder.root,
    )
