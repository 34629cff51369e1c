"""The report of the study of change."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_flows.change import figures
from polyseme_flows.change.finding import ALPHA, ranked
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.report.scatter import add_scatter
from polyseme_flows.steps.labelled import with_marks
from polyseme_flows.steps.tables import Tables, of

_DRAWN_WORDS = 25
_QUOTED_WORDS = 10
_QUOTED_USES = 3


def report(result: Result) -> Page:
    tables = result.tables
    names = short_names(tables["words"]["model"])
    periods = list(tables["periods"][["first", "second"]].iloc[0])
    model = next(iter(names))
    words = ranked(of(tables["words"], model=model))
    shown = list(words["word"].head(_DRAWN_WORDS))
    page = Page(result, f"Words in {periods[0]} and in {periods[1]}")

    page.figure(
        "words",
        partial(figures.word_distances, tables["words"], shown, names, periods),
        f"The {len(shown)} of {len(words)} words that differ most, averaged over the layers that "
        "see context, with 95% intervals. A word with many senses has a large distance whether or "
        "not it changed. So read it against the distances within each period: what lies beyond "
        "their mean is the excess, which is what is tested.",
    )
    listed = ["word", "distance", "low", "high", "excess", "p", "p_same_form", "form_shift", "n"]
    every = ranked(tables["words"]).filter(["model"] * (len(names) > 1) + [*listed, "gold"])
    page.table(every, "Each word (tables/words.csv)", folded=True)
    page.paper_table(
        "words",
        words.head(15)[["word", "distance", "excess", "p"]],
        f"The words whose uses differ most between {periods[0]} and {periods[1]} in "
        f"{names[model]}: the mean cosine distance between the periods, its excess over that "
        "within them, and p from shuffled periods, corrected for the number of words.",
    )
    page.text(
        "A difference in use need not be one in meaning: topics, spelling and scanning errors "
        "differ between corpora too. The second test shuffles periods only among uses of the same "
        "form, so that a shift to the plural or to capitals cannot pass it. Read the uses below."
    )

    page.section("Layer by layer")
    page.figure(
        "layers",
        partial(figures.layer_map, tables["change"], shown, names),
        "How much of each word's distance between the periods lies beyond that within them. "
        f"A dot marks p < {ALPHA}, corrected for the number of words and not for that of layers. "
        "Layer 0 sees no context: a difference there is one of forms or positions.",
    )
    if "gold" in tables:
        _gold(page, tables, names)
    _uses(page, of(tables["uses"], model=model), words, names[model])
    _methods(page, result)
    return page


def _gold(page: Page, tables: Tables, names: Names) -> None:
    page.section("Against the gold scores")
    page.figure(
        "gold",
        partial(figures.gold_curves, tables["gold"], tables["baselines"], names),
        "The rank correlation of the distance between periods with the gold scores, and its 95% "
        "interval. If the distance within periods does as well, the ranking is one of polysemy.",
    )
    overall = tables["gold_overall"].assign(measure=tables["gold_overall"]["model"].map(names))
    simple = tables["baselines"].rename(columns={"baseline": "measure"})
    inside = overall.assign(
        measure=overall["measure"] + ", within periods",
        spearman=overall["spearman_within"],
        low=overall["spearman_within_low"],
        high=overall["spearman_within_high"],
    )
    both = pd.concat([overall, inside, simple])[["measure", "spearman", "low", "high", "n"]]
    caption = "Spearman's correlation with the gold scores, beside three measures without a model"
    page.table(both, caption)
    page.paper_table("gold", both, f"{caption}, with 95% intervals.")
    page.table(tables["gold"].filter(regex="(?<!_low)(?<!_high)$"), "Each layer", folded=True)


def _uses(page: Page, uses: pd.DataFrame, words: pd.DataFrame, name: str) -> None:
    page.section("The uses that changed")
    page.text(
        f"Each word's uses in {name}, on their first two principal components. The ringed ones "
        "are the most distinct: closest to the rest of their own period, compared with the other. "
        "A word that did not change has its most distinct uses too."
    )
    order = {word: place for place, word in enumerate(words["word"])}
    uses = uses.sort_values("distinctness", ascending=False, kind="stable")
    uses = uses.sort_values("word", key=lambda own: own.map(order), kind="stable")
    ringed = uses.groupby(["word", "period"]).cumcount() < _QUOTED_USES
    ringed &= uses["distinctness"] > 0
    about = {w: f"p = {p:.3f}" for w, p in words[["word", "p"]].dropna().itertuples(index=False)}
    points = uses[["row", "line", "left", "target", "right", "x", "y"]].assign(
        panel=uses["word"],
        kind=uses["period"],
        ringed=ringed,
        about=[about.get(word, "too few uses for a test") for word in uses["word"]],
    )
    add_scatter(page, points)
    changed = words.loc[words["p"] < ALPHA, "word"].head(_QUOTED_WORDS)
    for number, word in enumerate(changed):
        own = of(uses[ringed], word=word).sort_values("period", kind="stable")
        marked = with_marks(own)
        table = own[["period", "distinctness"]].assign(use=marked)
        page.table(table, f"The most distinct uses of {word}", folded=number > 1)


def _methods(page: Page, result: Result) -> None:
    tables, group = result.tables, result.settings["group"]
    first, second = tables["periods"][["first", "second"]].iloc[0]
    page.methods(
        f"For each of {tables['words']['word'].nunique():,} words we took the mean cosine distance "
        f"between its uses in {first} and in {second} [@giulianelli2020], at each layer and "
        "averaged over the layers above the embeddings. We tested its excess over the mean "
        f"distance within the periods by shuffling periods up to "
        f"{tables['words']['shuffles'].max():,} times [@besag1991], keeping together the uses of "
        f"one text{f' or one {group}' * bool(group)}, and corrected for the number of words by "
        "Holm's method [@holm1979]."
    )
    if "gold" in tables:
        page.methods(
            "We compared the distances with the gold scores by Spearman's correlation, with a "
            "jackknife interval over the words."
        )
