"""The report of the comparison study."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_flows.compare import figures
from polyseme_flows.compare.finding import by_pair
from polyseme_flows.compare.paper import add_paper
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.steps.labelled import with_marks

_SHOWN_TARGETS = 15
_MATCHED = [
    *("layer_a", "layer_b", "cka", "cka_low", "cka_high", "cka_same_word", "cka_shuffled"),
    *("rsa", "rsa_low", "rsa_high", "rsa_same_word", "rsa_shuffled"),
]


def report(result: Result) -> Page:
    tables, options = result.tables, result.settings["options"]
    names = short_names(tables["geometry"]["model"])
    matched, first = tables["matched"], tables["matched"].iloc[0]
    page = Page(result, "Comparing models, layer by layer")

    page.figure(
        "cka",
        partial(figures.heat_maps, tables["similarity"], names, "cka"),
        "CKA is 1 if one layer is the other turned or scaled, and about 0 if they are independent. "
        "It attends most to the directions of greatest variance. tables/similarity.csv has every "
        "cell with its interval.",
    )
    page.figure(
        "rsa",
        partial(figures.heat_maps, tables["similarity"], names, "rsa"),
        f"RSA asks whether two layers put the pairs of {first['n_rsa']:,} targets in the same "
        "order, from the closest to the farthest by cosine.",
    )
    scaling = "standardised in each dimension" if options["standardise"] else "not standardised"
    group = f" or one {options['group']}" if options["group"] else ""
    page.text(
        f"The {first['n']:,} targets are those that every model has a vector for, and their "
        f"vectors are {scaling}. The 95% intervals come from leaving out one block of rows at a "
        f"time. Rows of one text{group} stay together."
    )

    page.section("At matching depths, beside the controls")
    page.figure(
        "matched",
        partial(figures.matched_curves, matched, names),
        "Each layer, with the layer of the other model that lies as deep in proportion. The dashed "
        "line is what remains when the second model sees the same word in another place. What lies "
        f"above it is agreement about context. The {first['single_words']:.0%} of the rows whose "
        "word occurs once stay as they are, so that margin is understated.",
    )
    for a, b, rows in by_pair(matched, names):
        page.table(rows[_MATCHED], f"{a} (a) and {b} (b), from tables/matched.csv", folded=True)

    page.section("The geometry of each layer")
    page.figure(
        "geometry",
        partial(figures.geometry_curves, tables["geometry"], names, options["top"]),
        "Cosines are between targets in different texts. Where any two words are close, a high "
        "self-similarity says little: the third panel corrects for that.",
    )
    page.table(
        tables["geometry"].filter(regex="(?<!_low)(?<!_high)$"),
        "Each layer (tables/geometry.csv has the intervals)",
        folded=True,
    )
    _disagreements(page, tables["targets"], names)
    add_paper(page, result)
    return page


def _disagreements(page: Page, targets: pd.DataFrame, names: Names) -> None:
    page.section("Where the models disagree most")
    page.text(
        "A target's RSA says how alike two models order the other targets around it. Beside it "
        "stands the nearest target in each model, from another text if there is one. "
        "Each word is shown once; tables/targets.csv has the rest."
    )
    for number, (a, b, rows) in enumerate(by_pair(targets, names)):
        least = rows.sort_values("rsa").drop_duplicates("target").head(_SHOWN_TARGETS)
        place = "line" if least["line"].any() else "row"
        shown = {
            "rsa": least["rsa"],
            place: least[place],
            "target": with_marks(least),
            f"nearest in {a}": least["nearest_a"],
            f"nearest in {b}": least["nearest_b"],
        }
        layer_a, layer_b = rows[["layer_a", "layer_b"]].iloc[0]
        caption = f"Layer {layer_a} of {a} and layer {layer_b} of {b}"
        page.table(pd.DataFrame(shown), caption, folded=number > 0)
