"""The report of tagging."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from polyseme.results import Result
from polyseme_flows.report.figures import colour
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.page import Page
from polyseme_flows.report.reliability import reliability_figure

_MOST_BARS = 15
_AROUND = 60


def report(result: Result) -> Page:
    tables = result.tables
    page = Page(result, "WordNet senses")
    page.methods(
        "Each target was given one of the WordNet 3.0 senses [@miller1995] of its lemma, by a "
        "linear tagger on the mean of those layers. It was trained on SemCor [@miller1993], and "
        "used WordNet's glosses, relations, tag counts and order of senses. Its confidence was "
        "calibrated on held-out documents of SemCor by temperature scaling [@guo2017]."
    )
    if "scores" in tables:
        _scores(page, tables["scores"], tables["confidence"])
    page.section("The tags")
    counts = tables["supersenses"].head(_MOST_BARS)
    page.figure("supersenses", partial(_supersenses, counts), "The most frequent supersenses.")
    page.paper_table("supersenses", counts, "The most frequent supersenses of the tagged targets.")
    tags = tables["tags"]
    page.table(_readable(tags.head(100)), "The first targets (tables/tags.csv has all)")
    doubtful = _readable(tags.nsmallest(50, "confidence"))
    page.table(doubtful, "Those that the tagger is least sure of", folded=True)
    return page


def _scores(page: Page, scores: pd.DataFrame, confidence: pd.DataFrame) -> None:
    page.figure(
        "scores",
        partial(_f1, scores),
        "F1 of the tagger, with 95% intervals, and of WordNet's first sense. Ambiguous targets "
        "have several senses to choose from.",
    )
    page.table(scores, "Scores, and the paired gain over the first sense (tables/scores.csv)")
    page.paper_table(
        "scores",
        scores.drop(columns=["precision", "recall"]).rename(columns={"f1": "F1"}),
        "F1 of the tagger and of WordNet's first sense, with 95% intervals.",
    )
    page.methods(
        "We give F1 beside that of WordNet's first sense, with 95% intervals that take only "
        "lemmas to be independent [@korn1998]."
    )
    if len(confidence):
        page.figure(
            "confidence",
            partial(reliability_figure, {"tagger": confidence}),
            "Confidence and accuracy on ambiguous targets, for each tenth of the scale. On the "
            "diagonal, a confidence is the chance of being right.",
        )


def _f1(scores: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(lines=len(scores))
    names = scores["targets"]
    axes.plot(scores["f1"], names, "o", color=colour(0), label="tagger", clip_on=False)
    axes.hlines(range(len(scores)), scores["low"], scores["high"], color=colour(0))
    axes.plot(scores["first_sense"], names, "x", color="black", label="first sense", clip_on=False)
    axes.set(xlabel="F1", xlim=(0, 1), ylim=(len(scores) - 0.5, -0.5))
    return legend_below(figure, axes, columns=2)


def _supersenses(counts: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(lines=len(counts))
    axes.barh(counts["supersense"], counts["share"], color=colour(0))
    axes.set(xlabel="Share of the targets", ylim=(len(counts) - 0.5, -0.5))
    return figure


def _readable(tags: pd.DataFrame) -> pd.DataFrame:
    uses = [_use(*place) for place in tags[["text", "start", "end"]].itertuples(index=False)]
    return tags.assign(use=uses)[["row", "use", "synset", "gloss", "confidence"]]


def _use(text: str, start: int, end: int) -> str:
    left = "…" * (start > _AROUND) + text[max(0, start - _AROUND) : start]
    right = text[end : end + _AROUND] + "…" * (end + _AROUND < len(text))
    return f"{left}[{text[start:end]}]{right}"
