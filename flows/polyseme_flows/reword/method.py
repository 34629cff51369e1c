"""The method of the reword study."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from polyseme.corpus import Corpus, Example, Skipped, digest
from polyseme.readers import read_corpus
from polyseme.readers.languages import check_language, language_of
from polyseme.readers.rows import refuse_skipped
from polyseme.results import skipped_table
from polyseme_analyzer.rewording import ROBUSTNESS
from polyseme_analyzer.rewording.requests import SOURCE, RobustnessRequest
from polyseme_flows.reword import tables
from polyseme_flows.reword.finding import state_finding
from polyseme_flows.reword.screening import find_rewordings
from polyseme_flows.reword.sentences import sentence_of, with_sentence
from polyseme_flows.reword.settings import RewordSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import Embedded, check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.aligning import skip, unaligned_by_any
from polyseme_flows.steps.criteria import (
    Criteria,
    checked,
    criteria_table,
    judge_for,
    signed_together,
)
from polyseme_flows.steps.labelled import narrowed
from polyseme_flows.steps.languages import identify
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.steps.probed_rows import blanked, unused_rows
from polyseme_flows.steps.signatures import model_version
from polyseme_flows.study import Outcome

ByModel = dict[str, Embedded]


class Plan(NamedTuple):
    corpus: Corpus
    #: The examples without a label.
    unused: dict[int, Skipped]
    criteria: Criteria
    warnings: list[str]


def prepare(settings: RewordSettings, services: Services) -> Plan:
    """Bad input fails here, before any model runs."""
    corpus, options = read_corpus(settings.corpus, settings.reading), settings.probe_options()
    tables.refuse_enlarged(corpus)
    narrowed(corpus, [column for column in (options.label, options.group) if column])
    unused = {
        row.example: skip(corpus.examples[row.example], row.reason)
        for row in unused_rows([corpus], options)
    }
    if settings.reading.strict:
        refuse_skipped(corpus.source, list(unused.values()))
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    texts = [sentence_of(e).text for n, e in enumerate(corpus.examples) if n not in unused]
    given = settings.reading.text_language
    language = language_of(texts, given).code if given else identify(texts)
    judge = judge_for(settings.judge_model, check_language(language), settings)
    criteria = Criteria.of(judge, language, settings, settings.generator_precision)
    # An empty request costs nothing, and finds out a model that cannot do its job.
    services.generator.reword(settings.request((), 0))
    return Plan(corpus, unused, criteria, criteria.prepare(services))


def method(settings: RewordSettings, services: Services) -> Outcome:
    corpus, unused, criteria, warnings = prepare(settings, services)
    examples, options = corpus.examples, settings.probe_options()
    check, doubts = checked(services, [criteria], settings.trust_judge)
    originals = _embed(corpus, settings, services, settings.reading.strict)
    left_out = unused.keys() | _unaligned(originals)
    sources = {n: sentence_of(e) for n, e in enumerate(examples) if n not in left_out}
    attempts = find_rewordings(sources, criteria, settings, services)
    reworded = {
        number: with_sentence(examples[number], own.kept.sentence)
        for number, own in attempts.items()
        if own.kept
    }

    rewordings = tables.rewordings(examples, attempts, options.label)
    found = {
        "rewordings": _beside_sources(rewordings, corpus),
        "share_kept": tables.share_kept(rewordings),
        "enlarged": tables.enlarged(examples, reworded, options.group, settings.generator_model),
        "candidates": tables.candidates(attempts),
        "judge_check": check,
        "criteria": criteria_table([criteria]),
    }
    warnings += [
        *doubts,
        *corpus.warnings,
        *(w for own in originals.values() for w in own.warnings),
    ]
    if criteria.language not in (("en", "fr") if settings.fact_check else ("en",)):
        warnings.append(
            f"{corpus.source} is read as language {criteria.language!r}, but the prompt is English"
        )
    if reworded:
        analysed, notes = _analyse(corpus, originals, reworded, settings, services)
        found, warnings = found | analysed, warnings + notes
        found["predictions"] = _beside_sources(found["predictions"], corpus)
    skipped = [*corpus.skipped, *unused.values()]
    skipped += [row for own in originals.values() for row in own.skipped]
    signature = _sign(settings, criteria, originals, reworded, services)
    finding = state_finding(found, options.label)
    return Outcome(finding, found, skipped_table(skipped), warnings, signature)


def _beside_sources(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    sources = [corpus.examples[number] for number in table["example"]]
    placed = table.assign(row=[e.row for e in sources], line=[e.line for e in sources])
    return with_own_columns(placed, corpus, sources)


def _embed(
    corpus: Corpus, settings: RewordSettings, services: Services, strict: bool = False
) -> ByModel:
    asked = partial(settings.embedding, mask_token=settings.reading.mask_token)
    return {m: embed_corpus(services, corpus, asked(m), strict) for m in settings.models}


def _unaligned(embedded: ByModel) -> set[int]:
    return unaligned_by_any(own.alignments for own in embedded.values())


def _analyse(
    corpus: Corpus,
    originals: ByModel,
    reworded: Mapping[int, Example],
    settings: RewordSettings,
    services: Services,
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    options = settings.probe_options()
    second = Corpus(
        [replace(example, labels={SOURCE: str(n)}) for n, example in reworded.items()],
        f"the rewordings of {corpus.source}",
    )
    rewordings = _embed(second, settings, services)
    warnings = [f"of the rewordings, {w}" for own in rewordings.values() for w in own.warnings]
    if lost := _unaligned(rewordings):
        warnings.append(f"{len(lost)} rewordings are not analysed, since they have no vector")
    names = [
        services.embedder.upload(blanked(corpus.examples, _unaligned(originals), options.label)),
        services.embedder.upload(blanked(second.examples, lost, SOURCE)),
    ]
    by_model, numbers = {}, list(reworded)
    for model in settings.models:
        before, after = (
            replace(embedded[model].selection, corpus=name)
            for embedded, name in zip((originals, rewordings), names, strict=True)
        )
        request = RobustnessRequest(before, after, options)
        findings = services.analyzer.run(ROBUSTNESS, request, services.on_progress)
        for table in (findings.tables["predictions"], findings.tables["distances"]):
            table.insert(0, "example", [numbers[n] for n in table.pop("rewording")])
        by_model[model] = findings.tables
        warnings += findings.warnings
    return stack_models(by_model), warnings


def _sign(
    settings: RewordSettings,
    criteria: Criteria,
    originals: ByModel,
    reworded: Mapping[int, Example],
    services: Services,
) -> str:
    options = settings.probe_options()
    return sign(
        "reword",
        list(originals.values()),
        generator=model_version(services.generator.describe(settings.generator_model)),
        judge=model_version(services.generator.describe(criteria.judge)),
        **signed_together([criteria], services),
        **({"openings": settings.openings} if settings.openings else {}),
        generator_precision=settings.generator_precision,
        beams=settings.num_beams,
        copy_penalties=",".join(f"{penalty:g}" for penalty in settings.copy_penalties),
        tokens=settings.max_new_tokens,
        min_distance=f"{settings.min_distance:g}",
        rewordings=digest((number, e.text) for number, e in reworded.items())[:10],
        label=options.label,
        group=options.group or "text",
        split=f"{options.folds}-fold",
        seed=options.seed,
    )
