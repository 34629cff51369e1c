"""The method of the study of minimal pairs."""

import pandas as pd

from polyseme.activations import ModelInfo
from polyseme.corpus import digest
from polyseme.readers.labels import label_key
from polyseme.readers.minimal_pairs import Columns, MinimalPairs, read_minimal_pairs
from polyseme.readers.pairs import pair_columns
from polyseme.readers.parts import table_rows
from polyseme.readers.rows import require_usable
from polyseme.results import skipped_table
from polyseme_flows.minimal_pairs.finding import cautions, state_finding
from polyseme_flows.minimal_pairs.groups import independent
from polyseme_flows.minimal_pairs.scoring import Scorer
from polyseme_flows.minimal_pairs.settings import MinimalPairsSettings
from polyseme_flows.minimal_pairs.tables import summarise, with_verdicts
from polyseme_flows.services import Services
from polyseme_flows.steps import signature, stack_models
from polyseme_flows.steps.heads import check_heads, head_kinds, model_parts
from polyseme_flows.steps.predictions import beside
from polyseme_flows.study import Outcome


def _read(settings: MinimalPairsSettings) -> MinimalPairs:
    columns = Columns(settings.columns, settings.paradigm, settings.group)
    return read_minimal_pairs(settings.pairs, columns, settings.reading)


def rows(settings: MinimalPairsSettings) -> pd.DataFrame:
    return pair_columns(_read(settings).read)


def prepare(
    settings: MinimalPairsSettings, services: Services
) -> tuple[MinimalPairs, dict[str, ModelInfo]]:
    return _read(settings), check_heads(services, settings.models)


def method(settings: MinimalPairsSettings, services: Services) -> Outcome:
    (read, paradigms, groups), models = prepare(settings, services)
    score = Scorer(read.pairs, settings, services)
    scored = {model: score(model) for model in models}

    # A pair that one model cannot score is kept from all, so that their figures compare.
    unscored = [row for own in scored.values() for row in own.skipped]
    pairs = pd.DataFrame([pair[:4] for pair in read.pairs], columns=["row", "line", "good", "bad"])
    pairs = pairs[~pairs["row"].isin([each.row for each in unscored])]
    require_usable(read.source, len(pairs), unscored, settings.reading.strict)
    pairs.insert(2, "paradigm", [paradigms[row] for row in pairs["row"]])
    numbers, templates = independent(pairs, [groups[row] for row in pairs["row"]])

    judged = {
        model: with_verdicts(pairs.join(own.figures)).astype(
            {"tokens_good": "int64", "tokens_bad": "int64"}
        )
        for model, own in scored.items()
    }
    tables = summarise({model: own.assign(group=numbers) for model, own in judged.items()})
    tables["overall"]["kind"] = tables["overall"]["model"].map(head_kinds(models))
    given = table_rows(read.table, pairs["row"].tolist())
    tables |= stack_models({m: {"pairs": beside(own, given)} for m, own in judged.items()})

    warnings = [*read.warnings, *(w for own in scored.values() for w in own.warnings)]
    warnings += cautions(tables, templates)
    signed = signature(
        "minimal-pairs",
        **model_parts(models),
        precision=settings.precision,
        group=label_key(settings.group) or "text",
        data=digest(
            (pair.first, pair.second, paradigms[pair.row], groups[pair.row]) for pair in read.pairs
        )[:10],
    )
    skipped = skipped_table([*read.skipped, *unscored])
    return Outcome(state_finding(tables), tables, skipped, warnings, signed)
