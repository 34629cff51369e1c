"""An HDF5 file with room for its large arrays, which can then be written as they become known.

HDF5 only works out the layout, in memory, because it can crash when a write fails.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    import h5py

# With room for all headers at the start, the buffer never has to grow across an array.
_HEADER_BYTES = 512
_GROUPS_BYTES = 8192


def file_parts(
    describe: Callable[[h5py.File], None],
    arrays: Mapping[str, NDArray[Any]],
    before: Callable[[str], None],
) -> Iterator[memoryview]:
    """The file's bytes in order. An array is not read until ``before`` has had its name."""
    import h5py

    buffer, headers = io.BytesIO(), _GROUPS_BYTES + _HEADER_BYTES * len(arrays)
    with h5py.File(buffer, "w", meta_block_size=headers) as file:
        describe(file)
        starts = {name: _reserve(file, name, array) for name, array in arrays.items()}
        size = file.id.get_filesize()
    outline, done = buffer.getvalue(), 0

    def up_to(end: int) -> memoryview:
        return memoryview(outline[done:end].ljust(end - done, b"\0"))

    for start, name in sorted((start, name) for name, start in starts.items() if start):
        yield up_to(start)
        before(name)
        yield arrays[name].ravel().data.cast("B")
        done = start + arrays[name].nbytes
    yield up_to(max(size, len(outline)))


def _reserve(file: h5py.File, name: str, array: NDArray[Any]) -> int:
    """Where the dataset's values start, or 0 if it has none."""
    import h5py

    settings = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    settings.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    settings.set_fill_time(h5py.h5d.FILL_TIME_NEVER)
    dataset = file.create_dataset(name, array.shape, array.dtype, dcpl=settings)
    return int(dataset.id.get_offset()) if array.size else 0
