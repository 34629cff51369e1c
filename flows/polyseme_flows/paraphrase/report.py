"""The report of the paraphrase study."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.results import Result
from polyseme_flows.paraphrase import figures
from polyseme_flows.paraphrase.effects import TOO_FEW
from polyseme_flows.paraphrase.paper import offer_to_paper
from polyseme_flows.paraphrase.tables import CONFIGURATION
from polyseme_flows.report.criteria import stated_criteria
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import short_names
from polyseme_flows.steps.tables import Tables

_MOST_BROWSED = 4000
_LONGEST_OUTPUT = 300


def report(result: Result) -> Page:
    tables = result.tables
    comparing = len(tables["configurations"]) > 1
    page = Page(result, "Paraphrases")
    if comparing:
        _comparison(page, tables)
        page.section("Paraphrases")
    page.figure(
        "outcomes",
        partial(figures.outcomes, tables["candidates"]),
        "What became of the candidates. One can be rejected for several reasons.",
    )
    offered = tables["paraphrases"].drop(columns=[] if comparing else CONFIGURATION)
    offered = offered.drop(columns=["row", "jaccard"], errors="ignore")
    page.table(offered, "The most different first (tables/paraphrases.csv)", folded=comparing)
    page.section("Every candidate")
    page.text(stated_criteria(result))
    page.widget(Path(__file__).with_name("browser.html"), _browsed(tables["candidates"]))
    if len(tables["review"]):
        page.section("For review")
        page.text(
            "These are not offered until someone decides. Copy tables/review.csv, write keep or "
            "reject in its decision column, and run again with --review."
        )
        page.table(tables["review"].drop(columns="format_version"), "Doubtful candidates")
    page.section("The sources that fail most often")
    page.table(tables["failures"], "By rejected candidates (tables/failures.csv)", most=10)
    if "toxicity" in tables:
        page.section("Toxicity")
        page.table(tables["toxicity"], "Of what the judge calls a paraphrase, by example set")
    page.section("Measures")
    page.text(
        "Each is of the best-scoring beam. Meaning and distances are of the answers that kept the "
        "format. Self-BLEU is that of a corpus before and after the kept paraphrases join it, and "
        "lower is more diverse. The files have a 95% interval beside every figure, unless it "
        "rests on one source and its near copies, or for a rate mostly on those."
    )
    page.table(_brief(tables["configurations"]), "By configuration (tables/configurations.csv)")
    page.table(_brief(tables["by_corpus"]), "By corpus (tables/by_corpus.csv)", folded=comparing)
    page.table(tables["judge_check"], "The judge's check (tables/judge_check.csv)", folded=True)
    offer_to_paper(page, result)
    return page


def _comparison(page: Page, tables: Tables) -> None:
    page.figure(
        "meaning_against_diversity",
        partial(figures.meaning_against_diversity, tables["configurations"]),
        "Each point is a model, a prompt and a decoding, with 95% intervals. The best lie to the "
        "upper right, and copies to the upper left. The fewer answers kept the format, the smaller "
        "the point; with none, there is no point.",
    )
    page.figure(
        "measures",
        partial(figures.measures, tables["configurations"]),
        "Each prompt under each decoding: the shares of answers that keep the format, that keep "
        "the meaning and that are kept, and their Levenshtein distance from the source, with 95% "
        "intervals. A prompt is named for its number of "
        "examples, their set, and whether the answer is begun for the model.",
    )
    if len(tables.get("choice", ())):
        caption = "Chosen on half of the sentences, and scored on the rest (tables/choice.csv)"
        page.table(tables["choice"], caption)
    if len(tables["effects"]):
        _effects(page, tables["effects"])


def _effects(page: Page, effects: pd.DataFrame) -> None:
    page.section("The findings of Lemesle, Chevelu, Delhay and Lolive")
    page.text(
        "Each compares the same sources with one thing changed. Distances are compared only where "
        "both answers kept the format."
    )
    if "p_holm" in effects:
        page.text(
            "A finding holds, or is reversed, if a sign-flip test over the sources gives a p-value "
            "of at most 0.05 after Holm's correction for all these rows. Unclear does not mean "
            "that there is no effect. The interval is of the mean difference. It allows for a rare "
            "source that differs as much as any can, so it may hold zero beside a verdict."
        )
    else:
        page.text(
            "This result is from an earlier polyseme, whose verdicts were often false with few "
            "sentences. Run it again before quoting one."
        )
    if (effects["verdict"] == TOO_FEW).any():
        page.text(
            f"“{TOO_FEW.capitalize()}” is no verdict: with so few, a row cannot pass the "
            "correction on its own even if every source moves the same way. Sources that are near "
            "copies of each other count as one."
        )
    page.table(effects, "Paired differences (tables/effects.csv)")


def _brief(table: pd.DataFrame) -> pd.DataFrame:
    hidden = [name for name in table.columns if name.endswith(("_low", "_high"))]
    return table.drop(columns=[*hidden, "examples", "example_set", "start"], errors="ignore")


def _browsed(candidates: pd.DataFrame) -> dict[str, Any]:
    """Whole sources, as many as keep the page quick."""
    sizes = candidates.groupby("sentence").size().cumsum()
    shown = sizes.index[(sizes <= _MOST_BROWSED) | (sizes == sizes.iloc[0])]
    rows = candidates[candidates["sentence"].isin(shown)]
    names = short_names(rows["model"])
    return {
        "shown": len(shown),
        "total": len(sizes),
        "rows": [
            [
                f"{names[row['model']]}, {row['prompt']}, {row['decoding']}",
                row["status"],
                row["source"],
                row["text"] if row["formatted"] else row["output"][:_LONGEST_OUTPUT],
                row["reason"] + (f" ({row['detail']})" if row.get("detail") else ""),
                *(
                    "–" if pd.isna(row[name]) else f"{row[name]:.2f}"
                    for name in ("judge_score", "levenshtein")
                ),
            ]
            for row in rows.to_dict("records")
        ],
    }
