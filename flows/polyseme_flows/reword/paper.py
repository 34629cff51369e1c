"""The reword study's tables and methods for a paper."""

from polyseme.results import Result
from polyseme_flows.report.criteria import stated_criteria
from polyseme_flows.report.methods import model_in_full, signed, versions
from polyseme_flows.report.page import Page

_TRANSFER = r"^(model|originals|rewordings|majority|lookup)$|^change"


def add_paper(page: Page, result: Result) -> None:
    tables, settings = result.tables, result.settings
    if "best_transfer" in tables:
        page.paper_table(
            "best_transfer",
            tables["best_transfer"].filter(regex=_TRANSFER),
            "Accuracy of a probe trained on originals, on held-out originals and on their "
            "rewordings, beside the majority class and a lookup by word.",
        )
    page.paper_table(
        "share_kept",
        tables["share_kept"].filter(regex="^(label|n)$|^share_kept"),
        "The share of targets for which a rewording was kept.",
    )
    writer, judge = (
        model_in_full(*versions(signed(result)[role])[0]) for role in ("generator", "judge")
    )
    page.methods(
        f"Each sentence was reworded by {writer}, in a search with {settings['num_beams']} beams "
        "that had to keep the target's words [@post2018] and was penalised for copying others. We "
        "kept a rewording if it passed rule-based filters, its normalised edit distance from the "
        f"source was at least {settings['min_distance']:g}, and {judge} judged it a paraphrase. "
        "It inherited its source's label unchecked."
    )
    if settings.get("openings"):
        page.methods(
            f"Up to {settings['openings']} further searches each had to begin with a later phrase "
            "of the source."
        )
    page.methods(stated_criteria(result))
    if "best_transfer" in tables:
        page.methods(
            "We measured the cosine distance between a target's standardised vectors in the two "
            f"sentences. A linear probe for “{settings['label']}” was cross-validated on the "
            f"originals in {settings['folds']} folds, with its layer and penalty chosen on "
            "training rows, and scored on held-out originals and on their rewordings."
        )
