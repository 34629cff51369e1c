"""The aspect study's table and methods for a paper."""

import pandas as pd

from polyseme.results import Result
from polyseme_flows.aspect.figures import BASELINES, RunNames
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import listed

_TUNED = {"marked": "with the verb marked", "unmarked": "with the verb unmarked"}


def add_paper(page: Page, result: Result, names: RunNames) -> None:
    runs, baselines = result.tables["aspect"], result.tables["baselines"]
    rows = pd.concat(
        [
            runs.assign(classifier=[names[m, how] for m, how in runs[["model", "method"]].values]),
            baselines.assign(classifier=baselines["method"].map(BASELINES)),
        ]
    ).sort_values("test_set", kind="stable")
    page.paper_table(
        "aspect",
        rows[["test_set", "classifier", "accuracy", "low", "high", "macro_f1"]],
        "Accuracy on the test rows, beside four baselines.",
    )
    _methods(page, result)


def _methods(page: Page, result: Result) -> None:
    settings, recipe = result.settings, result.settings["recipe"]
    page.methods(
        f"Following earlier work on lexical aspect [@metheniti2021], we predicted the column "
        f"“{settings['label']}” for a verb in its sentence."
    )
    if "probe" in settings["methods"]:
        page.methods(
            "A linear probe read the verb's standardised vector from the frozen model, with its "
            "layer and its penalty chosen on validation rows."
        )
    if tuned := [words for method, words in _TUNED.items() if method in settings["methods"]]:
        page.methods(
            f"We fine-tuned the whole encoder {listed(tuned)}, for {recipe['epochs']} "
            f"epoch{'s' * (recipe['epochs'] != 1)} in batches of {recipe['batch_size']} at a "
            f"learning rate of {recipe['learning_rate']:g}, and kept the epoch that was most "
            "accurate on validation rows."
        )
    if len(settings["seeds"]) > 1:
        page.methods(f"Scores are means over {len(settings['seeds'])} seeds.")
    page.methods(
        "The baselines were the majority class, each verb's commonest training label, a logistic "
        "regression on a bag of words, and a text CNN."
    )
    # Results from before these intervals have no such table.
    if "differences" in result.tables:
        page.methods(
            "The 95% intervals of accuracies [@korn1998] and of paired differences [@tango1998] "
            "counted the rows of one sentence as a group."
            + " We corrected the comparisons of classifiers by Holm's method [@holm1979]."
            * bool(len(result.tables["differences"]))
        )
