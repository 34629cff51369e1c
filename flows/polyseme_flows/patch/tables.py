"""One model's tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from polyseme.corpus import Corpus, Example
from polyseme.readers.patch_pairs import SIDES
from polyseme.requests.patching import ANSWER
from polyseme_analyzer.probing.groups import Integers
from polyseme_flows.patch import summary
from polyseme_flows.patch.pairs import Pair
from polyseme_flows.patch.subspace import Probe
from polyseme_flows.steps.predictions import with_own_columns

LAST_ALONE = "last token"


def pair_table(
    pairs: Sequence[Pair],
    groups: Integers,
    placed: pd.DataFrame,
    odds: pd.DataFrame,
    probe: Probe | None,
) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "row": [pair.base.row for pair in pairs],
            "line": [pair.base.line for pair in pairs],
            **{side: [_marked(pair[at]) for pair in pairs] for at, side in enumerate(SIDES)},
            **{
                f"{side}_{ANSWER}": [pair[at].labels[ANSWER] for pair in pairs]
                for at, side in enumerate(SIDES)
            },
            "base_tokens": placed["base_tokens"],
            "source_tokens": placed["source_tokens"],
            "patched": np.where(placed["equal"], "token by token", LAST_ALONE),
            "flags": placed["flags"],
            "base_log_odds": odds["base"],
            "source_log_odds": odds["source"],
            "whole": odds["source"] - odds["base"],
            "unrelated_text": [_marked(pair.unrelated) for pair in pairs],
            "linked": groups,
        }
    )
    return table.assign(fitted=list(map(probe.has_seen, pairs))) if probe else table


def tabulate(
    listed: pd.DataFrame, patches: pd.DataFrame, corpus: Corpus, pairs: Sequence[Pair]
) -> dict[str, pd.DataFrame]:
    """The means leave out the pairs that a probe was fitted on, unless there are no others."""
    probed = "fitted" in listed
    scored = listed[~listed["fitted"]] if probed and not listed["fitted"].all() else listed
    sample = summary.Sample(scored["whole"].to_numpy(), scored["linked"].to_numpy())
    own = patches[patches["pair"].isin(scored.index)]
    whole, low, high = sample.mean(sample.whole)
    overall = {"whole": whole, "low": low, "high": high, "n": len(scored), "groups": sample.groups}
    overall |= {name: scored[name].mean() for name in ("base_log_odds", "source_log_odds")}
    overall["both_right"] = ((scored["base_log_odds"] < 0) & (scored["source_log_odds"] > 0)).mean()
    tables = {
        "effects": summary.by_cell(
            own, sample, summary.of_subspace if probed else summary.of_state
        ),
        "whole": pd.DataFrame([overall]),
    }
    if probed:
        tables["removal"] = summary.by_cell(own, sample, summary.of_removal)
        tables["draws"] = _each_draw(own)
        patches = patches[
            ["pair", "site", "layer", "effect", "unrelated", "state", "removed"]
        ].assign(
            random=summary.draws(patches, "random").mean(axis=1),
            removed_random=summary.draws(patches, "removed").mean(axis=1),
        )
    known = listed.loc[patches["pair"], ["row", "patched"]].reset_index(drop=True)
    tables["patches"] = known[["row"]].join(patches.drop(columns="pair")).join(known["patched"])
    tables["pairs"] = with_own_columns(listed, corpus, (pair.base for pair in pairs))
    return tables


def probe_table(probe: Probe, draws: int) -> pd.DataFrame:
    own = {"label": probe.info.label, "layer": probe.info.layer, "rank": len(probe.basis)}
    return pd.DataFrame([own | {"draws": draws, "rows_known": probe.fitted is not None}])


def _each_draw(patches: pd.DataFrame) -> pd.DataFrame:
    parts = []
    for site, rows in patches.groupby("site", sort=False):
        patched, removed = (
            summary.draws(rows, name).mean(axis=0) for name in ("random", "removed")
        )
        own = {"site": site, "draw": range(len(patched)), "effect": patched, "removed": removed}
        parts.append(pd.DataFrame(own))
    return pd.concat(parts, ignore_index=True)


def _marked(use: Example) -> str:
    text = use.text
    for start, end in reversed(use.spans):
        text = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
    return text
