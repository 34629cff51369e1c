"""A saved probe's record of what it was fitted on: hashes, from which no text can be read."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import safe_open

from polyseme.activations import ModelInfo
from polyseme.corpus import Example

# A further tensor of the file, which a reader that applies the probe passes over.
_KEY = "fitted_on"
# Of a causal model's context. A book would otherwise be hashed once for each of its words.
_CHARACTERS = 2000


def seen(text: str, end: int, model: ModelInfo) -> int:
    """A hash of all that decides the vector of a target that ends here."""
    visible = text[max(0, end - _CHARACTERS) : end] if model.kind == "decoder" else text
    return int.from_bytes(hashlib.sha256(" ".join(visible.split()).encode()).digest()[:8])


def note_fitted(probe: Path, examples: Iterable[Example], model: ModelInfo) -> None:
    # Each is hashed once for an encoder, however many targets a long text has.
    texts = {(e.text, e.extent.end if model.kind == "decoder" else 0) for e in examples}
    hashes = np.array(sorted({seen(*text, model) for text in texts}), np.uint64)
    with safe_open(probe, "numpy") as file:
        described = file.metadata()
    tensors = safetensors.numpy.load(probe.read_bytes()) | {_KEY: hashes}
    probe.write_bytes(safetensors.numpy.save(tensors, described))


def read_fitted(probe: Path) -> set[int] | None:
    """None for a probe that has no such record."""
    hashes = safetensors.numpy.load(probe.read_bytes()).get(_KEY)
    return None if hashes is None else set(hashes.ravel().tolist())
