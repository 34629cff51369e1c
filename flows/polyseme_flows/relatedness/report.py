"""The report of the relatedness study."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_analyzer.relatedness.scoring import FOLDS
from polyseme_flows.relatedness import figures
from polyseme_flows.relatedness.finding import leading_measure
from polyseme_flows.relatedness.paper import for_paper
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.steps.tables import Tables, of

_SHOWN_PAIRS = 8
_GAP = ["measure", "difference", "low", "high", "p"]


def report(result: Result) -> Page:
    tables, tested = result.tables, result.settings["test"] != ""
    names, measure = short_names(tables["relatedness"]["model"]), leading_measure(tables)
    page = Page(result, "Does similarity follow people's judgements?")
    page.figure(
        "relatedness",
        partial(figures.layer_curves, tables, names, measure),
        "How well the cosine of a pair's two uses follows its rating, with 95% intervals that "
        "resample words. The dashed line gives all dimensions the same variance first. Layer 0 is "
        "a control: it knows the word's form and position, and no context.",
    )
    if measure == "accuracy":
        page.figure(
            "auc",
            partial(figures.layer_curves, tables, names, "auc"),
            "The chance that a pair with one sense has a higher cosine than a pair with two. "
            "It needs no threshold.",
        )
    page.text(_protocol(tested, measure))
    page.table(_short(tables["relatedness"]), "Each layer (tables/relatedness.csv)", folded=True)
    _references(page, tables)
    _differences(page, tables)
    _disagreements(page, tables, names, measure == "accuracy")
    for_paper(page, tables, tested)
    return page


def _protocol(tested: bool, measure: str) -> str:
    if tested:
        return (
            "Every figure is of the test pairs. The layer was chosen on the training pairs, and "
            "all that is fitted was fitted there."
        )
    fitted = (
        "The thresholds and the combination are" if measure == "accuracy" else "A combination is"
    )
    return (
        f"The layer was chosen on the pairs that score it, so its figure is a little high; --test "
        f"keeps them apart. {fitted} cross-validated, in up to {FOLDS} folds."
    )


def _short(table: pd.DataFrame) -> pd.DataFrame:
    return table.filter(regex="^(?!.*_(low|high)$|threshold|.*_fitted|words$|chosen$)")


def _references(page: Page, tables: Tables) -> None:
    page.section("Beside the layers")
    page.table(
        _short(tables["baselines"]),
        "With no model. Overlap is the share of their words that the two contexts have in common",
    )
    if "combined" in tables:
        page.table(
            _short(tables["combined"]),
            "A ridge regression on the standardised cosines of all these layers, scored on pairs "
            "that it was not fitted on",
        )
    if "raters" in tables:
        page.table(
            tables["raters"],
            "The raters: each single rating against the mean of that pair's others, and "
            "Krippendorff's ordinal alpha. A model meets the mean of all, which is easier",
        )


def _differences(page: Page, tables: Tables) -> None:
    found = tables["differences"].dropna(subset="difference")
    if not len(found):
        return
    page.section("Which differences hold")
    page.text(
        "Each is the first minus the second, on the same pairs. p is corrected for the number of "
        "such comparisons in tables/differences.csv; the intervals are not."
    )
    chosen = of(tables["relatedness"], chosen=True).set_index("model")["layer"]
    best = found["model"].map(chosen)
    first, second = (found[name].eq(best).fillna(False) for name in ("layer", "minus_layer"))
    kind = found["comparison"]
    of_one = kind.eq("combining") | kind.isin(["standardising", "baselines"]) & first
    shown = {
        "At the chosen layer": (of_one, ["model", "similarity", "minus_similarity"], False),
        "Between models": (
            kind.isin(["best layers", "combinations"]),
            ["comparison", "model", "minus_model"],
            False,
        ),
        "Between models, at matching depths": (
            kind.eq("models"),
            ["model", "layer", "minus_model", "minus_layer"],
            True,
        ),
        "The chosen layer and each other": (
            kind.eq("layers") & (first | second),
            ["model", "layer", "minus_layer"],
            True,
        ),
    }
    for caption, (rows, columns, folded) in shown.items():
        if rows.any():
            page.table(found.loc[rows, [*columns, *_GAP]], caption, folded=folded)


def _disagreements(page: Page, tables: Tables, names: Names, labelled: bool) -> None:
    page.section("Where model and people disagree most")
    page.figure(
        "pairs",
        partial(figures.cosine_by_rating, tables["pairs"], names, labelled),
        "The pairs at the chosen layer. tables/pairs.csv has each, with your own columns.",
    )
    page.text(
        "A pair's disagreement is its percentile by cosine minus its percentile by rating. A word "
        "is shown at most twice. Such pairs are also where to look for mistakes in the ratings."
    )
    for number, (model, name) in enumerate(names.items()):
        pairs = of(tables["pairs"], model=model)
        place = "line" if pairs["line"].any() else "row"
        for sign, how in ((1, "closer"), (-1, "farther apart")):
            worst = pairs[sign * pairs["disagreement"] > 0]
            worst = worst.sort_values("disagreement", ascending=sign < 0, kind="stable")
            worst = worst.groupby("word").head(2).head(_SHOWN_PAIRS)
            if len(worst):
                columns = [place, "use1", "use2", "rating", "cosine", "disagreement"]
                page.table(
                    worst[columns], f"{name} finds these {how} than people do", folded=number > 0
                )
    if len(words := tables["words"]):
        page.table(words.sort_values("spearman"), "Within each word, the worst first", folded=True)
