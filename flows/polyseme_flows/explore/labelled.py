"""The uses with their edits, and which of them a search and a filter keep."""

import threading
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme.readers.conditions import Filter
from polyseme.readers.matching import fold, occurrences
from polyseme_flows.explore.edits import Edit, edited
from polyseme_flows.explore.uses import SURFACE, Uses

Mask = NDArray[np.bool_]

#: The columns that name the word which a row is a use of.
_WORDS = ("lemma", "word", "target", "expression", "verb")
#: The page asks about a new filter several times at once, and pyparsing is not safe in threads.
_FILTERING = threading.Lock()


class Shown(NamedTuple):
    mask: Mask
    #: What the reader should know of how they were chosen.
    notes: list[str]


class Labelled:
    def __init__(self, uses: Uses, edits: Mapping[str, Edit]) -> None:
        self.uses, self.edits = uses, edits
        self.labels = edited(uses.labels, edits.values())
        self._remembered = lru_cache(8)(self._shown)

    @cached_property
    def columns(self) -> pd.DataFrame:
        """All that can colour or filter, each as categories of text."""
        if SURFACE in self.labels:
            return self.labels
        return self.labels.assign(**{SURFACE: self.uses.surfaces})

    def of(self, number: int) -> dict[str, str]:
        return {str(name): cells.iat[number] for name, cells in self.labels.items()}

    def shown(self, search: str, where: str) -> Shown:
        with _FILTERING:
            return self._remembered(search, where)

    def _shown(self, search: str, where: str) -> Shown:
        mask, notes = self._found(search.strip())
        if where.strip():
            chooser = Filter(self.columns, "the corpus")
            mask = mask & chooser.keeps([where])
            notes += chooser.warnings
        return Shown(mask, notes)

    def _found(self, word: str) -> Shown:
        """Targets that are this word or hold it. If there are none, sentences that do."""
        if not word:
            return Shown(np.ones(len(self.uses), bool), [])
        named = [pd.Categorical(self.labels[name]) for name in _WORDS if name in self.labels]
        mask = np.zeros(len(self.uses), bool)
        for cells in (self.uses.surfaces, *named):
            mask |= _holding(cells.categories.tolist(), word)[cells.codes]
        if mask.any():
            return Shown(mask, [])
        mask = _holding(self.uses.texts, word)[self.uses.text_numbers]
        note = f"No target is “{word}”, so these are the uses that have it in their text"
        return Shown(mask, [note] if mask.any() else [])


def _holding(texts: list[str], word: str) -> Mask:
    folded = fold(word)
    return np.array([folded in fold(text) and bool(occurrences(text, word)) for text in texts])
