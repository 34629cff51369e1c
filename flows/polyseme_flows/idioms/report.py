"""The report of the idiom study."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from polyseme.results import Result
from polyseme_flows.idioms import figures
from polyseme_flows.idioms.explorer import explorer_data, shown_expressions
from polyseme_flows.idioms.paper import add_paper
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.steps.tables import Tables, of

_PLOTTED_EXPRESSIONS = 3


def report(result: Result) -> Page:
    tables, usages = _printed(result.tables), list(result.tables["usages"]["usage"])
    names = short_names(tables["similarity"]["model"])
    page = Page(result, f"Layer by layer: {usages[0]} and {usages[1]} usage")
    page.figure(
        "layer_curves",
        partial(figures.layer_curves, tables, names),
        "A layer tells the usages apart as far as a cosine lies below its dashed control (1, if "
        "cross-validated), or an accuracy above it. A line on the other side is no evidence of "
        "that. Bands are 95% intervals for each layer alone. Expressions with too few rows count "
        "only in the first panel. Layer 0 has seen no context.",
    )
    counts = tables["usages"]["n"]
    page.text(
        f"{counts[0]} {usages[0]} and {counts[1]} {usages[1]} occurrences, under the "
        f"{result.settings['protocol']} protocol. {result.settings['note']}"
    )
    if "cv_cosine" not in tables["similarity"]:
        page.text(
            "An earlier version made this result. It took every row to be independent, and its "
            "intervals of similarity and accuracy were too narrow, so the figures and tables "
            "below leave them out. Run the study again before you cite it."
        )
    _similarity(page, tables, names, usages)
    if len(tables["separability"]):
        _separability(page, tables, names, usages)
    if len(tables.get("differences", ())):
        _differences(page, tables["differences"])
    if len(tables["cohesion"]):
        _cohesion(page, tables, names, usages)
    if len(tables["left_out"]):
        page.section("Rows left out by design")
        reasons = tables["left_out"]["reason"].value_counts().rename("rows").reset_index()
        page.table(reasons, "Why (each row is in tables/left_out.csv)")
    add_paper(page, tables, result.settings)
    return page


def _printed(tables: Tables) -> Tables:
    """The paper's cosine is biased, so only the cross-validated one is shown with an interval."""
    bare = ["similarity", "similarity_by_layer"]
    if "cv_cosine" not in tables["similarity"]:
        bare += ["separability", "separability_by_layer"]
    return {**tables, **{name: tables[name].drop(columns=["low", "high"]) for name in bare}}


def _similarity(page: Page, tables: Tables, names: Names, usages: Sequence[str]) -> None:
    similarity = tables["similarity"]
    expressions, total = shown_expressions(similarity), similarity["expression"].nunique()
    page.section("Similarity, by expression and layer")
    page.text(
        "Each cell is the cosine between the centroids of the two usages, after every dimension "
        "is standardised. Darker is further apart. A bold or dotted cell lies below its shuffled "
        "labels (p < 0.05, corrected across expressions). Choose a cell to see its sentences."
        + (
            f" Shown: the {len(expressions)} largest of {total}."
            if total > len(expressions)
            else ""
        )
    )
    if "cv_cosine" in similarity:
        page.text(
            "A centroid of few rows is noisy, which lowers that cosine. The cross-validated (cv) "
            "cosine is free of this, and its interval is about the true centroids. It needs "
            "three independent rows of each usage, and can exceed 1 by chance."
        )
    data = explorer_data(tables, names, usages, expressions)
    page.widget(Path(__file__).with_name("explorer.html"), data)
    page.figure(
        "heatmap",
        partial(figures.heatmap, similarity, names, expressions),
        "The cosine between the centroids of each expression's two usages, by layer.",
        shown=False,
    )
    page.table(tables["similarity_by_layer"], "Medians over expressions", folded=len(names) > 1)
    page.table(similarity, "Each expression (tables/similarity.csv)", folded=True)


def _separability(page: Page, tables: Tables, names: Names, usages: Sequence[str]) -> None:
    page.section("Separability")
    page.text(
        "For expressions with at least four rows of each usage. Training accuracy is that of a "
        "perceptron on the first two principal components. With so few rows it is high even for "
        "shuffled labels, so rely on the held-out accuracy: each row is given to the nearer "
        "centroid of the rows outside its text and group, in all dimensions. The heatmap above "
        "opens a plot like these for any cell, with the sentence behind each point."
    )
    for number, (model, name) in enumerate(names.items(), start=1):
        rows = of(tables["separability"], model=model).drop_duplicates("expression")
        if len(rows):
            rarer = rows.assign(rarer=rows[["n_first", "n_second"]].min(axis=1))
            chosen = list(rarer.nlargest(_PLOTTED_EXPRESSIONS, "rarer")["expression"])
            page.figure(
                f"pca_{number}",
                partial(figures.planes, tables, model, usages, chosen),
                f"{name}: the expressions with the most rows of their rarer usage, and the "
                "perceptron's boundary.",
            )
    page.table(tables["separability_by_layer"], "Means over expressions", folded=len(names) > 1)
    page.table(tables["separability"], "Each expression (tables/separability.csv)", folded=True)


def _differences(page: Page, differences: pd.DataFrame) -> None:
    page.section("Paired differences")
    page.text(
        "Model or layer b minus a, averaged over the expressions that have both figures. Take two "
        "to differ only if the adjusted p is below 0.05: it allows for all the comparisons made, "
        "which each interval does not. Where it is not, the interval says how far they still may. "
        "A single expression gives no interval and no test."
    )
    shown = differences.assign(measure=differences["measure"].str.replace("_", " "))
    deepest = shown.groupby(["model_a", "model_b"])["layer_b"].transform("max")
    for between, caption in (
        ("models", "Between models, at their deepest layers"),
        ("layers", "From each layer to the deepest"),
    ):
        rows = of(shown, layer_b=deepest, between=between)
        if len(rows):
            caption += " (tables/differences.csv has the others)"
            page.table(rows.drop(columns="between"), caption, folded=between == "layers")


def _cohesion(page: Page, tables: Tables, names: Names, usages: Sequence[str]) -> None:
    summary = tables["cohesion_summary"]
    measured = {model: name for model, name in names.items() if model in set(summary["model"])}
    page.section("Cohesion")
    page.text(
        "Are an expression's words closer to each other in one usage? Any two neighbours in a "
        "sentence are somewhat alike, so the grey baselines come from the same sentences."
    )
    page.figure(
        "cohesion",
        partial(figures.cohesion, summary, measured),
        "Cosine between an expression's words, beside two baselines, with 95% intervals.",
    )
    page.table(summary, "Means")
    page.table(tables["cohesion_test"], f"Paired by expression: {usages[1]} minus {usages[0]}")
    page.table(tables["cohesion"], "Each expression (tables/cohesion.csv)", folded=True)
