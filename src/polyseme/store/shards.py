"""One immutable HDF5 file: the vectors of some of a set's texts."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.activations import Alignment, Vectors
from polyseme.corpus import Span
from polyseme.errors import ModelError
from polyseme.store.documents import FORMAT_VERSION
from polyseme.store.outline import file_parts

if TYPE_CHECKING:
    import h5py

OnLayer = Callable[[int], None]

_ALIGNMENT = [own.name for own in fields(Alignment)]


class Target(NamedTuple):
    """An example as the set knows it: without its labels."""

    example: int
    text: int
    spans: tuple[Span, ...]
    alignment: Alignment


@dataclass
class Shard:
    #: The texts, by their number in the set.
    texts: dict[int, str]
    #: Skipped ones included.
    targets: list[Target]
    #: (targets that were not skipped, width) for each layer.
    layers: dict[int, Vectors]
    #: (texts,): how many tokens each has, special ones aside.
    token_counts: NDArray[np.int64]
    #: (texts, 2, width) for each layer: the sum over a text's tokens, and the sum of squares.
    token_sums: dict[int, NDArray[np.float64]] = field(default_factory=dict)
    #: (tokens, width) for each layer, text after text.
    token_layers: dict[int, Vectors] = field(default_factory=dict)
    #: (tokens, 2): the characters that each of those tokens covers.
    token_spans: NDArray[np.int64] | None = None

    @property
    def rows(self) -> list[int]:
        """The example behind each row of a layer."""
        return [target.example for target in self.targets if not target.alignment.reason]

    def arrays(self) -> dict[str, tuple[int, NDArray[np.floating]]]:
        """By their datasets' names, each with its layer, in the order that a model gives them."""
        named = [
            (f"{group}/{layer}", (layer, values))
            for group in ("layers", "token_sums", "token_layers")
            for layer, values in getattr(self, group).items()
        ]
        return dict(sorted(named, key=lambda item: item[1][0]))

    def check_finite(self) -> None:
        for layer, values in self.arrays().values():
            _check_finite(layer, values)


def _check_finite(layer: int, values: NDArray[np.floating]) -> None:
    if not np.isfinite(values).all():
        raise ModelError(
            f"the model gave NaN or infinite values at layer {layer}, so its "
            "vectors were refused. Its weights may be damaged"
        )


def shard_parts(shard: Shard, await_layer: OnLayer) -> Iterator[memoryview]:
    """The file's bytes in order. A layer's arrays need not be filled until it is awaited."""
    arrays = shard.arrays()

    def before(name: str) -> None:
        layer, values = arrays[name]
        await_layer(layer)
        _check_finite(layer, values)

    unlabelled = {name: values for name, (_, values) in arrays.items()}
    return file_parts(partial(_describe, shard), unlabelled, before)


def _describe(shard: Shard, file: h5py.File) -> None:
    file.attrs["format_version"] = FORMAT_VERSION
    file["example"] = np.array(shard.rows, dtype=np.int64)
    file["text"] = np.array(list(shard.texts), dtype=np.int64)
    file["token_counts"] = shard.token_counts
    # JSON, because HDF5 strings cannot hold every character that a text can.
    file["texts_json"] = np.bytes_(json.dumps(list(shard.texts.values())))
    file["targets_json"] = np.bytes_(json.dumps([_target_json(t) for t in shard.targets]))
    if shard.token_spans is not None:
        file["token_spans"] = shard.token_spans


def _target_json(target: Target) -> dict[str, Any]:
    return {
        "example": target.example,
        "text": target.text,
        "spans": target.spans,
        **{name: getattr(target.alignment, name) for name in _ALIGNMENT},
    }


def read_targets(file: h5py.File) -> list[Target]:
    return [
        Target(
            row["example"],
            row["text"],
            tuple(Span(*span) for span in row["spans"]),
            Alignment(
                tuple(row["tokens"]),
                tuple(row["flags"]),
                row["window_start"],
                row["window_end"],
                row["reason"],
            ),
        )
        for row in json.loads(file["targets_json"][()])
    ]


def read_texts(file: h5py.File) -> dict[int, str]:
    return dict(zip(file["text"][:].tolist(), json.loads(file["texts_json"][()]), strict=True))


def text_numbers(path: Path) -> list[int]:
    import h5py

    with h5py.File(path, "r", locking=False) as file:
        return list(file["text"][:].tolist())
