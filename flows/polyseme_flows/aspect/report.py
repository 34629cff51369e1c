"""The report of the aspect study."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_flows.aspect import figures
from polyseme_flows.aspect.figures import RunNames, of_run
from polyseme_flows.aspect.paper import add_paper
from polyseme_flows.report.confusion import MOST_SENTENCES, add_confusion
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import short_names
from polyseme_flows.steps.tables import Tables, of

_LEADING = [
    *("model", "method", "test_set", "accuracy", "low", "high", "n", "macro_f1", "collapsed"),
    *("gain", "gain_low", "gain_high"),
]
_ERRORS = ["test_set", "line", "left", "target", "right", "label", "predicted", "probability"]


def report(result: Result) -> Page:
    tables = result.tables
    runs = tables["aspect"][["model", "method"]].drop_duplicates()
    models = short_names(runs["model"])
    names = {(model, how): f"{models[model]}, {how}" for model, how in runs.to_numpy()}
    page = Page(result, "Classifying a verb in its sentence")

    page.figure(
        "accuracy",
        partial(figures.accuracies, tables, names),
        "Accuracy on each test set, with 95% intervals over its sentences. Baselines are "
        "grey. A cross marks a classifier that gives nearly every row one label.",
    )
    page.text(
        "The gain is the accuracy minus that of a lookup, which gives a verb its commonest "
        "training label. If its interval holds 0, the sentence has not been shown to help."
    )
    page.table(tables["aspect"].filter(_LEADING), "Each classifier (tables/aspect.csv)")
    page.table(
        tables["baselines"].filter(_LEADING), "Baselines (tables/baselines.csv)", folded=True
    )
    if len(tables.get("differences", ())):
        caption = "B minus A, with p corrected by Holm's method (tables/differences.csv)"
        page.table(tables["differences"], caption)
    if len(result.settings["seeds"]) > 1:
        page.section("Seeds")
        page.text(
            "All other figures are means over the seeds. A probe's fit has one optimum, so its "
            "seeds agree."
        )
        spread = tables["aspect"].filter(regex="^(model|method|test_set|accuracy|seed.*)$")
        page.table(spread, "The spread")
        page.table(tables["seeds"], "Each seed (tables/seeds.csv)", folded=True)
    _checks(page, tables)
    _learning(page, tables, names)
    for number, (run, name) in enumerate(names.items(), start=1):
        _errors(page, tables, run, name, number)
    add_paper(page, result, names)
    return page


def _checks(page: Page, tables: Tables) -> None:
    page.section("What the test rows share with training")
    page.text(
        "A model can remember a sentence or a verb. Verbs are compared as written, apart from "
        "their case, so another form of a training verb counts as unseen."
    )
    page.table(tables["overlap"], "How many (tables/overlap.csv)")
    unseen = tables["unseen"].set_index(["model", "method", "test_set"])
    by_subset = unseen.groupby("subset", sort=False)["accuracy"]
    wide = pd.concat(dict(list(by_subset)), axis=1)
    page.table(wide.reset_index(), "Accuracy on each part (tables/unseen.csv has the intervals)")

    page.section("The verb alone")
    page.text(
        "At test time only, a fine-tuned model's attention is masked to all of the sentence but "
        "the verb, and a probe's model is given the verb as its whole text. Neither was trained "
        "so: the drop shows that a classifier leans on context, not that the label needs it."
    )
    page.table(tables["verb_only"], "Accuracy without the sentence (tables/verb_only.csv)")
    if "pairs" in tables:
        page.section("Minimal pairs")
        page.text(
            "A pair counts if both its sentences are right. With two labels, guessing gets a "
            "quarter of the pairs, and one answer for both sentences gets none."
        )
        page.table(tables["pairs"], "Each classifier and baseline (tables/pairs.csv)")


def _learning(page: Page, tables: Tables, names: RunNames) -> None:
    page.section("Learning curves")
    if "layers" in tables:
        page.figure(
            "probe_curves",
            partial(figures.probe_curves, tables["layers"], tables["learning_curve"], names),
            "The probe's layer and penalty are chosen on validation rows. A curve that still "
            "rises at its end says that more rows would help.",
        )
    if "epochs" in tables:
        page.figure(
            "tuning_curves",
            partial(figures.tuning_curves, tables["steps"], tables["epochs"], names),
            "Fine-tuning keeps the epoch that is most accurate on validation rows. Training rows "
            "are scored as they are learned, with dropout.",
        )
        page.table(tables["checkpoints"], "Checkpoints, for `polyseme classify` and --model")


def _errors(page: Page, tables: Tables, run: tuple[str, str], name: str, number: int) -> None:
    predictions, classes = (of_run(tables[table], run) for table in ("predictions", "classes"))
    test_set, seed = predictions[["test_set", "seed"]].iloc[0]
    predictions = of(predictions, seed=seed)
    page.section(f"Classes and errors: {name}")
    page.text(
        f"On {test_set}, with seed {seed}. Choose a cell to read up to {MOST_SENTENCES} of its "
        "sentences. tables/confusion.csv has the matrices of every test set."
    )
    first = of(predictions, test_set=test_set), of(classes, test_set=test_set)
    add_confusion(page, *first, name, number)
    page.table(
        classes.drop(columns=["model", "method", "n_predicted"]), "Each class (tables/classes.csv)"
    )
    wrong = predictions[predictions["predicted"] != predictions["label"]]
    page.table(
        wrong.sort_values("probability", ascending=False, kind="stable")[_ERRORS],
        "Misclassified sentences, the surest first (tables/misclassified.csv)",
        folded=True,
    )
