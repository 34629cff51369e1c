"""The method of the sense study."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from polyseme.activations import Selection, format_layers
from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers.folders import files_under
from polyseme.readers.parts import filtered_columns, kept_rows
from polyseme.readers.semcor import has_semcor_name, is_semcor, read_semcor
from polyseme.readers.wordnet import WordNet, read_wordnet
from polyseme.results import skipped_table
from polyseme_analyzer.senses import SENSES
from polyseme_analyzer.senses.requests import TASKS, SenseProbes
from polyseme_analyzer.tagging.requests import FitTagger
from polyseme_flows.senses import tagger
from polyseme_flows.senses.differences import model_differences
from polyseme_flows.senses.finding import state_finding
from polyseme_flows.senses.settings import SenseSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import Embedded, check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.signatures import model_version, resolved_layers
from polyseme_flows.steps.tables import Tables
from polyseme_flows.study import Outcome


def prepare(
    settings: SenseSettings, services: Services
) -> tuple[Corpus, WordNet, list[SenseProbes]]:
    """The targets, their lexicon, and the question to ask of their vectors under each split."""
    if not settings.splits:
        raise InputError("at least one split is needed")
    requests = [
        SenseProbes(
            Selection("", "", ()),
            tasks=settings.tasks,
            split=split,
            l2=settings.l2,
            passes=settings.passes,
            tuning_rows=settings.tuning_rows,
            resamples=settings.resamples,
            seed=settings.seed,
            refit=settings.refit,
            plain_adam=settings.plain_adam,
        )
        for split in dict.fromkeys(settings.splits)
    ]
    corpus, wordnet = _read(settings)
    documents = len({example.labels["document"] for example in corpus.examples})
    if "document" in settings.splits and documents < 3:
        raise InputError(
            "a document split needs 3 documents, for training, validation and testing, "
            f"and {corpus.source} gives {documents}"
        )
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    if settings.has_tagger:
        tagger.check_tagger(settings, services, documents)
    return corpus, wordnet, requests


def rows(settings: SenseSettings) -> pd.DataFrame:
    return filtered_columns(_read(settings)[0])


def _read(settings: SenseSettings) -> tuple[Corpus, WordNet]:
    _require_semcor(Path(settings.semcor).expanduser())
    wordnet = read_wordnet(settings.wordnet)
    corpus = read_semcor(settings.semcor, wordnet, every=settings.every, strict=settings.strict)
    return kept_rows(corpus, settings.reading), wordnet


def _require_semcor(path: Path) -> None:
    if path.is_dir() and not any(map(has_semcor_name, files_under(path))):
        fault = "holds no SemCor files"
    elif path.is_file() and not (has_semcor_name(path) or is_semcor(path)):
        fault = "is not SemCor"
    else:
        return
    raise InputError(
        f"{path} {fault}. `senses` reads SemCor 3.0 alone, a folder of files such as "
        "brown1/tagfiles/br-a01. For a table or another corpus of senses, run "
        f"`polyseme meanings {path} --sense COLUMN`, where COLUMN holds the senses"
    )


def method(settings: SenseSettings, services: Services) -> Outcome:
    corpus, wordnet, requests = prepare(settings, services)
    skipped, warnings = [*corpus.skipped], [*corpus.warnings]
    glosses = tagger.embed_glosses(settings, services, wordnet) if settings.has_tagger else None
    embedded, by_model = [], {}
    for model in settings.models:
        layers = services.embedder.describe(model).resolve_layers(settings.layers)
        offered = tagger.offered_layers(settings, services, model) if glosses else ()
        needed = {0, *layers, *offered} if settings.probes else offered
        embedding = settings.embedding(model, layers=tuple(sorted(needed)))
        vectors = embed_corpus(services, corpus, embedding, settings.strict)
        selection = replace(vectors.selection, layers=layers)
        findings = [
            services.analyzer.run(
                SENSES, replace(request, selection=selection), services.on_progress
            )
            for request in requests
            if settings.probes
        ]
        parts: list[Tables] = [found.tables for found in findings]
        if glosses:
            fit = FitTagger(
                replace(selection, layers=offered), glosses.selection, "", settings.seed
            )
            parts += [tagger.score(services, replace(fit, split=own.split)) for own in requests]
            if settings.save_tagger:
                tagger.save(settings, services, fit, corpus, wordnet, vectors)
        by_model[model] = {
            name: pd.concat([own[name] for own in parts if name in own], ignore_index=True)
            for name in dict.fromkeys(name for own in parts for name in own)
        }
        embedded.append(vectors)
        skipped += vectors.skipped
        warnings += [*vectors.warnings, *(w for found in findings for w in found.warnings)]

    tables = stack_models(by_model)
    tables |= model_differences(tables)
    signature = sign(
        "senses",
        embedded,
        layers=resolved_layers((e.model for e in embedded), settings.layers)
        if settings.probes
        else format_layers(tagger.offered_layers(settings, services, settings.models[0])),
        every=settings.every,
        tasks=",".join(task for task in TASKS if task in (settings.tasks or TASKS)),
        split=",".join(request.split for request in requests),
        l2=",".join(f"{l2:g}" for l2 in sorted(set(settings.l2))) or "default",
        passes=settings.passes or "default",
        tuning_rows=settings.tuning_rows,
        resamples=settings.resamples,
        seed=settings.seed,
        **_further_choices(settings, services, glosses),
    )
    return Outcome(state_finding(tables), tables, skipped_table(skipped), warnings, signature)


def _further_choices(
    settings: SenseSettings, services: Services, glosses: Embedded | None
) -> dict[str, object]:
    choices: dict[str, object] = {"plain_adam": settings.plain_adam} if settings.plain_adam else {}
    if glosses:
        offered = (tagger.offered_layers(settings, services, model) for model in settings.models)
        choices["tagger_layers"] = "+".join(dict.fromkeys(map(format_layers, offered)))
        choices["glosses"] = model_version(glosses.model)
    return choices
