"""The method of the study of change."""

from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Corpus, digest
from polyseme.readers import read_corpus
from polyseme.readers.labels import label_key
from polyseme.results import skipped_table
from polyseme_analyzer.change import CHANGE
from polyseme_analyzer.change.requests import ChangeRequest
from polyseme_flows.change import agreement
from polyseme_flows.change.finding import cautions, state_finding
from polyseme_flows.change.gold import read_gold
from polyseme_flows.change.periods import Periods, comparable
from polyseme_flows.change.settings import ChangeSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.labelled import concordance
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.steps.words import WORD
from polyseme_flows.study import Outcome


class Prepared(NamedTuple):
    corpus: Corpus
    periods: Periods
    gold: dict[str, float]
    warnings: list[str]


def prepare(settings: ChangeSettings, services: Services) -> Prepared:
    corpus, periods = comparable(read_corpus(settings.corpus, settings.reading), settings)
    gold, warnings = read_gold(settings.gold, corpus)
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    return Prepared(corpus, periods, gold, [*corpus.warnings, *warnings])


def method(settings: ChangeSettings, services: Services) -> Outcome:
    corpus, periods, gold, warnings = prepare(settings, services)
    group, strict = label_key(settings.group), settings.reading.strict
    embedded, of_models = [], {}
    for model in settings.models:
        vectors = embed_corpus(services, corpus, settings.embedding(model), strict)
        request = ChangeRequest(
            vectors.selection, WORD, *periods, group, settings.shuffles, settings.seed
        )
        own = services.analyzer.run(CHANGE, request, services.on_progress).tables
        own["uses"] = _in_context(own["uses"], corpus, periods)
        if gold:
            own["words"] = own["words"].assign(gold=own["words"]["word"].map(gold))
            own["gold"] = agreement.by_layer(own["change"], gold)
            own["gold_overall"] = agreement.overall(own["words"], gold)
        embedded.append(vectors)
        of_models[model] = own

    tables = stack_models(of_models)
    tables["periods"] = pd.DataFrame([periods._asdict()])
    if gold:
        tables["baselines"] = agreement.baselines(corpus, periods, tables["words"], gold)
    warnings += [*(w for vectors in embedded for w in vectors.warnings), *cautions(tables)]
    skipped = [*corpus.skipped, *(row for vectors in embedded for row in vectors.skipped)]
    signature = sign(
        "change",
        embedded,
        periods=f"{periods.first}+{periods.second}",
        group=group or "text",
        gold=digest([gold])[:10] if gold else "none",
        shuffles=tables["words"]["shuffles"].max(),
        seed=settings.seed,
    )
    return Outcome(state_finding(tables), tables, skipped_table(skipped), warnings, signature)


def _in_context(uses: pd.DataFrame, corpus: Corpus, periods: Periods) -> pd.DataFrame:
    examples = [corpus.examples[number] for number in uses["example"]]
    table = concordance(examples).join(uses.drop(columns="example"))
    table.insert(2, "word", [use.labels[WORD] for use in examples])
    table.insert(3, "period", [use.labels[periods.column] for use in examples])
    return with_own_columns(table, corpus, examples)
