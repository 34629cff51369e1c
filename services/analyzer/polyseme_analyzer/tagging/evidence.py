"""What is known of a sense: its gloss, and tagged uses of it or of its neighbours in WordNet."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array, eye_array
from sklearn.preprocessing import normalize

from polyseme.activations import Vectors
from polyseme_analyzer.tagging.choices import Numbers
from polyseme_analyzer.tagging.inventory import Inventory


class Centroids(NamedTuple):
    """Of one kind of uses, with a row for each sense that was asked about."""

    #: Of unit length, or zero where there is no use.
    directions: Vectors
    #: How many uses, or synsets, each stands for.
    counts: Vectors


class Uses:
    """The targets' vectors, and how each target is related to each sense of the inventory."""

    def __init__(self, inventory: Inventory, targets: pd.DataFrame, vectors: Vectors) -> None:
        self.vectors, self._glosses = vectors, inventory.senses["gloss"].to_numpy()
        self._senses = links(targets["sense_key"], pd.Index(inventory.senses["key"])).T.tocsr()
        seen = targets.drop_duplicates("synset")
        names, synsets = pd.Index(seen["synset"]), inventory.synsets
        self._synsets = links(targets["synset"], names).T.tocsr()
        parents = pd.Index(synsets["hypernyms"].str.split().explode().dropna().unique())
        self._same = links(synsets["synset"], names)
        self._neighbours = links(synsets["neighbours"], names)
        self._parents = links(synsets["hypernyms"], parents)
        self._below = links(seen["synset"] + " " + seen["hypernyms"], parents).T.tocsr()

    def centroids(self, rows: Numbers, senses: Numbers) -> Iterator[Centroids]:
        """From these rows: the uses of each sense, of its synset, of the synsets that it points
        to, and of all below its hypernyms. In the last two, each synset counts once.
        """
        used = diags_array(np.isin(np.arange(len(self.vectors)), rows).astype(np.float32))
        own, glosses = self._senses[senses] @ used, self._glosses[senses]
        yield Centroids(normalize(own @ self.vectors, copy=False), own.sum(axis=1))
        members = self._synsets @ used
        synsets, counts = normalize(members @ self.vectors, copy=False), members.sum(axis=1)
        yield Centroids(self._same[glosses] @ synsets, self._same[glosses] @ counts)
        known, near = np.sign(counts), self._neighbours[glosses]
        yield Centroids(normalize(near @ synsets, copy=False), near @ known)
        above = self._parents[glosses]
        family = above @ (self._below @ synsets)
        yield Centroids(normalize(family, copy=False), above @ (self._below @ known))


def descriptions(inventory: Inventory, glosses: Vectors) -> Vectors:
    """For each synset, all that needs no tagged use: its gloss, drawn toward its neighbours',
    and its supersense.
    """
    own, synsets = normalize(glosses - glosses.mean(axis=0)), inventory.synsets
    near = normalize(links(synsets["neighbours"], pd.Index(synsets["synset"])), norm="l1")
    mixed = normalize((eye_array(len(own), dtype=np.float32) + near) @ own)
    supersenses = pd.get_dummies(synsets["supersense"]).to_numpy(np.float32)
    return np.hstack([mixed, supersenses / 2], dtype=np.float32)


def links(cells: Iterable[str], names: pd.Index) -> csr_array:
    """(cells, names): 1 where a cell lists the name."""
    lists = [cell.split() for cell in cells]
    rows = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    columns = names.get_indexer(pd.Index(list(chain.from_iterable(lists)), dtype=object))
    known = columns >= 0
    ones = np.ones(known.sum(), dtype=np.float32)
    return csr_array((ones, (rows[known], columns[known])), shape=(len(lists), len(names)))
