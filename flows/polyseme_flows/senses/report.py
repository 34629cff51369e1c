"""The report of the sense study."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.results import Result
from polyseme_analyzer.senses.requests import GAINS, REPRESENTATIONS
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import listed, short_names
from polyseme_flows.senses import figures
from polyseme_flows.senses.finding import leading, of_probes
from polyseme_flows.senses.tagger_report import add_tagger
from polyseme_flows.steps.tables import Tables, of


class _View:
    """One model's rows, at its deepest layer and under the first split."""

    def __init__(self, tables: Tables, model: str, name: str, number: int) -> None:
        self._tables, self._place, self.number = tables, leading(tables, model), number
        self.name = f"{name}, layer {self._place['layer']}, {self._place['split']} split"
        self.all_layers = of(tables["senses"], model=model, split=self._place["split"])

    def __getitem__(self, table: str) -> pd.DataFrame:
        return of(self._tables[table], **self._place)


def report(result: Result) -> Page:
    page = Page(result, "Word senses in static, contextual and whitened vectors")
    _scores(page, result)
    if "tagger" in result.tables:
        add_tagger(page, result)
    if "gains" not in result.tables:
        return page
    tables = of_probes(result.tables)
    names = short_names(tables["senses"]["model"])
    views = [_View(tables, *named, n) for n, named in enumerate(names.items(), start=1)]
    page.methods(_probe_methods(result))
    _probes(page, tables, views)
    _paired(page, tables)
    _gains(page, tables, views)
    _frequency(page, tables, views)
    if "examples" in tables:
        page.section("The sentences behind the gains")
        page.text(
            "Random test targets of each outcome. Open a row to read them; "
            "tables/predictions.csv has every target."
        )
        page.widget(Path(__file__).with_name("examples.html"), [_examples(view) for view in views])
    return page


def _scores(page: Page, result: Result) -> None:
    """Of the probes at their deepest layer, and of the tagger."""
    senses = result.tables["senses"]
    tagger = senses["representation"] == "tagger"
    deepest = senses["layer"].mask(tagger).groupby(senses["model"]).transform("max")
    senses = senses[tagger | (senses["layer"] == deepest)]
    split = senses["split"].iloc[0]
    notes = (
        " Static vectors are those of layer 0. The ceiling is the score of a probe that is right "
        "about every label that it saw in training."
    ) * (not tagger.all())
    if tagger.any():
        notes += " The tagger and its baseline know the senses that WordNet lists for the lemma."
    for number, (model, name) in enumerate(short_names(senses["model"]).items(), start=1):
        page.figure(
            f"scores_{number}",
            partial(figures.scores, of(senses, model=model, split=split)),
            f"{name}, {split} split, with 95% intervals.{notes}",
        )
    shown = ["model", "split", "task", "representation", "value", "low", "high", "frequent_sense"]
    page.paper_table(
        "senses",
        of(senses, split=split).query("metric in ('accuracy', 'f1')").filter(shown),
        "Accuracy, or F1 for hypernyms, with 95% intervals, beside the most frequent training "
        "sense of the lemma and part of speech.",
    )
    page.methods(
        "Targets were the words of SemCor [@miller1993] that have a sense of WordNet 3.0 "
        f"[@miller1995]. We trained on 60% and tested on the rest, under a "
        f"{listed(senses['split'].unique())} split. Intervals (95%) take only documents to be "
        "independent."
    )


def _probe_methods(result: Result) -> str:
    rate, tasks = result.settings.get("plain_adam"), result.tables["gains"]["task"].unique()
    return (
        f"L2-regularised linear probes predicted the {listed(tasks)} "
        "labels from layer 0, from the contextual vectors, and from those after whitening. The "
        "penalty was chosen on validation rows"
        + (f", and the probes were fitted by plain Adam at a rate of {rate:g}." if rate else ".")
    )


