"""A layer's vectors as 16-bit integers in one file, which is searched without being loaded.

A set's shards are checked whole whenever they are read, which takes seconds for a large one.
Each row has a scale of its own, so a value is off by at most 1/65,534 of its row's largest.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.lib.format import write_array_header_1_0
from numpy.typing import NDArray

from polyseme.activations import Vectors
from polyseme.progress import OnProgress, Progress
from polyseme_analyzer.mapping.kept import Kept

Examples = NDArray[np.int64]

_LARGEST = np.iinfo(np.int16).max
#: As floats, a block that is searched stays in the processor's cache.
_SEARCHED_CELLS = 2**17
#: The most that is held in memory at a time.
_READ_CELLS = 2**23


class CompactLayer:
    """Its rows are in the order of the shards. Callers name them by example."""

    def __init__(self, kept: Kept, layer: int, on_progress: OnProgress) -> None:
        folder = kept.folder(f"layer-{layer}", partial(_write, kept, layer, on_progress))
        self._file, self.width = folder / "codes.npy", kept.set.plan.model.width
        self._examples: Examples = np.load(folder / "examples.npy")
        self._scales: Vectors = np.load(folder / "scales.npy")
        self._lengths: Vectors = np.load(folder / "lengths.npy")
        self._places = np.full(kept.set.plan.examples, -1)
        self._places[self._examples] = np.arange(len(self._examples))
        #: For each example of the corpus, whether it has a vector.
        self.present: NDArray[np.bool_] = self._places >= 0

    def rows(self, examples: Examples) -> Vectors:
        places = self._places[examples]
        return np.asarray(self._codes()[places] * self._scales[places, None], np.float32)

    def blocks(self, examples: Examples) -> Iterator[Vectors]:
        step = max(1, _READ_CELLS // self.width)
        return (self.rows(examples[at : at + step]) for at in range(0, len(examples), step))

    def cosines(self, vector: Vectors) -> Vectors:
        """With each example's vector. Minus infinity for one that has none."""
        direction, products = unit(vector[None])[0], np.empty_like(self._lengths)
        step = max(1, _SEARCHED_CELLS // self.width)
        floats = np.empty((step, self.width), np.float32)
        for number, at in enumerate(range(0, len(products), step)):
            if number % (_READ_CELLS // _SEARCHED_CELLS) == 0:
                codes = self._codes()
            rows = len(products[at : at + step])
            np.copyto(floats[:rows], codes[at : at + step])
            np.dot(floats[:rows], direction, out=products[at : at + step])
        cosines = np.full(len(self.present), -np.inf, np.float32)
        cosines[self._examples] = products / self._lengths.clip(min=1)
        return cosines

    def _codes(self) -> NDArray[np.int16]:
        """Mapped anew each time, since what was read stays resident as long as its map lives."""
        return np.asarray(np.load(self._file, mmap_mode="r"))


def unit(vectors: Vectors) -> Vectors:
    from_zero = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / from_zero.clip(min=np.finfo(np.float32).tiny), np.float32)


def _write(kept: Kept, layer: int, on_progress: OnProgress, folder: Path) -> None:
    stored, beside = kept.store.open_set(kept.set.name), []
    info = stored.info
    with (folder / "codes.npy").open("wb") as file:
        header = {"descr": "<i2", "fortran_order": False, "shape": (info.rows, info.model.width)}
        write_array_header_1_0(file, header)
        for done, (examples, (vectors,)) in enumerate(stored.blocks([layer]), 1):
            scales = np.abs(vectors).max(axis=1) / _LARGEST
            codes = np.rint(vectors / np.where(scales > 0, scales, 1)[:, None])
            file.write(codes.astype("<i2").tobytes())
            beside.append((examples, scales, np.linalg.norm(codes, axis=1)))
            on_progress(Progress(f"Reading layer {layer}", done, info.shards, "shards"))
    for name, parts in zip(
        ("examples", "scales", "lengths"), zip(*beside, strict=True), strict=True
    ):
        np.save(folder / f"{name}.npy", np.concatenate(parts))
