"""Which layers a tagger averages: the run of them that does best on validation rows."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from sklearn.preprocessing import normalize, scale

from polyseme.activations import Vectors
from polyseme.store.reading import StoredSet
from polyseme_analyzer.tagging.choices import Numbers
from polyseme_analyzer.tagging.inventory import Inventory

Run = tuple[int, ...]


def score_runs(
    stored: StoredSet,
    layers: Sequence[int],
    inventory: Inventory,
    senses: Numbers,
    rows: tuple[Numbers, Numbers],
) -> dict[Run, float]:
    """The accuracy of the nearest centroid, for each run of neighbouring layers.

    ``rows`` are the ambiguous ones of development and validation. A mean of layers has the mean
    of their centroids, so one reading of the store serves all runs.
    """
    development, validation = rows
    choices = inventory.choices(senses[validation])
    wanted, place = np.unique(choices.sense, return_inverse=True)
    development = development[np.isin(senses[development], wanted)]
    # Each row that matters is added to one slot: its own, or its sense's.
    slots = np.full(len(senses), -1)
    slots[validation] = np.arange(len(validation))
    slots[development] = len(validation) + np.searchsorted(wanted, senses[development])
    counts = np.bincount(slots[slots >= 0], minlength=len(validation) + len(wanted))
    means = np.zeros((len(counts), len(layers), stored.info.model.width), dtype=np.float32)
    for examples, vectors in stored.blocks(layers):
        own = slots[np.searchsorted(stored.kept, examples)]
        for row in np.flatnonzero(own >= 0):
            means[own[row]] += vectors[:, row] / counts[own[row]]

    seen, local = counts > 0, choices._replace(sense=len(validation) + place)
    accuracies = {}
    for first, last in combinations_with_replacement(range(len(layers)), 2):
        mean = means[:, first : last + 1].mean(axis=1)
        mean[seen] = normalize(scale(mean[seen].astype(np.float64)))
        scores = np.where(seen[local.sense], local.dots(mean, mean), -2)
        right = choices.sense[choices.best(scores)] == senses[validation]
        accuracies[tuple(layers[first : last + 1])] = float(right.mean())
    return accuracies


def best_run(accuracies: dict[Run, float]) -> Run:
    """Of equals the longest, which depends least on chance."""
    return max(accuracies, key=lambda run: (accuracies[run], len(run)))


def mean_of(stored: StoredSet, layers: Run) -> Vectors:
    mean = np.empty((len(stored.kept), stored.info.model.width), dtype=np.float32)
    for examples, vectors in stored.blocks(layers):
        mean[np.searchsorted(stored.kept, examples)] = vectors.mean(axis=0)
    return mean
