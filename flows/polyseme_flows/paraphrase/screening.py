"""Give every candidate its scores, its status and its reasons."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from polyseme.requests.generator import Pair, ToxicityRequest
from polyseme_flows.paraphrase.distances import jaccard
from polyseme_flows.paraphrase.review import Decisions, pair_key
from polyseme_flows.paraphrase.settings import ParaphraseSettings
from polyseme_flows.paraphrase.variety import reordering
from polyseme_flows.services import Services
from polyseme_flows.steps import filters
from polyseme_flows.steps.criteria import Criteria, details
from polyseme_flows.steps.filters import Fault
from polyseme_flows.steps.tables import Row
from polyseme_flows.steps.wording import levenshtein, words


def screen(
    candidates: pd.DataFrame,
    decisions: Decisions,
    criteria: Mapping[str, Criteria],
    settings: ParaphraseSettings,
    services: Services,
) -> pd.DataFrame:
    """The models see what the cheap filters leave, and each search's best beam, for the rates."""
    rows = candidates.to_dict("records")
    faults = [_in_wording(row, criteria[row["language"]]) for row in rows]
    scored = [
        (row, found)
        for row, found in zip(rows, faults, strict=True)
        if row["formatted"] and (row["rank"] == 1 or _may_pass(found))
    ]
    for language, own in criteria.items():
        _judge([each for each in scored if each[0]["language"] == language], own, services)
    if settings.toxicity_model:
        texts = tuple(row["text"] for row, _ in scored)
        asked = ToxicityRequest(settings.toxicity_model, texts, settings.toxicity_label)
        toxicity = services.generator.toxicity(asked, services.on_progress).tables["toxicity"]
        for (row, found), probability in zip(scored, toxicity["toxicity"], strict=True):
            row["toxicity"] = probability
            found += filter(None, [filters.toxicity(probability, settings.max_toxicity)])

    decided = {pair_key(*pair): keep for pair, keep in decisions.items()}
    kept: dict[tuple[object, ...], set[tuple[str, ...]]] = defaultdict(set)
    for row, found in zip(rows, faults, strict=True):
        search = kept[row["sentence"], row["model"], row["prompt"], row["decoding"]]
        decision = decided.get(pair_key(row["source"], row["text"])) if row["formatted"] else None
        row["status"], row["reason"] = _verdict(row, found, decision, search)
        row["detail"] = details(found)
        if row["formatted"]:
            row["levenshtein"] = levenshtein(row["source"], row["text"])
            row["jaccard"] = jaccard(row["source"], row["text"], row["language"])
            row["reordering"] = reordering(row["source"], row["text"], row["language"])
    measures = ["judge_score", "levenshtein", "jaccard", "reordering"]
    measures += ["toxicity"] if settings.toxicity_model else []
    table = pd.DataFrame(
        rows, columns=[*candidates.columns, "status", "reason", *measures, "detail"]
    )
    return table.astype(dict.fromkeys(measures, float))


def _in_wording(row: Row, criteria: Criteria) -> list[Fault]:
    if fault := filters.form(row["formatted"], row["finished"]):
        return [fault]
    found = list(filters.in_wording(row["source"], row["text"], row["language"]))
    return found + criteria.in_facts(row["source"], row["text"]) if _may_pass(found) else found


def _may_pass(faults: list[Fault]) -> bool:
    return all(fault.doubtful for fault in faults)


def _judge(
    scored: list[tuple[dict[Any, Any], list[Fault]]], criteria: Criteria, services: Services
) -> None:
    scores = criteria.scores(services, (Pair(row["source"], row["text"]) for row, _ in scored))
    for (row, found), score in zip(scored, scores, strict=True):
        row["judge_score"] = score
        found += filter(None, [filters.meaning(score, criteria.threshold)])
    left = [(Pair(row["source"], row["text"]), found) for row, found in scored if _may_pass(found)]
    second = criteria.by_second_judge(services, [pair for pair, _ in left])
    for (_, found), fault in zip(left, second, strict=True):
        found += filter(None, [fault])


def _verdict(
    row: Row, faults: list[Fault], decision: bool | None, kept: set[tuple[str, ...]]
) -> tuple[str, str]:
    """``kept`` is the wordings that the same search has given so far, and is added to."""
    wording = words(row["text"])
    if row["formatted"] and wording in kept:
        return "rejected", "duplicate"
    if decision is False:
        return "rejected", "reviewed"
    if decision or not faults:
        kept.add(wording)
        return "kept", "reviewed" if decision else ""
    certain = [fault for fault in faults if not fault.doubtful]
    return "rejected" if certain else "review", "; ".join(f.reason for f in certain or faults)
