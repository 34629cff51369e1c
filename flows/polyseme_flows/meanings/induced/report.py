"""The report of the study where the senses were found."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_analyzer.induction.requests import (
    LEAST_CONTRAST,
    LEAST_SHARE,
    LEAST_USES,
    MOST_USES,
    RESAMPLED_SHARE,
    RESAMPLES,
)
from polyseme_flows.meanings.induced.finding import counted, verdict
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import aside, short_names
from polyseme_flows.report.scatter import add_scatter, scatter_figure
from polyseme_flows.steps.labelled import with_marks
from polyseme_flows.steps.tables import of

_PAPER_ROWS = 40
_SHOWN_SENTENCES = 600


def report(result: Result) -> Page:
    tables, separation = result.tables, result.settings["induction"]["separation"]
    words = tables["word_clusters"]
    words = words.assign(note=[verdict(row) for row in words.to_dict("records")])
    names = short_names(words["model"])
    model_column = ["model"] * (len(names) > 1)
    # Words with several clusters come first, from the commonest.
    order = words.assign(one=words["clusters"] == 1, fewer=-words["n"])
    words = words.loc[order.sort_values(["one", "fewer"]).index]
    page = Page(result, "Finding words' senses")

    page.text(
        "Choose a word, and click a point to read its sentence. The axes are the word's first two "
        "principal components, so clusters that overlap here may lie apart in other directions. "
        "A ring marks a typical use."
    )
    for number, (model, name) in enumerate(names.items(), start=1):
        uses, typical = (of(tables[table], model=model) for table in ("clusters", "typical"))
        points = _points(uses, typical, of(words, model=model), name)
        add_scatter(page, points)
        page.figure(
            "clusters" if number == 1 else f"clusters_{number}",
            partial(scatter_figure, points),
            f"Clusters of each word's uses, in two principal components of {name}.",
            shown=False,
        )

    page.section("Each word")
    page.text(
        "Separation says how much farther the uses of the two closest clusters lie from each "
        f"other than those within the looser one: {separation:g} is needed. For a word with one "
        "cluster it is that of the best split with a gap, which a lower --separation would show. "
        f"Stability is 1 if {RESAMPLES} runs on {RESAMPLED_SHARE:.0%} of the sentences all give "
        "this answer, and about 0 for chance. By form is 1 if a use's spelling tells its cluster."
    )
    columns = [*model_column, "word", "n", "clusters", "separation", "stability"]
    page.table(words[[*columns, "by_form", "note"]], "From tables/word_clusters.csv")
    page.paper_table(
        "word_clusters",
        words[columns].head(_PAPER_ROWS),
        "The clusters of each word's uses. Stability is the mean adjusted Rand index with "
        f"{RESAMPLES} runs on {RESAMPLED_SHARE:.0%} of the sentences.",
    )
    clusters = _in_order(tables["cluster_summary"], words)
    shown = clusters.drop(columns=["layer", *["model"] * (not model_column)])
    page.table(shown, "Each cluster, from tables/cluster_summary.csv", folded=True)

    page.section("Typical sentences")
    page.text("Read them before you call a cluster a sense: a topic or a set phrase can make one.")
    typical = _in_order(tables["typical"], words)
    place = "line" if typical["line"].any() else "row"
    marked = with_marks(typical)
    page.table(
        typical[[*model_column, "word", "cluster", place]].assign(use=marked),
        "From tables/typical.csv. tables/clusters.csv has every use",
        most=_SHOWN_SENTENCES,
    )
    page.methods(_methods(separation, result.settings["group"], words["n"].max() > MOST_USES))
    return page


def _in_order(table: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    return words[["model", "word"]].merge(table, on=["model", "word"])


def _points(
    uses: pd.DataFrame, typical: pd.DataFrame, words: pd.DataFrame, name: str
) -> pd.DataFrame:
    about = {
        row["word"]: f"Layer {row['layer']} of {name}: {counted(row['clusters'])}"
        f"{aside(row['note'])}."
        for row in words.to_dict("records")
    }
    uses, place = _in_order(uses, words), ["row", "left", "target"]
    ringed = pd.MultiIndex.from_frame(uses[place]).isin(pd.MultiIndex.from_frame(typical[place]))
    return uses[["row", "line", "left", "target", "right", "x", "y"]].assign(
        panel=uses["word"],
        kind="cluster " + uses["cluster"].astype(str),
        ringed=ringed,
        about=uses["word"].map(about),
    )


def _methods(separation: float, group: str, sampled: bool) -> str:
    tie = f"text or {group}" if group else "text"
    sample = (
        f" Of a word with over {MOST_USES:,} uses we clustered a sample of that size, and gave "
        "the others the nearest cluster."
    )
    return (
        "We clustered each word's uses by the cosine distance of "
        "the vectors' signed square roots. Ward's method [@ward1963] gave up to ten clusters. We "
        "merged the closest two, and moved each use to the cluster that was nearest on average, "
        "until one cluster remained or all were apart. Two were apart if Cohen's d along the line "
        f"through their centres was at least {LEAST_CONTRAST}, and their mean distance exceeded "
        f"that within the looser one by {100 * separation:g}%, adjusted for the clusters' sizes "
        f"and number. Pairs of uses from one {tie}, and near copies, were left out of the means. "
        f"A cluster needed {LEAST_USES} independent uses and {LEAST_SHARE:.0%} of the word's."
        f"{sample * bool(sampled)} Stability was the mean adjusted Rand index [@hubert1985] with "
        f"{RESAMPLES} runs on {RESAMPLED_SHARE:.0%} of the independent uses."
    )
