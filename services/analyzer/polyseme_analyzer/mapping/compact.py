"""A layer's vectors as 16-bit integers in one file, which is searched without being loaded.

A set's shards are checked whole whenever they are read, which takes seconds for a large one.
Each row has a scale of its own, so a value is off by at most 1/65,534 of its row's largest.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from polyseme.activations import Vectors
from polyseme.progress import OnProgress, Progress
from polyseme_analyzer.mapping.kept import Kept

Examples = NDArray[np.int64]

_LARGEST = np.iinfo(np.int16).max
#: As floats, a block that is searched stays in the processor's cache.
_SEARCHED_CELLS = 2**18
_READ_CELLS = 2**22


class CompactLayer:
    """A row for each example of the corpus. One that was skipped has zeros."""

    def __init__(self, kept: Kept, layer: int, on_progress: OnProgress) -> None:
        folder = kept.folder(f"layer-{layer}", partial(_write, kept, layer, on_progress))
        self._codes: NDArray[np.int16] = np.asarray(np.load(folder / "codes.npy", mmap_mode="r"))
        self._scales: Vectors = np.load(folder / "scales.npy")
        self._lengths: Vectors = np.load(folder / "lengths.npy")
        self.width: int = self._codes.shape[1]
        self.present: NDArray[np.bool_] = self._lengths > 0

    def rows(self, examples: Examples) -> Vectors:
        return np.multiply(self._codes[examples], self._scales[examples, None], dtype=np.float32)

    def blocks(self, examples: Examples) -> Iterator[Vectors]:
        step = max(1, _READ_CELLS // self.width)
        return (self.rows(examples[at : at + step]) for at in range(0, len(examples), step))

    def cosines(self, vector: Vectors) -> Vectors:
        """With each example's vector. Minus infinity for one that has none."""
        step = max(1, _SEARCHED_CELLS // self.width)
        products, floats = np.empty_like(self._lengths), np.empty((step, self.width), np.float32)
        direction = unit(vector[None])[0]
        for at in range(0, len(products), step):
            codes = self._codes[at : at + step]
            np.copyto(floats[: len(codes)], codes)
            np.dot(floats[: len(codes)], direction, out=products[at : at + step])
        cosines = np.full_like(products, -np.inf)
        return np.divide(products, self._lengths, out=cosines, where=self.present)


def unit(vectors: Vectors) -> Vectors:
    from_zero = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / from_zero.clip(min=np.finfo(np.float32).tiny), np.float32)


def _write(kept: Kept, layer: int, on_progress: OnProgress, folder: Path) -> None:
    stored = kept.store.open_set(kept.set.name)
    info = stored.info
    codes = np.zeros((info.examples, info.model.width), np.int16)
    scales, lengths = np.zeros((2, info.examples), np.float32)
    for done, (examples, (vectors,)) in enumerate(stored.blocks([layer]), 1):
        scale = np.abs(vectors).max(axis=1, initial=0) / _LARGEST
        rounded = np.rint(vectors / np.where(scale > 0, scale, 1)[:, None])
        codes[examples], scales[examples] = rounded, scale
        lengths[examples] = np.linalg.norm(rounded, axis=1)
        on_progress(Progress(f"Reading layer {layer}", done, info.shards, "shards"))
    for name, array in {"codes": codes, "scales": scales, "lengths": lengths}.items():
        np.save(folder / f"{name}.npy", array)
