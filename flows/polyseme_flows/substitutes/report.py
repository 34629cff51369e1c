"""The report of the study of substitutes."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_flows.report.layout import across, lines_that_fit
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.steps.labelled import with_marks
from polyseme_flows.steps.substitutes import caveat
from polyseme_flows.steps.tables import Tables, of
from polyseme_flows.substitutes import figures
from polyseme_flows.substitutes.finding import ranked_words

_PANELS = 9
_DRAWN_WORDS = 25
_QUOTED = 6


def report(result: Result) -> Page:
    tables = result.tables
    names = short_names(tables["summary"]["model"])
    page = Page(result, "Substitutes")
    for number, (model, name) in enumerate(names.items()):
        _typical(
            page, tables, model, name, f"substitutes_{number + 1}" if number else "substitutes"
        )
    page.text(
        "A substitute fits the gap, and need not mean what the target does: the model never sees "
        "the target. Opposites and mere neighbours fit as well as synonyms."
    )
    if "words" in tables:
        _senses(page, tables, names)
    _uses(page, tables, names)
    _methods(page, result)
    return page


def _typical(page: Page, tables: Tables, model: str, name: str, figure: str) -> None:
    order = {word: place for place, word in enumerate(ranked_words(tables, model))}
    rows = of(tables["typical"], model=model)
    rows = rows.sort_values("word", key=lambda own: own.map(order), kind="stable")
    senses = rows.groupby(["word", "sense"], sort=False)
    if not len(rows):
        return
    compared = bool(rows["elsewhere"].notna().any())
    which = "that most set each sense apart" if compared else "with the highest mean probability"
    causal = of(tables["summary"], model=model)["kind"].iloc[0] == "causal"
    page.figure(
        figure,
        partial(figures.typical, rows[senses.ngroup() < min(_PANELS, 4 * across(3, 2.5))]),
        f"The substitutes of {name} {which}, with the number of uses. "
        + "A stroke marks the probability in the word's other senses. They were picked for that "
        "difference, so some would stand out by chance alone. " * compared + caveat(causal),
    )
    joined = senses["substitute"].agg(lambda own: ", ".join(own.head(_QUOTED)))
    table = pd.DataFrame({"n": senses["n"].first(), "substitutes": joined}).reset_index()
    table = table if rows["sense"].any() else table.drop(columns="sense")
    page.table(table, f"Every word's, in {name} (tables/typical.csv)", folded=True)
    page.paper_table(
        figure, table.head(12).drop(columns="n"), f"The substitutes of {name} {which}."
    )


def _senses(page: Page, tables: Tables, names: Names) -> None:
    page.section("Do the senses have different substitutes?")
    words, first = tables["words"], next(iter(names))
    tested = set(words["word"])
    shown = [word for word in ranked_words(tables, first) if word in tested]
    page.figure(
        "senses",
        partial(
            figures.accuracies, words, shown[: lines_that_fit(_DRAWN_WORDS, len(names))], names
        ),
        "How often a held-out use's substitutes are most like those of its own sense, with 95% "
        "intervals. Beside that: always the commonest sense, the same method on the words of the "
        "context, which needs no model, and the same method with the senses shuffled.",
    )
    model = ["model"] * (len(names) > 1)
    listed = [*model, "word", "accuracy", "low", "high", "baseline", "context_baseline"]
    page.table(words[[*listed, "shuffled", "gain_low", "p", "n"]], "Each word (tables/words.csv)")
    page.paper_table(
        "senses",
        words[words["word"].isin(shown[:12])][listed].rename(
            columns={"context_baseline": "context"}
        ),
        "How often the substitutes tell a held-out use's sense, with 95% intervals, beside the "
        "commonest sense and the words of the context.",
    )
    page.text(
        "A small p says that the senses' contexts call for different words, which a difference in "
        "topic or grammar brings about too. Only a gain whose interval lies above 0 says that "
        "the substitutes beat both baselines."
    )


def _uses(page: Page, tables: Tables, names: Names) -> None:
    page.section("Each use")
    for number, (model, name) in enumerate(names.items()):
        uses = of(tables["uses"], model=model)
        table = uses.assign(use=with_marks(uses)).filter(["use", "substitutes", "sense"])
        caption = f"The likeliest substitutes of {name} (all are in tables/substitutes.csv)"
        page.table(table, caption, folded=number > 0 or len(uses) > 40)
        if "words" in tables:
            wrong = (uses["predicted"] != uses["sense"]) & (uses["predicted"] != "")
            if (wrong := wrong & (uses["sense"] != "")).any():
                caption = f"Uses whose substitutes in {name} are more like another sense's"
                page.table(table.assign(like=uses["predicted"])[wrong], caption, folded=True)
    page.table(
        tables["summary"].drop(columns=["top", "kind"]),
        "How often the target is in its own list, is first, or has several tokens; and the "
        "probability that goes to the list, and to all whole words",
    )


def _methods(page: Page, result: Result) -> None:
    summary, group = result.tables["summary"], result.settings["group"]
    ways = {
        "masked": "A masked model saw the text with one mask in the target's place.",
        "causal": "A causal model saw only the text to the target's left.",
    }
    page.methods(
        f"For each of {summary['n'].iloc[0]:,} targets we took the {summary['top'].iloc[0]} "
        "likeliest substitutes [@amrami2019] among the whole words of one token, adding up those "
        f"that differ only in case. {' '.join(ways[kind] for kind in summary['kind'].unique())}"
    )
    if "words" in result.tables:
        page.methods(
            "Each use was given the sense with the nearest centroid of the roots of these "
            "probabilities, leaving out its own text and near copies"
            f"{f' and its {group}' * bool(group)}. We tested the accuracy by shuffling the senses "
            "within each word, with Holm's correction for the number of words [@holm1979]."
        )
