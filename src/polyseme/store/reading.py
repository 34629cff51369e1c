"""Read a finished activation set, a layer at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from polyseme.activations import Vectors
from polyseme.errors import DamagedError, InputError
from polyseme.store.sets import SetFolder, ShardFile
from polyseme.store.shards import Target, read_targets, read_texts

if TYPE_CHECKING:
    import h5py

T = TypeVar("T")


class TokenSums(NamedTuple):
    """A row for each text, by its number in the set."""

    counts: NDArray[np.int64]
    sums: NDArray[np.float64]
    squares: NDArray[np.float64]


class TextTokens(NamedTuple):
    text: int
    #: (tokens, 2): the characters that each covers.
    spans: NDArray[np.int64]
    vectors: Vectors


class StoredSet:
    """A set whose shards are all there. Each is checked against its hash whenever it is read."""

    def __init__(self, folder: SetFolder) -> None:
        self._shards = folder.whole()
        self.info = folder.info()

    @cached_property
    def kept(self) -> NDArray[np.int64]:
        """The example behind each row of a layer, in ascending order."""
        return np.sort(np.concatenate([rows for (rows,) in self._datasets("example")]))

    def targets(self) -> list[Target]:
        """One for each example, in order, skipped ones included."""
        return sorted(chain.from_iterable(self._read(read_targets)))

    def texts(self) -> list[str]:
        """The distinct texts, in order of first appearance."""
        texts = {number: text for own in self._read(read_texts) for number, text in own.items()}
        return [texts[number] for number in range(len(texts))]

    def layer(self, layer: int) -> Vectors:
        """(rows, width), in the corpus's order."""
        self._require(layer, self.info.settings.layers, "vectors")
        vectors = np.empty((len(self.kept), self.info.model.width), dtype=np.float32)
        for examples, own in self._datasets("example", f"layers/{layer}"):
            vectors[np.searchsorted(self.kept, examples)] = own
        return vectors

    def blocks(self, layers: Sequence[int]) -> Iterator[tuple[NDArray[np.int64], Vectors]]:
        """A shard at a time: its examples, and their (layers, rows, width) vectors."""
        for layer in layers:
            self._require(layer, self.info.settings.layers, "vectors")
        for examples, *own in self._datasets("example", *(f"layers/{n}" for n in layers)):
            yield examples, np.stack(own)

    def token_sums(self, layer: int) -> TokenSums:
        settings = self.info.settings
        self._require(layer, settings.layers if settings.token_sums else (), "token sums")
        counts = np.empty(self.info.texts, dtype=np.int64)
        sums = np.empty((self.info.texts, 2, self.info.model.width))
        for texts, *own in self._datasets("text", "token_counts", f"token_sums/{layer}"):
            counts[texts], sums[texts] = own
        return TokenSums(counts, sums[:, 0], sums[:, 1])

    def tokens(self, layer: int) -> Iterator[TextTokens]:
        """Every token's vector, a text at a time, in no fixed order of texts."""
        self._require(layer, self.info.settings.token_layers, "token vectors")
        names = ("text", "token_counts", "token_spans", f"token_layers/{layer}")
        for texts, counts, spans, vectors in self._datasets(*names):
            cuts = np.cumsum(counts)[:-1]
            yield from map(
                TextTokens, texts.tolist(), np.split(spans, cuts), np.split(vectors, cuts)
            )

    def _require(self, layer: int, held: Sequence[int], what: str) -> None:
        if layer not in held:
            raise InputError(
                f"set {self.info.name} has no {what} at layer {layer}; "
                f"it has them at {', '.join(map(str, held)) or 'no layer'}"
            )

    def _datasets(self, *names: str) -> Iterator[list[Any]]:
        return self._read(lambda file: [file[name][:] for name in names])

    def _read(self, take: Callable[[h5py.File], T]) -> Iterator[T]:
        import h5py

        for shard in self._shards:
            _check(shard)
            try:
                with h5py.File(shard.path, "r", locking=False) as file:
                    taken = take(file)
            finally:
                # A file that changes while it is read gives any of HDF5's errors, or zeros.
                _check(shard)
            yield taken


def _check(shard: ShardFile) -> None:
    if not shard.intact():
        raise DamagedError(
            f"shard {shard.path} is damaged or missing. "
            "Run the command that made it again, and it is recomputed"
        )
