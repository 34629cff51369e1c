"""The part of a probe's report that shows what erasing a label did."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from polyseme_analyzer.probing.requests import TOLERATED
from polyseme_flows.probe.scores import ACCURACY, BASELINES, score_of
from polyseme_flows.report.figures import CONTROL, colour, curve, each_model, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names
from polyseme_flows.steps.tables import Tables

_LEADING = [
    *("model", "layer", "accuracy", "r2", "low", "high", "unerased", "random"),
    *("drop", "drop_low", "drop_high", "directions"),
]
_CHECK = "^(model|layer|concept_(before|after|majority)|remainder.*|check)$"


def add_erasure(page: Page, tables: Tables, names: Names, label: str, erase: str) -> None:
    table, score = tables["erasure"], score_of(tables["erasure"])
    constant = BASELINES[score.constant]
    page.figure(
        "erasure",
        partial(_curves, table, names, label, erase),
        f"First: what {label} loses without {erase}, beyond what random directions cost it. Then: "
        f"what a probe still finds of {erase} itself. Bands are 95% intervals, each for its own "
        "layer.",
    )
    page.text(
        f"LEACE removes the directions in which the classes of {erase} differ on average. It is "
        "fitted anew on the training rows of each probe, and never sees a row that is scored. "
        f"The random directions are those that it finds when {erase} is shuffled. What is not "
        f"linear in {erase} stays. Knowing {erase} alone, a lookup's {score.name} for {label} is "
        f"{table['lookup_by_concept'].iloc[0]:{score.form}}, against "
        f"{table[score.constant].iloc[0]:{score.form}} for {constant}."
    )
    if "check" in table:
        page.text(
            "For the check, one half of the training rows fits an eraser, and the other half a "
            f"probe for {erase}. The remainder is that probe's gain over the majority class. The "
            f"check passes if its interval lies below {TOLERATED}, and fails if above. It often "
            "fails unless the rows far outnumber the model's dimensions."
        )
    page.text(
        f"Only the column is erased, not what it stands for. If a few of its {erase} labels are "
        f"wrong, {label} can survive though it is nothing but {erase}, and the check cannot tell. "
        f"And if {erase} alone gets no more than {constant}, it was never a likely "
        "explanation, and erasing it shows little."
    )
    page.text(
        f"If {label} has two classes, then the more it goes with {erase}, the more it must lose. "
        f"With more classes it can survive even where it gives {erase} away, since a probe can "
        "still tell its classes apart along other directions."
        if score == ACCURACY
        else f"The more {label} differs between the classes of {erase}, the more it must lose."
    )
    page.table(table.filter(_LEADING), f"Predicting {label} (tables/erasure.csv has more columns)")
    page.table(table.filter(regex=_CHECK), f"Predicting the concept, {erase}")


def _curves(table: pd.DataFrame, names: Names, label: str, erase: str) -> Figure:
    score = score_of(table)
    constant = "majority class" if score == ACCURACY else "training mean, or majority class"
    figure, row = panels(2 * len(names), size=(4.8, 3.1))
    for number, (rows, name, _) in enumerate(each_model(table, names)):
        task, concept = row[2 * number : 2 * number + 2]
        curve(task, rows, "unerased", "nothing erased", colour(0))
        curve(task, rows, score.column, f"with {erase} erased", colour(1))
        random = "random directions erased"
        task.plot(rows["layer"], rows["random"], "x--", color="k", lw=1, ms=5, label=random)
        for column, own in (("concept_before", colour(0)), ("concept_after", colour(1))):
            curve(concept, rows, column, "", own)
        for axes, predicted, chance, unit in (
            (task, label, score.constant, score.name),
            (concept, erase, "concept_majority", "accuracy"),
        ):
            axes.axhline(rows[chance].iloc[0], color=CONTROL, lw=1, label=constant)
            axes.set(title=f"Predicting {predicted}: {name}", ylabel=f"Held-out {unit}")
            layer_axis(axes)
    return legend_below(figure, row[0], columns=4)
