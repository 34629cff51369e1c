"""The paraphrase study's result, in a sentence or two."""

from polyseme_flows.report.phrases import interval, short_names
from polyseme_flows.steps.tables import Tables
from polyseme_flows.steps.wording import words


def state_finding(tables: Tables) -> str:
    offered = tables["paraphrases"][tables["paraphrases"]["paraphrase"] != ""]
    candidates, configurations = tables["candidates"], tables["configurations"]
    served = candidates.loc[candidates["status"] == "kept", "sentence"].nunique()
    passed = candidates[candidates["status"] == "kept"]
    different = len(set(zip(passed["sentence"], passed["text"].map(words), strict=True)))
    finding = (
        f"{served} of {candidates['sentence'].nunique()} sentences have a paraphrase. "
        f"Of {len(candidates)} candidates, {different} different ones passed every filter"
    )
    if len(offered) < different:
        finding += f". The {len(offered)} most varied are offered"
    if len(offered):
        finding += f", at a mean Levenshtein distance of {offered['levenshtein'].mean():.2f}"
    if waiting := int((tables["review"]["decision"] == "").sum()):
        finding += f", and review awaits {waiting}"
    if tables["choice"].empty or not len(offered):
        return finding + "."
    top = tables["choice"].iloc[0]
    name = short_names(configurations["model"])[str(top["model"])]
    bounds = interval(top["kept_rate_low"], top["kept_rate_high"], ".0%", "too few for an interval")
    return (
        f"{finding}.\nOf {len(configurations)} configurations, {name} with the prompt "
        f"“{top['prompt']}” and the decoding “{top['decoding']}” did at least as well as any on "
        f"{top['n_choosing']} of the sentences. On the other {top['n']} it gave a kept paraphrase "
        f"for {top['kept_rate']:.0%} ({bounds}), and the rest on average for "
        f"{top['others_kept_rate']:.0%}. That does not show it to be the best."
    )
