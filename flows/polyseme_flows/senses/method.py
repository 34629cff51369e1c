"""The method of the sense study."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from polyseme.activations import Selection
from polyseme.corpus import Corpus
from polyseme.errors import InputError
from polyseme.readers.folders import files_under
from polyseme.readers.semcor import has_semcor_name, is_semcor, read_semcor
from polyseme.readers.wordnet import read_wordnet
from polyseme.results import skipped_table
from polyseme_analyzer.senses import SENSES
from polyseme_analyzer.senses.requests import TASKS, SenseProbes
from polyseme_flows.senses.differences import model_differences
from polyseme_flows.senses.finding import state_finding
from polyseme_flows.senses.settings import SenseSettings
from polyseme_flows.services import Services
from polyseme_flows.steps import check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.signatures import resolved_layers
from polyseme_flows.study import Outcome


def prepare(settings: SenseSettings, services: Services) -> tuple[Corpus, list[SenseProbes]]:
    """The targets, and the question to ask of their vectors under each split."""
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
        )
        for split in dict.fromkeys(settings.splits)
    ]
    _require_semcor(Path(settings.semcor).expanduser())
    wordnet = read_wordnet(settings.wordnet)
    corpus = read_semcor(settings.semcor, wordnet, every=settings.every, strict=settings.strict)
    documents = len({example.labels["document"] for example in corpus.examples})
    if "document" in settings.splits and documents < 3:
        raise InputError(
            "a document split needs 3 documents, for training, validation and testing, "
            f"and {corpus.source} gives {documents}"
        )
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    return corpus, requests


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
    corpus, requests = prepare(settings, services)
    skipped, warnings = [*corpus.skipped], [*corpus.warnings]
    embedded, by_model = [], {}
    for model in settings.models:
        layers = services.embedder.describe(model).resolve_layers(settings.layers)
        with_static = settings.embedding(model, layers=tuple(sorted({0, *layers})))
        vectors = embed_corpus(services, corpus, with_static, settings.strict)
        selection = replace(vectors.selection, layers=layers)
        findings = [
            services.analyzer.run(
                SENSES, replace(request, selection=selection), services.on_progress
            )
            for request in requests
        ]
        by_model[model] = {
            name: pd.concat([found.tables[name] for found in findings], ignore_index=True)
            for name in findings[0].tables
        }
        embedded.append(vectors)
        skipped += vectors.skipped
        warnings += [*vectors.warnings, *(w for found in findings for w in found.warnings)]

    tables = stack_models(by_model)
    tables |= model_differences(tables)
    signature = sign(
        "senses",
        embedded,
        layers=resolved_layers((e.model for e in embedded), settings.layers),
        every=settings.every,
        tasks=",".join(task for task in TASKS if task in (settings.tasks or TASKS)),
        split=",".join(request.split for request in requests),
        l2=",".join(f"{l2:g}" for l2 in sorted(set(settings.l2))) or "default",
        passes=settings.passes or "default",
        tuning_rows=settings.tuning_rows,
        resamples=settings.resamples,
        seed=settings.seed,
    )
    return Outcome(state_finding(tables), tables, skipped_table(skipped), warnings, signature)
