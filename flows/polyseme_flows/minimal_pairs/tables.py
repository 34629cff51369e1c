"""From each pair's log-probabilities to accuracies, baselines and differences between models.

``pairs`` has a row for each pair, the same for every model: its ``paradigm`` and ``group``, the
``margin`` of the good sentence and that of its words alone, and both sentences' figures.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from polyseme_analyzer.probing.scores import HeldOut
from polyseme_analyzer.resampling import Estimate, Floats, holm
from polyseme_flows.steps.differences import paired
from polyseme_flows.steps.tables import stack_models

#: In nats. The same tokens can score this far apart by rounding, in two places of a batch.
TIE = 1e-4
_Row = dict[str, Any]


def with_verdicts(pairs: pd.DataFrame) -> pd.DataFrame:
    """A tie is not right."""
    margin = pairs["log_p_good"] - pairs["log_p_bad"]
    return pairs.assign(margin=margin, right=margin > TIE, tie=margin.abs() <= TIE)


def summarise(by_model: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    tables = stack_models({model: _of_model(pairs) for model, pairs in by_model.items()})
    return tables | _differences(by_model)


def _of_model(pairs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    accuracy, baselines = list[_Row](), list[_Row]()
    for paradigm, own in pairs.groupby("paradigm", sort=False):
        simple = list(_baselines(own))
        accuracy.append({"paradigm": paradigm, **_figures(own, simple)})
        baselines += [{"paradigm": paradigm, **row} for row in simple]
    overall = _figures(pairs, list(_baselines(pairs))) | {
        "n_paradigms": len(accuracy),
        "mean_of_paradigms": np.mean([row["accuracy"] for row in accuracy]),
    }
    rows = {"accuracy": accuracy, "overall": [overall], "baselines": baselines}
    return {name: pd.DataFrame(own) for name, own in rows.items()}


def _figures(pairs: pd.DataFrame, baselines: list[_Row]) -> _Row:
    accuracy, low, high = _held(pairs).rate(pairs["right"])
    strongest = max(baselines, key=lambda row: row["accuracy"])
    equal = pairs["tokens_good"] == pairs["tokens_bad"]
    good, bad = (pairs[f"log_p_{side}"] / pairs[f"tokens_{side}"] for side in ("good", "bad"))
    return {
        **{"accuracy": accuracy, "low": low, "high": high, "n": len(pairs)},
        "baseline": strongest["accuracy"],
        "baseline_name": strongest["baseline"],
        # The gain over the best of several is the least gain, and so are its bounds.
        **{name: min(row[name] for row in baselines) for name in ("gain", "gain_low", "gain_high")},
        "ties": pairs["tie"].mean(),
        "unequal_length": 1 - equal.mean(),
        "accuracy_equal_length": pairs["right"][equal].astype(float).mean(),
        "accuracy_per_token": (good - bad > TIE).mean(),
        "n_groups": pairs["group"].nunique(),
    }


def _baselines(pairs: pd.DataFrame) -> Iterator[_Row]:
    held = _held(pairs)
    over_chance = Estimate(*(own - 0.5 for own in held.rate(pairs["right"])))
    margins = {
        "chance": np.zeros(len(pairs)),
        "fewer tokens": (pairs["tokens_bad"] - pairs["tokens_good"]).to_numpy(float),
        "words alone": pairs["margin_words_alone"].to_numpy(float),
    }
    for name, margin in margins.items():
        right = _tossing(margin)
        # A paired interval would count the tosses as noise, which pure chance does not have.
        gain = over_chance if np.all(right == 0.5) else held.gain(pairs["right"], right)
        yield {"baseline": name, "accuracy": right.mean(), **gain.columns("gain"), "n": len(pairs)}


def _tossing(margins: Floats) -> Floats:
    """A baseline that cannot tell is right half the time."""
    return np.where(np.abs(margins) > TIE, margins > 0, 0.5)


def _held(pairs: pd.DataFrame) -> HeldOut:
    return HeldOut(pairs["group"].to_numpy())


def _differences(by_model: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The later model minus the earlier. ``p`` is corrected over all rows of its table."""
    first, both = next(iter(by_model.values())), list(combinations(by_model, 2))
    right = {model: pairs["right"].to_numpy() for model, pairs in by_model.items()}
    overall = [((b, a), right[a], right[b]) for a, b in both]
    each = [
        (_held(first.iloc[at]), [((b, a, str(name)), right[a][at], right[b][at]) for a, b in both])
        for name, at in first.groupby("paradigm", sort=False).indices.items()
    ]
    keys = ["model", "minus_model"]
    by_paradigm = paired([*keys, "paradigm"], each)
    return {
        "differences": paired(keys, [(_held(first), overall)]),
        "paradigm_differences": by_paradigm.assign(p=holm(by_paradigm["p_raw"])),
    }
