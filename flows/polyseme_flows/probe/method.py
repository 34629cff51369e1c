"""The method of the probe study."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from polyseme.activations import Selection
from polyseme.analyses import Findings
from polyseme.errors import InputError
from polyseme.readers.rows import refuse_skipped
from polyseme_analyzer.probing import PROBE
from polyseme_analyzer.probing.requests import (
    DEFAULT_STRENGTHS,
    RIDGE_STRENGTHS,
    ProbeOptions,
    ProbeRequest,
)
from polyseme_analyzer.probing.rows import Unused
from polyseme_analyzer.regression import REGRESSION
from polyseme_flows.probe.differences import add_random_weights, differences
from polyseme_flows.probe.files import Files, read_files, rows_table
from polyseme_flows.probe.finding import state_finding
from polyseme_flows.probe.settings import ProbeSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import Embedded, check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.aligning import unaligned_by_any
from polyseme_flows.steps.probed_rows import unused_rows
from polyseme_flows.steps.saved_probes import check_saving, write_probe
from polyseme_flows.steps.signatures import resolved_layers
from polyseme_flows.study import Outcome


def prepare(settings: ProbeSettings, services: Services) -> Files:
    check_saving(settings)
    files = read_files(settings)
    try:
        unused = unused_rows(files.corpora, files.options, files.numbers)
    except InputError as error:
        raise InputError(". Note that ".join([str(error), *files.doubts])) from error
    if settings.reading.strict:
        faulty = files.locate(row for row in unused if row.faulty)
        for corpus, skipped in zip(files.corpora, faulty, strict=True):
            refuse_skipped(corpus.source, skipped)
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    return files


def method(settings: ProbeSettings, services: Services) -> Outcome:
    files = prepare(settings, services)
    embedded = {model: _embed(settings, files, model, services) for model in settings.models}
    every = [vectors for own in embedded.values() for vectors in own]
    warnings = [warning for corpus in files.corpora for warning in corpus.warnings] + files.doubts
    warnings += [warning for vectors in every for warning in vectors.warnings]

    unaligned = unaligned_by_any(
        chain.from_iterable(vectors.alignments for vectors in own) for own in embedded.values()
    )
    corpora = [services.embedder.upload(examples) for examples in files.without(unaligned)]

    def analyse(own: Sequence[Embedded], options: ProbeOptions, save: bool = False) -> Findings:
        layers = own[0].model.resolve_layers(settings.layers)
        train, *test = (
            Selection(vectors.selection.activation_set, corpus, layers)
            for vectors, corpus in zip(own, corpora, strict=True)
        )
        request = ProbeRequest(train, options, test[0] if test else None, save)
        return services.analyzer.run(
            REGRESSION if files.numbers else PROBE, request, services.on_progress
        )

    by_model, right, right_untrained = {}, {}, {}
    for model, own in embedded.items():
        found = analyse(own, files.options, save=bool(settings.save_probe))
        tables = by_model[model] = found.tables
        warnings += found.warnings
        right[model] = tables.pop("outcomes")
        unused = [Unused(*row) for row in tables.pop("unused").itertuples(index=False)]
        if settings.save_probe:
            saved, trained_on = tables.pop("saved"), files.corpora[0].examples
            warnings += write_probe(services, saved, own[0].model, settings, trained_on)
        if settings.random_weights:
            untrained = _embed(settings, files, model, services, files.options.seed)
            control = analyse(untrained, replace(files.options, control_task=False, permutations=0))
            warnings += control.warnings
            right_untrained[model] = control.tables["outcomes"]
            add_random_weights(tables, right[model], control.tables)
        tables["predictions"] = files.beside_rows(tables["predictions"])

    tables = stack_models(by_model)
    tables["differences"] = differences(right, right_untrained)
    unused = [row for row in unused if row.example not in unaligned]
    tables["left_out"] = rows_table(files.locate(row for row in unused if not row.faulty))
    skipped = files.locate(row for row in unused if row.faulty)
    for number, corpus in enumerate(files.corpora):
        skipped[number] += corpus.skipped
        skipped[number] += [row for own in embedded.values() for row in own[number].skipped]
    finding = state_finding(tables, settings.options.label, settings.options.erase)
    signature = _sign(settings, files, every)
    return Outcome(finding, tables, rows_table(skipped), warnings, signature)


def _embed(
    settings: ProbeSettings,
    files: Files,
    model: str,
    services: Services,
    random_weights: int | None = None,
) -> list[Embedded]:
    """Each file, at the layers asked for and at layer 0."""
    layers = settings.layers and (0, *settings.layers)
    wanted = settings.embedding(model, layers=layers, random_weights=random_weights)
    return [
        embed_corpus(services, corpus, wanted, settings.reading.strict) for corpus in files.corpora
    ]


def _sign(settings: ProbeSettings, files: Files, embedded: Sequence[Embedded]) -> str:
    options = files.options
    strengths = options.strengths or (RIDGE_STRENGTHS if files.numbers else DEFAULT_STRENGTHS)
    return sign(
        "probe",
        embedded,
        layers=resolved_layers((e.model for e in embedded), settings.layers),
        label=options.label,
        **({"as": "numbers"} if files.numbers else {}),
        **({"erase": options.erase} if options.erase else {}),
        group=options.group or "text",
        split=f"{options.folds}-fold" if settings.cross_validates else f"test,{options.overlap}",
        min_class_rows=options.min_class_rows,
        scaling="whitened" if options.whiten else "standardised",
        strengths=",".join(f"{s:g}" for s in sorted(strengths)),
        tuning_rows=options.tuning_rows,
        iterations=options.max_iterations,
        passes=options.passes,
        control_draws=options.control_draws,
        **({"permutations": options.permutations} if options.permutations else {}),
        seed=options.seed,
    )
