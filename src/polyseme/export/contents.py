"""What every export holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from polyseme.activations import Vectors
from polyseme.corpus import Corpus, Example
from polyseme.results.tables import shortened, to_csv
from polyseme.results.target_rows import describe_rows, flatten_rows
from polyseme.store import StoredSet
from polyseme.version import __version__

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Contents:
    stored: StoredSet
    examples: Sequence[Example]
    layers: tuple[int, ...]

    @property
    def shape(self) -> tuple[int, int]:
        """That of a layer."""
        return self.stored.info.rows, self.stored.info.model.width

    @property
    def provenance(self) -> dict[str, str]:
        info = self.stored.info
        return {
            "format_version": str(FORMAT_VERSION),
            "polyseme": __version__,
            "set": info.name,
            "model": info.model.name,
            "revision": info.model.revision,
            "layers": ",".join(map(str, self.layers)),
            "pooling": info.settings.pooling,
            "special_tokens": str(info.settings.special_tokens).lower(),
            "start_token": info.model.start_token if info.settings.start_token else "",
            "precision": info.precision,
            **({"repeat_text": "true"} if info.settings.repeat_text else {}),
        }

    def rows(self) -> pd.DataFrame:
        alignments = [target.alignment for target in self.stored.targets()]
        return shortened(flatten_rows(describe_rows(Corpus(self.examples), alignments)))

    def vectors(self) -> Iterator[tuple[int, Vectors]]:
        return ((layer, self.stored.layer(layer)) for layer in self.layers)

    def write_rows_beside(self, path: Path) -> Path:
        """For the formats that have no place for a table."""
        beside = path.with_name(f"{path.name}.rows.csv")
        beside.write_bytes(to_csv(self.rows()))
        return beside
