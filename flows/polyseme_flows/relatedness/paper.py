"""The relatedness study's tables and methods, for a paper."""

import pandas as pd

from polyseme_analyzer.relatedness.scoring import FOLDS
from polyseme_flows.relatedness.finding import leading_measure
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import short_names
from polyseme_flows.steps.tables import Tables, of


def for_paper(page: Page, tables: Tables, tested: bool) -> None:
    measure, first = leading_measure(tables), tables["relatedness"].iloc[0]
    what = "Accuracy" if measure == "accuracy" else "Spearman's correlation with the ratings"
    page.paper_table(
        "relatedness",
        _summary(tables, measure),
        f"{what} on {first['n']:,} {'test ' * tested}pairs, with 95% intervals.",
    )
    page.methods(
        "We took the cosine of each pair's two vectors, as they were and with each dimension "
        "standardised [@timkey2021], and computed Spearman's correlation with people's judgements. "
        "Layer 0, the overlap of the contexts' words and the identity of the targets' forms served "
        "as controls."
    )
    fitting = "on the training pairs" if tested else f"in cross-validation of up to {FOLDS} folds"
    if measure == "accuracy":
        page.methods(
            f"For accuracy, a threshold on the cosine was fitted {fitting}. The intervals of "
            "accuracy [@korn1998] and of the AUC [@delong1988] treat words as clusters."
        )
    if "combined" in tables:
        page.methods(
            "The combination is a ridge regression [@hoerl1970] of the judgements' ranks on all "
            f"layers' standardised cosines, fitted {fitting}."
        )
    if (tables["relatedness"].groupby("model").size() > 2).any():
        choosers = "the training pairs" if tested else "the pairs that score it"
        page.methods(f"The layer was chosen on {choosers}.")
    page.methods(
        "Intervals of correlations, and tests of their paired differences, come from a jackknife "
        "over words, and the tests were corrected by Holm's method [@holm1979]."
    )
    if "raters" in tables:
        page.methods(
            "The raters' agreement is the correlation of each single rating with the mean of the "
            "same pair's others."
        )


def _summary(tables: Tables, measure: str) -> pd.DataFrame:
    layers, rows = tables["relatedness"], []
    names = short_names(layers["model"])

    def add(model: str, similarity: str, table: pd.DataFrame, column: str = measure) -> None:
        own = f"{column}_" * (column != "spearman")
        for values in table[[column, f"{own}low", f"{own}high"]].to_numpy(float):
            rows.append((f"{model} {similarity}".strip(), *values))

    for model, name in names.items():
        name = f"{name}," * (len(names) > 1)
        best = of(layers, model=model, chosen=True)
        if layer := best["layer"].iloc[0]:
            add(name, "layer 0", of(layers, model=model, layer=0))
        add(name, f"layer {layer}", best)
        add(name, f"layer {layer}, standardised", best, f"{measure}_standardised")
        if "combined" in tables:
            add(name, "combined", of(tables["combined"], model=model))
    for baseline in tables["baselines"].dropna(subset=measure)["baseline"]:
        add("", baseline, of(tables["baselines"], baseline=baseline))
    if measure == "spearman" and "raters" in tables:
        add("", "a single rater", tables["raters"])
    return pd.DataFrame(rows, columns=["similarity", measure, "low", "high"])
