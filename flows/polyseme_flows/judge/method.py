"""The method of the judge study."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from polyseme.corpus import Skipped, digest
from polyseme.errors import InputError
from polyseme.readers.languages import check_language
from polyseme.readers.pairs import Pairs, pair_columns, read_pairs
from polyseme.readers.parts import table_rows
from polyseme.readers.rows import refuse_skipped
from polyseme.requests.generator import (
    DEFAULT_JUDGE,
    SECOND_DEFAULT_JUDGE,
    GeneratorModel,
    JudgeRequest,
    Pair,
)
from polyseme.results import skipped_table
from polyseme_flows.judge.settings import JudgeSettings
from polyseme_flows.judge.summary import measures, state_finding
from polyseme_flows.services import Services
from polyseme_flows.steps.criteria import (
    Criteria,
    criteria_table,
    details,
    judge_for,
    signed_together,
)
from polyseme_flows.steps.filters import Fault
from polyseme_flows.steps.judges import distrust
from polyseme_flows.steps.languages import identify
from polyseme_flows.steps.models import describe_generators
from polyseme_flows.steps.predictions import beside
from polyseme_flows.steps.signatures import model_version, signature
from polyseme_flows.study import Outcome

_METHODS = {"classifier": "entailment", "causal": "ParaPLUIE", "encoder-decoder": "question"}


def _read(settings: JudgeSettings) -> Pairs:
    return read_pairs(settings.pairs, settings.reading, settings.columns, settings.label)


def rows(settings: JudgeSettings) -> pd.DataFrame:
    return pair_columns(_read(settings))


def prepare(
    settings: JudgeSettings, services: Services
) -> tuple[Pairs, list[tuple[GeneratorModel, Criteria]], list[str]]:
    read, names = _read(settings), settings.models
    language = check_language(settings.language or identify([pair.first for pair in read.pairs]))
    if len(names) == 1:
        names = (judge_for(names[0], language, settings),)
    judges = [
        (judge, Criteria.of(judge.name, language, settings, settings.precision, "verdict"))
        for judge in describe_generators(services, names)
    ]
    warnings = []
    if names == (DEFAULT_JUDGE,) and settings.fact_check and settings.second_judge is None:
        ((judge, alone),) = judges
        try:
            services.generator.judge(JudgeRequest(SECOND_DEFAULT_JUDGE, ()))
            judges = [(judge, replace(alone, second_judge=SECOND_DEFAULT_JUDGE))]
        except InputError as error:
            # A server or a cache that was set up for the first judge alone must still serve.
            warnings.append(f"there is no second judge, so more pairs pass wrongly: {error}")
    return read, judges, [*warnings, *(w for _, own in judges for w in own.prepare(services))]


def method(settings: JudgeSettings, services: Services) -> Outcome:
    read, judges, warnings = prepare(settings, services)
    pairs = tuple(Pair(pair.first, pair.second) for pair in read.pairs)
    skipped, warnings = [*read.skipped], [*read.warnings, *warnings]
    judgements, checks, summary = [], [], []
    for judge, criteria in judges:
        own_checks = criteria.checks(services)
        doubts = list(filter(None, map(distrust, own_checks)))
        warnings += [f"{doubt}. Do not rely on its answers" for doubt in doubts]
        request = JudgeRequest(judge.name, pairs, settings.precision)
        found = services.generator.judge(request, services.on_progress)
        scores = found.tables["scores"]
        unjudged = [
            Skipped(pair.row, pair.line, reason, pair.first)
            for pair, reason in zip(read.pairs, scores["reason"], strict=True)
            if reason
        ]
        if settings.reading.strict or len(unjudged) == len(pairs):
            refuse_skipped(read.source, unjudged)
        faults = _faults(pairs, scores["score"], criteria, services)
        table = _judgements(read, scores["score"], faults).assign(model=judge.name)
        judgements.append(table)
        checks += own_checks
        named = {"model": judge.name, "method": _METHODS[judge.kind], "passed_check": not doubts}
        summary.append(named | measures(table))
        skipped += unjudged
        warnings += found.warnings

    judged = pd.concat(judgements, ignore_index=True)
    tables = {
        "judgements": beside(judged, table_rows(read.table, judged["row"].tolist())),
        "summary": pd.DataFrame(summary),
        "check": pd.concat(checks).drop_duplicates().reset_index(drop=True),
        "criteria": criteria_table(own for _, own in judges),
    }
    signed = signature(
        "judge",
        model="+".join(model_version(judge) for judge, _ in judges),
        **signed_together([own for _, own in judges], services),
        precision=settings.precision,
        data=digest(pair[2:] for pair in read.pairs)[:10],
    )
    finding = state_finding(tables["summary"], tables["criteria"])
    return Outcome(finding, tables, skipped_table(skipped), warnings, signed)


def _faults(
    pairs: Sequence[Pair], scores: Iterable[float], criteria: Criteria, services: Services
) -> list[list[Fault]]:
    faults = [
        criteria.in_facts(*pair) + [Fault("meaning")] * (not score > criteria.threshold)
        for pair, score in zip(pairs, scores, strict=True)
    ]
    left = [at for at, found in enumerate(faults) if not found]
    second = criteria.by_second_judge(services, [pairs[at] for at in left])
    for at, fault in zip(left, second, strict=True):
        faults[at] += filter(None, [fault])
    return faults


def _judgements(read: Pairs, scores: "pd.Series[float]", faults: list[list[Fault]]) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "sentence1": [pair.first for pair in read.pairs],
            "sentence2": [pair.second for pair in read.pairs],
            "score": scores,
            "is_paraphrase": [not found for found in faults],
            "label": [math.nan if pair.label is None else int(pair.label) for pair in read.pairs],
            "line": [pair.line for pair in read.pairs],
            "row": [pair.row for pair in read.pairs],
            "reason": ["; ".join(fault.reason for fault in found) for found in faults],
            "detail": list(map(details, faults)),
        }
    )
    return table[scores.notna()]
