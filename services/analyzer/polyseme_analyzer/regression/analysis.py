"""Regress a number on each layer, holding one layer at a time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from polyseme.activations import Vectors
from polyseme.analyses import Findings
from polyseme.progress import OnProgress, silent
from polyseme.store import Store
from polyseme_analyzer.probing.answering import counting, save_best
from polyseme_analyzer.probing.controls import choose_control
from polyseme_analyzer.probing.data import Data
from polyseme_analyzer.probing.erasing import Concept
from polyseme_analyzer.probing.erasure import CONTROLS, Erasure
from polyseme_analyzer.probing.journal import Keep, unkept
from polyseme_analyzer.probing.requests import ProbeOptions, ProbeRequest
from polyseme_analyzer.probing.rows import Rows, unused_table
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_analyzer.probing.scores import HeldOut
from polyseme_analyzer.probing.splits import group_warnings
from polyseme_analyzer.regression.layers import make_targets, regress_layer
from polyseme_analyzer.regression.permutations import Permutations
from polyseme_analyzer.regression.ridge import Ridge
from polyseme_analyzer.regression.splits import split_numbers
from polyseme_analyzer.regression.tables import Scoring, erasure_task


def measure(
    store: Store, request: ProbeRequest, device: str, on_progress: OnProgress, keep: Keep
) -> Findings:
    data, options = Data(store, request, numbers=True), request.options
    layers = sorted(set(request.selection.layers))
    found = analyse(data.rows, data.layer, layers, options, data.model, device, on_progress, keep)
    found.tables["unused"] = unused_table(data.rows.unused)
    return found


def save(store: Store, request: ProbeRequest, device: str, found: Findings) -> None:
    data = Data(store, request, numbers=True)
    save_best(store, found, partial(_fit_probe, data, request.options))


def analyse(
    rows: Rows,
    read_layer: Callable[[int], Vectors],
    layers: Sequence[int],
    options: ProbeOptions,
    model: str,
    device: str = "cpu",
    on_progress: OnProgress = silent,
    keep: Keep = unkept,
) -> Findings:
    """``layers`` are in order. Layer 0 is read too, as a control."""
    splits, needed, numbers = split_numbers(rows, options), sorted({0, *layers}), rows.numbers
    options, by_word, noted = choose_control(rows, splits, options)
    warnings = [*rows.warnings, *group_warnings(rows, splits), *noted]
    targets = [make_targets(rows, split, options, by_word) for split in splits]
    scored, erasure = np.concatenate([split.test for split in splits]), None
    if options.erase:
        held = HeldOut.of(replace(rows, labels=rows.erased), scored)
        erasure = Erasure(rows, splits, options, erasure_task(rows, splits), held)
    concept = erasure.concept if erasure else None
    permutations = Permutations(rows, options, concept, keep)
    further = options.permutations + len(CONTROLS) * bool(erasure)
    total = len(splits) * (len(needed) + len(layers) * further)
    advance = counting(model, total, on_progress)

    advance(0)
    found = {}
    for number in needed:
        layer = read_layer(number)
        found[number] = regress_layer(
            layer, numbers, splits, options, advance, concept, targets, keep
        )
        if number in layers:
            permutations.add(number, layer, advance)
        if number in layers and erasure:
            probes = {"erased": found[number]} | {
                name: regress_layer(layer, numbers, splits, options, advance, own, keep=keep)
                for name, own in erasure.controls.items()
            }
            errors = {n: (own.predicted[:, 0] - numbers[scored]) ** 2 for n, own in probes.items()}
            directions = found[number].directions
            if not erasure.add(number, layer, errors, directions, device, advance, keep):
                warnings.append(
                    f"with {model}, a probe for {options.erase} did not converge at layer "
                    f"{number}, so the check may be off. Raise --max-iterations"
                )
    scoring = Scoring(rows, splits, targets, found, layers, by_word)
    tables = scoring.tables()
    if options.permutations:
        tables["best"] = tables["best"].assign(**permutations.columns(tables["best"]["r2"][0]))
    if erasure:
        tables |= erasure.tables(scoring.chosen, scoring.layer)
        warnings += erasure.warnings(model)
    return Findings(tables, warnings)


def _fit_probe(data: Data, options: ProbeOptions, layer: int, strength: float) -> SavedProbe:
    """On every training row: with test rows, it is the very probe that they scored."""
    train = np.flatnonzero(~data.rows.is_test)
    concept = Concept(data.rows.erased) if options.erase else None
    ridge = Ridge(data.layer(layer), train, options.whiten, concept)
    weight, bias = ridge.fit(data.rows.numbers[train, None], strength)
    info = data.describe(options, layer, strength)
    return SavedProbe(info, weight.astype(np.float32), bias.astype(np.float32))
