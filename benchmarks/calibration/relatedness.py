"""The relatedness study, from simulated cosines. Pairs of one word share much of their error."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import owens_t

from benchmarks.calibration.cells import Cell, Interval, Test, wilson_width
from polyseme_analyzer.relatedness.agreement import agreement
from polyseme_analyzer.relatedness.analysis import relate
from polyseme_analyzer.relatedness.pairs import Cosines, Pairs
from polyseme_analyzer.resampling import Floats
from polyseme_flows.steps.tables import of

#: Two equally good models, whose layers 1 and 2 are equally good, and whose layer 0 knows nothing.
LAYERS, MODELS = (0, 1, 2), 2
#: The correlation of the errors of a model's layers, and of two raters' ratings.
ALIKE, RATERS = 0.7, 0.6


def draw(
    rng: np.random.Generator, sizes: list[int], signal: float, tie: float, labels: bool
) -> Pairs:
    """Every variable is standard normal, and has the correlation ``tie`` within a word."""
    groups = np.repeat(np.arange(len(sizes)), sizes)

    def noise(*shape: int) -> Floats:
        words = rng.normal(size=(*shape, len(sizes)))[..., groups]
        return np.sqrt(tie) * words + np.sqrt(1 - tie) * rng.normal(size=words.shape)

    truth, shares, models = noise(), signal * np.sign(LAYERS)[:, None], []
    for _ in range(MODELS):
        error = np.sqrt(ALIKE) * noise() + np.sqrt(1 - ALIKE) * noise(len(LAYERS))
        cosines = shares * truth + np.sqrt(1 - shares**2) * error
        models.append(Cosines(LAYERS, 2, cosines, cosines))
    ratings = (truth > 0).astype(float) if labels else truth
    return Pairs(np.arange(len(groups)), ratings, groups, {}, models)


def population(correlation: float, threshold: float, labels: bool) -> dict[str, float]:
    """Of a standard normal similarity with this correlation with the truth."""
    if not labels:
        return {"spearman": 6 / np.pi * np.arcsin(correlation / 2)}
    above_half = 2 / np.pi * np.arcsin(correlation / np.sqrt(2))
    slope = correlation / np.sqrt(1 - correlation**2)
    accuracy = 0.5 + 2 * owens_t(np.clip(threshold, -9, 9), slope)
    return {"spearman": np.sqrt(3) * above_half, "auc": 0.5 + above_half, "accuracy": accuracy}


def simulate(
    rng: np.random.Generator,
    sizes: list[int],
    signal: float,
    tie: float = 0.3,
    labels: bool = False,
    tested: bool = False,
) -> Iterator[Interval | Test]:
    files = [draw(rng, sizes, signal, tie, labels) for _ in range(1 + tested)]
    tables = relate(files, int(rng.integers(2**31)), lambda: None).tables
    row = tables["relatedness"].iloc[1]
    for name, truth in population(signal, row.get("threshold", 0), labels).items():
        independent = name == "accuracy" and tested and len(sizes) == 2000
        yield Interval(
            name, *_bounds(row, name), truth, wilson_width(row[name], 2000) if independent else None
        )
    if "combined" in tables:
        yield from _combination(tables, files[-1], signal, labels)
    yield from _differences(tables["differences"], signal, labels)
    if not labels:
        scored = files[-1]
        said = np.sqrt(RATERS) * scored.ratings[:, None]
        said = said + np.sqrt(1 - RATERS) * rng.normal(size=(len(said), 2))
        found = agreement(said.tolist(), scored.groups)
        truth = population(RATERS, 0, False)["spearman"]
        yield Interval("raters' agreement", found["low"], found["high"], truth)


def _combination(
    tables: dict[str, pd.DataFrame], scored: Pairs, signal: float, labels: bool
) -> Iterator[Interval]:
    """The truth is that of the fitted weights, or in cross-validation of the folds' mean."""
    row, cosines = tables["combined"].iloc[0], scored.models[0].standardised
    features = np.vstack([cosines, np.ones(cosines.shape[1])]).T
    *weights, shift = np.linalg.lstsq(features, of(tables["pairs"], model=0)["combined"])[0]
    shares = signal * np.sign(LAYERS)
    rest, errors = np.sqrt(1 - shares**2), ALIKE + (1 - ALIKE) * np.eye(len(LAYERS))
    spread = np.sqrt(weights @ (np.outer(shares, shares) + np.outer(rest, rest) * errors) @ weights)
    threshold = (row.get("threshold", 0) - shift) / spread
    for name, truth in population(weights @ shares / spread, threshold, labels).items():
        yield Interval(f"{name} of the combination", *_bounds(row, name), truth)


def _differences(table: pd.DataFrame, signal: float, labels: bool) -> Iterator[Interval | Test]:
    def fired(rows: pd.DataFrame) -> bool | None:
        return bool((rows["p"] < 0.05).any()) if rows["p"].notna().any() else None

    gain = of(table, comparison="layers", measure="spearman", model=0, layer=1).iloc[0]
    truth = population(signal, 0, labels)["spearman"]
    yield Interval("difference of correlations", gain["low"], gain["high"], truth)
    for measure, rows in table.groupby("measure"):
        layers = of(rows, comparison="layers", model=0)
        yield Test(f"some layers differ in {measure}", fired(layers), not signal)
        for comparison in ("models", "best layers", "combinations"):
            if len(own := of(rows, comparison=comparison)):
                yield Test(f"{comparison} differ in {measure}", fired(own), True)


def _bounds(row: pd.Series, name: str) -> tuple[float, float]:
    own = f"{name}_" * (name != "spearman")
    return row[f"{own}low"], row[f"{own}high"]


def _cell(design: str, sizes: list[int], signal: float, quick: bool = False, **more: float) -> Cell:
    return Cell(design, partial(simulate, sizes=sizes, signal=signal, **more), quick)


_UNEVEN = [60, 30, 20, *[8] * 7, *[3] * 10, *[1] * 10]

CELLS = [
    _cell("20 rated pairs, each of its own word", [1] * 20, 0.6),
    _cell("100 rated pairs of 5 words", [20] * 5, 0.7, quick=True),
    _cell("206 rated pairs, of words with 1 to 60", _UNEVEN, 0.6),
    _cell("120 rated pairs of 12 words, no signal", [10] * 12, 0),
    _cell("120 labelled pairs of 12 words, no signal", [10] * 12, 0, labels=True),
    _cell("200 labelled pairs of 100 words, no signal", [2] * 100, 0, labels=True),
    _cell("206 labelled pairs, of words with 1 to 60", _UNEVEN, 0.6, labels=True),
    _cell("2,000 labelled test pairs", [1] * 2000, 0.5, labels=True, tested=True),
]
