"""What a paper prints of the probe study: its tables, and its part of the methods paragraph."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from polyseme.results import Result
from polyseme_analyzer.probing.requests import DEFAULT_STRENGTHS, RIDGE_STRENGTHS
from polyseme_flows.probe.scores import BASELINES, R2, score_of
from polyseme_flows.report.page import Page
from polyseme_flows.steps.tables import Tables


def add_paper(page: Page, result: Result) -> None:
    tables, options = result.tables, result.settings["options"]
    score, label, erase = score_of(tables["best"]), options["label"], options.get("erase")
    own = ["model", "layer", score.column, "low", "high"]
    task = f"Held-out {score.name} of a probe for {label}" + f" with {erase} erased" * bool(erase)
    further = ["spearman", "selectivity"]
    if erase:
        page.paper_table(
            "erasure",
            _headed(tables["erasure"].filter([*own, "unerased", "random", "concept_after"])),
            f"{task}, with nothing erased and with random directions erased, and the accuracy "
            f"that remains for {erase}. Intervals are 95%.",
        )
    page.paper_table(
        "probe",
        _headed(tables["probe"].filter([*own, *further]).dropna(axis=1, how="all")),
        f"{task} at each layer, with 95% intervals.",
    )
    controls = tables["controls"].drop(columns=["low", "high"])
    page.paper_table(
        "controls",
        _headed(controls.assign(control=controls["control"].replace(BASELINES))),
        f"Each control's held-out {score.name}, and the gain of the probe for {label} over it at "
        "the layer that validation chose, with paired 95% intervals.",
    )
    page.methods(" ".join(_fitting(result, options)))
    page.methods(" ".join(_controls(tables, options)))


def _headed(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns={R2.column: R2.name})


def _fitting(result: Result, options: Mapping[str, Any]) -> Iterator[str]:
    numbers, first = score_of(result.tables["best"]) == R2, result.tables["tuning"].iloc[0]
    kind = "a ridge regression [@hoerl1970]" if numbers else "an L2-regularised logistic regression"
    scaled = "standardised" + " and whitened" * options["whiten"]
    yield f"We predicted {options['label']} from each layer's {scaled} vectors by {kind}."
    if erase := options.get("erase"):
        yield (
            f"We first erased {erase} by LEACE [@belrose2023], fitted on each probe's training "
            "rows, and as a control erased as many random directions."
        )
    tie = "a text" + f" or a value of {options['group']}" * bool(options["group"])
    if result.settings["test"] == "":
        yield (
            f"We cross-validated on {result.tables['best']['n'].iloc[0]:,} rows in "
            f"{options['folds']} folds, and kept together the rows that share {tie}."
        )
    else:
        shared = "kept" if options["overlap"] == "keep" else "left out"
        yield (
            f"We trained on {first['n_train']:,} rows and scored {first['n_test']:,} test rows. "
            f"Training rows that share {tie} with a test row were {shared}."
        )
    if options["min_class_rows"] > 1:
        yield f"Classes with fewer than {options['min_class_rows']} training rows were left out."
    tried = options["strengths"] or (RIDGE_STRENGTHS if numbers else DEFAULT_STRENGTHS)
    low, high = (f"{strength:,.10g}" for strength in (min(tried), max(tried)))
    chosen = f"The penalty was {low}, and the layer was"
    if low != high:
        chosen = f"The penalty (from {low} to {high}) and the layer were"
    yield f"{chosen} chosen on validation rows within the training data."
    yield (
        "R² and Spearman's correlation are over all held-out rows, with 95% intervals from a "
        "jackknife over groups of rows."
        if numbers
        else "The 95% intervals of accuracies allow for groups of rows [@korn1998]."
    )


def _controls(tables: Tables, options: Mapping[str, Any]) -> Iterator[str]:
    used = set(tables["controls"]["control"])
    *others, last = (words for name, words in BASELINES.items() if name in used)
    yield f"The baselines were {', '.join(others)} and {last}."
    if tables["probe"]["selectivity"].notna().any():
        yield (
            "Selectivity is the gain over a control task that gives each word one random label "
            "[@hewitt2019]."
        )
    if "shuffled" in used:
        yield "As a control, the training labels were shuffled within each word."
    if "compression" in tables["probe"]:
        yield "Description length is that of the online code [@voita2020]."
    if options.get("permutations"):
        yield (
            f"For a permutation test, the analysis was repeated {options['permutations']:,} times "
            f"with the labels shuffled {tables['best']['permuted'].iloc[0]}."
        )
    if len(tables.get("differences", ())):
        yield "Tests of paired differences were corrected by Holm's method [@holm1979]."
