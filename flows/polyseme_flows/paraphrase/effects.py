"""The paper's findings as paired differences: the same sources, with one thing changed."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from polyseme_analyzer.resampling import Floats, generator, holm
from polyseme_flows.paraphrase.intervals import bounded_mean

TOO_FEW = "too few sentences"

_LEVEL = 0.05
# Enough for the smallest p-value to stay a tenth of the level, after Holm's correction.
_FLIPS_A_TEST = 200
_FEWEST_FLIPS = 2000
_AXES = ["group", "sentence", "examples", "example_set", "start", "decoding"]


class Contrast(NamedTuple):
    claim: str
    measure: str
    axis: str
    before: object
    after: object
    #: 1 if the claim is that the measure rises, and -1 if it falls.
    direction: int


CONTRASTS = (
    Contrast("continuing improves the format", "formatted", "start", "free", "continued", 1),
    Contrast("heavy decoding harms the format", "formatted", "decoding", "none", "heavy", -1),
    Contrast("heavy decoding raises diversity", "levenshtein", "decoding", "none", "heavy", 1),
    Contrast("heavy decoding raises diversity", "jaccard", "decoding", "none", "heavy", 1),
    Contrast("four examples lower diversity", "levenshtein", "examples", 0, 4, -1),
    Contrast("four examples lower diversity", "jaccard", "examples", 0, 4, -1),
)  # fmt: skip
_COLUMNS = {
    **dict.fromkeys(("model", "claim", "measure", "verdict"), str),
    **{"n_sources": int, "n_pairs": int},
    **dict.fromkeys(("before", "after", "difference", "low", "high", "p", "p_holm"), float),
}


def effects(
    best: pd.DataFrame, seed: int, contrasts: Sequence[Contrast] = CONTRASTS
) -> pd.DataFrame:
    """A row for each claim that the grid can test. Holm's correction is over all the rows."""
    best = best.astype({"formatted": float})
    compared = [
        (model, contrast, pairs)
        for model, rows in best.groupby("model", sort=False)
        for contrast in contrasts
        if rows[contrast.axis].nunique() > 1 and len(pairs := _pairs(rows, contrast))
    ]
    flips, found = max(_FEWEST_FLIPS, _FLIPS_A_TEST * len(compared)), []
    for model, contrast, pairs in compared:
        means = pairs.groupby(["group", "sentence"])[["before", "after"]].mean()
        changes, groups = means["after"] - means["before"], means.index.get_level_values("group")
        change = bounded_mean(changes, groups, least=-1)
        measure = contrast.measure.replace("formatted", "format_rate")
        totals = changes.groupby(groups).sum().to_numpy()
        rng = generator(seed, f"{contrast.claim}, {measure}")
        found.append(
            {"model": model, "claim": contrast.claim, "measure": measure}
            | {"verdict": "holds" if change.value * contrast.direction > 0 else "reversed"}
            | {"n_sources": len(means), "n_pairs": len(pairs), **means.mean()}
            | {"difference": change.value, "low": change.low, "high": change.high}
            | {"p": _sign_flip(totals, flips, rng), "least_p": 2.0 ** (1 - len(totals))}
        )
    table = pd.DataFrame(found, columns=[*_COLUMNS, "least_p"])
    if found:
        table["p_holm"] = holm(table["p"])
        undecided = table["p_holm"] > _LEVEL
        table.loc[undecided, "verdict"] = "unclear"
        table.loc[undecided & (table["least_p"] * len(table) > _LEVEL), "verdict"] = TOO_FEW
    return table[list(_COLUMNS)].astype(_COLUMNS)


def _sign_flip(changes: Floats, flips: int, rng: np.random.Generator) -> float:
    """Two-sided. If the change does nothing, each source's difference is as likely negated."""

    def size(signs: Floats, axis: int) -> Floats:
        return np.asarray(np.abs(np.moveaxis(signs, axis, -1) @ np.abs(moved)))

    moved = changes[changes != 0]
    if len(moved) < 2:
        return 1.0
    signs, options = np.sign(moved), {"n_resamples": flips, "alternative": "greater", "batch": 500}
    if 2 ** len(moved) <= flips:
        return float(
            stats.permutation_test((signs,), size, permutation_type="samples", **options).pvalue
        )
    drawn = partial(rng.choice, [-1.0, 1.0])
    return float(stats.monte_carlo_test(signs, drawn, size, **options).pvalue)


def _pairs(rows: pd.DataFrame, contrast: Contrast) -> pd.DataFrame:
    # A prompt without examples has no set, and is the partner of each set's.
    changed = {contrast.axis, "example_set"} if contrast.axis == "examples" else {contrast.axis}
    same = [axis for axis in _AXES if axis not in changed]

    def side(name: str) -> pd.DataFrame:
        chosen = (rows[contrast.axis] == getattr(contrast, name)) & rows[contrast.measure].notna()
        table: pd.DataFrame = rows.loc[chosen, [*same, contrast.measure]]
        return table.rename(columns={contrast.measure: name})

    return side("before").merge(side("after"), on=same)
