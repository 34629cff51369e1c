"""The report of the reword study."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.results import Result
from polyseme_flows.report.criteria import stated_criteria
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names, short_names
from polyseme_flows.reword import figures
from polyseme_flows.reword.paper import add_paper
from polyseme_flows.steps.tables import Tables, of

_MOST_BROWSED = 2000


def report(result: Result) -> Page:
    tables, settings = result.tables, result.settings
    page = Page(result, f"Does {settings['label']} survive rewording?")
    names = short_names(tables["best_transfer"]["model"]) if "movement" in tables else {}
    for number, (model, name) in enumerate(names.items(), start=1):
        page.figure(
            f"layers_{number}",
            partial(figures.by_layer, tables, model, name),
            "A layer follows the label, and not the wording, where a rewording lies nearer than "
            "the other label and the probe does as well on it. Bands are 95% intervals, each for "
            "its own layer.",
        )

    page.section("The share kept")
    page.text(
        "Each rewording holds its target's own words. It is kept if it passes the filters, its "
        f"Levenshtein distance from its source is at least {settings['min_distance']:g}, and the "
        "judge accepts it. Both compare the sentences alone, without any context."
    )
    page.text(stated_criteria(result))
    page.figure(
        "outcomes",
        partial(figures.outcomes, tables["rewordings"]),
        "A target with no rewording is counted under the fault of its best candidate.",
    )
    page.table(tables["share_kept"], "By label (tables/share_kept.csv)")
    page.table(tables["judge_check"], "The judge's check (tables/judge_check.csv)", folded=True)

    page.section("A sample to read")
    page.text(
        "A model wrote these, and nobody has checked that they still deserve their labels: read "
        "some before trusting the figures. They are in random order. tables/enlarged.csv is the "
        "corpus with the kept ones added."
    )
    page.widget(Path(__file__).with_name("browser.html"), _browsed(tables, names, settings["seed"]))
    if names:
        _analyses(page, tables, settings)
    add_paper(page, result)
    return page


def _analyses(page: Page, tables: Tables, settings: Mapping[str, Any]) -> None:
    page.section("How far a vector moves")
    page.text(
        "Cosine distances from the source, after each dimension is standardised over the "
        f"originals. The other sentences are those of {tables['movement']['among'].iloc[0]}. The "
        "margin is the other label's distance minus the rewording's. Any context around a sentence "
        "stays as it was, which holds a rewording nearer than other sentences."
    )
    page.table(
        _brief(tables["movement"].drop(columns="among"), "margin"),
        "Each layer (tables/movement.csv)",
    )
    page.section("A probe trained on originals")
    page.text(
        f"Cross-validated in {settings['folds']} folds, with each rewording in its source's. The "
        "scaling, the penalty and the layer come from training originals alone. Only originals "
        "that have a rewording are scored, so the change is paired. Agreement is the share of "
        "pairs that get one answer, right or wrong."
    )
    _probe_tables(page, tables, "transfer", "change")
    page.section("Training on rewordings too")
    page.text(
        "Scored on all held-out originals. The control is trained on a second copy of each "
        "reworded row in its rewording's place, and so has as many rows and no new wording."
    )
    _probe_tables(page, tables, "augmentation", "gain")


def _probe_tables(page: Page, tables: Tables, name: str, difference: str) -> None:
    page.table(
        _brief(tables[f"best_{name}"], difference),
        f"At the layer that each fold chose (tables/best_{name}.csv)",
    )
    page.table(_brief(tables[name], difference), f"Each layer (tables/{name}.csv)", folded=True)


def _brief(table: pd.DataFrame, difference: str) -> pd.DataFrame:
    """With the intervals of the paired differences alone. The files have the others."""
    bounds = table.filter(regex=f"^(?!{difference}).*_(low|high)$")
    return table.drop(columns=bounds.columns)


def _browsed(tables: Tables, names: Names, seed: int) -> dict[str, Any]:
    """A view is one model's layer: for each row, its distances there and the probe's answers."""
    every = tables["rewordings"]
    rows = every.sample(min(len(every), _MOST_BROWSED), random_state=seed % 2**32)
    views, answers = [], []
    for number, (model, name) in enumerate(names.items()):
        predictions, distances = (
            of(tables[table], model=model).set_index("example")
            for table in ("predictions", "distances")
        )
        answers.append(_cells(predictions[["of_source", "of_rewording"]], rows))
        for layer, own in list(distances.groupby("layer"))[::-1]:
            cells = _cells(own[["moved", "other_label"]].round(3), rows)
            views.append({"name": f"{name}, layer {layer}", "model": number, "distances": cells})
    return {
        "total": len(every),
        "rows": [
            {
                "source": _pieces(row["source"], row["source_spans"]),
                "text": _pieces(row["text"], row["spans"]),
                "label": row["label"],
                "outcome": row["reason"].partition(":")[0] or "kept",
            }
            for row in rows.to_dict("records")
        ],
        "scores": _cells(rows.set_index("example")[["levenshtein", "judge_score"]].round(3), rows),
        "answers": answers,
        "views": views,
    }


def _cells(table: pd.DataFrame, rows: pd.DataFrame) -> list[list[Any]]:
    ordered = table.reindex(rows["example"]).astype(object)
    return [[None if pd.isna(cell) else cell for cell in row] for row in ordered.to_numpy()]


def _pieces(text: str, spans: str) -> list[str]:
    """Every second one is the target's. Cut here, since JavaScript counts characters otherwise."""
    cuts = [0, *map(int, re.findall(r"\d+", spans)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]
