"""The judge study's table and methods for a paper."""

from polyseme.results import Result
from polyseme_flows.report.criteria import stated_criteria
from polyseme_flows.report.page import Page

_SHOWN = r"^model$|^(share_yes|accuracy|auc)(_low|_high)?$|^majority_accuracy$|_auc$"
_SCORES = {
    "entailment": "A classifier's score was the log-odds of entailment in the weaker direction.",
    "parapluie": "A causal model's score was the log-odds of answering yes, as in ParaPLUIE "
    "[@lemesle2025], with a prompt of our own that shows six solved pairs.",
    "question": "An encoder-decoder's score was the log-odds of answering yes, when asked whether "
    "the two sentences mean the same.",
}


def add_paper(page: Page, result: Result) -> None:
    summary = result.tables["summary"]
    first = summary.iloc[0]
    page.paper_table(
        "summary",
        summary.filter(regex=_SHOWN).dropna(axis=1, how="all"),
        "How often each judge calls a pair a paraphrase, and how well it follows any labels.",
    )
    page.methods(f"We scored {first['n']:,} pairs of sentences.")
    for method in summary["method"].unique():
        page.methods(_SCORES[method.lower()])
    page.methods(stated_criteria(result))
    if "n_groups" in summary:
        has_auc = bool(summary["auc"].notna().any())
        page.methods(
            "As baselines, word overlap and edit distance ranked the same pairs. "
            * has_auc
            + f"The 95% intervals of rates [@korn1998]{' and of the AUC [@delong1988]' * has_auc} "
            "counted pairs that share a sentence as a group."
        )
