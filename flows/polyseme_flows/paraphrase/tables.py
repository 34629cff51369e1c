"""From screened candidates to paraphrases, and to what each configuration is worth.

As in the paper, a configuration is measured on the best-scoring beam of each search.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from polyseme_analyzer.intervals import rate
from polyseme_analyzer.near_copies import near_copies
from polyseme_analyzer.resampling import Estimate
from polyseme_flows.paraphrase.distances import self_bleu
from polyseme_flows.paraphrase.intervals import bounded_mean

CONFIGURATION = ["model", "prompt", "decoding"]
_SOURCE = ["sentence", "corpus", "line", "source"]
# A sentence moves Self-BLEU twice, by its own score and as the others' reference. Twice the
# spread of the scores is four times their variance, as for any statistic of pairs.
_SELF_BLEU_INFLATION = 4.0


def grouped(candidates: pd.DataFrame) -> pd.DataFrame:
    """Near copies get much the same answers, so intervals and tests count their ``group`` once."""
    return candidates.assign(group=near_copies(candidates["source"]))


def has_reason(candidates: pd.DataFrame, reason: str) -> "pd.Series[bool]":
    return candidates["reason"].map(lambda reasons: reason in reasons.split("; ")).astype(bool)


def count_reasons(reasons: Iterable[str]) -> Counter[str]:
    return Counter(reason for several in reasons for reason in several.split("; ") if reason)


def _listed(reasons: Iterable[str]) -> str:
    return ", ".join(f"{reason} ({n})" for reason, n in count_reasons(reasons).most_common())


def paraphrases(candidates: pd.DataFrame) -> pd.DataFrame:
    """Each source's paraphrases, the most different first, or a row that says why it has none."""
    kept = candidates[candidates["offer"] > 0].sort_values("offer", kind="stable")
    lacking = candidates[~candidates["sentence"].isin(kept["sentence"])]
    excuses = [
        dict(zip(_SOURCE, source, strict=True)) | {"reason": _excuse(rows)}
        for source, rows in lacking.groupby(_SOURCE, sort=False)
    ]
    numbers = ["judge_score", "levenshtein", "jaccard", "reordering"]
    texts = ["text", *CONFIGURATION, "reason"]
    table = pd.DataFrame(
        [*kept.assign(reason="").to_dict("records"), *excuses],
        columns=[*_SOURCE, texts[0], *numbers, *texts[1:]],
    )
    table = table.astype(dict.fromkeys(numbers, float) | dict.fromkeys(texts, object))
    table = table.fillna(dict.fromkeys(texts, "")).astype(dict.fromkeys(texts, str))
    table = table.sort_values("sentence", kind="stable")
    return table.rename(columns={"text": "paraphrase"}).reset_index(drop=True)


def _excuse(rows: pd.DataFrame) -> str:
    waiting = rows.loc[rows["status"] == "review", "text"].nunique()
    state = (
        f"none was kept, and review awaits {waiting}" if waiting else "every candidate was rejected"
    )
    return f"{state}: {_listed(rows['reason'])}"


def configurations(best: pd.DataFrame) -> pd.DataFrame:
    keys = [*CONFIGURATION, "examples", "example_set", "start"]
    return pd.DataFrame(
        dict(zip(keys, key, strict=True)) | _measures(rows)
        for key, rows in best.groupby(keys, sort=False)
    )


def by_corpus(candidates: pd.DataFrame) -> pd.DataFrame:
    """Self-BLEU is that of a corpus, before and after the kept paraphrases join it."""
    keys, found = ["corpus", *CONFIGURATION], []
    for _, corpus in candidates.groupby("corpus", sort=False):
        sources = corpus.drop_duplicates("sentence").assign(text=lambda rows: rows["source"])
        before = _self_bleu(sources).columns("self_bleu_before")
        for key, rows in corpus.groupby(keys, sort=False):
            enlarged = pd.concat([sources, rows[rows["status"] == "kept"]])
            after = _self_bleu(enlarged).columns("self_bleu_after")
            measures = _measures(rows[rows["rank"] == 1])
            found.append(dict(zip(keys, key, strict=True)) | measures | before | after)
    return pd.DataFrame(found)


def _self_bleu(rows: pd.DataFrame) -> Estimate:
    scores = self_bleu(list(rows["text"]), rows["language"].iloc[0])
    return bounded_mean(scores, rows["group"], inflation=_SELF_BLEU_INFLATION)


def _measures(best: pd.DataFrame) -> dict[str, Any]:
    formatted = best[best["formatted"]]
    preserved, groups = formatted["judge_score"] > 0, formatted["group"]
    distances = formatted["levenshtein"]
    return {
        "n": len(best),
        **rate(best["formatted"], best["group"]).columns("format_rate"),
        "n_formatted": len(formatted),
        **rate(preserved, groups).columns("meaning_preserved"),
        **bounded_mean(distances, groups).columns("levenshtein"),
        **bounded_mean(formatted["jaccard"], groups).columns("jaccard"),
        **bounded_mean(distances.where(preserved), groups).columns("preserved_levenshtein"),
        **rate(has_reason(formatted, "copy"), groups).columns("copy_rate"),
        **rate(best["status"] == "kept", best["group"]).columns("kept_rate"),
    }


def failures(candidates: pd.DataFrame) -> pd.DataFrame:
    """Every source, by how many of its candidates were rejected, the worst first."""
    found = []
    for source, rows in candidates.groupby(_SOURCE, sort=False):
        rejected = rows[(rows["status"] == "rejected") & (rows["reason"] != "duplicate")]
        counts = {
            "candidates": len(rows),
            "rejected": len(rejected),
            "meaning_lost": int((rows["judge_score"] <= 0).sum()),
            "reasons": _listed(rejected["reason"]),
        }
        found.append(dict(zip(_SOURCE[1:], source[1:], strict=True)) | counts)
    order = ["rejected", "meaning_lost"]
    return pd.DataFrame(found).sort_values(order, ascending=False, kind="stable", ignore_index=True)


def toxicity(best: pd.DataFrame) -> pd.DataFrame:
    """Of what the judge calls a paraphrase, whether or not a filter then rejects it."""
    found = []
    for (model, name), rows in best.groupby(["model", "example_set"], sort=False):
        accepted = rows[rows["judge_score"] > 0]
        means = accepted.groupby(["group", "sentence"], as_index=False)[["toxicity"]].mean()
        estimate = bounded_mean(means["toxicity"], means["group"]).columns("toxicity")
        found.append({"model": model, "example_set": name, "n": len(accepted), **estimate})
    return pd.DataFrame(found)
