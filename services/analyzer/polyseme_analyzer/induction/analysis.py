"""Cluster each word's uses, and describe the words, the clusters and the uses."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import eigh

from polyseme.analyses import Findings, Selected
from polyseme.errors import InputError
from polyseme.progress import OnProgress, Progress
from polyseme_analyzer.induction.distances import directions
from polyseme_analyzer.induction.forms import told_by_form
from polyseme_analyzer.induction.requests import LEAST_USES, InductionRequest
from polyseme_analyzer.induction.stability import Stability, stability
from polyseme_analyzer.induction.word import induce_word, means
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.resampling import Floats, generator

_UNKNOWN = Stability(np.nan, np.nan, np.array([np.nan]))


def induce(selected: Selected, request: InductionRequest, on_progress: OnProgress) -> Findings:
    if not request.selection.layers:
        raise InputError("the selection names no layer to cluster")
    if request.group:
        selected.labels(request.group)
    by_word = defaultdict[str, list[int]](list)
    for row, word in enumerate(selected.labels(request.word)):
        by_word[word].append(row)
    layer = max(request.selection.layers)
    vectors, separation = selected.layer(layer), request.options.separation

    words, clusters, uses = list[dict[str, Any]](), list[dict[str, Any]](), []
    for done, (word, rows) in enumerate(by_word.items()):
        on_progress(Progress("Finding senses", done, len(by_word), "words"))
        numbers, units = selected.stored.kept[rows], directions(vectors[rows])
        examples, rng = [selected.examples[n] for n in numbers], generator(request.seed, word)
        found = induce_word(units, examples, request.group, separation, rng)
        stable, independent = _UNKNOWN, found.distances.group_count
        if independent >= 2 * LEAST_USES:
            stable = stability(found.distances, found.clusters[found.sample], separation, rng)
        forms, where = [e.surface for e in examples], {"word": word, "layer": layer}
        words.append(
            where
            | {"clusters": found.clusters.max() + 1, "separation": found.separation}
            | {"stability": stable.whole, "same_number": stable.same_number}
            | {"by_form": told_by_form(forms, found.clusters)}
            | {"n": len(rows), "n_independent": independent}
        )
        clusters += [where | own for own in _each_cluster(found.clusters, forms, stable.each)]
        typical = np.einsum("ij,ij->i", units, means(units, found.clusters)[found.clusters])
        x, y = _plane(units, found.sample).T
        columns = {"cluster": found.clusters + 1, "typicality": typical, "x": x, "y": y}
        uses.append(pd.DataFrame({"example": numbers, **where, **columns}))
    on_progress(Progress("Finding senses", len(by_word), len(by_word), "words"))
    return Findings(
        {
            "clusters": pd.concat(uses).sort_values("example", ignore_index=True),
            "word_clusters": pd.DataFrame(words),
            "cluster_summary": pd.DataFrame(clusters),
        }
    )


def _each_cluster(
    clusters: Integers, forms: Sequence[str], stabilities: Floats
) -> Iterator[dict[str, Any]]:
    for number, stable in enumerate(stabilities):
        own = Counter(forms[n] for n in np.flatnonzero(clusters == number).tolist())
        ((form, count),), size = own.most_common(1), own.total()
        yield {
            "cluster": number + 1,
            "n": size,
            "share": size / len(clusters),
            "stability": stable,
            "form": form,
            "form_share": count / size,
        }


def _plane(units: Floats, sample: Integers) -> Floats:
    """(uses, 2): on the sample's first two principal components."""
    if len(sample) < 2:
        return np.zeros((len(units), 2))
    centred = units - units[sample].mean(axis=0)
    own = centred[sample]
    weights = eigh(own @ own.T, subset_by_index=(len(own) - 2, len(own) - 1))[1][:, ::-1]
    # An eigenvector's sign differs between libraries.
    axes = own.T @ (weights * np.sign(np.sum(weights**3, axis=0) + 1e-9))
    return np.asarray(centred @ (axes / np.linalg.norm(axes, axis=0).clip(min=1e-9)))
