"""The method of the judge study."""

import math

import pandas as pd

from polyseme.corpus import Skipped, digest
from polyseme.readers.pairs import Pairs, pair_columns, read_pairs
from polyseme.readers.parts import table_rows
from polyseme.readers.rows import refuse_skipped
from polyseme.requests.generator import (
    GeneratorModel,
    JudgeRequest,
    Pair,
)
from polyseme.results import skipped_table
from polyseme_flows.judge.settings import JudgeSettings
from polyseme_flows.judge.summary import measures, state_finding
from polyseme_flows.services import Services
from polyseme_flows.steps.judges import check_judge, distrust
from polyseme_flows.steps.models import describe_generators
from polyseme_flows.steps.predictions import beside
from polyseme_flows.steps.signatures import model_version, signature
from polyseme_flows.study import Outcome


def _read(settings: JudgeSettings) -> Pairs:
    return read_pairs(settings.pairs, settings.reading, settings.columns, settings.label)


def rows(settings: JudgeSettings) -> pd.DataFrame:
    return pair_columns(_read(settings))


def prepare(settings: JudgeSettings, services: Services) -> tuple[Pairs, list[GeneratorModel]]:
    read = _read(settings)
    judges = describe_generators(services, settings.models)
    for judge in judges:
        # No pairs cost nothing, and find out a model that cannot judge.
        services.generator.judge(JudgeRequest(judge.name, (), settings.precision))
    return read, judges


def method(settings: JudgeSettings, services: Services) -> Outcome:
    read, judges = prepare(settings, services)
    pairs = tuple(Pair(pair.first, pair.second) for pair in read.pairs)
    skipped, warnings = [*read.skipped], [*read.warnings]
    judgements, checks, summary = [], [], []
    for judge in judges:
        check = check_judge(services, judge.name, settings.precision)
        if doubt := distrust(check):
            warnings.append(f"{doubt}. Do not rely on its answers")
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
        table = _judgements(read, scores["score"]).assign(model=judge.name)
        judgements.append(table)
        checks.append(check)
        kind = "entailment" if judge.kind == "classifier" else "ParaPLUIE"
        named = {"model": judge.name, "method": kind, "passed_check": not doubt}
        summary.append(named | measures(table))
        skipped += unjudged
        warnings += found.warnings

    judged = pd.concat(judgements, ignore_index=True)
    tables = {
        "judgements": beside(judged, table_rows(read.table, judged["row"].tolist())),
        "summary": pd.DataFrame(summary),
        "check": pd.concat(checks, ignore_index=True),
    }
    signed = signature(
        "judge",
        model="+".join(map(model_version, judges)),
        precision=settings.precision,
        data=digest(pair[2:] for pair in read.pairs)[:10],
    )
    finding = state_finding(tables["summary"])
    return Outcome(finding, tables, skipped_table(skipped), warnings, signed)


def _judgements(read: Pairs, scores: "pd.Series[float]") -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "sentence1": [pair.first for pair in read.pairs],
            "sentence2": [pair.second for pair in read.pairs],
            "score": scores,
            "is_paraphrase": scores > 0,
            "label": [math.nan if pair.label is None else int(pair.label) for pair in read.pairs],
            "line": [pair.line for pair in read.pairs],
            "row": [pair.row for pair in read.pairs],
        }
    )
    return table[scores.notna()]
