"""The senses that a tagger chooses among: those of every lemma that has several."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from polyseme.corpus import Example
from polyseme.errors import InputError
from polyseme.readers.wordnet import entry_of
from polyseme_analyzer.tagging.choices import Choices, Numbers

_OF_SYNSETS = ("synset", "supersense", "hypernyms", "neighbours")
_OF_SENSES = {"keys": "key", "ranks": "rank", "tags": "tags"}


class Inventory:
    """From glosses, each of a synset. Their ``keys``, ``ranks`` and ``tags`` are parallel lists."""

    def __init__(self, glosses: Sequence[Example]) -> None:
        #: A row for each gloss.
        self.synsets = pd.DataFrame(
            {name: [e.labels.get(name, "") for e in glosses] for name in _OF_SYNSETS}
        )
        lists = pd.DataFrame(
            {own: [e.labels.get(n, "").split() for e in glosses] for n, own in _OF_SENSES.items()}
        )
        try:
            senses = lists.explode(list(lists)).astype({"rank": "int64", "tags": "int64"})
        except (TypeError, ValueError) as error:
            raise InputError("each gloss needs as many keys as ranks and tags") from error
        if senses["key"].duplicated().any():
            raise InputError("two glosses have the same sense key")
        senses = senses.assign(entry=senses["key"].map(entry_of)).rename_axis("gloss")
        #: A lemma's senses stand together, in the order of their glosses.
        self.senses = senses.reset_index().sort_values("entry", kind="stable", ignore_index=True)
        self._keys = pd.Index(self.senses["key"])
        _, first, entry, counts = np.unique(
            pd.factorize(self.senses["entry"])[0],
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        self._first, self._counts = first[entry], counts[entry]

    def __len__(self) -> int:
        return len(self.senses)

    def numbers(self, keys: Iterable[str]) -> Numbers:
        """-1 for a sense that is its lemma's only one."""
        return np.asarray(self._keys.get_indexer(pd.Index(keys)), dtype=np.int64)

    def choices(self, senses: Numbers) -> Choices:
        """For each of these, all senses of the same lemma and part of speech."""
        return Choices.of_runs(self._first[senses], self._counts[senses])

    def of_synset(self, column: str) -> pd.Series:
        """For each sense."""
        return self.synsets[column].iloc[self.senses["gloss"].to_numpy()].reset_index(drop=True)
