"""Accuracies on minimal pairs, their gains and the differences of models, from simulated scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtri

from benchmarks.calibration.cells import Cell, Interval, Test, wilson_width
from benchmarks.calibration.sentences import sentences
from polyseme_flows.minimal_pairs.groups import independent
from polyseme_flows.minimal_pairs.tables import summarise, with_verdicts


@dataclass(frozen=True)
class Design:
    items: int
    #: Of each model.
    accuracies: tuple[float, ...]
    #: The pairs of an item, which share 70% of their margins' variance.
    size: int = 1
    #: An item's pairs take turns among the paradigms, and --group names it. In a single paradigm
    #: they are near copies, and nothing names it.
    paradigms: int = 1
    #: How often the words alone are right, and the shorter sentence is the good one.
    alone: float = 0.5
    shorter: float = 0.5
    #: 0 makes both of those tie on every pair.
    told: int = 1


def simulate(design: Design, rng: np.random.Generator) -> Iterator[Interval | Test]:
    items = np.repeat(np.arange(design.items), design.size)
    count = len(items)

    def error() -> np.ndarray:
        return 0.7**0.5 * rng.normal(size=design.items)[items] + 0.3**0.5 * rng.normal(size=count)

    def margins(share: float) -> np.ndarray:
        return ndtri(share) + (hardness + error()) / 2**0.5

    hardness, paradigms = error(), (np.arange(count) % design.paradigms).astype(str)
    pairs = pd.DataFrame({"paradigm": paradigms, "good": sentences(rng, items)})
    named = [str(item) * (design.paradigms > 1) for item in items]
    pairs = pairs.assign(
        group=independent(pairs, named)[0],
        log_p_bad=-30.0,
        tokens_good=8,
        tokens_bad=8 + design.told * np.sign(margins(design.shorter)),
        margin_words_alone=design.told * margins(design.alone),
    )
    tables = summarise(
        {
            str(model): with_verdicts(pairs.assign(log_p_good=margins(share) - 30))
            for model, share in enumerate(design.accuracies)
        }
    )

    truth = design.accuracies[0]
    gain = truth - max(0.5, design.alone, design.shorter)
    for row in (tables[name].iloc[0] for name in ("accuracy", "overall")[: design.paradigms]):
        wilson = wilson_width(row["accuracy"], count) if design.items == 2000 else None
        of = "a paradigm" if "paradigm" in row else "all pairs"
        yield Interval(f"accuracy of {of}", row["low"], row["high"], truth, wilson)
        yield Interval(f"gain of {of}", row["gain_low"], row["gain_high"], gain)
    yield Test("beats every baseline", tables["accuracy"]["gain_low"].iloc[0] > 0, gain <= 0)
    if len(design.accuracies) > 1:
        row, apart = tables["differences"].iloc[0], design.accuracies[1] - truth
        yield Interval("difference of models", row["low"], row["high"], apart)
        yield Test("the models differ", row["p"] < 0.05, not apart)
        anywhere = (tables["paradigm_differences"]["p"] < 0.05).any()
        yield Test("they differ in some paradigm", anywhere, not apart)


_DESIGNS = {
    "20 pairs, 97% right": Design(20, (0.97,)),
    "40 pairs that no baseline tells apart, a model at chance": Design(40, (0.5,), told=0),
    "200 pairs, two models no better than two baselines": Design(
        200, (0.75, 0.75), alone=0.75, shorter=0.75
    ),
    "100 pairs in near copies of 20 items, equal models": Design(20, (0.7, 0.7), 5, alone=0.7),
    "40 items in each of 3 paradigms, equal models": Design(40, (0.8, 0.8), 3, 3),
    "300 pairs, models of 80% and 90%": Design(300, (0.8, 0.9), alone=0.6),
    "2,000 pairs, 85% right": Design(2000, (0.85,)),
}

CELLS = [Cell(name, partial(simulate, own), "copies" in name) for name, own in _DESIGNS.items()]
