"""The report of the study of minimal pairs."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_flows.minimal_pairs import figures
from polyseme_flows.report.layout import lines_that_fit
from polyseme_flows.report.methods import signed
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.steps.tables import Tables, of

_DRAWN = 80
_IN_A_PAPER = 30
_MAIN = ["paradigm", "accuracy", "low", "high", "baseline"]
_LENGTH = ["unequal_length", "accuracy_equal_length", "accuracy_per_token", "ties"]


def report(result: Result) -> Page:
    tables = result.tables
    accuracy, names = tables["accuracy"], short_names(tables["overall"]["model"])
    model = ["model"] * (len(names) > 1)
    page = Page(result, "Minimal pairs")

    rising = accuracy.groupby("paradigm")["accuracy"].mean().sort_values(kind="stable").index
    shown = list(rising[: lines_that_fit(_DRAWN, (2 + len(names)) // 2)])
    some = f"The {len(shown)} hardest of {len(rising)} paradigms. " * (len(shown) < len(rising))
    page.figure(
        "accuracy",
        partial(figures.accuracies, accuracy, shown, names),
        f"{some}How often the good sentence has the higher log-probability, with 95% intervals. "
        "A cross marks the best of three baselines: chance, taking the sentence with fewer tokens, "
        "and the model's preference between the differing words without their sentence.",
    )
    listed = [*model, *_MAIN, "baseline_name", "gain_low", "n"]
    page.table(accuracy[listed], "Each paradigm (tables/accuracy.csv)", folded=len(accuracy) > 20)
    page.paper_table(
        "accuracy",
        _for_a_paper(tables)[[*model, *_MAIN]],
        "The share of minimal pairs whose good sentence is the likelier, with 95% intervals, "
        "beside the best baseline.",
    )
    page.text(
        "A preference shows that the model tells these two sentences apart, and not that it uses "
        "the rule that the paradigm is named for. Where the baseline is as high, length or word "
        "frequency would do as well."
    )
    if len(names) > 1:
        _differences(page, tables)
    _lengths(page, tables, names, model)
    _errors(page, tables["pairs"], names)
    _methods(page, result)
    return page


def _for_a_paper(tables: Tables) -> pd.DataFrame:
    overall = tables["overall"].assign(paradigm="all pairs")
    if len(tables["accuracy"]) > _IN_A_PAPER:
        return overall
    several = len(tables["accuracy"]) > len(overall)
    return pd.concat([tables["accuracy"], *[overall] * several])


def _differences(page: Page, tables: Tables) -> None:
    page.section("Between the models")
    page.text(
        "Each difference in accuracy is taken on the same pairs, and p is corrected for the number "
        "of rows in its table."
        + " A masked model's score is a pseudo-log-likelihood, so compare its accuracy with a "
        "causal model's, and not its margins." * (tables["overall"]["kind"].nunique() > 1)
    )
    overall, each = tables["differences"], tables["paradigm_differences"]
    page.table(overall.drop(columns="p_raw"), "Over all pairs")
    if len(each) > len(overall):
        page.table(each.drop(columns="p_raw"), "In each paradigm", folded=len(each) > 20)
    page.paper_table(
        "differences",
        overall.drop(columns=["p_raw", "n"]),
        "Paired differences in accuracy over all pairs, with 95% intervals.",
    )


def _lengths(page: Page, tables: Tables, names: Names, model: list[str]) -> None:
    page.section("Does length decide?")
    shares = ", and ".join(
        f"in {share:.1%} of the pairs with {names[own]}"
        for own, share in tables["overall"][["model", "unequal_length"]].to_numpy()
    )
    page.text(
        "Every further token lowers a sum of log-probabilities, which favours the shorter "
        f"sentence. The two differ in their number of tokens {shares}."
    )
    page.figure(
        "margins",
        partial(figures.margins, tables["pairs"], names),
        "Pairs to the right of the line are right. If length decided, the green ones would all lie "
        "to its right and the pink ones to its left.",
    )
    page.table(
        tables["accuracy"][[*model, "paradigm", "accuracy", *_LENGTH]],
        "The share of pairs of unequal length; the accuracy without them, and by the mean "
        "log-probability of a token; and the share of ties, which count as wrong",
        folded=len(tables["accuracy"]) > 20,
    )
    page.table(tables["baselines"], "Each baseline, and the gain over it", folded=True)


def _errors(page: Page, pairs: pd.DataFrame, names: Names) -> None:
    if not pairs["right"].all():
        page.section("Where the bad sentence wins")
    for number, (model, name) in enumerate(names.items()):
        wrong = of(pairs, model=model, right=False).sort_values("margin", kind="stable")
        # Each paradigm's worst comes before any paradigm's second.
        wrong = wrong.iloc[wrong.groupby("paradigm").cumcount().argsort(kind="stable")]
        if len(wrong):
            where = "line" if wrong["line"].any() else "row"
            listed = wrong[["paradigm", where, "good", "bad", "margin"]]
            caption = f"The clearest errors of {name} in each paradigm (tables/pairs.csv)"
            page.table(listed, caption, most=30, folded=number > 0)


def _methods(page: Page, result: Result) -> None:
    overall, group = result.tables["overall"], result.settings["group"]
    masked = (
        " For a masked model that is the pseudo-log-likelihood, with each token masked together "
        "with the later ones of its word [@kauf2023]."
    )
    page.methods(
        f"Of {overall['n'].iloc[0]:,} minimal pairs, we counted one as right if its good sentence "
        "had the higher summed log-probability [@warstadt2020], and a tie as wrong."
        + " A causal model was given a start token before each sentence."
        * ("start" in signed(result))
        + masked * ("masked" in set(overall["kind"]))
        + " Intervals are Korn and Graubard's [@korn1998], and take pairs as dependent if their "
        f"good sentences are near copies{f', or if they share one {group}' * bool(group)}."
    )
    if len(overall) > 1:
        page.methods(
            "Models were compared on the same pairs by Tango's interval and score test "
            "[@tango1998], with Holm's correction [@holm1979]."
        )
