"""The idiom study's tables and methods for a paper."""

from collections.abc import Mapping
from typing import Any

from polyseme_flows.report.page import Page
from polyseme_flows.steps.tables import Tables

_SIMILARITY = ["model", "layer", "cosine", "shuffled_cosine", "cv_cosine"]
_SEPARABILITY = ["model", "layer", "held_out_accuracy", "low", "high", "shuffled_held_out_accuracy"]
_HEADS = {
    "shuffled_cosine": "shuffled",
    "shuffled_held_out_accuracy": "shuffled",
    "held_out_accuracy": "accuracy",
    **{f"cv_cosine{end}": f"cross-validated{end}" for end in ("", "_low", "_high")},
}


def add_paper(page: Page, tables: Tables, settings: Mapping[str, Any]) -> None:
    similarity = tables["similarity_by_layer"]
    page.paper_table(
        "similarity_by_layer",
        similarity.filter([*_SIMILARITY, "cv_cosine_low", "cv_cosine_high"]).rename(columns=_HEADS),
        "The cosine between the centroids of the two usages: the median over expressions, the same "
        "with shuffled labels, and cross-validated.",
    )
    if len(tables["separability"]):
        page.paper_table(
            "separability_by_layer",
            tables["separability_by_layer"].filter(_SEPARABILITY).rename(columns=_HEADS),
            "Held-out balanced accuracy of the nearest centroid: the mean over expressions, and "
            "the same with shuffled labels.",
        )
    _methods(page, tables, settings)


def _methods(page: Page, tables: Tables, settings: Mapping[str, Any]) -> None:
    first, second = (f"{row['n']:,} {row['usage']}" for row in tables["usages"].to_dict("records"))
    count = tables["similarity"]["expression"].nunique()
    follows = "the protocol of" if settings["protocol"] == "paper" else "and adding controls to"
    page.methods(
        f"Following {follows} earlier work [@nusbaumer2025], we compared {first} and {second} "
        f"occurrences of {count:,} expression{'s' * (count != 1)}. Each word of an expression "
        "counted as a target, and their vectors were concatenated, or averaged if its occurrences "
        "differed in length. After standardising each dimension [@timkey2021], we took the cosine "
        f"between the centroids of an expression's two usages, and tested it against up to "
        f"{settings['resamples']:,} shuffles of the labels, controlling the false discovery rate "
        "across expressions [@benjamini1995]."
    )
    if "cv_cosine" in tables["similarity"]:
        page.methods(
            "A cross-validated cosine, which multiplies only vectors of independent groups of "
            "rows, removed the bias of small samples."
        )
    if len(tables["separability"]):
        page.methods(
            "For expressions with at least four occurrences of each usage, we measured the "
            "held-out balanced accuracy of the nearest centroid."
        )
    if len(tables["cohesion"]):
        page.methods(
            "Cohesion was the cosine between an expression's neighbouring words at the deepest "
            "layer, beside that of adjacent tokens and of random pairs in the same sentences."
        )
