"""The report of the judge study."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from polyseme.results import Result
from polyseme_flows.judge.paper import add_paper
from polyseme_flows.report.criteria import stated_criteria
from polyseme_flows.report.figures import (
    CONTROL,
    colour,
    each_model,
)
from polyseme_flows.report.layout import panels
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import short_names


def report(result: Result) -> Page:
    judgements = result.tables["judgements"]
    criteria = result.tables.get("criteria", pd.DataFrame(columns=["model", "threshold"]))
    thresholds = dict(zip(criteria["model"], criteria["threshold"], strict=True))
    page = Page(result, "Do the sentences mean the same?")
    page.figure(
        "scores",
        partial(_scores, judgements, thresholds),
        "A score is log-odds, so the judge says yes to the right of the dashed line. A good judge "
        "keeps the two labels apart.",
    )
    page.text(stated_criteria(result))
    _summary(page, result.tables["summary"])
    shown = judgements.dropna(axis=1, how="all")
    wrong = shown[judgements["label"] == ~judgements["is_paraphrase"]]
    if len(wrong):
        page.section("Where the judge and the labels disagree")
        page.table(wrong.sort_values("score", key=abs, ascending=False), "The surest first")
    page.section("All pairs")
    page.table(shown, "In input order (tables/judgements.csv)", folded=bool(len(wrong)))
    page.section("The built-in check")
    page.text(
        "Plain cases, model-written and model-labelled. A judge that fails them says the same to "
        "nearly everything. One that passes may still miss subtle differences."
    )
    page.table(result.tables["check"], "Its pairs (tables/check.csv)", folded=True)
    add_paper(page, result)
    return page


def _summary(page: Page, summary: pd.DataFrame) -> None:
    if "n_groups" in summary:
        page.text(
            "Word overlap and edit distance rank the same pairs without a model. Pairs that share "
            "a sentence, or a near copy of one, form a group, and intervals take only groups to be "
            "independent. A figure has no interval where over three quarters of its pairs, or for "
            "an AUC all of one label, are in one group."
        )
    page.table(summary.dropna(axis=1, how="all"), "Each judge, with 95% intervals")


def _scores(judgements: pd.DataFrame, thresholds: dict[str, float]) -> Figure:
    names = short_names(judgements["model"])
    figure, every = panels(len(names), size=(7, 2.4), least=2.5)
    for axes, (rows, name, _) in zip(every, each_model(judgements, names), strict=True):
        edges = np.histogram_bin_edges([*rows["score"], -1, 1], 40).tolist()
        kinds = {
            "Labelled a paraphrase": (rows["label"] == 1, colour(0)),
            "Labelled none": (rows["label"] == 0, colour(1)),
            "No label": (rows["label"].isna(), CONTROL),
        }
        for label, (chosen, color) in kinds.items():
            if chosen.any():
                axes.hist(rows["score"][chosen], edges, color=color, alpha=0.6, label=label)
        axes.axvline(thresholds.get(rows["model"].iloc[0], 0), color=CONTROL, linestyle="--")
        axes.set(title=name, xlabel="Score", ylabel="Pairs")
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend()
    return figure
