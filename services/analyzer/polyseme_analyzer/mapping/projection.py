"""A set's uses as points in a plane at each layer. Each layer is kept as soon as it is done."""

from __future__ import annotations

import hashlib
import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from polyseme.activations import Vectors
from polyseme.analyses import Findings
from polyseme.errors import InputError, NotFoundError
from polyseme.progress import OnProgress, Progress
from polyseme.store import Store
from polyseme_analyzer.mapping.compact import CompactLayer
from polyseme_analyzer.mapping.kept import Kept
from polyseme_analyzer.mapping.lens import Lens
from polyseme_analyzer.mapping.neighbours import given_vector
from polyseme_analyzer.mapping.requests import PlacingRequest, ProjectionRequest

#: Part of a projection's name. Raise it when the same request would give other points.
METHOD_VERSION = 1
_CALLED = {"pca": "PCA", "tsne": "t-SNE"}
_FEWEST_FOR_TSNE = 5


def project(store: Store, request: ProjectionRequest, on_progress: OnProgress) -> Findings:
    """``points``: layer, example, x and y, most of them from -1 to 1.

    ``layers``: layer, the ``projection``'s name, ``n``, the share of the ``variance`` that PCA
    keeps, and how many ``anchors`` t-SNE laid out.
    """
    kept, name, layers = Kept(store, request.activation_set), _name(request), request.layers
    points: list[pd.DataFrame] = []
    facts, above = [], None
    for done, layer in enumerate(reversed(layers)):
        progress = Progress(f"Projecting by {_CALLED[request.method]}", done, len(layers), "layers")
        write = partial(_write, kept, request, layer, above, partial(on_progress, progress))
        folder = kept.folder(f"{name}-{layer}", write)
        examples, above = np.load(folder / "examples.npy"), np.load(folder / "points.npy")
        lens = Lens.load(folder / "lens.npz")
        own = {"layer": np.int16(layer), "example": examples, "x": above[:, 0], "y": above[:, 1]}
        points.append(pd.DataFrame(own))
        facts.append((layer, name, len(examples), float(lens.variance), len(lens.anchors)))
    columns = ["layer", "projection", "n", "variance", "anchors"]
    return Findings(
        {
            "points": pd.concat(points[::-1], ignore_index=True),
            "layers": pd.DataFrame(facts[::-1], columns=columns),
        }
    )


def place(store: Store, request: PlacingRequest) -> Findings:
    """``landings``: layer, x and y."""
    kept, landings = Kept(store, request.activation_set), []
    for layer, values in zip(request.layers, request.vectors, strict=True):
        if not (folder := kept.find(f"{request.projection}-{layer}")):
            raise NotFoundError(f"the store has no projection {request.projection}, layer {layer}")
        lens = Lens.load(folder / "lens.npz")
        landings.append((layer, *lens.place(given_vector(values, len(lens.mean))[None])[0]))
    return Findings({"landings": pd.DataFrame(landings, columns=["layer", "x", "y"])})


def _name(request: ProjectionRequest) -> str:
    deciding = json.dumps([METHOD_VERSION, request.layers, sorted(set(request.examples))])
    return f"{request.method}-{hashlib.sha256(deciding.encode()).hexdigest()[:16]}"


def _write(
    kept: Kept,
    request: ProjectionRequest,
    layer: int,
    above: Vectors | None,
    report: partial[None],
    folder: Path,
) -> None:
    from polyseme_analyzer.mapping.fitting import by_pca, by_tsne

    report()
    vectors = CompactLayer(kept, layer, lambda _: report())
    examples = np.flatnonzero(vectors.present)
    if request.examples:
        examples = np.intersect1d(examples, request.examples)
    if len(examples) < (fewest := _FEWEST_FOR_TSNE if request.method == "tsne" else 1):
        raise InputError(
            f"{_CALLED[request.method]} needs {fewest} or more uses that have vectors, "
            f"and there are {len(examples)}"
        )
    lens, points = (by_tsne if request.method == "tsne" else by_pca)(vectors, examples, above)
    lens.save(folder / "lens.npz")
    np.save(folder / "examples.npy", examples.astype(np.int32))
    np.save(folder / "points.npy", points)
