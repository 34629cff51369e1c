"""The tagger's part of the sense study's report."""

from functools import partial

from polyseme.results import Result
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import listed, short_names
from polyseme_flows.report.reliability import reliability_figure
from polyseme_flows.steps.tables import of

_SHOWN = ["model", "split", "task", "targets", "value", "low", "high", "baseline", "gain"]


def add_tagger(page: Page, result: Result) -> None:
    tables = result.tables
    scores = tables["tagger"]
    page.section("The tagger")
    page.text(
        "A probe chooses among all synsets. The tagger is told the lemma and its part of speech, "
        "and chooses among their senses in WordNet, so it is right for free where there is one. "
        "So is its baseline, which takes the one that is most frequent in training. Ambiguous "
        "targets have several senses, and unseen ones have a sense that training lacks for that "
        "lemma. Neither uses WordNet's order of senses or its counts, which come from SemCor."
    )
    page.table(scores, "The tagger and its baseline, with paired gains (tables/tagger.csv)")
    page.paper_table(
        "tagger",
        of(scores, targets="all")[[*_SHOWN, "gain_low", "gain_high"]].drop(columns="targets"),
        "Accuracy of the tagger, and of the most frequent training sense among the lemma's "
        "WordNet senses, with 95% intervals.",
    )
    names = short_names(scores["model"])
    curves = {
        ", ".join([names[str(model)]] * (len(names) > 1) + [f"{split} split"]): rows
        for (model, split), rows in tables["tagger_confidence"].groupby(
            ["model", "split"], sort=False
        )
    }
    page.figure(
        "tagger_confidence",
        partial(reliability_figure, curves),
        "The tagger's confidence and accuracy on ambiguous test targets, for each tenth of the "
        "scale. On the diagonal, a confidence is the chance of being right.",
    )
    caption = "Layers, by the nearest centroid on validation rows (tables/tagger_layers.csv)"
    page.table(tables["tagger_layers"], caption, folded=True)
    runs = tables["tagger_layers"].query("chosen")[["first", "last"]].drop_duplicates()
    layers = listed(f"{a} to {b}" if a != b else a for a, b in runs.itertuples(index=False))
    page.methods(
        "A tagger chose among the WordNet senses of each target's lemma and part of speech. It "
        f"read the mean of a run of layers, chosen on validation rows ({layers}). It "
        "weighed the sense's training frequency, the centroids of the sense and of its neighbours "
        "in WordNet, much as LMMS does [@loureiro2019], and a learned linear map to the sense's "
        f"gloss, embedded by {short_names([gloss := result.settings['gloss_model']])[gloss]}. "
        "It used neither WordNet's order of senses nor its tag counts."
    )
