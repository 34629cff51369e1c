"""What the paraphrase study offers to a paper: its tables, and its methods."""

import pandas as pd

from polyseme.results import Result
from polyseme_flows.paraphrase.tables import CONFIGURATION
from polyseme_flows.report.criteria import stated_criteria
from polyseme_flows.report.page import Page

_DECODINGS = {
    "none": "greedy search",
    "light": "diverse beam search with 10 beams in 2 groups and a penalty of 2",
    "heavy": "diverse beam search with 5 beams in 5 groups, a penalty of 3 and no repeated bigram",
}
_MEASURES = ("format_rate", "meaning_preserved", "levenshtein", "kept_rate")
_MOST_ROWS = 40


def offer_to_paper(page: Page, result: Result) -> None:
    configurations, effects = result.tables["configurations"], result.tables["effects"]
    names = [name for name in CONFIGURATION if configurations[name].nunique() > 1] or ["model"]
    measures = [measure + end for measure in _MEASURES for end in ("", "_low", "_high")]
    cut = f" The first {_MOST_ROWS} configurations." * (len(configurations) > _MOST_ROWS)
    page.paper_table(
        "configurations",
        configurations[[*names, *measures]].head(_MOST_ROWS),
        "Each search's best beam: the share in the format, the share of those that the judge "
        f"accepts, their distance from the source, and the share kept, with 95% intervals.{cut}",
    )
    _methods(page, result, configurations)
    if len(effects):
        shown = ["model"] * (effects["model"].nunique() > 1)
        shown += ["claim", "measure", "difference", "low", "high", "p_holm", "verdict"]
        page.paper_table(
            "effects",
            effects.filter(shown),
            "Differences between two settings on the same sources, with 95% intervals.",
        )
    if len(effects) and "p_holm" in effects:
        page.methods(
            "Settings were compared on the same sources by sign-flip tests, in which near copies "
            "of a sentence counted once, with Holm's correction [@holm1979]."
        )


def _methods(page: Page, result: Result, configurations: pd.DataFrame) -> None:
    settings, decodings = result.settings, list(configurations["decoding"].unique())
    searches = "; ".join(_DECODINGS[name] for name in decodings)
    cited = " [@vijayakumar2018]" * (decodings != ["none"])
    prompts = configurations["prompt"].nunique()
    page.methods(
        f"We paraphrased {result.tables['candidates']['sentence'].nunique()} sentences with "
        f"{'one prompt' if prompts == 1 else f'{prompts} prompts'} and up to "
        f"{settings['max_new_tokens']} new tokens, by {searches}{cited}."
    )
    if result.tables["candidates"].get("opening", pd.Series()).any():
        page.methods(
            f"Up to {settings['openings']} further greedy answers each had to begin otherwise."
        )
    page.methods(stated_criteria(result))
    if settings["toxicity_model"]:
        page.methods(
            f"A candidate was rejected if {settings['toxicity_model']} gave it a toxicity above "
            f"{settings['max_toxicity']:g}."
        )
    page.methods(
        "Copies, explanations, and changes of sentence type or of language were rejected. "
        "Levenshtein distances are over lower-cased characters, divided by the longer length."
    )
    if settings.get("offer"):
        page.methods(
            f"Up to {settings['offer']} paraphrases of a sentence were chosen, each the farthest "
            "in words and word order from the source and those before it."
        )
