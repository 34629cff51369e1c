"""Probe each layer for a label, holding one layer at a time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from polyseme.activations import Vectors, format_layers
from polyseme.analyses import Findings
from polyseme.progress import OnProgress, silent
from polyseme.store import Store
from polyseme_analyzer.probing.answering import counting, save_best
from polyseme_analyzer.probing.controls import choose_control
from polyseme_analyzer.probing.data import Data
from polyseme_analyzer.probing.erasure import CONTROLS, Erasure, Task
from polyseme_analyzer.probing.journal import Keep, unkept
from polyseme_analyzer.probing.layers import Probed, Shuffled, probe_layer, probe_shuffled
from polyseme_analyzer.probing.permutations import Permutations
from polyseme_analyzer.probing.requests import ProbeOptions, ProbeRequest
from polyseme_analyzer.probing.rows import Rows, unused_table
from polyseme_analyzer.probing.scores import HeldOut
from polyseme_analyzer.probing.splits import make_splits, split_warnings
from polyseme_analyzer.probing.tables import Scoring
from polyseme_analyzer.probing.tuning import choose_layers


def measure(
    store: Store, request: ProbeRequest, device: str, on_progress: OnProgress, keep: Keep
) -> Findings:
    data, options = Data(store, request), request.options
    layers = sorted(set(request.selection.layers))
    found = analyse(data.rows, data.layer, layers, options, data.model, device, on_progress, keep)
    found.tables["unused"] = unused_table(data.rows.unused)
    return found


def save(store: Store, request: ProbeRequest, device: str, found: Findings) -> None:
    save_best(store, found, partial(Data(store, request).fit_probe, request.options, device=device))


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
    splits, needed = make_splits(rows, options), sorted({0, *layers})
    warnings = [*rows.warnings, *split_warnings(rows, splits)]
    options, by_word, noted = choose_control(rows, splits, options)
    warnings += noted
    scored, erasure = np.concatenate([split.test for split in splits]), None
    if options.erase:
        task = Task.of_classes(rows, splits)
        erasure = Erasure(rows, splits, options, task, HeldOut.of(rows, scored))
    bare = replace(options, control_task=False, description_length=False)
    concept = erasure.concept if erasure else None
    permutations = Permutations(rows, options, concept, keep)
    further = options.permutations + len(CONTROLS) * bool(erasure)
    total = len(splits) * (len(needed) + len(layers) * further + by_word)
    total += len(layers) * options.description_length
    advance = counting(model, total, on_progress)

    def probe_at(number: int) -> Probed:
        layer = read_layer(number)
        if number not in layers:
            return probe_layer(layer, rows, splits, bare, device, advance, concept, keep)
        found = probe_layer(layer, rows, splits, options, device, advance, concept, keep)
        permutations.add(number, layer, device, advance)
        if not erasure:
            return found
        probes = {"erased": found} | {
            name: probe_layer(layer, rows, splits, bare, device, advance, own, keep)
            for name, own in erasure.controls.items()
        }
        right = {name: 1.0 * (own.predicted == rows.labels[scored]) for name, own in probes.items()}
        settled = erasure.add(number, layer, right, found.directions, device, advance, keep)
        return replace(found, converged=settled and all(own.converged for own in probes.values()))

    advance(0)
    probed = {number: probe_at(number) for number in needed}
    chosen, shuffled = choose_layers({number: probed[number].tuned for number in layers}), []
    for fold, (split, number) in enumerate(zip(splits, chosen, strict=True) if by_word else ()):
        layer, strength = read_layer(number), probed[number].tuned[fold].strength
        fit = partial(probe_shuffled, layer, rows, split, strength, options, device, concept)
        shuffled.append(keep(Shuffled, fit).right)
        advance(1)
    control = np.concatenate(shuffled) if by_word else None
    scoring = Scoring(rows, splits, probed, layers, chosen, control)
    tables = scoring.tables()
    if options.permutations:
        best = tables["best"]
        tables["best"] = best.assign(**permutations.columns(best["accuracy"][0], best["n"][0]))
    warnings += _unconverged(probed, model)
    if erasure:
        tables |= erasure.tables(chosen, scoring.layer)
        warnings += erasure.warnings(model)
    return Findings(tables, warnings)


def _unconverged(probed: dict[int, Probed], model: str) -> list[str]:
    if not (layers := [layer for layer, found in probed.items() if not found.converged]):
        return []
    return [
        f"with {model}, a fit did not converge at layers {format_layers(layers)}, so their "
        "figures may be off. Raise --max-iterations or, for a very large probe, --passes"
    ]
