"""What the study of surprisal found, in words."""

import math
from collections.abc import Iterator

import pandas as pd

from polyseme_flows.report.phrases import aside, interval, short_names
from polyseme_flows.steps.tables import Row, Tables, of
from polyseme_flows.surprisal.design import ALL
from polyseme_flows.surprisal.settings import SurprisalSettings

ALPHA = 0.05
#: With more pairs of conditions than this, they are counted and not named.
_NAMED = 3


def state_finding(tables: Tables) -> str:
    lines = []
    for model, name in short_names(tables["means"]["model"]).items():
        means = of(tables["means"], model=model)
        pairs = of(tables["contrasts"], model=model) if "contrasts" in tables else means[:0]
        masked = ", which also sees what follows each target" * (means["kind"].iloc[0] == "masked")
        lines.append(f"With {name}{masked}, {_compared(means, pairs) or _mean(means)}.")
    return "\n".join(lines)


def _mean(means: pd.DataFrame) -> str:
    own = means.iloc[0]
    where = "" if own["condition"] == ALL else f" in {own['condition']}"
    if own["n"] == 1:
        return f"the target{where} has a surprisal of {own['bits']:.2f} bits"
    return (
        f"the {own['n']:,} targets{where} have a mean surprisal of {own['bits']:.2f} bits"
        + aside(interval(own["low"], own["high"], ".2f"))
    )


def _compared(means: pd.DataFrame, pairs: pd.DataFrame) -> str:
    if len(pairs) <= _NAMED:
        return "; ".join(map(_difference, pairs.to_dict("records")))
    least, most = (own for _, own in means.sort_values("bits").iloc[[0, -1]].iterrows())
    return (
        f"mean surprisal runs from {least['bits']:.2f} bits in {least['condition']} to "
        f"{most['bits']:.2f} in {most['condition']}, and {(pairs['p'] < ALPHA).sum()} of "
        f"{len(pairs):,} pairs of conditions are shown to differ (p < {ALPHA}, corrected for their "
        "number)"
    )


def _difference(pair: Row) -> str:
    """The costlier condition first."""
    sign = -1 if pair["difference"] < 0 else 1
    less, more = (pair["condition_a"], pair["condition_b"])[::sign]
    low, high = (sign * pair["low"], sign * pair["high"])[::sign]
    design = f"within {pair['n']:,} item{'s' * (pair['n'] > 1)}" if pair["paired"] else "unpaired"
    size, notes = (
        f"{abs(pair['difference']):.2f} bits",
        [interval(low, high, ".2f"), _p(pair["p"]), design],
    )
    if pair["p"] < ALPHA:
        return f"a target costs {size} more in {more} than in {less}{aside(*notes)}"
    return f"{more} and {less} are not shown to differ: {size} more in the first{aside(*notes)}"


def _p(value: float) -> str:
    if math.isnan(value):
        return "no test is possible"
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def cautions(tables: Tables, settings: SurprisalSettings) -> Iterator[str]:
    if tables["means"]["kind"].nunique() > 1:
        yield (
            "a masked model sees both sides of a target and a causal one only the left, so their "
            "bits are not the same measure"
        )
    if "contrasts" not in tables or (pairs := tables["contrasts"]).empty:
        return
    if settings.group and not pairs["paired"].any():
        yield (
            f"the conditions share too few values of {settings.group} to be compared within them, "
            "so their contrasts are unpaired"
        )
    if len(partial := pairs[pairs["unpaired_items"] > 0]):
        own = partial.iloc[0]
        yield (
            f"values of {settings.group} that lack one of two conditions are left out of their "
            f"contrast: {own['unpaired_items']} for {own['condition_a']} and {own['condition_b']}"
        )
    if len(unlike := pairs[pairs["same_target"] < 1]) and not settings.reading.all_words:
        own = unlike.iloc[0]
        yield (
            f"{own['condition_a']} and {own['condition_b']} have different target words in "
            f"{1 - own['same_target']:.0%} of their items, so their contrast holds the words' "
            "frequency and length as well as the context"
        )
