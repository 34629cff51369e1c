"""Fit one layer's lens: principal components, or t-SNE."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from scipy.linalg import eigh, orthogonal_procrustes

from polyseme.activations import Vectors
from polyseme_analyzer.mapping.compact import CompactLayer, Examples, unit
from polyseme_analyzer.mapping.lens import Lens

#: t-SNE lays out this many uses at most. The others are placed among them.
MOST_ANCHORS = 3000
_COMPONENTS = 50
_PERPLEXITY = 30
#: Of a large map, this share of the points lies within the frame. A few far ones would shrink it.
_FRAMED = 0.9998
_FRAME = 0.92

Fitted = tuple[Lens, Vectors]


def by_pca(layer: CompactLayer, examples: Examples, above: Vectors | None) -> Fitted:
    """``above`` has the same examples' points at the next layer up."""
    lens = _components(lambda: layer.blocks(examples), len(examples), layer.width, 2)
    points = np.concatenate([lens.place(block) for block in layer.blocks(examples)])
    matrix = _aligning(points, above)
    return lens.turned(matrix), points @ matrix


def by_tsne(layer: CompactLayer, examples: Examples, above: Vectors | None) -> Fitted:
    """It starts from the layer above, so that only what differs moves. The top starts from PCA."""
    from sklearn.manifold import TSNE

    count = min(len(examples), MOST_ANCHORS)
    chosen = np.sort(np.random.default_rng(0).permutation(len(examples))[:count])
    vectors = unit(layer.rows(examples[chosen]))
    linear = _components(lambda: [vectors], count, layer.width, _COMPONENTS)
    anchors = linear.place(vectors)
    if above is None:
        start, exaggeration, steps = 1e-4 * anchors[:, :2] / (anchors[:, 0].std() or 1), 12, 750
    else:
        # At about the size that a finished layout has. Shrunk or exaggerated, it would be lost.
        start, exaggeration, steps = above[chosen] * np.sqrt(count), 1, 500
    # Points that begin in one place would never part.
    noise = np.random.default_rng(0).normal(0, 1e-3 * start.std() or 1e-4, start.shape)
    positions = TSNE(
        perplexity=min(_PERPLEXITY, max(1, (count - 1) / 3)),
        early_exaggeration=exaggeration,
        max_iter=steps,
        init=(start + noise).astype(np.float32),
        random_state=0,
    ).fit_transform(anchors)
    positions -= positions.mean(axis=0)
    positions = positions @ _aligning(positions, None if above is None else above[chosen])
    lens = Lens(linear.mean, linear.axes, np.array(np.nan), anchors, positions)
    if count == len(examples):
        return lens, positions
    points = np.concatenate([lens.place(block) for block in layer.blocks(examples)])
    points[chosen] = positions
    return lens, points


def _components(blocks: Callable[[], Iterable[Vectors]], rows: int, width: int, most: int) -> Lens:
    """From the products of the columns, or of the rows if those are fewer."""
    total = sum((block.sum(axis=0, dtype=np.float64) for block in blocks()), np.zeros(width))
    mean = np.asarray(total / rows, np.float32)
    if rows < width:
        centred = np.concatenate(list(blocks())).astype(np.float64) - mean
        products = centred @ centred.T
    else:
        products = np.zeros((width, width))
        for block in blocks():
            block = block - mean
            products += block.T @ block
    size = len(products)
    values, axes = eigh(products, subset_by_index=(max(0, size - most), size - 1))
    values, axes = values[::-1].clip(min=0), axes[:, ::-1]
    if rows < width:
        axes = centred.T @ axes / np.sqrt(np.where(values > 1e-10 * values[0], values, np.inf))
    # An axis could point either way. This way is the same on every machine.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    axes = np.pad(axes, ((0, 0), (0, max(0, 2 - axes.shape[1]))))
    variance = values.sum() / whole if (whole := np.trace(products)) else 1.0
    return Lens(mean, axes.astype(np.float32), np.array(variance))


def _aligning(points: Vectors, above: Vectors | None) -> Vectors:
    """Turns and mirrors the points onto those above, and scales them to fill the frame.

    Distances within the layer keep their ratios. So what moves is no accident of the axes.
    """
    turn = np.eye(2) if above is None else orthogonal_procrustes(points, above)[0]
    extent = np.quantile(np.abs(points @ turn).max(axis=1), _FRAMED, method="higher")
    return np.asarray(turn * _FRAME / (extent or 1), np.float32)
