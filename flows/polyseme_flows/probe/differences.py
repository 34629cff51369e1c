"""The probe's paired differences: between layers, between models, and against random weights."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import pandas as pd

from polyseme_analyzer.probing.scores import HeldOut, Scale, headline_gain
from polyseme_analyzer.regression.scores import Explained
from polyseme_flows.probe.scores import score_of
from polyseme_flows.steps.differences import Comparison, paired
from polyseme_flows.steps.tables import Tables

#: For each model, the analyzer's table of each row's outcome at each layer, and at the chosen:
#: whether it is right, or its squared error.
Outcomes = Mapping[str, pd.DataFrame]

_KEYS = ["between", "model_a", "layer_a", "model_b", "layer_b"]
_UNTRAINED = {
    "accuracy": "random_weights",
    "r2": "random_weights",
    "low": "random_weights_low",
    "high": "random_weights_high",
    "compression": "random_weights_compression",
}
_Pair = tuple[str, str, str, str]


def differences(trained: Outcomes, untrained: Outcomes) -> pd.DataFrame:
    """B minus A. Against random weights, A is the untrained model."""
    held = _held(next(iter(trained.values())))

    def compared(between: str, pairs: list[_Pair]) -> Iterator[Comparison]:
        first = untrained if between == "random weights" else trained
        for a, at_a, b, at_b in pairs:
            yield (between, a, at_a, b, at_b), first[a][at_a], trained[b][at_b]

    return paired(_KEYS, ((held, compared(*own)) for own in _families(trained, bool(untrained))))


def add_random_weights(
    tables: dict[str, pd.DataFrame], trained: pd.DataFrame, untrained: Tables
) -> None:
    """To one model's scores, and to its baselines, all of which its gain must be over."""
    for name in ("probe", "best"):
        scores = untrained[name].filter(list(_UNTRAINED)).rename(columns=_UNTRAINED)
        tables[name] = tables[name].join(scores)
    held, controls = _held(trained), tables["controls"]
    right, other = trained["chosen"], untrained["outcomes"]["chosen"]
    row = ("random_weights", *held.rate(other), *held.gain(right, other))
    added = pd.DataFrame([row], columns=controls.columns)
    tables["controls"] = pd.concat([controls, added], ignore_index=True)
    gain = headline_gain(tables["controls"], score_of(controls).column)
    tables["best"] = tables["best"].assign(**gain)


def _held(outcomes: pd.DataFrame) -> Scale:
    groups, inflation = outcomes["group"].to_numpy(), outcomes["inflation"].iloc[0]
    if "label" in outcomes:
        return Explained(outcomes["label"].to_numpy(), groups, inflation)
    return HeldOut(groups, inflation)


def _families(outcomes: Outcomes, untrained: bool) -> Iterator[tuple[str, list[_Pair]]]:
    """Each is corrected for its own size. The chosen layers answer a question of their own."""
    layers = {
        model: [name for name in own.columns if name.isdigit()] for model, own in outcomes.items()
    }
    models = list(combinations(layers, 2))
    yield "models", [(a, "chosen", b, "chosen") for a, b in models]
    yield "models", [(a, n, b, n) for a, b in models for n in layers[a] if n in layers[b]]
    for model, own in layers.items():
        if untrained:
            yield "random weights", [(model, "chosen", model, "chosen")]
            yield "random weights", [(model, n, model, n) for n in own]
        yield "layers", [(model, a, model, b) for a, b in combinations(own, 2)]