def _probes(page: Page, tables: Tables, views: list[_View]) -> None:
    page.section("The probes")
    for view in views:
        if view.all_layers["layer"].nunique() > 1:
            draw = partial(figures.layer_curves, view.all_layers)
            page.figure(f"layers_{view.number}", draw, f"{view.name}, and the layers below it.")
    senses = tables["senses"]
    if (senses["discount"] > 0).any():
        page.text(
            "The discount takes a share of each synset's log frequency off its logit. Its size is "
            "chosen on validation rows, but the step was designed with figures from SemCor's test "
            "rows in view. The plain value is the score of a textbook probe, without it."
        )
    page.table(senses.loc[:, :"converged"].drop(columns="majority"), "Scores (tables/senses.csv)")
    if "thresholds" in tables:
        caption = "Hypernyms at every threshold, for comparison only (tables/thresholds.csv)"
        page.table(tables["thresholds"], caption, folded=True)


def _paired(page: Page, tables: Tables) -> None:
    if "over_lookup" not in tables["senses"]:
        return
    page.section("Paired differences")
    page.text(
        "Each is of the same test targets, with a 95% interval that takes only documents to be "
        "independent. Intervals are not corrected for their number. The lookup gives a word its "
        "most frequent training label, and knows neither its lemma nor its part of speech. "
        "The frequent sense goes by those two, which no probe is told."
    )
    gains = tables["senses"].filter(regex="^(model|layer|split|task|representation|metric|over_)")
    page.table(
        gains, "Each probe minus the lookup, and minus the frequent sense (tables/senses.csv)"
    )
    if "layer_differences" in tables:
        caption = "Each layer minus the one probed below it (tables/layer_differences.csv)"
        page.table(tables["layer_differences"], caption, folded=True)
    if "model_differences" in tables:
        caption = "One model minus another (tables/model_differences.csv)"
        page.table(tables["model_differences"], caption)


def _gains(page: Page, tables: Tables, views: list[_View]) -> None:
    page.section("Gains, and what the penalty does to them")
    page.text(
        "Contextualization is contextual minus static, and normalization is whitened minus "
        "contextual. Whitening is a linear map, so it gives a linear probe nothing new to read: "
        "it changes what the L2 penalty and the optimiser do. A tuned gain compares each probe at "
        "its own best penalty, and a shared gain holds all to the contextual probe's."
    )
    for view in views:
        page.figure(
            f"penalty_{view.number}",
            partial(figures.by_penalty, view["penalties"]),
            f"{view.name}. These probes were fitted on part of the training rows and scored on "
            "the validation rows, so they tend to score below the tested probes.",
        )
    page.table(tables["gains"], "Gains on the test rows, with paired intervals (tables/gains.csv)")


def _frequency(page: Page, tables: Tables, views: list[_View]) -> None:
    page.section("Frequency and sense entropy")
    page.text(
        "Rank 0 holds the lemmas with one sense, and ranks 1 to 4 divide the other targets by "
        "their lemma's sense entropy. Within a rank, test targets are binned by its frequency."
    )
    if "lookup" in tables["frequency"]:
        page.text(
            "Frequent words have more training rows, so even the lookup and the ceiling, which "
            "use no vector, tend to rise with frequency. What the vectors add is the score minus "
            "the lookup's. The p-values are not corrected for their number."
        )
    for view in views:
        page.figure(
            f"correlations_{view.number}",
            partial(figures.correlations, view["correlations"]),
            f"{view.name}. Above zero, the score or gain grows with frequency.",
        )
        for measure in ("contextual", *GAINS):
            page.figure(
                f"frequency_{measure}_{view.number}",
                partial(figures.by_frequency, view["frequency"], measure),
                f"{view.name}: {measure} {'gain' if measure in GAINS else 'score'} by bin.",
                shown=view is views[0],
            )
    page.table(tables["correlations"], "Correlations (tables/correlations.csv)", folded=True)


def _examples(view: _View) -> dict[str, Any]:
    groups = [
        {
            "title": f"{str(task).capitalize()}: {outcome}",
            "n": rows.drop_duplicates("entropy_rank")["n"].sum(),
            "rows": rows.to_dict("records"),
        }
        for (task, outcome), rows in view["examples"].groupby(["task", "outcome"], sort=False)
    ]
    return {"name": view.name, "groups": groups, "representations": REPRESENTATIONS}
