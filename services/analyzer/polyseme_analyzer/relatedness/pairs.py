"""The rated pairs of one corpus, and the cosine of each at every layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from polyseme.activations import Selection
from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme.readers.numbers import as_number
from polyseme.store import Store
from polyseme_analyzer.probing.groups import Integers, connected_groups
from polyseme_analyzer.relatedness.requests import LEAST_PAIRS, RelatednessRequest
from polyseme_analyzer.resampling import Floats

# Equal vectors differ by rounding from batch to batch, and that must not put pairs in an order.
_DECIMALS = 6
_ROUNDING = 1e-5


class Cosines(NamedTuple):
    """One model's. Both arrays are (layers, pairs)."""

    layers: Sequence[int]
    depth: int
    plain: Floats
    standardised: Floats


@dataclass(frozen=True)
class Pairs:
    #: Counted through the corpus from 0.
    numbers: Integers
    ratings: Floats
    #: Pairs that a chain of shared words joins have one number.
    groups: Integers
    baselines: dict[str, Floats]
    models: list[Cosines] = field(default_factory=list)


def read_pairs(
    store: Store, request: RelatednessRequest, advance: Callable[[], None]
) -> list[Pairs]:
    """The pairs, and then the test pairs, which are standardised by the first ones' statistics."""
    files = [_File(store, own, request) for own in (request.pairs, request.test) if own]
    for model, selection in enumerate(request.pairs):
        layers, found = sorted(set(selection.layers)), [list[Floats]() for _ in files]
        for layer in layers:
            vectors = [file.vectors(model, layer) for file in files]
            mean, spread = _moments(vectors[0])
            for own, values in zip(found, vectors, strict=True):
                own += [_cosines(values), _cosines((values - mean) / spread)]
            advance()
        for file, own in zip(files, found, strict=True):
            depth = file.sets[model].info.model.depth
            file.pairs.models.append(
                Cosines(layers, depth, np.array(own[::2]), np.array(own[1::2]))
            )
    return [file.pairs for file in files]


def word_groups(words: Sequence[str]) -> Integers:
    """From the word of each side of each pair, a number for each pair."""
    codes = np.unique(np.array(words, dtype=object), return_inverse=True)[1]
    return connected_groups([codes, np.arange(len(words)) // 2])[::2]


class _File:
    def __init__(
        self, store: Store, selections: Sequence[Selection], request: RelatednessRequest
    ) -> None:
        first, examples = store.open_selection(selections[0])
        self.sets = [first, *(store.open_selection(other)[0] for other in selections[1:])]
        if any(own.info.targets_digest != first.info.targets_digest for own in self.sets):
            raise InputError("the models' sets must be of the same texts and spans")
        if len(examples) % 2:
            raise InputError(f"{len(examples)} examples do not make pairs")
        ratings = _numbers(examples[::2], request.rating)
        present = np.all([np.isin(np.arange(len(examples)), own.kept) for own in self.sets], axis=0)
        used = np.flatnonzero(present[::2] & present[1::2] & ~np.isnan(ratings))
        if len(used) < LEAST_PAIRS or not np.ptp(ratings[used]):
            raise InputError(f"{LEAST_PAIRS} pairs are needed, with vectors and unlike ratings")
        self._uses = (2 * used[:, None] + np.arange(2)).ravel()
        uses = [examples[number] for number in self._uses.tolist()]
        baselines = {name: _numbers(uses[::2], name) for name in request.baselines}
        if gaps := [name for name, values in baselines.items() if np.isnan(values).any()]:
            raise InputError(f"every rated pair needs a number in the label {gaps[0]!r}")
        self.pairs = Pairs(used, ratings[used], word_groups(_cells(uses, request.word)), baselines)

    def vectors(self, model: int, layer: int) -> Floats:
        stored = self.sets[model]
        return stored.layer(layer)[np.searchsorted(stored.kept, self._uses)].astype(np.float64)


def _cells(examples: Sequence[Example], label: str) -> list[str]:
    if not any(label in example.labels for example in examples):
        raise InputError(f"the corpus has no label {label!r}")
    return [example.labels.get(label, "") for example in examples]


def _numbers(examples: Sequence[Example], label: str) -> Floats:
    """NaN for an empty cell."""
    cells = _cells(examples, label)
    values = np.array([as_number(cell) for cell in cells], dtype=float)
    for cell, value in zip(cells, values, strict=True):
        if cell and np.isnan(value):
            raise InputError(f"the label {label!r} holds {cell!r}, which is no number")
    return values


def _moments(vectors: Floats) -> tuple[Floats, Floats]:
    """A dimension that varies only by rounding gets no weight."""
    mean, spread = vectors.mean(axis=0), vectors.std(axis=0)
    return mean, np.where(spread > _ROUNDING * np.sqrt(np.mean(mean**2)), spread, np.inf)


def _cosines(vectors: Floats) -> Floats:
    unit = normalize(vectors)
    return np.asarray(np.einsum("ij,ij->i", unit[::2], unit[1::2]).round(_DECIMALS))
