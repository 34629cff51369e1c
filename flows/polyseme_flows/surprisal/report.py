"""The report of the study of surprisal."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.results import Result
from polyseme_flows.report.methods import signed
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, listed, short_names
from polyseme_flows.steps.labelled import with_marks
from polyseme_flows.steps.tables import Tables, of
from polyseme_flows.surprisal import figures

_SHADING = Path(__file__).with_name("shading.html")
#: The surprisal that gets the darkest shade.
_DARKEST = 25


def report(result: Result) -> Page:
    tables, by = result.tables, result.settings["reading"]["by"]
    names = short_names(tables["means"]["model"])
    page = Page(result, f"Surprisal by {by}" if by else "Surprisal")
    shown = ["model"] * (len(names) > 1) + ["condition"] * bool(by)
    if by:
        _conditions(page, tables, names)
        page.section("All targets")
    page.figure(
        "distribution",
        partial(figures.distribution, tables["surprisal"], names),
        "How many targets have each surprisal. A bit more is half the probability.",
    )
    means = tables["means"].dropna(axis=1, how="all")
    means = means.filter([*shown, "bits", "low", "high", "bits_corrected", "n_tokens", "n"])
    page.table(means, "Mean surprisal, with 95% intervals (tables/means.csv)")
    caption = "Mean surprisal in bits, with 95% intervals, and the number of targets."
    page.paper_table("means", means.drop(columns="n_tokens"), caption)
    page.text(
        "Surprisal is what this model expects, and not what a reader does. It grows with a word's "
        "rarity and length, whatever its context. The intervals allow for the choice of items, "
        "and not for that of the model. tables/surprisal.csv has every target, for a regression."
    )

    model, name = next(iter(names.items()))
    page.section("In their texts")
    page.text(f"The first texts, with each target's bits in {name}. Darker is less expected.")
    page.widget(_SHADING, list(_shaded(tables["texts"], of(tables["surprisal"], model=model))))
    extremes = tables["extremes"].assign(use=with_marks(tables["extremes"]))
    page.table(extremes[[*shown, "bits", "use", "row"]], "The least and the most expected targets")
    _methods(page, result)
    return page


def _conditions(page: Page, tables: Tables, names: Names) -> None:
    page.figure(
        "conditions",
        partial(figures.condition_means, tables["means"], tables.get("items"), names),
        "Mean surprisal in each condition, with 95% intervals."
        + " Each tick is an item. Two intervals may overlap although the conditions differ within "
        "every item." * ("items" in tables),
    )
    if (pairs := tables["contrasts"]).empty:
        return
    count, most = len(pairs) // len(names), figures.most_pairs(len(names))
    page.figure(
        "contrasts",
        partial(figures.differences, pairs, names),
        f"The {f'{most} largest of {count:,} ' * (count > most)}differences between conditions"
        f"{', within items' * bool(pairs['paired'].all())}. Each 95% interval holds for its own "
        "pair, and is not corrected for the number of pairs.",
    )
    keys = ["model"] * (len(names) > 1) + ["condition_a", "condition_b"]
    main = [*keys, "difference", "low", "high", "p", "n"]
    further = ["paired", "corrected", "tokens_difference", "same_target"]
    page.table(
        pairs[main + further].dropna(axis=1, how="all"),
        "Condition b minus condition a (tables/contrasts.csv)",
        folded=count > 3,
    )
    page.paper_table(
        "contrasts",
        pairs[main].head(60),
        "Surprisal in condition b minus that in condition a, in bits, with 95% intervals. p is "
        "corrected for the number of pairs.",
    )


def _shaded(texts: pd.DataFrame, targets: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each text in pieces. Of targets that overlap, the first is shown."""
    targets = targets[targets["text_id"].isin(texts["text_id"])].sort_values("start", kind="stable")
    for number, line, text in texts[["text_id", "line", "text"]].itertuples(index=False):
        own = targets[(targets["text_id"] == number) & (targets["end"] <= len(text))]
        pieces, done = list[dict[str, Any]](), 0
        for start, end, bits in own[["start", "end", "bits"]].itertuples(index=False):
            if start >= done:
                shade = 0.8 * min(bits / _DARKEST, 1)
                pieces.append({"text": text[done:start], "bits": None})
                pieces.append({"text": text[start:end], "bits": bits, "shade": shade})
                done = end
        pieces.append({"text": text[done:], "bits": None})
        yield {"place": f"line {line}" if line else f"text {number}", "pieces": pieces}


def _methods(page: Page, result: Result) -> None:
    tables, parts = result.tables, signed(result)
    kinds, group = set(tables["means"]["kind"]), result.settings["group"]
    count = len(tables["surprisal"]) // tables["means"]["model"].nunique()
    page.methods(
        f"The surprisal of each of {count:,} targets was the sum over its tokens of their negative "
        "log-probability, in bits."
    )
    if "causal" in kinds:
        page.methods(
            f"A causal model was given {'a start token and then ' * ('start' in parts)}the text as "
            "it stands. Corrected values also count the probability that the word ends, and not "
            "that the one before it does [@pimentel2024]."
        )
    if "masked" in kinds:
        page.methods(
            "A masked model predicted each token with that and the target's later tokens masked "
            "[@kauf2023]."
        )
    if tables["surprisal"]["flags"].str.contains("windowed").any():
        sizes = listed(parts["window"].split("+"))
        page.methods(f"Long texts were read in windows of {sizes} tokens that overlap by half.")
    page.methods(
        f"Intervals of means are from a jackknife over each {group or 'text'}, on the log scale."
    )
    if len(pairs := tables.get("contrasts", pd.DataFrame())):
        tests = {
            True: f"a paired t test of the means of each {group}",
            False: "Welch's test with such a jackknife",
        }
        used = " or, where they shared too few, by ".join(
            test for paired, test in tests.items() if paired in set(pairs["paired"])
        )
        page.methods(
            f"We compared conditions by {used}, and corrected for the number of pairs by Holm's "
            "method [@holm1979]."
        )
