"""Read one tensor of a safetensors file at a time, while other threads compute.

The safetensors library maps the whole file, which fails where that is larger than memory or than
``ulimit -v``, and it holds the interpreter's lock while it reads.
"""

import json
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from polyseme.errors import ModelError

_DTYPES = {
    "F64": torch.float64,
    "F32": torch.float32,
    "F16": torch.float16,
    "BF16": torch.bfloat16,
    "I64": torch.int64,
    "I32": torch.int32,
    "U8": torch.uint8,
    "BOOL": torch.bool,
}


class StoredTensor(NamedTuple):
    path: Path
    #: The file's size and time when it was listed.
    state: tuple[int, int]
    offset: int
    shape: tuple[int, ...]
    dtype: torch.dtype

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def read(self) -> torch.Tensor:
        # NumPy asks for huge pages, which spares most of the faults of so much new memory.
        content = np.empty(self.size, np.uint8)
        try:
            with self.path.open("rb") as file:
                file.seek(self.offset)
                whole = file.readinto(content.data) == self.size
            unchanged = _state(self.path) == self.state
        except OSError as error:
            raise ModelError(f"cannot read the weights in {self.path}: {error.strerror}") from error
        if not (whole and unchanged):
            raise ModelError(f"{self.path} was changed while its model was in use")
        return torch.from_numpy(content).view(self.dtype).view(self.shape)


def list_tensors(path: Path) -> dict[str, StoredTensor]:
    """Those of a quantized type are left out."""
    state = _state(path)
    with path.open("rb") as file:
        start = 8 + int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(start - 8)) if start <= state[0] else None
    if header is not None:
        header.pop("__metadata__", None)
    if header is None or any(start + e["data_offsets"][1] > state[0] for e in header.values()):
        raise ModelError(f"{path} is cut short, or is not a safetensors file")
    return {
        name: StoredTensor(path, state, start + e["data_offsets"][0], tuple(e["shape"]), dtype)
        for name, e in header.items()
        if (dtype := _DTYPES.get(e["dtype"]))
    }


def _state(path: Path) -> tuple[int, int]:
    found = path.stat()
    return found.st_size, found.st_mtime_ns
