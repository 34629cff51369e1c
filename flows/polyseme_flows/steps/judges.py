"""A judge's scores, and a check of it on plain cases. Small models say yes to everything."""

from collections.abc import Iterable

import pandas as pd

from polyseme.requests.generator import JudgeRequest, Pair, Precision
from polyseme_flows.services import Services
from polyseme_flows.steps.judge_cases import CASES

#: Of the 12 pairs of each kind. A coin passes once in about 190 tries.
_NEEDED = 9


def judge_scores(
    services: Services, model: str, pairs: Iterable[Pair], precision: Precision
) -> "pd.Series[float]":
    """Above 0 is a paraphrase. A pair that is too long for the judge has NaN."""
    request = JudgeRequest(model, tuple(pairs), precision)
    return services.generator.judge(request, services.on_progress).tables["scores"]["score"]


def check_judge(
    services: Services, model: str, precision: Precision, language: str = "en"
) -> pd.DataFrame:
    """The check's pairs, with their labels and the judge's answers. Most languages get English."""
    cases = CASES.get(language, CASES["en"])
    pairs = tuple(Pair(source, other) for source, *others in cases for other in others)
    scores = judge_scores(services, model, pairs, precision)
    return pd.DataFrame(pairs, columns=["sentence1", "sentence2"]).assign(
        score=scores, is_paraphrase=scores > 0, label=[True, False] * len(cases), model=model
    )


def distrust(check: pd.DataFrame) -> str:
    """Why the judge failed. Empty if it passed."""
    right = check["is_paraphrase"] == check["label"]
    accepted, refused = right[check["label"]].sum(), right[~check["label"]].sum()
    if min(accepted, refused) >= _NEEDED:
        return ""
    each = len(check) // 2
    return (
        f"the judge {check['model'].iloc[0]} failed its check: it accepted {accepted} of "
        f"{each} plain paraphrases and refused {refused} of {each} pairs that are "
        f"none, where {_NEEDED} of each are needed"
    )
