"""The report of the study where the senses are given."""

from functools import partial

import pandas as pd

from polyseme.results import Result
from polyseme_analyzer.meanings.scoring import FOLDS
from polyseme_analyzer.meanings.shuffles import MOST_USES, default_shuffles
from polyseme_flows.meanings.given import figures
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.report.scatter import add_scatter, scatter_figure
from polyseme_flows.steps.labelled import with_marks
from polyseme_flows.steps.tables import Tables, of

_SCORES = ["accuracy", "low", "high", "balanced_accuracy", "baseline", "form_baseline"]
_SHOWN_SUSPECTS = 100
_DRAWN_WORDS = 6


def report(result: Result) -> Page:
    tables, settings = result.tables, result.settings
    # A test file that was a DataFrame is recorded as None.
    tested = settings["test"] != "" or bool(settings["split"])
    names = short_names(tables["summary"]["model"])
    scored = of(tables["words"], note="")
    page = Page(result, "Telling words' senses apart")

    for number, (model, name) in enumerate(names.items(), start=1):
        meanings, words = of(tables["meanings"], model=model), of(scored, model=model)
        more = f" These are the {figures.MOST_WORDS} commonest words of {len(words):,}."
        page.figure(
            "map" if number == 1 else f"map_{number}",
            partial(figures.word_map, meanings, words, name),
            "How often the nearest sense centroid is the right sense. A dot marks a layer that "
            "beats shuffled senses (p < 0.05, corrected for the number of words but not of layers)."
            + more
            * (len(words) > figures.MOST_WORDS),
        )
    page.figure(
        "layers",
        partial(figures.layer_curves, tables["layers"], names),
        "The accuracy averaged over words, with a 95% interval at each layer. Balanced accuracy "
        "gives rare senses as much weight as common ones. Layer 0 has no context: it is a control.",
    )
    _words(page, tables, len(names) > 1)
    _uses(page, tables, names)
    _suspects(page, tables["predictions"], names)
    shuffles = settings["shuffles"] or default_shuffles(tables["summary"]["n_words"].iloc[0])
    drop, chosen = settings["overlap"] == "drop", tables["layers"]["layer"].nunique() > 1
    page.methods(_methods(tested, settings["group"], drop, chosen, shuffles))
    return page


def _words(page: Page, tables: Tables, several: bool) -> None:
    page.section("Each word")
    page.text(
        "A word's highest cell in the map owes something to luck. Here its layer is chosen without "
        "the uses that are scored, and p allows for that choice and for the number of words. The "
        "baseline is the most frequent sense. The form baseline gives each spelling of the word "
        "its own most frequent sense: senses that differ in number or capitals need no context."
    )
    words, model = tables["words"], ["model"] * several
    shown = words[[*model, "word", "n_senses", "n", "layer", *_SCORES, "p", "note"]]
    page.table(shown, "From tables/words.csv")
    senses = tables["senses"] if several else tables["senses"].drop(columns="model")
    page.table(senses, "Each sense, from tables/senses.csv", folded=True)
    if several:
        page.table(tables["differences"], "Between models, from tables/differences.csv")
    columns = [*model, "word", "n", "layer", "accuracy", "low", "high", "baseline", "p"]
    page.paper_table(
        "words",
        of(words, note="").nlargest(figures.MOST_WORDS, "n").sort_index()[columns],
        "Held-out accuracy of the nearest sense centroid, beside the most "
        "frequent sense. p is from shuffling senses, corrected for the number of words.",
    )
    page.paper_table(
        "summary",
        tables["summary"][["model", *_SCORES]],
        "Held-out accuracy of the nearest sense centroid, averaged over words.",
    )


def _uses(page: Page, tables: Tables, names: Names) -> None:
    page.section("The uses")
    page.text(
        "Choose a word, and click a point to read its sentence. The axes are the first two "
        "principal components of the word's unit vectors, so senses that overlap here may still "
        "differ in other directions. A ring marks a use that looks mislabelled."
    )
    for number, (model, name) in enumerate(names.items(), start=1):
        words = of(tables["words"], model=model).sort_values("n", ascending=False, kind="stable")
        points = _points(of(tables["predictions"], model=model), words, name)
        add_scatter(page, points)
        drawn = of(words, note="")["word"].head(_DRAWN_WORDS)
        saved = "uses" if number == 1 else f"uses_{number}"
        caption = f"The uses of the commonest words, in two principal components of {name}."
        page.figure(
            saved,
            partial(scatter_figure, points[points["panel"].isin(drawn)]),
            caption,
            shown=False,
        )


def _points(uses: pd.DataFrame, words: pd.DataFrame, name: str) -> pd.DataFrame:
    about = {
        row["word"]: f"Layer {row['layer']} of {name}. Not scored: {row['note']}."
        if row["note"]
        else f"Layer {row['layer']} of {name}; accuracy {row['accuracy']:.1%}."
        for row in words.to_dict("records")
    }
    ranks = uses["word"].map({word: rank for rank, word in enumerate(about)})
    uses = uses.loc[ranks.sort_values(kind="stable").index]
    differs = (uses["predicted"] != uses["sense"]) & (uses["predicted"] != "")
    note = ("predicted " + uses["predicted"]).where(differs, "")
    return uses[["row", "line", "left", "target", "right", "x", "y"]].assign(
        panel=uses["word"],
        kind=uses["sense"].replace("", "(no sense)"),
        ringed=uses["suspect"],
        note=(note + ", " + uses["file"].astype(str)).str.strip(", ") if "file" in uses else note,
        about=uses["word"].map(about),
    )


def _suspects(page: Page, predictions: pd.DataFrame, names: Names) -> None:
    page.section("Uses that look mislabelled")
    page.text(
        "These lie far from the other uses of their sense, and among those of another. A leaning "
        "of 0 is the usual place of the given sense, and 1 that of the predicted one. Read them "
        "before changing a label: a model also errs on puns and rare usages. No figure above "
        "leaves them out."
    )
    for number, (model, name) in enumerate(names.items()):
        rows = of(predictions, model=model, suspect=True).sort_values("leaning", ascending=False)
        if rows.empty:
            page.text(f"{name} finds none.")
            continue
        place = "line" if rows["line"].any() else "row"
        shown = rows.filter(["file", place, "sense", "predicted"]).assign(
            leaning=rows["leaning"], use=with_marks(rows)
        )
        caption = f"By {name}, from tables/predictions.csv"
        page.table(shown, caption, most=_SHOWN_SUSPECTS, folded=number > 0)


def _methods(tested: bool, group: str, drop: bool, chosen: bool, shuffles: int) -> str:
    tie = f"text or {group}" if group else "text"
    if tested:
        less = f", less those that shared their {tie} with a test use" * drop
        layer = " and each word's layer" * chosen
        held_out = f"The centroids{layer} came from the training uses{less}."
        shuffled = "among its test uses"
    else:
        held_out = f"Each use was held out in turn, with all uses of its {tie} and its near copies."
        held_out += chosen * (
            f" For each of {FOLDS} folds of a word's uses, the layer was chosen on the other folds."
        )
        shuffled = f"among up to {MOST_USES} of its uses, refitting the centroids"
    return (
        "For each word and layer, we gave each use the sense whose centroid was nearest by cosine. "
        f"{held_out} We compared the accuracy with the most frequent sense of the word, and of "
        f"each of its forms. We tested it by shuffling each word's senses up to {shuffles:,} times "
        f"{shuffled}, and corrected for the number of words by Holm's method [@holm1979]. A word's "
        "95% interval is Korn and Graubard's [@korn1998]."
    )
