"""The method of the comparison study."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from polyseme.activations import format_layers
from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.readers.labels import label_key
from polyseme.readers.rows import refuse_skipped
from polyseme.results import skipped_table
from polyseme_analyzer.comparing import COMPARE
from polyseme_analyzer.comparing.requests import CompareOptions, CompareRequest
from polyseme_analyzer.comparing.rows import shared_rows
from polyseme_flows.compare.finding import layer_warnings, state_finding
from polyseme_flows.compare.settings import CompareSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models, embed_corpus, sign
from polyseme_flows.steps.aligning import skip, unaligned_rows
from polyseme_flows.steps.labelled import concordance, narrowed
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.study import Outcome

_NEIGHBOUR_CONTEXT = 30


def prepare(settings: CompareSettings, services: Services) -> tuple[Corpus, CompareOptions]:
    """Choose the rows as the analyzer will, so that bad input fails before any model runs."""
    if len(settings.models) < 2:
        raise InputError("a comparison needs two models or more: give --model for each")
    options = replace(settings.options, group=label_key(settings.options.group))
    corpus = read_corpus(settings.corpus, settings.reading)
    corpus = narrowed(corpus, [options.group] if options.group else [])
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    missing = set[int]()
    for model in settings.models:
        asked = settings.embedding(model, mask_token=corpus.mask_token)
        alignments = services.embedder.align(corpus.examples, asked)
        unaligned = unaligned_rows(corpus, alignments, model)
        missing.update(unaligned)
        if settings.reading.strict:
            refuse_skipped(corpus.source, list(unaligned.values()))
    try:
        rows = shared_rows(corpus.examples, options, missing)
    except InputError as error:
        raise InputError(f"{corpus.source}: {error}") from error
    if settings.reading.strict:
        faulty = [skip(corpus.examples[u.example], u.reason) for u in rows.unused if u.faulty]
        refuse_skipped(corpus.source, faulty)
    return corpus, options


def method(settings: CompareSettings, services: Services) -> Outcome:
    corpus, options = prepare(settings, services)
    embedded = [embed_corpus(services, corpus, settings.embedding(m)) for m in settings.models]
    request = CompareRequest(tuple(vectors.selection for vectors in embedded), options)
    found = services.analyzer.run(COMPARE, request, services.on_progress)

    tables = {name: _named(table, settings.models) for name, table in found.tables.items()}
    tables["targets"] = _in_context(tables["targets"], corpus)
    skipped = [*corpus.skipped, *(row for vectors in embedded for row in vectors.skipped)]
    skipped += [
        skip(corpus.examples[number], reason)
        for number, reason, _ in tables.pop("unused").itertuples(index=False)
        # The others are listed already, with the model's own reason.
        if not any(vectors.alignments[number].reason for vectors in embedded)
    ]
    warnings = [*corpus.warnings, *(w for vectors in embedded for w in vectors.warnings)]
    warnings += [*found.warnings, *layer_warnings(tables["geometry"], options)]
    signature = sign(
        "compare",
        embedded,
        layers="+".join(format_layers(vectors.selection.layers) for vectors in embedded),
        group=options.group or "text",
        scaling="standardised" if options.standardise else "raw",
        top=options.top,
        rsa_rows=options.rsa_rows,
        seed=options.seed,
    )
    finding = state_finding(tables, options.standardise)
    return Outcome(finding, tables, skipped_table(skipped), warnings, signature)


def _named(table: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    numbered = table.filter(["model", "model_a", "model_b"])
    return table.assign(
        **{str(name): [models[n] for n in column] for name, column in numbered.items()}
    )


def _in_context(targets: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    examples = corpus.examples

    def marked(column: str) -> list[str]:
        lines = concordance((examples[n] for n in targets[column]), _NEIGHBOUR_CONTEXT)
        return [f"{line.left}[[{line.target}]]{line.right}" for line in lines.itertuples()]

    nearest = {column: marked(column) for column in ("nearest_a", "nearest_b")}
    own = [examples[number] for number in targets["example"]]
    table = targets.drop(columns=["example", *nearest]).join(concordance(own)).assign(**nearest)
    return with_own_columns(table, corpus, own)
