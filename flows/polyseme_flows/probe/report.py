"""The report of the probe study."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_flows.probe import figures
from polyseme_flows.probe.erasure import add_erasure
from polyseme_flows.probe.errors import add_errors
from polyseme_flows.probe.paper import add_paper
from polyseme_flows.probe.scores import ACCURACY, R2, score_of
from polyseme_flows.report.confusion import MOST_CLASSES, MOST_SENTENCES, add_confusion
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import short_names
from polyseme_flows.steps.tables import Tables, of

_LEADING = [
    *("model", "layer", "accuracy", "r2", "low", "high", "spearman", "selectivity", "macro_f1"),
    *("rmse", "new_word_accuracy", "new_word_r2", "unshared_accuracy", "unshared_r2"),
    *("random_weights", "strength", "converged"),
]
_BASELINES = {
    ACCURACY: "The lookup gives a word its commonest training label. Chance guesses each label as "
    "often as it occurs.",
    R2: "R² is the share of the variance that is explained, and falls below 0 for predictions that "
    "are worse than the held-out rows' own mean. The lookup gives a word its mean in training.",
}


def report(result: Result) -> Page:
    tables, options = result.tables, result.settings["options"]
    probe, names = tables["probe"], short_names(tables["best"]["model"])
    label, erase, score = options["label"], options.get("erase"), score_of(probe)
    page = Page(result, f"Probing each layer for {label}" + f", with {erase} erased" * bool(erase))
    if erase:
        add_erasure(page, tables, names, label, erase)
        page.section(f"The probe, with {erase} erased")

    page.figure(
        "layer_curves",
        partial(figures.layer_curves, probe, tables["best"], names),
        "A layer adds something where it lies above the lookup by word and above layer 0, which "
        "has seen no context. Bands are 95% intervals, each for its own layer: to compare two "
        "layers or models, use their paired difference and not the overlap of their bands.",
    )
    page.text(_method(result))
    page.table(probe.filter(_LEADING), "Each layer (tables/probe.csv has more columns)")

    page.section("Controls")
    page.text(
        f"The gain is the chosen layer's {score.name} minus the control's, on the same rows. If "
        f"its interval holds 0, the probe has not been shown to do better. {_BASELINES[score]}"
        + (
            " The shuffled control is the same probe with its training labels shuffled within "
            "each word, so that it learns only from which labels each word tends to have."
        )
        * ("shuffled" in set(tables["controls"]["control"]))
    )
    page.table(tables["controls"], "Baselines (tables/controls.csv)")
    if probe["selectivity"].notna().any():
        page.text(
            "The control task gives each word one random label, which only memorising the words "
            f"can predict. Selectivity is the {score.name} minus that of the same probe on the "
            "control task. Where it is low, the probe may be recognising words and nothing more."
        )
    page.table(tables["tuning"], "What validation chose (tables/tuning.csv)", folded=True)
    if len(tables.get("differences", ())):
        _differences(page, tables["differences"])
    if "compression" in probe:
        page.section("Description length")
        page.figure(
            "compression",
            partial(figures.compression, probe, names),
            "The labels are sent in blocks, each coded by a probe fitted on those before it. The "
            "fewer rows a probe needs to learn them, the greater the compression.",
        )
        page.table(
            probe.filter(regex="^(model|layer)$|bits|compression"), "Each layer", folded=True
        )
    if score == R2:
        add_errors(page, tables["predictions"], names, label)
    else:
        for number, (model, name) in enumerate(names.items(), start=1):
            _classes(page, tables, model, name, number)
    if len(tables["left_out"]):
        page.section("Rows left out by design")
        reasons = tables["left_out"][["file", "reason"]].value_counts().reset_index(name="rows")
        page.table(reasons, "Why (each row is in tables/left_out.csv)")
    add_paper(page, result)
    return page


def _differences(page: Page, table: pd.DataFrame) -> None:
    page.section("Paired differences")
    page.text(
        "B minus A, on the same rows and folds. Each interval stands for itself, and p is "
        "corrected by Holm's method for the comparisons of its kind."
    )
    if (chosen := table["layer_a"] == "chosen").any():
        page.table(table[chosen], "At the chosen layers")
    page.table(table[~chosen], "Layer by layer (tables/differences.csv)", folded=True)


def _method(result: Result) -> str:
    options, first = result.settings["options"], result.tables["tuning"].iloc[0]
    split = f"Fitted on {first['n_train']:,} rows and scored on {first['n_test']:,} test rows"
    if result.settings["test"] == "":
        split = f"Cross-validated in {options['folds']} folds"
    group = f" or one {options['group']}" if options["group"] else ""
    return (
        f"{split}. Rows of one text{group} stay together, and count as one group in the "
        f"intervals. The {'whitening' if options['whiten'] else 'scaling'}, the strength of the "
        "penalty and the layer all come from training rows alone."
    )


def _classes(page: Page, tables: Tables, model: str, name: str, number: int) -> None:
    predictions, classes = (
        of(tables[table], model=model).drop(columns="model") for table in ("predictions", "classes")
    )
    page.section(f"Classes and errors: {name}")
    page.text(
        "At the chosen layer. Rows are labels and columns are predictions. Choose a cell to read "
        f"up to {MOST_SENTENCES} of its sentences; tables/predictions.csv has all of them."
        + (
            f" The {MOST_CLASSES} commonest of {len(classes):,} classes are shown by name. The "
            "last cell holds the rest, right or wrong."
            if len(classes) > MOST_CLASSES
            else ""
        )
    )
    add_confusion(page, predictions, classes, name, number)
    page.table(classes, "Each class (tables/classes.csv)")
