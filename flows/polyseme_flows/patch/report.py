"""The report of the study of patching."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from polyseme.results import Result
from polyseme_flows.patch import figures
from polyseme_flows.patch.finding import ALPHA, SITE_NAMES
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.steps.tables import Tables, of

_PAPER_LAYERS = 7
_SHOWN_PAIRS = 200
_BOUNDS = ["effect", "low", "high"]


def report(result: Result) -> Page:
    tables = result.tables
    names = short_names(tables["whole"]["model"])
    probed = "probe" in tables
    page = Page(result, "Is the probe's subspace used?" if probed else "What carries the answer")
    page.methods(
        f"For {tables['whole']['n'].max():,} pairs of a base and a source text, we replaced the "
        "base's state with the source's, at the target or at the positions where the answer is "
        "read, and measured the change in the log odds of the source's answer against the base's "
        "[@vig2020]. Targets with equally many tokens were patched token by token, and others at "
        "their last token."
    )
    if probed:
        _subspace(page, tables)
    else:
        _map(page, tables, names)
    group = result.settings["group"]
    page.methods(
        "Intervals are Student's, from a jackknife over pairs, in which those that share a "
        f"text{f' or one {group}' * bool(group)} stay together. Tests are corrected for the "
        "sites and layers by Holm's method [@holm1979]."
    )

    page.section("The pairs")
    page.text(
        "The log odds are those of the source's answer against the base's, so they should be "
        "negative after the base and positive after the source. Their difference is the whole "
        "effect. No pair is left out for being answered wrongly."
    )
    page.table(_shown(tables["whole"], names), "The whole effect (tables/whole.csv)")
    listed = ["model", "row", "base", "source", "base_answer", "source_answer", "base_log_odds"]
    listed += ["source_log_odds", "patched", "unrelated_text", "fitted"]
    pairs = _shown(tables["pairs"].filter(listed), names)
    page.table(pairs, "Each pair (tables/pairs.csv; its effects are in patches.csv)", folded=True)
    page.widget(Path(__file__).with_name("each_pair.html"), list(_each_pair(tables, names)))
    return page


def _each_pair(tables: Tables, names: Names) -> Iterator[dict[str, object]]:
    """For each model and site, the effects that are averaged above, beside their sentences."""
    for model, name in names.items():
        pairs = of(tables["pairs"], model=model)
        for site, where in SITE_NAMES.items():
            own = of(tables["patches"], model=model, site=site)
            cells = own.pivot(index="row", columns="layer", values="effect")
            shown = pairs.head(_SHOWN_PAIRS)
            yield {
                "title": f"Each pair's effect at {where}, by layer"
                + f" ({name})" * (len(names) > 1),
                "layers": list(cells.columns),
                "top": max(cells.abs().to_numpy().max(), 0.01),
                "total": len(pairs),
                "pairs": shown.assign(effects=cells.loc[shown["row"]].to_numpy().tolist()).to_dict(
                    "records"
                ),
            }


def _map(page: Page, tables: Tables, names: Names) -> None:
    effects = tables["effects"]
    page.figure(
        "map",
        partial(figures.effect_map, effects, names),
        "The mean change in the answer's log odds when one site's state at one layer is replaced: "
        "by the source's, by an unrelated text's, or by a random change as large as the source's. "
        f"A dot marks where the source does more than both controls (p < {ALPHA}, corrected for "
        "the sites and layers).",
    )
    page.figure(
        "layers",
        partial(figures.effect_curves, effects, tables["whole"], names),
        "The same effects with 95% intervals, beside that of reading the source text itself.",
    )
    page.text(
        "An effect shows that this state is enough to move the answer, in these sentences. It "
        "does not show what the state encodes, nor that the model needs it: other positions may "
        "hold the same. The effects do not add up over sites or layers. An unrelated text wipes "
        "out what the base had at the site, so it gives about half of the effect wherever the "
        "site decides between two answers."
    )
    columns = ["model", "site", "layer", *_BOUNDS, "share", "unrelated", "random", "p"]
    page.table(
        _shown(effects[columns], names), "Each site and layer (tables/effects.csv)", folded=True
    )
    first = effects[effects["model"] == next(iter(names))]
    layers = first["layer"].unique()
    some = first["layer"].isin([*layers[:: -(-len(layers) // _PAPER_LAYERS)], layers[-1]])
    page.paper_table(
        "effects",
        first.loc[some, ["site", "layer", *_BOUNDS, "unrelated", "random"]],
        f"The effect of patching on the answer's log odds in {next(iter(names.values()))}, in nats "
        "with 95% intervals, beside those of an unrelated source and of a random change.",
    )
    page.methods(
        "Layer 0 is the embedding output, and the last layer was patched before any final norm. "
        "As controls we took the state of an unrelated text, and added a random vector as long as "
        "the change that the source makes."
    )


def _subspace(page: Page, tables: Tables) -> None:
    (probe,) = tables["probe"].to_dict("records")
    page.figure(
        "subspace",
        partial(figures.subspace_effects, tables),
        f"The mean change in the answer's log odds at layer {probe['layer']}, with 95% intervals: "
        "when the whole state comes from the source; when only its part in the probe's subspace "
        "comes from the source, or from an unrelated text; and when that part is set to its mean. "
        "Each stroke is a random subspace of the same rank, with a change of the same size.",
    )
    page.text(
        "An effect beyond those of random subspaces shows that the answer depends on this one. It "
        "does not show that the subspace holds nothing but the probe's label. A small effect does "
        "not show that the label goes unused: the model may read it along other directions too."
    )
    changes = {"patched": tables["effects"], "removed": tables["removal"]}
    both = pd.concat([own.assign(change=name) for name, own in changes.items()], ignore_index=True)
    columns = ["change", "site", *_BOUNDS, "share", "random", "random_most", "p"]
    page.table(both[columns], "The probe's subspace (tables/effects.csv and removal.csv)")
    page.paper_table(
        "subspace",
        both[["change", "site", *_BOUNDS, "random", "p"]],
        "The effect on the answer's log odds of patching and of removing the probe's subspace, in "
        "nats with 95% intervals, beside the mean of random subspaces.",
    )
    page.methods(
        f"We changed only the projection of layer {probe['layer']} on the subspace of rank "
        f"{probe['rank']} that a linear probe for {probe['label']} reads, and also set that "
        f"projection to its mean over the texts [@elazar2021]. We ranked each effect among those "
        f"of {probe['draws']} random subspaces of that rank, with changes of the same length."
    )


def _shown(table: pd.DataFrame, names: Names) -> pd.DataFrame:
    return table if len(names) > 1 else table.drop(columns="model")
