"""A corpus in columns, which serves hundreds of thousands of uses without an object for each."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from polyseme.corpus import Example, Span
from polyseme.errors import InputError
from polyseme.readers.labels import label_key

#: The column of targets as they are written, unless the corpus has its own of this name.
SURFACE = "surface"


class Uses:
    """From the tables of the analysis ``uses``. A use is known by its position in the corpus."""

    def __init__(self, tables: Mapping[str, pd.DataFrame]) -> None:
        self.corpus: str = tables["corpus"]["corpus"].item()
        self.texts: list[str] = tables["texts"]["text"].tolist()
        self._uses = tables["uses"].to_numpy()
        self.text_numbers = tables["uses"]["text"].to_numpy()
        self.rows = tables["uses"]["row"].to_numpy()
        self._spans = tables["spans"][["start", "end"]].to_numpy()
        self._first_spans = np.searchsorted(tables["spans"]["example"], np.arange(len(self) + 1))
        # What a study adds for its own purposes has capitals, which no header keeps.
        own = {str(n): cells for n, cells in tables["labels"].items() if label_key(str(n)) == n}
        self.labels = pd.DataFrame(own, index=range(len(self)))

    def __len__(self) -> int:
        return len(self._uses)

    @cached_property
    def surfaces(self) -> pd.Categorical:
        texts = np.repeat(self.text_numbers, np.diff(self._first_spans)).tolist()
        starts, ends = self._spans.T.tolist()
        pieces = [self.texts[t][a:b] for t, a, b in zip(texts, starts, ends, strict=True)]
        if len(pieces) > len(self):
            pieces = [" ".join(pieces[a:b]) for a, b in pairwise(self._first_spans.tolist())]
        return pd.Categorical(pieces)

    def checked(self, numbers: Iterable[int]) -> list[int]:
        chosen = sorted(set(numbers))
        if chosen and not 0 <= chosen[0] <= chosen[-1] < len(self):
            raise InputError(f"this corpus has {len(self)} uses, and the address names others")
        return chosen

    def example(self, number: int, labels: Mapping[str, str] | None = None) -> Example:
        text, row, line, start, end = self._uses[number].tolist()
        spans = self._spans[self._first_spans[number] : self._first_spans[number + 1]].tolist()
        sentence = Span(start, end) if end >= 0 else None
        marked = tuple(Span(*span) for span in spans)
        return Example(self.texts[text], marked, labels or {}, row, line, sentence)

    def extents(self, numbers: np.ndarray) -> Iterator[tuple[str, int, int]]:
        """Each one's text, and where its target starts and ends."""
        texts = (self.texts[number] for number in self.text_numbers[numbers].tolist())
        starts = self._spans[self._first_spans[numbers], 0].tolist()
        ends = self._spans[self._first_spans[numbers + 1] - 1, 1].tolist()
        return zip(texts, starts, ends, strict=True)
